//! Where vendors' toolkits are installed. The compiler uses them, and so the kernel cache is keyed on them.

use crate::Target;
use std::env;
use std::path::PathBuf;

pub const LIBDEVICE_PLACES: &[&str] =
    &["nvvm/libdevice/libdevice.10.bc", "libdevice/libdevice.10.bc", "libdevice.10.bc"];
pub const OCML_PLACES: &[&str] = &["amdgcn/bitcode/ocml.bc", "lib/amdgcn/bitcode/ocml.bc", "lib/bitcode/ocml.bc"];

pub fn files_under(roots: impl IntoIterator<Item = PathBuf>, places: &[&str]) -> Vec<PathBuf> {
    let candidates = roots.into_iter().flat_map(|root| places.iter().map(move |place| root.join(place)));
    candidates.filter(|file| file.is_file()).collect()
}

/// The folders that these variables name, the installations that hold these programs, and then `usual`.
fn installations(variables: &[&str], programs: &[&str], usual: &[&str]) -> Vec<PathBuf> {
    let search_path = env::var_os("PATH").unwrap_or_default();
    let with_program = env::split_paths(&search_path)
        .flat_map(|folder| programs.iter().map(move |program| folder.join(program)))
        .filter_map(|program| Some(program.canonicalize().ok()?.parent()?.parent()?.to_owned()));
    let named = variables.iter().filter_map(env::var_os).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    named.chain(with_program).chain(usual.iter().map(PathBuf::from)).collect()
}

/// Where CUDA may be installed, best first.
pub fn cuda_installations() -> Vec<PathBuf> {
    let usual = ["/usr/local/cuda", "/usr/lib/cuda", "/usr/lib/nvidia-cuda-toolkit"];
    installations(&["CUDA_HOME", "CUDA_PATH"], &["nvcc", "ptxas"], &usual)
}

/// Best first.
pub fn installed_math_libraries(target: &Target) -> Vec<PathBuf> {
    let rocm = || installations(&["ROCM_PATH"], &["hipcc"], &["/opt/rocm", "/usr/lib/x86_64-linux-gnu"]);
    match target {
        Target::Nvidia(_) => files_under(cuda_installations(), LIBDEVICE_PLACES),
        Target::Amd(_) => files_under(rocm(), OCML_PLACES),
        Target::Cpu(_) | Target::Spirv => Vec::new(),
    }
}
