//! Files that test a device macro are parsed for each target.

mod support;

use support::{Project, program};

#[test]
fn each_target_sees_its_own_code() {
    let project = Project::copy_of("device_passes");
    project.succeeds(
        "sycl -O2 -march=x86-64-v2 -fsycl-targets=spir64,nvidia_gpu_sm_90,amd_gpu_gfx90c main.cpp bits.cpp -o app",
    );
    project.passes_on_every_device("./app 10");
    assert!(project.text(&project.images("app", "sm_90")[0]).contains("// by hand"));
    let code_object = &project.images("app", "gfx90c")[0];
    assert!(project.succeeds(&format!("llvm-objdump-22 -d {code_object}")).contains("s_sleep 1"));
}

#[test]
fn a_device_with_no_pass_gets_an_error_that_names_the_flag() {
    let project = Project::copy_of("device_passes");
    project.succeeds("sycl -fsycl-targets=amd_gpu_gfx90a main.cpp bits.cpp -o app");
    let outcome = project.run("ONEAPI_DEVICE_SELECTOR=native_cpu:* ./app 10");
    assert!(
        !outcome.status().success() && outcome.text().contains("gfx90a") && outcome.text().contains("native_cpu"),
        "{outcome}"
    );
    project.succeeds("sycl -fsycl-targets=native_cpu main.cpp bits.cpp -o app");
    project.succeeds("ONEAPI_DEVICE_SELECTOR=native_cpu:* ./app 10");
}

#[test]
fn dependencies_and_preprocessed_text_cover_every_pass() {
    let project = Project::copy_of("device_passes");
    project.succeeds("sycl -MMD -MP -c bits.cpp");
    let expected = "bits.o: bits.cpp \\\n  side.hpp \\\n  device_side.hpp\nside.hpp:\ndevice_side.hpp:\n";
    assert_eq!(project.text("bits.d"), expected);
    assert_eq!(project.succeeds("sycl -MM -MP bits.cpp"), expected);
    assert!(project.succeeds("sycl -M -MQ 'a b' bits.cpp").starts_with("a\\ b: bits.cpp"));

    project.succeeds("sycl -E bits.cpp -o before.ii");
    project.write("device_side.hpp", "constexpr int side = 11;\n");
    project.succeeds("sycl -E bits.cpp -o after.ii");
    assert_ne!(project.read("before.ii"), project.read("after.ii"));
    project.refuses("sycl -c after.ii", &["compile the source"]);
}

#[test]
fn output_is_repeatable() {
    let project = Project::copy_of("device_passes");
    for output in ["first.o", "second.o"] {
        project.succeeds(&format!(
            "sycl -O2 -g -fsycl-targets=spir64,nvidia_gpu_sm_80,amd_gpu_gfx90a -c bits.cpp -o {output}"
        ));
    }
    assert!(project.read("first.o") == project.read("second.o"));
}

#[test]
fn a_frontend_option_reaches_only_its_target() {
    let project = Project::new();
    project.write("a.cpp", program("#ifndef FACTOR\n#define FACTOR 7\n#endif", "*p *= FACTOR;"));
    project.succeeds(
        "sycl -fsycl-targets=spir64,nvidia_gpu_sm_52 -Xsycl-target-frontend=nvidia_gpu_sm_52 '-D FACTOR=12345' a.cpp",
    );
    assert!(project.text(&project.images("a.out", "sm_52")[0]).contains("12345"));
    project.succeeds("ONEAPI_DEVICE_SELECTOR=native_cpu:* ./a.out");
}

#[test]
fn passes_that_disagree_about_captures_are_refused() {
    let project = Project::new();
    project.write("a.cpp", program("", "#ifdef __SYCL_DEVICE_ONLY__\n*p = 42;\n#endif"));
    project.refuses("sycl -c a.cpp", &["captures 1 bytes on the host but 8", "list its captures"]);
}
