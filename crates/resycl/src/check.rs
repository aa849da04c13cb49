//! `resycl --check`: the part of `resycl-info`'s check of an installation that needs LLVM.

use crate::installation::Installation;
use anyhow::{Result, ensure};
use resycl_compiler::target::{amdgcn, nvptx};
use resycl_compiler::{LibraryPaths, math, tools};
use resycl_image::Target;
use std::io::Write;
use std::process::Command;

pub const FLAG: &str = "--check";

pub fn line(status: &str, subject: &str, finding: impl std::fmt::Display) {
    // A reader such as `head` may have left, and the exit status still tells the result.
    let _ = writeln!(std::io::stdout(), "{status:<7} {subject}: {finding:#}");
}

/// Prints a finding, and returns whether it is good.
pub fn report(subject: &str, finding: Result<String>) -> bool {
    match &finding {
        Ok(text) => line("ok", subject, text),
        Err(error) => line("FAILED", subject, error),
    }
    finding.is_ok()
}

pub fn run(installation: Result<Installation>) -> Result<()> {
    let headers = installation.map(|found| found.headers.display().to_string());
    let results = [report("clang", tool("clang++")), report("lld", tool("ld.lld")), report("headers", headers)];
    let vendors = [
        ("NVIDIA's math library", Target::Nvidia(nvptx::parse_processor("sm_80")?), "CUDA", "CUDA_HOME"),
        ("AMD's math library", Target::Amd(amdgcn::parse_target_id("gfx1030")?), "ROCm", "ROCM_PATH"),
    ];
    for (subject, target, kit, variable) in vendors {
        match math::Library::find(&target, &LibraryPaths::default())?.vendor_file() {
            Some(file) => line("ok", subject, file.display()),
            None => {
                line("absent", subject, format!("Resycl's own is used; for theirs, install {kit} or set {variable}"))
            }
        }
    }
    ensure!(!results.contains(&false), crate::process::Reported);
    Ok(())
}

fn tool(name: &str) -> Result<String> {
    let path = tools::find(name)?;
    let output = Command::new(&path).arg("--version").output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let (version, wanted) = (text.lines().next().unwrap_or_default(), tools::LLVM_VERSION);
    let is_wanted = version.contains(&format!(" {wanted}."));
    ensure!(is_wanted, "{} is '{version}'; set RESYCL_LLVM_BIN to the bin folder of LLVM {wanted}", path.display());
    Ok(format!("{version} ({})", path.display()))
}
