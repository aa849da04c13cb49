//! Resycl among the other tools of a real build: CMake, ccache, clangd, OpenMP, MPI, nvcc and other host compilers.

mod support;

use support::{EVERY_VENDOR, Project, program, repository};

const RESYCL: &str = env!("CARGO_BIN_EXE_resycl");

fn quoted(text: impl AsRef<std::ffi::OsStr>) -> String {
    shlex::try_quote(text.as_ref().to_str().unwrap()).unwrap().into()
}

fn builds_and_rebuilds_with(generator: &str) {
    let project = Project::copy_of("device_passes");
    project.succeeds(&format!("cmake -S . -B build -G '{generator}' -DCMAKE_CXX_COMPILER={}", quoted(RESYCL)));
    project.succeeds("cmake --build build");
    project.succeeds("./build/app 10");
    assert!(!project.succeeds("cmake --build build").contains("Building"));

    // Only a device pass reads this file.
    project.write("device_side.hpp", "constexpr int side = 11;\n");
    project.succeeds("cmake --build build");
    project.succeeds("./build/app 11");
}

#[test]
fn cmake_with_make() {
    builds_and_rebuilds_with("Unix Makefiles");
}

#[test]
fn cmake_with_ninja() {
    builds_and_rebuilds_with("Ninja");
}

/// Compiles through ccache, and returns whether that was a hit.
fn ccache_hits(project: &Project, settings: &str, arguments: &str) -> bool {
    // By default, ccache does not trust files as new as a test's.
    let ccache = format!("CCACHE_DIR=ccache CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime {settings} ccache");
    project.succeeds(&format!("{ccache} --zero-stats"));
    project.succeeds(&format!("{ccache} {} -fsycl {arguments}", quoted(RESYCL)));
    let statistics = project.succeeds(&format!("{ccache} --print-stats"));
    let counted = |name: &str| statistics.lines().any(|line| line == format!("{name}\t1"));
    let is_hit = counted("direct_cache_hit") || counted("preprocessed_cache_hit");
    assert!(is_hit || counted("cache_miss"), "{statistics}");
    is_hit
}

#[test]
fn ccache_hits_and_sees_changes_to_device_code() {
    for (settings, flags) in [("", ""), ("CCACHE_NODIRECT=1", ""), ("CCACHE_DEPEND=1", "-MD")] {
        let project = Project::copy_of("device_passes");
        let hits = || ccache_hits(&project, settings, &format!("{flags} -c main.cpp"));
        project.succeeds("sycl -c bits.cpp");
        assert_eq!([hits(), hits()], [false, true], "{settings}");
        project.write("device_side.hpp", "constexpr int side = 11;\n");
        assert_eq!([hits(), hits()], [false, true], "{settings}");
        project.succeeds("sycl main.o bits.o");
        project.succeeds("./a.out 11");
    }
}

#[test]
fn ccache_tells_processors_apart() {
    let project = Project::new();
    project.write("a.cpp", program("", "*p *= 7;"));
    for (processor, is_hit) in [("sm_80", false), ("sm_90", false), ("sm_80", true)] {
        let flags = format!("-fsycl-targets=nvptx64-nvidia-cuda -Xsycl-target-backend --cuda-gpu-arch={processor}");
        assert_eq!(ccache_hits(&project, "", &format!("{flags} -c a.cpp")), is_hit);
        assert_eq!(project.images("a.o", processor).len(), 1);
    }
}

#[test]
fn clangd_reads_a_compilation_database_with_the_documented_settings() {
    let page = std::fs::read_to_string(repository().join("docs/build-tools.md")).unwrap();
    let settings = page.split("```yaml").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let project = Project::copy_of("device_passes");
    project.write(".clangd", settings.replace("PREFIX", repository().to_str().unwrap()));
    let flags = "-fsycl -fsycl-targets=nvptx64-nvidia-cuda -Xsycl-target-backend --cuda-gpu-arch=sm_80 -sycl-std=2020";
    let command = format!("{} {flags} -Wall -Werror -c main.cpp", quoted(RESYCL));
    let entry = serde_json::json!([{ "directory": project.path(""), "file": "main.cpp", "command": command }]);
    project.write("compile_commands.json", entry.to_string());
    assert!(project.succeeds("clangd-22 --check=main.cpp --check-locations=false").contains(" 0 errors"));
}

#[test]
fn openmp_and_sycl_share_a_file() {
    let project = Project::copy_of("openmp");
    for flags in ["-fopenmp", "-qopenmp -DSHARE_PARALLEL_CODE"] {
        project.succeeds(&format!("sycl -O2 -Wall -Werror {flags} {EVERY_VENDOR},spir64 main.cpp"));
        project.passes_on_every_device("./a.out");
    }
}

#[test]
fn mpi_ranks_exchange_halos_and_share_one_kernel_cache() {
    let project = Project::new();
    let source = quoted(repository().join("examples/mpi/halo_exchange.cpp"));
    project.succeeds(&format!("OMPI_CXX={} mpicxx -fsycl -O2 -Wall -Werror {source} -o halo", quoted(RESYCL)));
    let settings = format!("RESYCL_TRACE=images XDG_CACHE_HOME={}", quoted(project.path("cache")));
    let mpirun = "mpirun --allow-run-as-root --oversubscribe --mca btl self,vader";
    let output = project.succeeds(&format!("{settings} {mpirun} -n 3 ./halo"));
    assert!(output.contains("on 3 ranks"), "{output}");
    let count = |words: &str| output.lines().filter(|line| line.contains(words)).count();
    assert_eq!([count("kernel(s), with"), count("in the kernel cache")], [1, 2], "{output}");
}

#[test]
#[ignore = "needs nvcc on PATH"]
fn cuda_objects_join_the_link() {
    let project = Project::copy_of("cuda_objects");
    project.succeeds("nvcc -arch=sm_90 -c scale.cu");
    project.succeeds("sycl -fsycl-targets=spir64,nvidia_gpu_sm_90 -c main.cpp");
    let runtime = quoted(std::path::Path::new(RESYCL).parent().unwrap());
    project.succeeds(&format!("nvcc main.o scale.o -L{runtime} -lresycl_runtime -Xlinker -rpath={runtime} -o by_nvcc"));
    project.passes_on_every_device("./by_nvcc");
    let search_path = std::env::var_os("PATH").unwrap();
    let tools = std::env::split_paths(&search_path).find(|folder| folder.join("nvcc").is_file()).unwrap();
    let libraries = ["../lib64", "../lib"].map(|folder| format!("-L{}", quoted(tools.join(folder)))).join(" ");
    project.succeeds(&format!("sycl main.o scale.o {libraries} -lcudart_static -o by_resycl"));
    project.passes_on_every_device("./by_resycl");
}

#[test]
fn other_compilers_build_host_code_without_warnings() {
    let project = Project::copy_of("host_only");
    project.succeeds("sycl -c square.cpp");
    // With -I rather than -isystem, so that nothing is hidden.
    let flags = format!("-Wall -Wextra -Wpedantic -Werror -I{}", quoted(repository().join("include")));
    for standard in ["c++17", "c++20", "c++2b"] {
        project.succeeds(&format!("clang++-22 -std={standard} {flags} -fsyntax-only main.cpp square.cpp"));
        project.succeeds(&format!("g++ -std={standard} {flags} -c main.cpp"));
        project.succeeds("sycl main.o square.o");
        project.succeeds("./a.out");
    }
}
