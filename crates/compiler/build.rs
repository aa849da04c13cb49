//! Compiles the device math library to bitcode, once for each kind of processor.

use std::env;
use std::path::PathBuf;
use std::process::Command;

const VARIANTS: [(&str, &[&str]); 5] = [
    ("baseline", &["--target=x86_64-linux-gnu", "-march=x86-64"]),
    ("avx2", &["--target=x86_64-linux-gnu", "-march=x86-64-v3"]),
    ("avx512", &["--target=x86_64-linux-gnu", "-march=x86-64-v4"]),
    ("nvidia", &["--target=nvptx64-nvidia-cuda", "-march=sm_50", "-nogpulib"]),
    ("amd", &["--target=amdgcn-amd-amdhsa", "-nogpulib", "-Xclang", "-mcode-object-version=none"]),
];

/// The code stays scalar and free of lookup tables, since the CPU target spreads work-items over SIMD lanes.
const FLAGS: &str = "-c -emit-llvm -std=c++20 -O2 -Wall -Wextra -ffreestanding -nostdlibinc -fno-exceptions \
                     -fno-math-errno -ffp-contract=off -fno-vectorize -fno-slp-vectorize -fno-jump-tables \
                     -fno-strict-aliasing -fno-stack-protector -fno-convergent-functions -fno-ident -fPIC \
                     -mllvm -inline-threshold=100000";

fn main() {
    println!("cargo::rerun-if-changed=device");
    let config = env::var_os("DEP_LLVM_22_CONFIG_PATH").expect("llvm-sys names the llvm-config that it found");
    let tools = Command::new(config).arg("--bindir").output().expect("cannot run llvm-config").stdout;
    let clang = PathBuf::from(String::from_utf8_lossy(&tools).trim()).join("clang++");
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));

    let compilations = VARIANTS.map(|(name, target_flags)| {
        let mut command = Command::new(&clang);
        command.args(FLAGS.split_whitespace()).args(target_flags);
        command.args(["device/library.cpp", "-o"]).arg(output.join(format!("{name}.bc")));
        command.spawn().unwrap_or_else(|error| panic!("cannot run {}: {error}; install clang-22", clang.display()))
    });
    for mut compilation in compilations {
        assert!(compilation.wait().is_ok_and(|status| status.success()), "cannot compile the device math library");
    }
}
