//! What AMD code must look like, and how it behaves on the emulated GPUs.

mod support;

use std::collections::BTreeSet;
use support::stand_ins::emulated_amd_gpus;
use support::{Project, WITHOUT_COMPILER, program, repository};

const EMULATED: [&str; 2] = ["gfx1030", "gfx90c"];

fn targets(processors: &[&str]) -> String {
    let names: Vec<_> = processors.iter().map(|processor| format!("amd_gpu_{processor}")).collect();
    format!("-fsycl-targets={}", names.join(","))
}

fn on_gpus(selector: impl std::fmt::Display, line: &str) -> String {
    format!("{} ONEAPI_DEVICE_SELECTOR=hip:{selector} {line}", emulated_amd_gpus())
}

/// What a tool prints for a file's images.
fn inspect(project: &Project, tool: &str, file: &str, processor: &str) -> String {
    project.images(file, processor).iter().map(|image| project.succeeds(&format!("{tool} {image}"))).collect()
}

/// The name of each function, and the names of its instructions.
fn functions(project: &Project, file: &str, processor: &str) -> Vec<(String, BTreeSet<String>)> {
    let mut functions: Vec<(_, BTreeSet<_>)> = Vec::new();
    for line in inspect(project, "llvm-objdump-22 -d", file, processor).lines() {
        if let Some(label) = line.strip_suffix(">:") {
            functions.push((label.split_once('<').unwrap().1.into(), BTreeSet::new()));
        } else if line.starts_with('\t') {
            functions.last_mut().unwrap().1.extend(line.split_whitespace().next().map(String::from));
        }
    }
    functions
}

#[test]
fn the_benchmarks_use_neither_flat_accesses_nor_scratch_memory() {
    let project = Project::new();
    let folders = ["benchmarks", "benchmarks/cuda"].map(|folder| repository().join(folder).read_dir().unwrap());
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let (mut offenders, mut checked) = (Vec::new(), 0);
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "cpp")) {
        let source = shlex::try_quote(file.to_str().unwrap()).unwrap();
        project.succeeds(&format!("sycl -O2 {} -c {source} -o benchmark.o", targets(&EMULATED)));
        for processor in EMULATED {
            for (kernel, instructions) in functions(&project, "benchmark.o", processor) {
                checked += 1;
                let slow = ["flat_", "scratch_", "buffer_load", "buffer_store"];
                let found = instructions.iter().find(|name| slow.iter().any(|start| name.starts_with(start)));
                offenders.extend(found.map(|name| format!("{source}: {kernel} has {name} on {processor}")));
            }
        }
    }
    assert!(checked > 0 && offenders.is_empty(), "{}", offenders.join("\n"));
}

/// Host and shared allocations are fine-grained. PCIe carries only these atomics, and the hardware drops others or
/// does them in its cache. From gfx942 and gfx12 on, that is right for the device's own scope.
#[test]
fn atomics_are_right_on_fine_grained_memory() {
    let project = Project::copy_of("amd");
    let processors = ["gfx90c", "gfx90a", "gfx1030", "gfx1100"];
    for scope in ["device", "system"] {
        project.succeeds(&format!("sycl -O2 {} -DSCOPE={scope} atomics.cpp -o app", targets(&processors)));
        for processor in processors {
            let instructions = functions(&project, "app", processor).into_iter().flat_map(|(_, names)| names);
            let atomics: BTreeSet<_> = instructions.filter(|name| name.contains("_atomic_")).collect();
            let is_carried = |name: &String| {
                ["add", "swap", "cmpswap"].contains(&name.split('_').nth(2).unwrap()) && !name.contains("_f")
            };
            assert!(!atomics.is_empty() && atomics.iter().all(is_carried), "{processor}, {scope}: {atomics:?}");
        }
        (0..EMULATED.len()).for_each(|gpu| _ = project.succeeds(&on_gpus(gpu, "./app")));
    }
}

/// HIP serves those arguments by host calls, and so refuses such a kernel where PCIe has no atomics.
#[test]
fn kernels_print_and_assert_without_hips_hidden_buffers() {
    let project = Project::copy_of("amd");
    let line = |id: u64| {
        format!("item {id}: {} {:.2} {:x}", ["even", "odd"][id as usize % 2], id as f64 / 4.0, (1 << 40) + id)
    };
    for level in ["-O0", "-O2"] {
        project.succeeds(&format!("sycl {level} {} messages.cpp -o app", targets(&EMULATED)));
        for (gpu, processor) in EMULATED.into_iter().enumerate() {
            let metadata = inspect(&project, "llvm-readelf-22 --notes", "app", processor);
            assert!(metadata.contains(".value_kind") && !metadata.contains("hidden_"), "{metadata}");

            let printed = project.succeeds(&on_gpus(gpu, "./app -1"));
            assert_eq!(printed.lines().count(), 200, "{printed}");
            assert_eq!(printed.lines().map(String::from).collect::<BTreeSet<_>>(), (0..200).map(line).collect());
            let failure = ["messages.cpp:16: ", "Assertion `id != culprit' failed", "an assertion failed in a kernel"];
            project.refuses(&on_gpus(gpu, "./app 170"), &failure);
        }
    }
}

#[test]
fn each_gpu_runs_its_wave_sizes_from_its_familys_image() {
    let project = Project::copy_of("amd");
    project.succeeds(&format!("sycl -O2 {} waves.cpp -o app", targets(&["gfx10-3-generic", "gfx9-generic"])));
    let printed = project.succeeds(&on_gpus("*", &format!("{WITHOUT_COMPILER} ./app")));
    assert_eq!(printed, "gfx1030 32: 0 wrong\ngfx1030 64: 0 wrong\ngfx90c:xnack- 64: 0 wrong\n");
}

#[test]
fn a_gpu_that_hangs_or_faults_gives_an_error() {
    let project = Project::new();
    project.write("a.cpp", program("", "p[*p] = 42;"));
    project.succeeds("sycl a.cpp -o app");
    let fails = |line: &str, reason: &str| {
        let outcome = project.run(line);
        assert!(!outcome.status().success() && outcome.text().contains(reason), "{outcome}");
    };
    fails(&on_gpus(0, "./app"), "a kernel failed");
    for (gpu, processor) in EMULATED.into_iter().enumerate() {
        let line = format!("RESYCL_EMULATOR_HANG={processor} RESYCL_HIP_TIMEOUT=1 ./app");
        fails(&on_gpus(gpu, &line), &format!("ROCm cannot drive Emulated {processor}"));
    }
}
