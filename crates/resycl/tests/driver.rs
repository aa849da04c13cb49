//! Each stage of the driver, the flags that real builds pass, and the header cache.

mod support;

use support::{EVERY_VENDOR, Project, program};

fn with_program() -> Project {
    let project = Project::new();
    project.write("a.cpp", program("", "*p *= 7;"));
    project
}

#[test]
fn without_fsycl_it_is_a_plain_compiler() {
    let project = Project::new();
    project.write("a.cpp", "#ifdef SYCL_LANGUAGE_VERSION\n#error\n#endif\nint main() {}");
    assert_eq!(project.succeeds("resycl -Werror a.cpp"), "");
    assert!(!project.succeeds("ldd a.out").contains("resycl"));
    assert!(project.succeeds("sycl --version").contains("clang version 22."));
}

#[test]
fn every_stage_leads_to_a_working_program() {
    let project = with_program();
    assert_eq!(project.succeeds("sycl -fsyntax-only a.cpp"), "");
    for (step, product) in
        [("-E -o a.ii", "a.ii"), ("-S", "a.s"), ("-c -emit-llvm", "a.bc"), ("-c -flto=thin", "a.o -flto=thin")]
    {
        project.succeeds(&format!("sycl a.cpp {step}"));
        project.succeeds(&format!("sycl {product} -o app"));
        project.succeeds("./app");
    }
    project.succeeds("sycl -fsycl-device-only -fsycl-targets=nvidia_gpu_sm_90 -S a.cpp");
    assert!(project.text("a.ll").contains("nvptx64") && !project.text("a.ll").contains("@main"));
}

#[test]
fn a_plan_is_printed_and_not_run() {
    let project = with_program();
    let plan = project.succeeds(&format!("sycl -### {EVERY_VENDOR} -Xsycl-target-frontend=native_cpu -DONLY a.cpp"));
    let with_option: Vec<&str> = plan.lines().filter(|line| line.contains("-DONLY")).collect();
    assert!(matches!(with_option[..], [line] if line.starts_with("device pass for native_cpu")), "{plan}");
    assert!(plan.contains("image: gfx1030") && !project.path("a.out").exists());
}

#[test]
fn the_flags_of_real_builds_are_accepted() {
    let project = with_program();
    project.write(
        "flags é.rsp",
        "\u{feff}-sycl-std=2020 -fsycl-unnamed-lambda -fno-sycl-id-queries-fit-in-int --gcc-toolchain= -ffp-model=precise\r\n\
         -fsycl-max-parallel-link-jobs=8 -fpreview-breaking-changes -flink-huge-device-code -fno-sycl-rdc\r\n\
         -fsycl-dead-args-optimization --offload-compress --cuda-path= -Werror\r\n",
    );
    std::fs::rename(project.path("a.cpp"), project.path("a.txt")).unwrap();
    project.write("plain.txt", "int plain(void) { int class = 1; return class; }");
    assert_eq!(project.succeeds("resycl '@flags é.rsp' -x c++ a.txt -x c plain.txt -lsycl -fsycl"), "");
    project.succeeds("./a.out");
}

#[test]
fn host_instrumentation_stays_out_of_kernels() {
    let project = with_program();
    for flags in [
        "-fsanitize=address,undefined",
        "-fprofile-instr-generate -fcoverage-mapping",
        "-finstrument-functions -pg",
        "--coverage",
    ] {
        project.succeeds(&format!("sycl {flags} {EVERY_VENDOR} -c a.cpp"));
    }
    assert!(project.path("a.gcno").exists());
}

#[test]
fn standard_input_is_a_source() {
    let project = with_program();
    let compiler = shlex::try_quote(env!("CARGO_BIN_EXE_resycl")).unwrap();
    project.succeeds(&format!("sh -c 'exec \"$0\" -fsycl -x c++ - < a.cpp' {compiler}"));
    project.succeeds("./a.out");
}

#[test]
fn info_lists_kernels_globals_and_images() {
    let project = Project::new();
    project.write("a.cpp", program("sycl::ext::oneapi::experimental::device_global<int[3]> table;", "*p = table[1];"));
    project.succeeds("sycl -fsycl-targets=amd_gpu_gfx90a:xnack- -c a.cpp");
    let listing: serde_json::Value = serde_json::from_str(&project.succeeds("resycl-info a.o --json")).unwrap();
    assert_eq!(listing[0]["kernels"][0]["name"], "main::{lambda()#1}");
    assert_eq!(listing[0]["globals"][0], serde_json::json!({ "name": "table", "size": 12 }));
    assert_eq!(listing[0]["images"][0]["target"], "gfx90a:xnack-");
    assert!(listing[0]["images"][0]["resources"][0]["registers"].as_u64().unwrap() > 0);

    let kernel = "void fill(sycl::queue q, int *p) { q.parallel_for(9, [=](int i) { p[i] = i; }); }";
    project.write("a.cpp", program(kernel, "int own[500] = {}; own[*p] = 1; *p = own[p[1]];"));
    project.succeeds(&format!("sycl {EVERY_VENDOR} -c a.cpp"));
    let text = project.succeeds("resycl-info a.o");
    let expected = [": vectorised, ", ": not vectorised (it has one", "0 spilled", "2000 bytes private"];
    assert!(expected.iter().all(|words| text.contains(words)), "{text}");
}

#[test]
fn the_header_cache_is_used_only_where_it_changes_nothing() {
    let project = Project::new();
    let cache = format!("'XDG_CACHE_HOME={}'", project.path("cache").display());
    let uses_cache = |before: &str, flags: &str| {
        project.write("a.cpp", format!("{before}\n{}", program("", "*p = 42;")));
        project.succeeds(&format!("{cache} sycl -v -fsyntax-only {flags} a.cpp")).contains("-include-pch")
    };
    assert!(uses_cache("#include <cstdio>\n#define PROBLEM_SIZE 3", "-DOTHER_SIZE=4 -I. -Wall"));
    assert!(!uses_cache("#define _GLIBCXX_ASSERTIONS", ""));
    assert!(!uses_cache("#pragma pack(push, 16)", "-w"));
    project.write("shadow/vector", "#include_next <vector>\n");
    assert!(!uses_cache("", "-Ishadow"));

    // A file that does not include the header must not see it.
    project.write("plain.cpp", "#if 0\n#include <sycl/sycl.hpp>\n#endif\nint sycl;");
    project.succeeds(&format!("{cache} sycl -c plain.cpp"));

    let entries: Vec<_> =
        project.path("cache/resycl/headers").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    let [entry] = entries.iter().filter(|path| path.extension().unwrap() == "pch").collect::<Vec<_>>()[..] else {
        panic!("{entries:?}")
    };
    std::fs::write(entry, "damaged").unwrap();
    assert!(uses_cache("", ""));
    project.succeeds("XDG_CACHE_HOME=/dev/null sycl a.cpp");
    project.succeeds("XDG_CACHE_HOME=/dev/null ./a.out");
}
