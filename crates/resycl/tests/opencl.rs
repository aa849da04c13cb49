//! What SPIR-V must look like, and how it behaves on Intel's OpenCL runtime for CPUs where that is installed.

mod support;

use support::stand_ins::intel_cpu_runtime;
use support::{Project, WITHOUT_COMPILER, program, repository};

/// The command for the OpenCL device, if there is one.
fn on_opencl(line: &str) -> Option<String> {
    Some(format!("{} ONEAPI_DEVICE_SELECTOR=opencl:cpu {line}", intel_cpu_runtime()?))
}

fn disassemble(project: &Project, file: &str) -> Vec<String> {
    project.validate_spirv(file).iter().map(|image| project.succeeds(&format!("spirv-dis {image}"))).collect()
}

#[test]
fn what_spirv_lacks_is_rewritten() {
    let project = Project::new();
    for name in ["integers.cpp", "pointers.cpp"] {
        let source = repository().join("tests/projects/spirv").join(name);
        let source = shlex::try_quote(source.to_str().unwrap()).unwrap();
        project.succeeds(&format!("sycl -O2 -fsycl-targets=spir64_gen {source} -o app"));
        assert!(!project.validate_spirv("app").is_empty());
        on_opencl(&format!("{WITHOUT_COMPILER} ./app")).inspect(|line| _ = project.succeeds(line));
    }
}

#[test]
fn only_the_kernels_that_use_double_need_it() {
    let project = Project::copy_of("spirv");
    project.succeeds("sycl -O2 -fsycl-targets=intel_gpu_dg2 precision.cpp -o app");
    let modules = disassemble(&project, "app");
    let kernels = |with_double: bool| -> Vec<_> {
        let chosen = modules.iter().filter(|text| text.contains("OpCapability Float64") == with_double);
        chosen.flat_map(|text| text.lines()).filter(|line| line.contains("OpEntryPoint")).collect()
    };
    assert!(matches!(kernels(false)[..], [only] if only.contains("Single")), "{modules:?}");
    assert!(matches!(kernels(true)[..], [only] if only.contains("Double")), "{modules:?}");
    assert!(!modules.concat().contains("OpTypePointer Generic"));
    if let Some(line) = on_opencl("./app") {
        assert_eq!(project.succeeds(&line), "0.841 -0 1.4013e-45 -inf 2.5\n");
    }
}

#[test]
fn intel_targets_take_the_flags_of_dpcpp() {
    let project = Project::new();
    project.write("a.cpp", program("", "*p *= 7;"));
    assert_eq!(project.succeeds("sycl -fsycl-targets=spir64_gen -Xs '-device pvc,dg2' -c a.cpp"), "");
    let said = project.succeeds("sycl -fsycl-targets=spir64,intel_gpu_pvc -Xs '-device pvc -options -g' -c a.cpp");
    assert!(said.contains("'-options -g' has no effect"), "{said}");
    assert_eq!(project.validate_spirv("a.o").len(), 1);
    project.refuses("sycl -fsycl-targets=spir64_gen -Xs -device -c a.cpp", &["-device needs a value"]);
}

#[test]
fn a_failing_or_inexpressible_kernel_gives_an_error() {
    let cases = [
        ("assert(*p == 7);", "Assertion `*p == 7' failed"),
        ("if (*p == 6) __builtin_trap();", "no trap is reached"),
        ("__atomic_fetch_add((char *)p, 1, __ATOMIC_RELAXED);", "it uses an atomic operation on 8 bits"),
    ];
    let project = Project::new();
    for (statement, reason) in cases {
        project.write("a.cpp", program("#include <cassert>", statement));
        project.succeeds("sycl -fsycl-targets=spir64_gen a.cpp -o app");
        project.validate_spirv("app");
        if let Some(outcome) = on_opencl("./app").map(|line| project.run(&line)) {
            assert!(!outcome.status().success() && outcome.text().contains(reason), "{outcome}");
        }
    }
}

#[test]
fn a_program_on_the_cpu_loads_no_opencl() {
    let project = Project::new();
    project.write("a.cpp", program("", "*p *= 7;").replace("sycl::queue q;", "sycl::queue q(sycl::cpu_selector_v);"));
    project.succeeds("sycl -fsycl-targets=native_cpu a.cpp -o app");
    let loaded = project.succeeds(&format!("{} LD_DEBUG=files ./app", intel_cpu_runtime().unwrap_or_default()));
    assert!(loaded.contains("libresycl_runtime") && !loaded.contains("libOpenCL"), "{loaded}");
}
