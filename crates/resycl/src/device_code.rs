//! Gets a file's device code: from the host's own parse where that means the same, and from device passes elsewhere.

use crate::frontend::{Frontend, Parsed, Pass, Product};
use crate::plan::{Device, DeviceTarget, Plan, Stage};
use crate::{depfile, output};
use anyhow::Result;
use rayon::prelude::*;
use resycl_compiler::extract::{self, DeviceCode, Export, ExtractOptions};
use resycl_compiler::host::HostModule;
use resycl_compiler::unit::PassCode;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

/// Only a failure needs lines, so they are asked for only then. File names stay as the user spelled them.
const LINE_FLAGS: [&str; 3] = ["-gline-tables-only", "-gcolumn-info", "-fdebug-compilation-dir=."];

/// Whether a target's view of the file may differ from the host's.
pub fn differs_by_target(plan: &Plan, host: &Parsed) -> bool {
    host.mentions_device_macro || plan.targets.iter().any(|target| !target.frontend_options.is_empty())
}

/// Adds the files that device passes read to those of `parsed`.
pub fn collect(frontend: Frontend, parsed: &mut Parsed, host: &HostModule) -> Result<Vec<PassCode>> {
    let mut targets: Vec<&DeviceTarget> = frontend.plan.targets.iter().collect();
    let mut codes = Vec::new();
    if !differs_by_target(frontend.plan, parsed) {
        match extract_or_explain(frontend, Pass::Host, parsed, &[], |options| host.extract(options)) {
            Ok(code) => {
                targets.retain(|target| target.device.is_gpu() && code.has_target_specific_calls);
                codes.push(PassCode { targets: vec![None], code });
            }
            // A kernel may have reached an OpenMP directive, which a device pass ignores.
            Err(_) if frontend.plan.flags.iter().any(|flag| flag.name.starts_with("-fopenmp")) => {}
            Err(error) => return Err(error),
        }
    }
    if targets.is_empty() {
        return Ok(codes);
    }
    let exports = host.exports()?;
    let results: Vec<_> = targets.par_iter().map(|target| parse_for(frontend, target, &exports)).collect();
    for (target, result) in targets.into_iter().zip(results) {
        let (pass, flags) = result?;
        pass.clang.report_unless_same_as(&parsed.clang)?;
        let code = extract_pass(frontend, target, &pass, &flags)?;
        let targets = match target.device {
            Device::Portable => vec![None],
            _ => target.device.image_targets().into_iter().map(Some).collect(),
        };
        parsed.files.extend(pass.files);
        codes.push(PassCode { targets, code });
    }
    Ok(codes)
}

/// Prints each warning once, however many passes gave it.
pub fn warn(plan: &Plan, passes: &[PassCode]) {
    let warnings = passes.iter().flat_map(|pass| &pass.code.warnings).map(|warning| warning.line("warning"));
    if !plan.has_flag("-w") {
        eprint!("{}", String::from_iter(BTreeSet::from_iter(warnings)));
    }
}

/// `-fsycl-device-only`: the device IR of the plan's one target.
pub fn write_ir(frontend: Frontend, output: &Path) -> Result<()> {
    let Frontend { plan, installation, source, .. } = frontend;
    let mut parsed = frontend.parse(Pass::Host, Product::Bitcode, &[])?;
    parsed.clang.report()?;
    let context = resycl_ir::Context::new();
    let host = HostModule::parse(&context, &parsed.product)?;
    let (pass, flags) = parse_for(frontend, &plan.targets[0], &host.exports()?)?;
    pass.clang.report_unless_same_as(&parsed.clang)?;
    let code = extract_pass(frontend, &plan.targets[0], &pass, &flags)?;
    let module = match &code.bitcode[..] {
        [] => resycl_ir::Module::new(&context, &source.path),
        bitcode => resycl_ir::Module::parse_bitcode(&context, bitcode)?,
    };
    output::write(
        output,
        &if plan.stage == Stage::Assembly { module.to_string().into() } else { module.to_bitcode() },
    )?;
    parsed.files.extend(pass.files);
    depfile::write(plan, installation, source, &parsed.files)
}

/// Also returns the extra flags that the parse needed.
fn parse_for(frontend: Frontend, target: &DeviceTarget, exports: &[Export]) -> Result<(Parsed, Vec<OsString>)> {
    let mut flags = Vec::new();
    if target.device.is_gpu() && !exports.is_empty() {
        // For a GPU, clang emits only what a `sycl_external` function reaches, and that attribute cannot go in all the
        // places that SYCL_EXTERNAL can. So one such function calls each export by its symbol.
        let calls = exports.iter().enumerate().map(|(index, export)| {
            format!("void resycl_export_{index}() asm(\"{}\"); resycl_export_{index}();\n", export.symbol)
        });
        let roots = format!("[[clang::sycl_external]] void resycl_exports() {{\n{}}}\n", calls.collect::<String>());
        let path = tempfile::tempdir_in(frontend.scratch)?.keep().join("exports.hpp");
        std::fs::write(&path, format!("#pragma clang system_header\n{roots}"))?;
        flags = vec!["-include".into(), path.into()];
    }
    Ok((frontend.parse(Pass::Device(target), Product::Bitcode, &flags)?, flags))
}

fn extract_pass(frontend: Frontend, target: &DeviceTarget, parsed: &Parsed, flags: &[OsString]) -> Result<DeviceCode> {
    extract_or_explain(frontend, Pass::Device(target), parsed, flags, |options| {
        extract::extract_bitcode(&parsed.product, options)
    })
}

fn extract_or_explain(
    frontend: Frontend,
    pass: Pass,
    parsed: &Parsed,
    flags: &[OsString],
    extract: impl FnOnce(&ExtractOptions) -> resycl_compiler::Result<DeviceCode>,
) -> Result<DeviceCode> {
    let options = ExtractOptions {
        is_gpu_pass: pass.is_for_gpu(),
        trusts_user_types: parsed.mentions_device_copyable,
        is_library_file: &|file| {
            depfile::is_system(frontend.plan, frontend.installation, frontend.source, file.as_ref())
        },
    };
    extract(&options).or_else(|error| {
        let with_lines = frontend.parse(pass, Product::Bitcode, &[flags, &LINE_FLAGS.map(Into::into)].concat())?;
        let located =
            with_lines.clang.status.success().then(|| extract::extract_bitcode(&with_lines.product, &options));
        Err(located.and_then(Result::err).unwrap_or(error).into())
    })
}
