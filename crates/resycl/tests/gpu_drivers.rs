//! The GPU back ends against a mock of NVIDIA's driver, and faults on the GPUs that are present.

mod support;

use support::{Project, repository};

const ON_MOCK: &str = "LD_LIBRARY_PATH=mock ONEAPI_DEVICE_SELECTOR=cuda:*";

/// Has the mock driver and one program.
fn project_with(program: &str, flags: &str) -> Project {
    let project = Project::new();
    std::fs::create_dir(project.path("mock")).unwrap();
    std::os::unix::fs::symlink(repository().join("tests/projects/gpu"), project.path("gpu")).unwrap();
    project
        .succeeds("resycl -std=c++17 -shared -fPIC gpu/mock_driver.cpp -Wl,-soname,libcuda.so.1 -o mock/libcuda.so.1");
    project.succeeds(&format!("sycl -fsycl-targets=spir64,nvidia_gpu_sm_90 gpu/{program}.cpp {flags} -o {program}"));
    project
}

#[test]
fn streams_pools_peers_and_exit() {
    let project = project_with("on_mock", "mock/libcuda.so.1");
    project.succeeds(&format!("{ON_MOCK} ./on_mock"));
}

#[test]
fn faults_become_errors() {
    let project = project_with("fault", "");
    for (fault, status) in [("address", 700), ("assertion", 710)] {
        let message = project.succeeds(&format!("{ON_MOCK} MOCK_FAULT={status} ./fault {fault}"));
        assert!(message.contains(&format!("(CUDA error {status}); a kernel failed")), "{message}");
    }
    for (setting, words) in [("MOCK_VERSION=10020", "too old (CUDA 10.2)"), ("RESYCL_GPU_POOL_MB=much", "not a number")]
    {
        let message = project.run(&format!("{ON_MOCK} {setting} ./fault address")).text();
        assert!(message.contains("sycl::exception") && message.contains(words), "{message}");
    }

    if project.succeeds("sycl-ls").contains("[cuda:0]") {
        project.succeeds("ONEAPI_DEVICE_SELECTOR=cuda:0 ./fault address");
        assert!(project.succeeds("ONEAPI_DEVICE_SELECTOR=cuda:0 ./fault assertion").contains("planted"));
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU, and cuBLAS in CUDA_HOME"]
fn cublas_shares_a_queues_stream() {
    let cuda = std::env::var("CUDA_HOME").unwrap();
    let flags = format!("-isystem '{cuda}/include' '-L{cuda}/lib64' '-Wl,-rpath,{cuda}/lib64' -lcublas");
    project_with("cublas", &flags).succeeds("ONEAPI_DEVICE_SELECTOR=cuda:0 ./cublas");
}
