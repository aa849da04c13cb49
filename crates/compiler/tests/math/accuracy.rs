//! Runs the end-to-end math programs as plain C++ with the library linked in, since a device has only one CPU level.

use crate::{bitcode, clang, lower, run};
use resycl_image::{CpuLevel, Target};
use resycl_ir::{Context, Module};
use std::path::Path;
use std::process::Command;

fn check_on_each_level(program: &str) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/programs/math").join(program);
    let levels = [true, is_x86_feature_detected!("avx2"), is_x86_feature_detected!("avx512vl")];
    for (level, _) in CpuLevel::ALL.into_iter().zip(levels).filter(|&(_, runs_here)| runs_here) {
        let context = Context::new();
        // Without -fno-builtin the long double references would become intrinsics, which devices lack.
        let flags = ["-fno-builtin", "-ffp-contract=off", &format!("-march={}", level.processor())];
        let module = Module::parse_bitcode(&context, &bitcode(&source, &flags)).unwrap();
        let object = lower(&module, &Target::Cpu(level), &Default::default(), &Default::default()).unwrap();
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("test.o"), object).unwrap();
        run(clang().current_dir(&folder).args(["test.o", "-o", level.processor()]));
        let report = run(&mut Command::new(folder.path().join(level.processor())));
        println!("{level:?}\n{}", String::from_utf8_lossy(&report));
    }
}

#[test]
fn cmath() {
    check_on_each_level("cmath.cpp");
}

#[test]
fn sycl_only() {
    check_on_each_level("sycl_only.cpp");
}

#[test]
fn complex() {
    check_on_each_level("complex.cpp");
}

#[test]
fn integers_and_memory() {
    check_on_each_level("integers_and_memory.cpp");
}
