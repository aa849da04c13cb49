//! `-fsycl-host-compiler=`: another compiler builds the host code, and its object is combined with the device code's.

use crate::frontend::{Frontend, Pass};
use crate::process;
use anyhow::Result;
use resycl_compiler::host::{FOREIGN_UNIT_SYMBOL, HostModule};
use resycl_compiler::tools;
use resycl_compiler::unit::BuiltUnit;
use std::path::Path;
use std::process::Command;

/// The flags that decide what the source says. As with DPC++, others go in `-fsycl-host-compiler-options=`.
const SHARED_OPTIONS: [&str; 8] = ["-D", "-U", "-I", "-isystem", "-iquote", "-include", "-std=", "-fPIC"];

pub fn compile(
    frontend: Frontend,
    program: &str,
    host: HostModule,
    unit: Option<&BuiltUnit>,
    output: &Path,
) -> Result<()> {
    let Frontend { plan, installation, source, scratch } = frontend;
    let folder = tempfile::tempdir_in(scratch)?;
    let (host_object, device_object) = (folder.path().join("host.o"), folder.path().join("device.o"));

    let shared = plan.flags.iter().filter(|flag| SHARED_OPTIONS.iter().any(|option| flag.value_of(option).is_some()));
    let mut command = Command::new(program);
    command.args(shared.flat_map(|flag| flag.words())).args(Pass::foreign_host_flags(installation));
    command.arg(format!("-D__RESYCL_HOST_UNIT__={FOREIGN_UNIT_SYMBOL}")).args(&plan.host_compiler_options);
    command.args(["-c", "-x", &source.language, &source.path, "-o"]);
    let Some(unit) = unit else { return process::run(command.arg(output)) };
    process::run(command.arg(&host_object))?;

    let (bitcode, mut locals) = host.registration_only(unit, &installation.compiler.to_string_lossy())?;
    installation.compile_bitcode(&bitcode, &["-c", "-fPIC"], scratch, &device_object)?;
    locals.push(FOREIGN_UNIT_SYMBOL.into());
    let list = folder.path().join("locals");
    std::fs::write(&list, locals.join("\n"))?;
    let objcopy = tools::find("llvm-objcopy")?;
    process::run(Command::new(&objcopy).arg("--globalize-symbols").args([&list, &host_object]))?;
    process::run(Command::new(tools::find("ld.lld")?).args(["-r", "-o"]).args([output, &host_object, &device_object]))?;
    process::run(Command::new(&objcopy).arg("--localize-symbols").args([&list, output]))
}
