//! Installations: unpacked by a lone compiler, written to a prefix, and found by build tools.

mod support;

use std::path::Path;
use support::{Project, program};

fn with_program(project: Project) -> Project {
    project.write("a.cpp", program("", "*p *= 7;"));
    project
}

/// As `cargo install` leaves them.
#[test]
fn the_three_programs_alone_are_an_installation() {
    let project = with_program(Project::new());
    std::fs::create_dir(project.path("bin")).unwrap();
    for name in ["resycl", "sycl-ls", "resycl-info"] {
        std::fs::copy(Path::new(env!("CARGO_BIN_EXE_resycl")).with_file_name(name), project.path("bin").join(name))
            .unwrap();
    }
    let homeless = "XDG_DATA_HOME=/dev/null ./bin/resycl -fsycl a.cpp";
    project.refuses(homeless, &["cannot unpack", "--install"]);

    let home = format!("'HOME={}' XDG_DATA_HOME= XDG_CACHE_HOME=", project.path("home").display());
    std::thread::scope(|scope| {
        for index in 0..3 {
            let line = format!("{home} ./bin/resycl -fsycl a.cpp -o app{index}");
            let project = &project;
            scope.spawn(move || project.succeeds(&line));
        }
    });
    let prefix = project.succeeds(&format!("{home} ./bin/resycl --print-prefix"));
    assert!(prefix.contains("home/.local/share/resycl/"), "{prefix}");
    assert!(project.succeeds(&format!("{home} ./bin/resycl-info")).contains("ok      native_cpu:0: a kernel ran"));

    // A program outlives the compiler that built it, and the caches.
    std::fs::remove_dir_all(project.path("bin")).unwrap();
    std::fs::remove_dir_all(project.path("home/.cache")).unwrap();
    assert!(project.succeeds("ldd app1").contains(prefix.trim()));
    project.succeeds(&format!("{home} ./app1"));
}

#[test]
fn a_prefix_can_be_moved_upgraded_and_found_by_build_tools() {
    let project = with_program(Project::copy_of("package"));
    project.succeeds("resycl --install first");
    std::fs::rename(project.path("first"), project.path("root")).unwrap();
    let root = project.path("root").display().to_string();
    project.succeeds("./root/bin/clang++ -fsycl a.cpp -lsycl");
    project.succeeds("resycl --install root");
    project.succeeds("./a.out");

    project.write("b.cpp", project.read("a.cpp"));
    project.write("plain.cpp", "#ifdef SYCL_LANGUAGE_VERSION\n#error\n#endif\n");
    let configure = format!("cmake -GNinja -S . '-DCMAKE_PREFIX_PATH={root}'");
    project.refuses(&format!("{configure} -B other -DCMAKE_CXX_COMPILER=g++"), &["is not Resycl"]);
    project.succeeds(&format!("{configure} -B build '-DCMAKE_CXX_COMPILER={root}/bin/icpx'"));
    project.succeeds("cmake --build build");
    project.succeeds("./build/by_function");
    project.succeeds("./build/by_target");

    project.write("host.cpp", "#include <sycl/sycl.hpp>\nint main() { return sycl::device::get_devices().empty(); }");
    let flags = project.succeeds("PKG_CONFIG_PATH=root/lib/pkgconfig pkg-config --cflags --libs resycl");
    project.succeeds(&format!("g++ -std=c++17 host.cpp {flags} -o host"));
    project.succeeds("./host");
    let version = project.succeeds("PKG_CONFIG_PATH=root/lib/pkgconfig pkg-config --modversion resycl");
    assert_eq!(version.trim(), env!("CARGO_PKG_VERSION"));
}

#[test]
fn another_compilers_folder_is_left_alone() {
    let project = Project::new();
    project.write("llvm/bin/clang++", "theirs");
    project.refuses("resycl --install llvm", &["llvm/bin/clang++", "another compiler"]);
    assert_eq!(project.path("llvm/bin").read_dir().unwrap().count(), 1);
}

#[test]
fn the_check_says_how_to_fix_each_lack() {
    let project = Project::new();
    project.refuses("RESYCL_LLVM_BIN=/absent resycl-info", &["FAILED  clang", "FAILED  lld", "RESYCL_LLVM_BIN"]);
    let report = project.succeeds("XDG_CACHE_HOME=/dev/null ONEAPI_DEVICE_SELECTOR=native_cpu:* resycl-info");
    let expected = ["absent  cache", "set XDG_CACHE_HOME", "NVIDIA's math library", "absent  cuda", "clang version 22"];
    assert!(expected.iter().all(|words| report.contains(words)), "{report}");
    assert!(project.succeeds("resycl --help").contains("-fsycl-targets="));
}
