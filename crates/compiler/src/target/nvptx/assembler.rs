//! Runs `ptxas`, so that the driver need not compile the PTX when the program starts.

use crate::target::LibraryPaths;
use crate::{Error, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

/// What `ptxas` says when it is too old or too new for the processor, or too old for the PTX version.
const MISMATCHES: [&str; 2] = ["is not defined for option 'gpu-name'", "Unsupported .version"];

pub fn find(paths: &LibraryPaths) -> Option<PathBuf> {
    let folders = paths.cuda.clone().map_or_else(resycl_image::vendor::cuda_installations, |named| vec![named]);
    folders.into_iter().map(|folder| folder.join("bin/ptxas")).find(|program| program.is_file())
}

/// `None` if this version of `ptxas` does not serve the processor.
pub fn assemble(ptxas: &Path, ptx: &[u8], processor: &str) -> Result<Option<Vec<u8>>> {
    let cannot_run = |error| Error::new(format!("cannot run {}: {error}", ptxas.display()));
    let folder = tempfile::tempdir().map_err(cannot_run)?;
    std::fs::write(folder.path().join("kernels.ptx"), ptx).map_err(cannot_run)?;
    // Relative names keep the temporary folder out of the output.
    let output = Command::new(std::path::absolute(ptxas).map_err(cannot_run)?)
        .current_dir(folder.path())
        .args(["--gpu-name", processor, "kernels.ptx", "--output-file", "kernels.cubin"])
        .output()
        .map_err(cannot_run)?;
    let messages = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        std::fs::read(folder.path().join("kernels.cubin")).map(Some).map_err(cannot_run)
    } else if MISMATCHES.iter().any(|mismatch| messages.contains(mismatch)) {
        Ok(None)
    } else {
        Err(Error::new(format!("{} failed ({}): {}", ptxas.display(), output.status, messages.trim())))
    }
}
