//! Device code links as host code does.

mod support;

use support::{EVERY_VENDOR, Project, WITHOUT_COMPILER, program};

fn optics(flags: &str) -> Project {
    let project = Project::copy_of("linking");
    project.succeeds(&format!("sycl {flags} -fPIC -c main.cpp lens.cpp prism.cpp"));
    project
}

/// The program has an image of both kernels for each vendor, and needs no compiler to run.
fn is_complete(project: &Project, name: &str) {
    for processor in ["sm_90", "gfx1030", "x86-64"] {
        assert_eq!(project.images(name, processor).len(), 2, "{processor}");
    }
    project.succeeds(&format!("ONEAPI_DEVICE_SELECTOR=native_cpu:* {WITHOUT_COMPILER} ./{name}"));
    project.passes_on_every_device(&format!("./{name}"));
}

#[test]
fn objects_at_each_level_and_split() {
    for flags in
        ["-O0 -g -fsycl-device-code-split=per_kernel", "-O2 -flto", "-O3 -ffast-math -fsycl-device-code-split=off"]
    {
        let project = optics(flags);
        project.succeeds(&format!("sycl {flags} main.o lens.o prism.o -o app"));
        project.passes_on_every_device("./app");
    }
}

#[test]
fn archives_thin_cyclic_and_with_equal_member_names() {
    let project = optics(&format!("-O2 {EVERY_VENDOR}"));
    project.succeeds("ar rcsT libthin.a prism.o lens.o");
    project.succeeds("ar rcs liblens.a lens.o");
    project.succeeds("ar rcs libprism.a prism.o");
    project.write("left/unit.o", project.read("lens.o"));
    project.write("right/unit.o", project.read("prism.o"));
    project.succeeds("ar qcs libequal.a left/unit.o right/unit.o");
    for libraries in [
        "libthin.a",
        "-L. -lequal -fuse-ld=lld",
        "-Wl,--gc-sections,--start-group libprism.a liblens.a -Wl,--end-group",
    ] {
        project.succeeds(&format!("sycl main.o {libraries} -o app"));
        is_complete(&project, "app");
    }
    assert!(project.succeeds("resycl-info libthin.a").contains("exports: optics::refract(Ray)"));
}

#[test]
fn shared_libraries_export_functions_and_globals() {
    let project = optics(&format!("-O2 {EVERY_VENDOR}"));
    project.succeeds("sycl -shared prism.o -o libprism.so");
    project.succeeds("sycl -shared lens.o -o liblens.so");
    project.succeeds("sycl main.o -L. -llens -lprism -Wl,-rpath,$ORIGIN -o app");
    project.succeeds(&format!("ONEAPI_DEVICE_SELECTOR=native_cpu:* {WITHOUT_COMPILER} ./app"));

    // The image that was linked with the old library must not be used with a new one.
    project.write("prism.cpp", project.text("prism.cpp").replace("std::cos", "std::sin"));
    project.succeeds("sycl -O2 -fPIC -shared prism.cpp -o libprism.so");
    assert_eq!(project.run("./app").status().code(), Some(100));
}

#[test]
fn gcc_can_do_the_final_link() {
    let project = optics(&format!("-O2 {EVERY_VENDOR}"));
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_resycl")).parent().unwrap().display();
    let runtime = format!("'-L{folder}' '-Wl,-rpath,{folder}' -lresycl_runtime");
    project.succeeds(&format!("g++ main.o lens.o prism.o {runtime} -o app"));
    project.passes_on_every_device("./app");

    project.succeeds("sycl -fsycl-link main.o lens.o prism.o -o device.o");
    project.succeeds(&format!("g++ main.o lens.o prism.o device.o {runtime} -o app"));
    is_complete(&project, "app");
}

#[test]
fn gcc_can_compile_the_host_code() {
    let project = optics("-O2 -fsycl-host-compiler=g++ -fsycl-host-compiler-options=-O2");
    assert!(project.succeeds("readelf -p .comment lens.o").contains("GCC"));
    project.succeeds("sycl main.o lens.o prism.o -o app");
    project.passes_on_every_device("./app");
}

#[test]
fn files_built_for_different_targets_link() {
    let project = optics("-O2");
    project.succeeds(&format!("sycl -O2 {EVERY_VENDOR} -c prism.cpp"));
    project.succeeds(&format!("sycl {EVERY_VENDOR} main.o lens.o prism.o -o app"));
    is_complete(&project, "app");
}

#[test]
fn a_link_keeps_the_images_of_self_contained_kernels() {
    let project = Project::new();
    project.write("a.cpp", program("", "*p *= 7;"));
    project.succeeds(&format!("sycl {EVERY_VENDOR} -c a.cpp"));
    project.succeeds(&format!("sycl {EVERY_VENDOR} -static-libsycl a.o -o app"));
    assert_eq!(project.succeeds("resycl-info app"), project.succeeds("resycl-info a.o"));
    assert!(!project.succeeds("ldd app").contains("resycl"));
    project.succeeds("strip app");
    project.succeeds(&format!("ONEAPI_DEVICE_SELECTOR=native_cpu:* {WITHOUT_COMPILER} ./app"));
}

#[test]
fn plugins_load_and_unload_in_any_order() {
    let project = Project::copy_of("plugins");
    for value in 1..=3 {
        project
            .succeeds(&format!("sycl -O2 -fPIC -shared -DVALUE={value} -DENTRY=entry plugin.cpp -o plugin{value}.so"));
    }
    project.succeeds("g++ loader.cpp -o loader");
    project.passes_on_every_device("./loader 1 1 2 1 3 2 2 1 3 2 3 1");
}

#[test]
fn file_local_kernels_that_are_spelled_alike_stay_distinct() {
    let project = Project::copy_of("plugins");
    project.succeeds("sycl -DVALUE=1 -DENTRY=one -c plugin.cpp -o one.o");
    project.succeeds("sycl -DVALUE=2 -DENTRY=two -c plugin.cpp -o two.o");
    project.write("main.cpp", "extern \"C\" int one(), two(); int main() { return one() != 1011 || two() != 1022; }");
    project.succeeds("sycl main.cpp one.o two.o -o app");
    project.passes_on_every_device("./app");
}

#[test]
fn one_name_for_two_kernels_is_refused() {
    let project = Project::new();
    let unit = |name, value| {
        let launch = format!("sycl::queue().single_task<Twice>([=] {{ *p = {value}; }});");
        format!("#include <sycl/sycl.hpp>\nclass Twice; void {name}(int *p) {{ {launch} }}")
    };
    project.write("a.cpp", unit("a", 1) + "int main() {}");
    project.write("alike.cpp", unit("b", 1));
    project.write("b.cpp", unit("b", 2));
    project.succeeds("sycl a.cpp alike.cpp");
    project.refuses("sycl a.cpp b.cpp -o app", &["two different kernels are named 'Twice'", "a.cpp", "b.cpp"]);
    assert!(!project.path("app").exists());
}

#[test]
fn a_missing_or_recursive_import_is_named() {
    let project = Project::new();
    project.write(
        "a.cpp",
        program(
            "SYCL_EXTERNAL int far(int); SYCL_EXTERNAL int near(int n) { return n ? far(n - 1) : 0; }",
            "*p = far(*p);",
        ),
    );
    project.write("b.cpp", "int far(int n) { return n; }");
    project.refuses("sycl a.cpp b.cpp -o app", &["far(int)", "SYCL_EXTERNAL"]);
    project
        .write("b.cpp", "SYCL_EXTERNAL int near(int); SYCL_EXTERNAL int far(int n) { return near(n) * near(n / 2); }");
    project.refuses("sycl -fsycl-targets=nvidia_gpu_sm_90 a.cpp b.cpp -o app", &["cannot be recursive"]);
    assert!(!project.path("app").exists());
}

#[test]
fn a_damaged_object_is_named() {
    let project = Project::new();
    project.write("a.cpp", program("", "*p = 42;"));
    project.succeeds("sycl -c a.cpp");
    let mut object = project.read("a.o");
    project.write("short.o", &object[..object.len() / 2]);
    let bitcode = object.windows(4).position(|window| window == b"BC\xc0\xde").unwrap();
    object[bitcode + 100] ^= 1;
    project.write("altered.o", object);
    project.succeeds("ar rcs libaltered.a altered.o");
    for (input, name) in [("short.o", "short.o"), ("altered.o", "altered.o"), ("-L. -laltered", "libaltered.a")] {
        project.refuses(&format!("sycl {input} -o app"), &[name, "damaged"]);
        assert!(!project.path("app").exists());
    }
    project.refuses("resycl-info altered.o", &["altered.o", "damaged"]);
}
