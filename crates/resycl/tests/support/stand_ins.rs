//! Devices that a program sees only with the right settings, and that stand in for GPUs which a test machine lacks.

use std::io::ErrorKind;
use std::path::Path;

/// The settings that start a command, for each set of devices, and their back end.
pub fn all() -> Vec<(String, &'static str)> {
    [(emulated_amd_gpus(), "hip")].into_iter().chain(intel_cpu_runtime().map(|settings| (settings, "opencl"))).collect()
}

/// The setting that gives a program an emulated gfx1030 as `hip:0`, and a gfx90c as `hip:1`.
pub fn emulated_amd_gpus() -> String {
    // Cargo builds a dependency's shared library beside the test program.
    let emulator = std::env::current_exe().unwrap().with_file_name("libresycl_hip_emulator.so");
    let folder = emulator.parent().and_then(Path::parent).unwrap().join("emulator");
    std::fs::create_dir_all(&folder).unwrap();
    if let Err(error) = std::os::unix::fs::symlink(emulator, folder.join("libamdhip64.so.7")) {
        assert_eq!(error.kind(), ErrorKind::AlreadyExists);
    }
    format!("LD_LIBRARY_PATH={}", shlex::try_quote(folder.to_str().unwrap()).unwrap())
}

/// The settings that give a program Intel's OpenCL runtime for CPUs, if the tests are told where that is.
pub fn intel_cpu_runtime() -> Option<String> {
    let folder = std::env::var("RESYCL_TEST_OPENCL").ok()?;
    let folder = shlex::try_quote(&folder).unwrap();
    Some(format!("LD_LIBRARY_PATH={folder}/lib OCL_ICD_VENDORS={folder}/etc/OpenCL/vendors"))
}
