//! Carries out a plan: each source, then the link.

use crate::frontend::Frontend;
use crate::installation::Installation;
use crate::plan::{Input, Plan, Source, Stage};
use crate::process::Reported;
use crate::{compile, interruption, link};
use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn run(plan: &Plan, installation: &Installation) -> Result<()> {
    if !plan.sycl {
        return become_clang(plan, installation);
    }
    if !plan.has_flag("-w") {
        plan.warnings.iter().for_each(|warning| eprintln!("resycl: warning: {warning}"));
    }
    if plan.print_only {
        eprint!("{}", plan.describe(installation));
        return Ok(());
    }
    check_paths(plan)?;
    for target in plan.image_targets() {
        resycl_compiler::target::lowering(&target, &plan.libraries)?;
    }
    rayon::ThreadPoolBuilder::new().stack_size(crate::STACK_BYTES).use_current_thread().build_global()?;
    let scratch = interruption::scratch_folder()?;

    let sources: Vec<&Source> = plan.sources().collect();
    let outputs: Vec<PathBuf> = sources
        .iter()
        .enumerate()
        .map(|(index, source)| output_of(plan, source, &scratch.path().join(index.to_string())))
        .collect();
    let compile_one = |(source, output): (&&Source, &PathBuf)| {
        let frontend = Frontend { plan, installation, source, scratch: scratch.path() };
        interruption::producing(output, || compile::compile(frontend, output)).inspect_err(crate::report).is_ok()
    };
    // Text on standard output must stay in order.
    let results: Vec<bool> = if plan.stage <= Stage::Preprocess {
        sources.iter().zip(&outputs).map(compile_one).collect()
    } else {
        sources.par_iter().zip(&outputs).map(compile_one).collect()
    };
    if results.contains(&false) {
        return Err(Reported.into());
    }
    if plan.stage >= Stage::DeviceLink {
        link::link(plan, installation, &outputs, scratch.path())?;
    }
    Ok(())
}

/// Host-only files still find the SYCL headers, and `-lsycl` the runtime.
fn become_clang(plan: &Plan, installation: &Installation) -> Result<()> {
    let mut command = Command::new(&installation.clang);
    command.args(&plan.plain_arguments).args(["--start-no-unused-arguments", "-isystem"]).arg(&installation.headers);
    if plan.plain_arguments.contains(&format!("-l{}", crate::installation::RUNTIME)) {
        command.args(installation.runtime_search_flags());
    }
    let error = command.arg("--end-no-unused-arguments").exec();
    Err(error).with_context(|| format!("cannot run '{}'", installation.clang.display()))
}

fn check_paths(plan: &Plan) -> Result<()> {
    let output = plan.output.as_ref().and_then(|path| path.canonicalize().ok());
    for input in &plan.inputs {
        let (Input::Source(Source { path, .. }) | Input::File(path)) = input else { continue };
        match Path::new(path).canonicalize() {
            Ok(real_path) => ensure!(Some(real_path) != output, "the output would overwrite the input '{path}'"),
            // Standard input and pipes have no real path.
            Err(_) if path == "-" || Path::new(path).exists() => {}
            Err(error) => bail!("cannot read '{path}': {error}"),
        }
    }
    Ok(())
}

fn output_of(plan: &Plan, source: &Source, temporary: &Path) -> PathBuf {
    let is_ir = plan.device_only || plan.has_flag("-emit-llvm");
    let default = match plan.stage {
        Stage::DeviceLink | Stage::Link => {
            // The linker's messages show this name.
            let name = source.default_output("o");
            return format!("{}-{}", temporary.display(), name.display()).into();
        }
        Stage::Syntax => return "-".into(),
        Stage::Dependencies | Stage::Preprocess => "-".into(),
        Stage::Assembly => source.default_output(if is_ir { "ll" } else { "s" }),
        Stage::Object => source.default_output(if is_ir { "bc" } else { "o" }),
    };
    plan.output.clone().unwrap_or(default)
}
