//! The LLVM programs that Resycl runs.

use crate::{Error, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const LLVM_VERSION: u32 = 22;

/// The path of one of LLVM's programs, such as `clang++`.
pub fn find(name: &str) -> Result<PathBuf> {
    if let Some(folder) = std::env::var_os("RESYCL_LLVM_BIN") {
        let path = Path::new(&folder).join(name);
        let missing = || Error::new(format!("{} does not exist; correct or unset RESYCL_LLVM_BIN", path.display()));
        return if path.is_file() { Ok(path) } else { Err(missing()) };
    }
    let packaged = PathBuf::from(format!("/usr/lib/llvm-{LLVM_VERSION}/bin/{name}"));
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&search_path).map(|folder| folder.join(format!("{name}-{LLVM_VERSION}")));
    std::iter::once(packaged).chain(on_path).find(|path| path.is_file()).ok_or_else(|| {
        Error::new(format!(
            "cannot find {name}-{LLVM_VERSION}; run `apt-get install clang-{LLVM_VERSION} lld-{LLVM_VERSION}`, \
             or set RESYCL_LLVM_BIN to the bin folder of LLVM {LLVM_VERSION}"
        ))
    })
}

/// Links one ELF object into a shared object.
pub fn link_shared(object: &[u8], extra_arguments: &[&str]) -> Result<Vec<u8>> {
    let linker = find("ld.lld")?;
    let run = || {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("kernels.o"), object)?;
        // Relative names keep the temporary folder out of the output.
        Command::new(&linker)
            .current_dir(folder.path())
            .args(["-shared", "--threads=1", "kernels.o", "-o", "-"])
            .args(extra_arguments)
            .output()
    };
    let output = run().map_err(|error| Error::new(format!("cannot run {}: {error}", linker.display())))?;
    if !output.status.success() {
        return Err(Error::new(format!("cannot link device code: {}", String::from_utf8_lossy(&output.stderr).trim())));
    }
    Ok(output.stdout)
}
