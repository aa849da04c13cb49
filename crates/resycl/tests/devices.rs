//! Device selection, image choice and the kernel cache, as programs meet them.

mod support;

use support::Project;

const ON_CPU: &str = "ONEAPI_DEVICE_SELECTOR=*:cpu RESYCL_TRACE=images";
const SUM: &str = "328350 on";

fn squares(flags: &str) -> Project {
    let project = Project::copy_of("devices");
    project.succeeds(&format!("sycl {flags} squares.cpp -o app"));
    project
}

fn assert_says(text: &str, expected: &[&str]) {
    expected.iter().for_each(|words| assert!(text.contains(words), "no {words:?} in:\n{text}"));
}

#[test]
fn sycl_ls_follows_the_selector() {
    let project = Project::new();
    assert_says(&project.succeeds("ONEAPI_DEVICE_SELECTOR= sycl-ls"), &["[native_cpu:cpu][native_cpu:0] "]);
    let without_cpu = "ONEAPI_DEVICE_SELECTOR=!*:CPU sycl-ls";
    assert!(!project.succeeds(without_cpu).contains("[native_cpu"));
    assert_says(&project.succeeds(&format!("{without_cpu} --ignore-device-selectors")), &["[native_cpu:0]"]);
    let verbose = project.succeeds("ONEAPI_DEVICE_SELECTOR=native_cpu:0 sycl-ls --verbose");
    assert_says(&verbose, &["Platforms: 1", "sub_group_sizes: 8 16 32 64", "No cuda device: left out"]);
    project.refuses("ONEAPI_DEVICE_SELECTOR=gpu sycl-ls", &["\"gpu\"", "backend:device"]);
    project.refuses("sycl-ls --all", &["--all", "--help"]);
}

#[test]
fn wrong_settings_are_named() {
    let project = squares("");
    project.refuses("ONEAPI_DEVICE_SELECTOR=level_zero:gpu ./app", &["runtime error", "\"level_zero:gpu\"", "sycl-ls"]);
    project.refuses("ONEAPI_DEVICE_SELECTOR=metal:* ./app", &["\"metal:*\"", "not a back end"]);
    project.refuses(&format!("{ON_CPU} RESYCL_CPU_LEVEL=sse ./app"), &["RESYCL_CPU_LEVEL", "baseline"]);
    project.refuses(&format!("{ON_CPU} RESYCL_COMPILER=/absent ./app"), &["build error", "/absent", "native_cpu"]);
    project.refuses(&format!("{ON_CPU} RESYCL_COMPILER=/bin/false ./app"), &["square`", "/bin/false", "no image"]);
}

#[test]
fn first_use_compiles_once_for_each_target_and_again_after_damage() {
    let project = squares("");
    let cache = project.path("cache");
    let run = |rest: &str| project.succeeds(&format!("{ON_CPU} 'XDG_CACHE_HOME={}' {rest}", cache.display()));
    let baseline = "RESYCL_CPU_LEVEL=baseline ./app";
    assert_says(&run(&format!("{baseline} ignore-sigchld")), &[SUM, "on x86-64\n", "1 kernel(s)"]);
    assert_says(&run(baseline), &[SUM, "in the kernel cache"]);

    for entry in cache.join("resycl/kernels").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let mut bytes = std::fs::read(&entry).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        std::fs::write(&entry, bytes).unwrap();
    }
    assert_says(&run(baseline), &[SUM, "1 kernel(s)"]);
    assert_says(&run(baseline), &[SUM, "in the kernel cache"]);

    let native = run("./app");
    assert_eq!(native.contains("in the kernel cache"), native.contains("on x86-64\n"), "{native}");
    assert_says(&project.succeeds(&format!("{ON_CPU} XDG_CACHE_HOME=/dev/null ./app")), &[SUM, "no cache"]);
}

#[test]
fn a_built_in_image_needs_no_compiler() {
    let project = squares("-fsycl-targets=native_cpu");
    let run = |level| project.succeeds(&format!("{ON_CPU} RESYCL_COMPILER=/absent RESYCL_CPU_LEVEL={level} ./app"));
    assert_says(&run("baseline"), &[SUM, "the x86-64 image is the best"]);
    let native = run("avx512");
    let version = native.lines().find_map(|line| line.strip_prefix(SUM)).unwrap();
    assert_says(&native, &[&format!("the{version} image is the best")]);
}

#[test]
fn a_file_without_code_for_the_device_names_the_flag_to_add() {
    let project = squares("-fsycl-targets=nvidia_gpu_sm_80 -Xsycl-target-frontend -DPARSE_FOR_THE_TARGET");
    let expected = ["kernel not supported", "square`", "squares.cpp", "[sm_80]", "add native_cpu"];
    project.refuses(&format!("{ON_CPU} ./app"), &expected);
}

#[test]
fn plugins_run_kernels_while_loading_and_unloading_and_start_afresh() {
    let project = Project::copy_of("devices");
    project.succeeds("sycl -fPIC -shared -DSTEP=1 plugin.cpp -o ones.so");
    project.succeeds("sycl -fPIC -shared -DSTEP=10 plugin.cpp -o tens.so");
    project.succeeds("resycl plugin_host.cpp -o host");
    assert_eq!(project.succeeds("./host"), "2\nend 3\n20\nend 30\n2\nend 3\n");
}
