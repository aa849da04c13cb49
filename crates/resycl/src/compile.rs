//! Builds one source file as far as the plan's stage.

use crate::frontend::{Frontend, Pass, Product};
use crate::plan::{Source, Stage};
use crate::{depfile, device_code, host_compiler, output, process};
use anyhow::{Context, Result, ensure};
use resycl_compiler::host::HostModule;
use resycl_compiler::unit::{self, UnitOptions};
use resycl_image::Hasher;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

/// Ends preprocessed text that shows only the host's view of a file. It carries a digest of the other views, so that
/// a compiler cache which compares preprocessed text sees a change in device code.
const DEVICE_PASS_MARK: &str = "#pragma resycl device_passes";

pub fn compile(frontend: Frontend, output: &Path) -> Result<()> {
    if !frontend.source.is_cpp() {
        return compile_other_language(frontend, output);
    }
    if !Path::new(&frontend.source.path).is_file() {
        return compile_stream(frontend, output);
    }
    if frontend.source.language == "c++-cpp-output" {
        let text = std::fs::read(&frontend.source.path)?;
        ensure!(
            !text.split(|&byte| byte == b'\n').any(|line| line.starts_with(DEVICE_PASS_MARK.as_bytes())),
            "'{}' was preprocessed for the host, but its source tests a device macro; compile the source",
            frontend.source.path
        );
    }
    match frontend.plan.stage {
        Stage::Dependencies | Stage::Preprocess => check_or_preprocess(frontend, Product::Preprocessed, output),
        Stage::Syntax => check_or_preprocess(frontend, Product::Nothing, output),
        _ if frontend.plan.device_only => device_code::write_ir(frontend, output),
        _ => compile_to_object(frontend, output),
    }
}

/// Standard input or a pipe can be read only once, and a source may be parsed several times.
fn compile_stream(frontend: Frontend, output: &Path) -> Result<()> {
    let path = if frontend.source.path == "-" { "/dev/stdin" } else { &frontend.source.path };
    let mut text = Vec::new();
    std::fs::File::open(path)
        .and_then(|mut file| file.read_to_end(&mut text))
        .with_context(|| format!("cannot read '{path}'"))?;
    let copy = tempfile::tempdir_in(frontend.scratch)?.keep().join("stdin");
    std::fs::write(&copy, text)?;
    let source = Source { path: copy.to_string_lossy().into(), ..frontend.source.clone() };
    let mut plan = frontend.plan.clone();
    plan.flags.push(crate::plan::Flag { name: "-iquote.".into(), value: None });
    compile(Frontend { source: &source, plan: &plan, ..frontend }, output)
}

/// Assembly, C or a header to precompile. A header gets SYCL's macros, so that it matches the files that use it.
fn compile_other_language(frontend: Frontend, output: &Path) -> Result<()> {
    let Frontend { plan, installation, source, scratch } = frontend;
    let depfile_path = tempfile::tempdir_in(scratch)?.keep().join("depfile");
    let mut command = installation.clang_step();
    command.args(plan.flag_words()).args(["-MD", "-MT", "product", "-MF"]).arg(&depfile_path);
    if source.language == "c++-header" {
        command.args(Pass::Host.sycl_flags(installation));
    }
    command.arg(plan.stage.clang_flag()).args(["-x", &source.language, &source.path, "-o"]);
    process::run(command.arg(if plan.stage == Stage::Dependencies { Path::new("/dev/null") } else { output }))?;
    let files = depfile::prerequisites(&std::fs::read_to_string(depfile_path).unwrap_or_default());
    depfile::write(plan, installation, source, &[vec![source.path.clone().into()], files].concat())
}

fn check_or_preprocess(frontend: Frontend, product: Product, output: &Path) -> Result<()> {
    let Frontend { plan, installation, source, .. } = frontend;
    let first_pass = if plan.device_only { Pass::Device(&plan.targets[0]) } else { Pass::Host };
    let mut first = frontend.parse(first_pass, product, &[])?;
    first.clang.report()?;
    if !plan.device_only && device_code::differs_by_target(plan, &first) {
        let (mut digest, host_file_count) = (Hasher::default(), first.files.len());
        for target in &plan.targets {
            let pass = frontend.parse(Pass::Device(target), product, &[])?;
            pass.clang.report_unless_same_as(&first.clang)?;
            digest.field(&pass.product);
            first.files.extend(pass.files);
        }
        first.product.extend(format!("{DEVICE_PASS_MARK} {}\n", digest.finish()).bytes());
        let (host_files, device_files) = first.files.split_at(host_file_count);
        // Such a cache also takes the files to watch from the line markers.
        for file in BTreeSet::from_iter(device_files).difference(&BTreeSet::from_iter(host_files)) {
            let name = file.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
            first.product.extend(format!("# 1 \"{name}\"\n").bytes());
        }
    }
    if plan.stage == Stage::Preprocess {
        output::write(output, &first.product)?;
    }
    depfile::write(plan, installation, source, &first.files)
}

fn compile_to_object(frontend: Frontend, output: &Path) -> Result<()> {
    let Frontend { plan, installation, source, .. } = frontend;
    let mut parsed = frontend.parse(Pass::Host, Product::Bitcode, &coverage_flags(frontend, output)?)?;
    parsed.clang.report()?;
    let context = resycl_ir::Context::new();
    let host = HostModule::parse(&context, &parsed.product)?;
    let passes = device_code::collect(frontend, &mut parsed, &host)?;
    device_code::warn(plan, &passes);
    let options = UnitOptions {
        source: &source.path,
        code: &plan.code_options,
        split: plan.code_split,
        targets: plan.image_targets(),
        libraries: &plan.libraries,
    };
    let unit = unit::build(host.kernels(), &passes, options)?;
    match &plan.host_compiler {
        Some(program) => host_compiler::compile(frontend, program, host, unit.as_ref(), output)?,
        None => {
            let bitcode = host.finish(unit.as_ref(), &installation.compiler.to_string_lossy())?;
            let flags: Vec<&str> = plan.flag_words().chain([plan.stage.clang_flag()]).collect();
            installation.compile_bitcode(&bitcode, &flags, frontend.scratch, output)?;
        }
    }
    depfile::write(plan, installation, source, &parsed.files)
}

/// Clang names gcov's files after its own output, which is a temporary one.
fn coverage_flags(frontend: Frontend, output: &Path) -> Result<Vec<OsString>> {
    let plan = frontend.plan;
    let base = std::path::absolute(if plan.stage > Stage::Object {
        frontend.source.default_output("o")
    } else {
        output.into()
    })?;
    let files = [("-ftest-coverage", "notes", "gcno"), ("-fprofile-arcs", "data", "gcda")];
    let wanted = files.into_iter().filter(|(flag, ..)| plan.has_flag(flag) || plan.has_flag("--coverage"));
    let flags = wanted.flat_map(|(_, kind, extension)| {
        ["-Xclang".into(), format!("-coverage-{kind}-file={}", base.with_extension(extension).display()).into()]
    });
    Ok(flags.collect())
}
