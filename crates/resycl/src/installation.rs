//! Where Resycl's own files and clang are.

use crate::prefix::{self, Payload};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The runtime's name after `-l`.
pub const RUNTIME: &str = "resycl_runtime";

pub struct Installation {
    pub compiler: PathBuf,
    pub clang: PathBuf,
    pub headers: PathBuf,
    /// The folder of the runtime libraries.
    pub libraries: PathBuf,
}

pub fn programs_folder() -> Result<PathBuf> {
    let mut path = std::env::current_exe().context("cannot find Resycl's own path")?;
    path.pop();
    Ok(path)
}

impl Installation {
    /// Either cargo's output folder and the checkout that it came from, or a prefix.
    pub fn find(payload: Payload) -> Result<Self> {
        let programs = programs_folder()?;
        let checkout_headers = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).map(|top| top.join("include"));
        let is_in_place = |headers: &PathBuf| programs.join(format!("lib{RUNTIME}.so")).is_file() && headers.is_dir();
        let (programs, headers, libraries) = match checkout_headers.filter(is_in_place) {
            Some(headers) => (programs.clone(), headers, programs),
            None => Self::prefix(payload).map(|top| (top.join("bin"), top.join("include"), top.join("lib")))?,
        };
        let clang = resycl_compiler::tools::find("clang++")?;
        Ok(Self { compiler: programs.join("resycl"), clang, headers, libraries })
    }

    pub fn prefix(payload: Payload) -> Result<PathBuf> {
        let programs = programs_folder()?;
        match programs.parent().filter(|parent| prefix::is_prefix(parent)) {
            Some(parent) => Ok(parent.into()),
            None => prefix::in_data_folder(payload, &programs),
        }
    }

    /// Whether a header is Resycl's or clang's, rather than the user's or their libraries'.
    pub fn owns(&self, file: &Path) -> bool {
        let llvm = self.clang.ancestors().nth(2).unwrap_or(&self.clang);
        ["sycl", "CL/sycl.hpp"].iter().any(|part| file.starts_with(self.headers.join(part)))
            || file.starts_with(llvm.join("lib/clang"))
    }

    /// Lets the linker, and then the program, find the shared runtime.
    pub fn runtime_search_flags(&self) -> Vec<OsString> {
        let folder = || self.libraries.clone().into();
        vec!["-L".into(), folder(), "-Xlinker".into(), "-rpath".into(), "-Xlinker".into(), folder()]
    }

    /// Has clang optimise host IR and generate its code.
    pub fn compile_bitcode(&self, bitcode: &[u8], flags: &[&str], scratch: &Path, output: &Path) -> Result<()> {
        let mut input = tempfile::Builder::new().suffix(".bc").tempfile_in(scratch)?;
        input.write_all(bitcode).context("cannot write a temporary file")?;
        crate::process::run(self.clang_step().args(flags).arg(input.path()).arg("-o").arg(output))
    }

    /// Clang, for one step of a build: it is given flags that are meant for other steps, and its messages are captured.
    pub fn clang_step(&self) -> Command {
        let mut command = Command::new(&self.clang);
        command.args(["-Qunused-arguments", "-fno-crash-diagnostics"]);
        if std::io::stderr().is_terminal() {
            command.arg("-fcolor-diagnostics");
        }
        command
    }
}
