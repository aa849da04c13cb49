//! Objects that earlier releases built still link and run. `docs/testing.md` says how a set is added.

mod support;

use support::{Project, WITHOUT_COMPILER, repository};

#[test]
fn objects_of_every_format_link_and_run() {
    for version in 1..=resycl_image::FORMAT_VERSION {
        let project = Project::new();
        for name in ["main.o", "lens.o", "prism.o"] {
            project.write(
                name,
                std::fs::read(repository().join(format!("tests/stored/format-{version}/{name}"))).unwrap(),
            );
        }
        project.succeeds("sycl main.o lens.o prism.o -o app");
        project.succeeds(&format!("ONEAPI_DEVICE_SELECTOR=native_cpu:* {WITHOUT_COMPILER} ./app"));
        project.passes_on_every_device("./app");
    }
}
