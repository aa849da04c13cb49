//! Checks an installation, and says how to fix what it lacks. This program needs no LLVM, so it can say so too.

use anyhow::{Context, Result, ensure};
use resycl::check::{FLAG, line, report};
use resycl_runtime::platform::SOURCES;
use std::path::Path;
use std::process::Command;

const PROGRAM: &str = "#include <sycl/sycl.hpp>
int main() {
  int value = 6;
  {
    sycl::buffer buffer(&value, sycl::range(1));
    sycl::queue().submit([&](sycl::handler &handler) {
      handler.single_task([cell = sycl::accessor(buffer, handler)] { cell[0] *= 7; });
    });
  }
  return value != 42;
}";

pub fn check() -> Result<()> {
    let compiler = std::env::current_exe()?.with_file_name("resycl");
    let can_compile = report("compiler", start(&compiler)) && Command::new(&compiler).arg(FLAG).status()?.success();
    match cache() {
        Ok(folder) => line("ok", "cache", folder),
        Err(error) => line("absent", "cache", format!("{error:#}; for speed, set XDG_CACHE_HOME to a folder of yours")),
    }
    let folder = tempfile::tempdir().context("cannot make a temporary folder; set TMPDIR")?;
    let program = folder.path().join("test");
    let is_built = can_compile && report("test program", build(&compiler, &program));
    let mut is_whole = is_built;
    for source in &SOURCES {
        let backend = source.label();
        match source.platforms() {
            Err(reason) => line("absent", &backend, reason),
            Ok(platforms) if !is_built => line("found", &backend, platforms[0].name()),
            Ok(platforms) => {
                for device in platforms.iter().flat_map(|platform| platform.devices()) {
                    let id = format!("{}:{}", source.kind.name(), device.index());
                    let outcome = run(Command::new(&program).env("ONEAPI_DEVICE_SELECTOR", &id));
                    is_whole &= report(&id, outcome.map(|()| format!("a kernel ran on {}", device.info().name)));
                }
            }
        }
    }
    ensure!(is_whole, "the installation has a fault; see the lines that start with FAILED");
    Ok(())
}

fn run(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{} ({})", String::from_utf8_lossy(&output.stderr).trim(), output.status);
    Ok(())
}

fn start(compiler: &Path) -> Result<String> {
    run(Command::new(compiler).arg("--help")).context("it needs LLVM 22's library; run `apt-get install libllvm22`")?;
    Ok(format!("Resycl {} ({})", env!("CARGO_PKG_VERSION"), compiler.display()))
}

fn cache() -> Result<String> {
    let folder = resycl_image::cache::open("kernels")?;
    tempfile::tempfile_in(&folder).with_context(|| format!("cannot write to '{}'", folder.display()))?;
    Ok(folder.parent().unwrap_or(&folder).display().to_string())
}

fn build(compiler: &Path, program: &Path) -> Result<String> {
    let source = program.with_extension("cpp");
    std::fs::write(&source, PROGRAM)?;
    run(Command::new(compiler).arg("-fsycl").arg(source).arg("-o").arg(program))
        .context("it needs the C++ library and a linker; run `apt-get install g++`")?;
    Ok("built".into())
}
