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
    convert("ld.lld", &[&["-shared", "--threads=1"], extra_arguments].concat(), ("kernels.o", object), "link")
}

/// Runs one of LLVM's programs on a file with this name and content, and returns its output. `action` is for errors.
pub fn convert(name: &str, arguments: &[&str], (file, content): (&str, &[u8]), action: &str) -> Result<Vec<u8>> {
    let program = find(name)?;
    let run = || {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join(file), content)?;
        // Relative names keep the temporary folder out of the output.
        Command::new(&program).current_dir(folder.path()).args(arguments).args([file, "-o", "-"]).output()
    };
    let output = run().map_err(|error| Error::new(format!("cannot run {}: {error}", program.display())))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        // After a crash, LLVM goes on to ask for a report and to list its stack.
        let reason = said.split("PLEASE submit").next().unwrap_or_default().trim();
        return Err(Error::new(format!("cannot {action} device code: {reason} ({name}, {})", output.status)));
    }
    Ok(output.stdout)
}
