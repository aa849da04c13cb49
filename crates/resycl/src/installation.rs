//! Where Resycl's own files and clang are.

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

impl Installation {
    /// Either a prefix with `bin`, `include` and `lib`, or cargo's output folder and the checkout that it came from.
    pub fn find() -> Result<Self> {
        let compiler = std::env::current_exe().context("cannot find Resycl's own path")?.with_file_name("resycl");
        let programs = compiler.parent().unwrap_or(&compiler);
        let prefix = programs.parent().unwrap_or(programs);
        let is_prefix = prefix.join(format!("lib/lib{RUNTIME}.so")).is_file();
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap_or(prefix);
        Ok(Self {
            clang: resycl_compiler::tools::find("clang++")?,
            headers: if is_prefix { prefix } else { checkout }.join("include"),
            libraries: if is_prefix { prefix.join("lib") } else { programs.into() },
            compiler,
        })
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
