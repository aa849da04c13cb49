//! Reads the command line, a flag at a time.

use super::targets::{self, RoutedOptions, TargetFlags, Tool};
use super::{Flag, Input, Plan, Source, Stage, clang_flags, response_files};
use crate::depfile;
use anyhow::{Context, Result, bail, ensure};
use resycl_compiler::CodeSplit;
use resycl_image::CodeOptions;

/// DPC++ flags that ask for what Resycl always does, or that tune a step it does not have. Each also covers its
/// `-fno-` form and any `=VALUE`. `docs/flags.md` gives the reasons.
const NOTHING_TO_DO: &[&str] = &[
    "-flink-huge-device-code",
    "-foffload-fp32-prec-div",
    "-foffload-fp32-prec-sqrt",
    "-fpreview-breaking-changes",
    "-fsycl-allow-device-image-dependencies",
    "-fsycl-dead-args-optimization",
    "-fsycl-decompose-functor",
    "-fsycl-device-lib",
    "-fsycl-device-obj",
    "-fsycl-disable-range-rounding",
    "-fsycl-early-optimizations",
    "-fsycl-embed-ir",
    "-fsycl-exp-range-rounding",
    "-fsycl-fp32-prec-sqrt",
    "-fsycl-id-queries-fit-in-int",
    "-fsycl-instrument-device-code",
    "-fsycl-libspirv",
    "-fsycl-libspirv-path",
    "-fsycl-max-parallel-link-jobs",
    "-fsycl-optimize-non-user-code",
    "-fsycl-range-rounding",
    "-fsycl-rdc",
    "-fsycl-remove-unused-external-funcs",
    "-fsycl-unnamed-lambda",
    "-fsycl-use-footer",
    "-ftarget-compile-fast",
    "-ftarget-export-symbols",
    "-ftarget-register-alloc-mode",
    "-Rno-debug-disables-optimization",
    "-Wno-sycl-strict",
    "-Wno-sycl-target",
    "-Wno-sycl-undef-func-in-image",
    "--offload-compress",
    "--offload-compression-level",
];

/// Flags of Intel's `icpx`, each with clang's name for it.
const RENAMED: &[(&str, &str)] = &[
    ("-fiopenmp", "-fopenmp"),
    ("-qopenmp", "-fopenmp"),
    ("-fiopenmp-simd", "-fopenmp-simd"),
    ("-qopenmp-simd", "-fopenmp-simd"),
    ("-xHost", "-march=native"),
    ("-xHOST", "-march=native"),
    ("-xCORE-AVX2", "-march=core-avx2"),
    ("-xCORE-AVX512", "-march=skylake-avx512"),
];

struct Parser {
    plan: Plan,
    words: std::vec::IntoIter<String>,
    targets: TargetFlags,
    /// From the latest `-x`.
    language: Option<String>,
    /// A flag that means nothing without `-fsycl`.
    needs_sycl: Option<String>,
    is_query: bool,
}

impl Plan {
    /// Response files are already expanded.
    pub fn parse(arguments: Vec<String>) -> Result<Self> {
        let mut parser = Parser {
            plan: Self::default(),
            words: arguments.into_iter(),
            targets: TargetFlags::default(),
            language: None,
            needs_sycl: None,
            is_query: false,
        };
        while let Some(word) = parser.words.next() {
            if !parser.take_sycl_flag(&word)? {
                parser.take_clang_word(word)?;
            }
        }
        parser.finish()
    }
}

impl Parser {
    fn value_of(&mut self, flag: &str) -> Result<String> {
        self.words.next().with_context(|| format!("{flag} needs a value after it"))
    }

    /// Takes the flag if stock clang does not know it, or would take it to mean something else.
    fn take_sycl_flag(&mut self, flag: &str) -> Result<bool> {
        if let Some((_, clang_name)) = RENAMED.iter().find(|(name, _)| *name == flag) {
            return self.take_clang_word((*clang_name).into()).map(|()| true);
        }
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        match (name, value) {
            ("-fsycl", None) => self.plan.sycl = true,
            ("-fno-sycl", None) => self.plan.sycl = false,
            ("-fsycl-device-only", None) => (self.plan.sycl, self.plan.device_only) = (true, true),
            ("-fsycl-targets", Some(list)) => {
                self.targets.names.extend(list.split(',').map(String::from));
                self.needs_sycl = Some(flag.into());
            }
            ("-Xsycl-target-frontend", _) => self.route(flag, Tool::Frontend, value)?,
            ("-Xsycl-target-backend", _) | ("-Xs", None) => self.route(flag, Tool::Backend, value)?,
            ("-Xsycl-target-linker", _) => self.route(flag, Tool::Linker, value)?,
            ("-fsycl-device-code-split", None | Some("auto")) => self.plan.code_split = CodeSplit::Auto,
            ("-fsycl-device-code-split", Some("per_kernel")) => self.plan.code_split = CodeSplit::PerKernel,
            ("-fsycl-device-code-split", Some("per_source" | "off")) => self.plan.code_split = CodeSplit::PerSource,
            ("-fsycl-device-code-split", Some(other)) => {
                bail!("unknown value '{other}' in {flag}; use auto, per_kernel, per_source or off")
            }
            ("-fsycl-host-compiler", Some(program)) => {
                self.plan.host_compiler = Some(program.into());
                self.needs_sycl = Some(flag.into());
            }
            ("-fsycl-host-compiler-options", Some(options)) => {
                let words = response_files::split(options).with_context(|| format!("in {name}"))?;
                self.plan.host_compiler_options.extend(words);
            }
            ("-fsycl-link", None) => {
                self.plan.stage = self.plan.stage.min(Stage::DeviceLink);
                self.needs_sycl = Some(flag.into());
            }
            ("-fsycl-check-barriers", None) => {
                self.plan.code_options.checks_barriers = true;
                self.needs_sycl = Some(flag.into());
            }
            ("-sycl-std", Some("2020")) => {}
            ("-sycl-std", _) => bail!("{flag} is not supported: Resycl implements -sycl-std=2020"),
            ("-static-libsycl", None) => self.plan.static_runtime = true,
            ("-nolibsycl", None) => self.plan.no_runtime = true,
            ("-lsycl", None) => self.take_clang_word(format!("-l{}", crate::installation::RUNTIME))?,
            ("-qmkl" | "-qmkl-ilp64" | "-qmkl-sycl-impl" | "-qdaal" | "-qipp", _) => {
                bail!("{flag} is not supported: Intel's libraries are built for DPC++'s own runtime")
            }
            ("-qtbb", None) => self.take_clang_word("-ltbb".into())?,
            ("-fp-model", _) => {
                let model = value.map_or_else(|| self.value_of(flag), |model| Ok(model.into()))?;
                self.take_clang_word(format!("-ffp-model={model}"))?;
            }
            ("--gcc-toolchain", Some("")) => {}
            _ if NOTHING_TO_DO.contains(&name) || NOTHING_TO_DO.contains(&&*name.replacen("-fno-", "-f", 1)) => {}
            _ if ["-fsycl", "-fno-sycl", "-Xsycl", "-fintelfpga"].iter().any(|prefix| flag.starts_with(prefix)) => {
                bail!("{flag} is not supported; docs/flags.md lists the SYCL flags that are")
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn route(&mut self, flag: &str, tool: Tool, target: Option<&str>) -> Result<()> {
        let words = self.value_of(flag)?;
        self.targets.routed.push(RoutedOptions { flag: flag.into(), tool, target: target.map(String::from), words });
        self.needs_sycl = Some(flag.into());
        Ok(())
    }

    fn take_clang_word(&mut self, word: String) -> Result<()> {
        if word == "-" || !word.starts_with('-') {
            self.plan.plain_arguments.push(word.clone());
            match self.language.as_deref().or(if word == "-" { Some("c++") } else { clang_flags::language_of(&word) }) {
                Some(language) => {
                    self.plan.inputs.push(Input::Source(Source { language: language.into(), path: word }))
                }
                None if word.is_empty() => {}
                None => self.plan.inputs.push(Input::File(word)),
            }
            return Ok(());
        }
        let value = clang_flags::takes_separate_value(&word).then(|| self.value_of(&word)).transpose()?;
        let flag = Flag { name: word, value };
        self.plan.plain_arguments.extend(flag.words().map(String::from));
        self.is_query |= clang_flags::is_query(&flag.name);
        self.note_code_option(&flag.name);
        if self.take_dependency_flag(&flag) || targets::take_library_flag(&flag.name, &mut self.plan.libraries) {
            return Ok(());
        }
        let stage = match flag.name.as_str() {
            "-E" => Some(Stage::Preprocess),
            "-fsyntax-only" => Some(Stage::Syntax),
            "-S" => Some(Stage::Assembly),
            "-c" => Some(Stage::Object),
            _ => None,
        };
        if let Some(stage) = stage {
            self.plan.stage = self.plan.stage.min(stage);
        } else if flag.name == "-###" {
            self.plan.print_only = true;
        } else if let Some(path) = ["-o", "--output=", "--output"].iter().find_map(|option| flag.value_of(option)) {
            self.plan.output = Some(path.into());
        } else if let Some(language) = flag.value_of("-x") {
            self.language = (language != "none").then(|| language.into());
        } else if let Some(processors) = targets::processor_list(&flag.name) {
            self.targets.processors.extend(processors);
        } else if clang_flags::is_for_linker(&flag.name) {
            self.plan.inputs.push(Input::LinkerFlag(flag));
        } else {
            self.plan.flags.push(flag);
        }
        Ok(())
    }

    fn take_dependency_flag(&mut self, flag: &Flag) -> bool {
        let options = &mut self.plan.dependencies;
        // `-Wp,-MD,FILE` is how some build systems spell `-MD -MF FILE`.
        let (name, file) = match flag.name.strip_prefix("-Wp,").and_then(|rest| rest.split_once(',')) {
            Some((name @ ("-MD" | "-MMD"), file)) => (name, Some(file)),
            _ => (flag.name.as_str(), flag.value_of("-MF")),
        };
        options.file = file.map(Into::into).or(options.file.take());
        if matches!(name, "-M" | "-MM" | "-MD" | "-MMD") {
            options.wanted = true;
            options.skip_system_headers = name.starts_with("-MM");
            if !name.ends_with('D') {
                self.plan.stage = Stage::Dependencies;
            }
        } else if name == "-MP" {
            options.phony_targets = true;
        } else if let Some(target) = flag.value_of("-MT") {
            options.targets.push(target.into());
        } else if let Some(target) = flag.value_of("-MQ") {
            options.targets.push(depfile::quote(target));
        } else {
            return file.is_some();
        }
        true
    }

    fn note_code_option(&mut self, flag: &str) {
        let options = &mut self.plan.code_options;
        if flag.starts_with("-O") {
            options.unoptimised = flag == "-O0";
        }
        match flag {
            "-Ofast" | "-ffast-math" | "-ffp-model=fast" | "-ffp-model=aggressive" => options.fast_math = true,
            "-fno-fast-math" | "-ffp-model=precise" => options.fast_math = false,
            "-ffp-model=strict" => (options.fast_math, options.no_contraction) = (false, true),
            _ if flag.starts_with("-ffp-contract=") => options.no_contraction = flag == "-ffp-contract=off",
            _ if let Some(list) = flag.strip_prefix("-fsanitize=") => note_sanitizers(options, list, true),
            _ if let Some(list) = flag.strip_prefix("-fno-sanitize=") => note_sanitizers(options, list, false),
            _ => {}
        }
    }

    fn finish(self) -> Result<Plan> {
        let mut plan = self.plan;
        if let Some(flag) = self.needs_sycl {
            ensure!(plan.sycl, "{flag} needs -fsycl");
        }
        if !plan.sycl || self.is_query || plan.inputs.is_empty() {
            plan.sycl = false;
            return Ok(plan);
        }
        self.targets.resolve(&mut plan)?;
        if plan.has_flag("-Xcuda-ptxas") {
            plan.warnings.push("-Xcuda-ptxas has no effect on SYCL kernels".into());
        }
        plan.code_options.debuggable =
            clang_flags::asks_for_debug_info(&plan.flags) && !clang_flags::optimises(&plan.flags);
        if plan.code_options.checks_barriers && !clang_flags::asks_for_debug_info(&plan.flags) {
            plan.flags.push(Flag { name: "-gline-tables-only".into(), value: None });
        }
        if plan.device_only {
            plan.stage = plan.stage.min(Stage::Object);
            ensure!(plan.targets.len() == 1, "-fsycl-device-only writes one file, so it takes one target");
        }
        if plan.host_compiler.is_some() {
            ensure!(plan.stage != Stage::Assembly, "-fsycl-host-compiler cannot be used with -S");
        }
        if plan.stage < Stage::DeviceLink {
            let one_output = plan.output.is_none() || plan.sources().count() <= 1;
            ensure!(one_output, "-o names one file, but each of several sources has its own output");
        } else {
            ensure!(
                !plan.has_flag("-static") && !plan.has_flag("-static-pie"),
                "a SYCL program loads drivers and kernels at run time, so it cannot be -static; use -static-libsycl"
            );
        }
        Ok(plan)
    }
}

fn note_sanitizers(options: &mut CodeOptions, list: &str, is_wanted: bool) {
    const FOR_HOST_ONLY: [&str; 9] =
        ["thread", "memory", "leak", "hwaddress", "safe-stack", "dataflow", "fuzzer", "fuzzer-no-link", "scudo"];
    for name in list.split(',').filter(|name| !FOR_HOST_ONLY.contains(name)) {
        match name {
            "all" => (options.sanitizes_addresses, options.sanitizes_behaviour) = (is_wanted, is_wanted),
            "address" => options.sanitizes_addresses = is_wanted,
            "undefined" => options.sanitizes_behaviour = is_wanted,
            // One of the checks that make up `undefined`.
            _ => options.sanitizes_behaviour |= is_wanted,
        }
    }
}
