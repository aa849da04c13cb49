//! The clang command of one parse: the host's, or a device pass.

use crate::installation::Installation;
use crate::plan::{Device, DeviceTarget, Flag, response_files};
use crate::process;
use anyhow::{Context, Result};
use resycl_compiler::target::{amdgcn, nvptx};
use std::ffi::OsString;
use std::process::Command;

/// As in `include/sycl/version.hpp`. Some code reads it without that header.
const COMPILER_VERSION: &str = "-D__SYCL_COMPILER_VERSION=20250300";

/// Flags that instrument host code or write files about it.
const HOST_ONLY_PREFIXES: &[&str] = &[
    "--coverage",
    "-fcf-protection",
    "-fcoverage-",
    "-finstrument-",
    "-flto",
    "-fopenmp",
    "-fprofile-",
    "-fsanitize",
    "-fstack-",
    "-ftest-coverage",
    "-ftime-",
    "-fwhole-program-vtables",
    "-fxray-",
    "-gsplit-dwarf",
    "-pg",
    "-save-temps",
];

#[derive(Clone, Copy)]
pub enum Pass<'a> {
    Host,
    Device(&'a DeviceTarget),
}

impl Pass<'_> {
    pub fn is_for_gpu(self) -> bool {
        matches!(self, Self::Device(target) if target.device.is_gpu())
    }

    /// Of the user's flags, those that this pass gets.
    pub fn user_flags(self, flags: &[Flag]) -> Vec<Flag> {
        let Self::Device(target) = self else { return flags.to_vec() };
        let is_host_only = |flag: &Flag| HOST_ONLY_PREFIXES.iter().any(|prefix| flag.name.starts_with(prefix));
        let checks_cpu_kernels = |flag: &Flag| flag.name.starts_with("-fsanitize") && !self.is_for_gpu();
        let shared = flags.iter().filter(|flag| !is_host_only(flag) || checks_cpu_kernels(flag));
        shared.cloned().chain(Flag::group(&target.frontend_options)).collect()
    }

    /// The flags that make clang a SYCL compiler for this pass.
    pub fn sycl_flags(self, installation: &Installation) -> Vec<OsString> {
        let mode = if self.is_for_gpu() { "-fsycl-is-device" } else { "-fsycl-is-host" };
        let external =
            format!("-DSYCL_EXTERNAL=__attribute__((annotate({})))", resycl_compiler::annotation("external"));
        let mut flags: Vec<OsString> = ["-Xclang", mode, "-D__RESYCL_FRONTEND__", &external].map(Into::into).into();
        if let Self::Device(target) = self {
            flags.extend(device_macros(&target.device).into_iter().map(|name| format!("-D{name}").into()));
        }
        [flags, common_flags(installation)].concat()
    }

    /// The same for another compiler, which builds only host code.
    pub fn foreign_host_flags(installation: &Installation) -> Vec<OsString> {
        let own = ["-DSYCL_LANGUAGE_VERSION=202012L", "-DSYCL_EXTERNAL=", "-Wno-attributes"];
        [own.map(Into::into).into(), common_flags(installation)].concat()
    }

    /// Clang with this pass's own flags after `arguments`.
    pub fn command(self, installation: &Installation, arguments: &[OsString]) -> Result<Command> {
        let mut command = installation.clang_step();
        command.args(arguments).args(self.sycl_flags(installation));
        match self {
            Self::Device(DeviceTarget { device: Device::Nvidia(gpu), .. }) => {
                retarget(command, nvptx::frontend_flags(gpu))
            }
            Self::Device(DeviceTarget { device: Device::Amd(gpu), .. }) => {
                retarget(command, amdgcn::frontend_flags(gpu))
            }
            _ => Ok(command),
        }
    }
}

fn common_flags(installation: &Installation) -> Vec<OsString> {
    vec![
        "-D__SYCL_UNNAMED_LAMBDA__".into(),
        COMPILER_VERSION.into(),
        "-isystem".into(),
        installation.headers.clone().into(),
    ]
}

/// The macros that DPC++ defines and clang does not.
fn device_macros(device: &Device) -> Vec<String> {
    let processor_macro = |vendor, processor: &str| {
        format!("__SYCL_TARGET_{vendor}_GPU_{}__", processor.to_uppercase().replace('-', "_"))
    };
    let mut macros = match device {
        Device::Portable | Device::Intel => ["__SPIR__", "__SPIR64__"].map(String::from).into(),
        Device::Cpu => vec!["__SYCL_NATIVE_CPU__".into()],
        Device::Nvidia(gpu) => {
            let number = gpu.processor.trim_matches(|character: char| !character.is_ascii_digit());
            vec![format!("__SYCL_CUDA_ARCH__={number}0"), processor_macro("NVIDIA", &gpu.processor)]
        }
        Device::Amd(gpu) => vec![processor_macro("AMD", &gpu.processor)],
    };
    macros.push(if device.is_gpu() { "__RESYCL_TARGET_PASS__" } else { "__SYCL_DEVICE_ONLY__" }.into());
    macros
}

/// Turns a host parse into one for a GPU. The host becomes the auxiliary target, whose headers and macros stay in force.
fn retarget(mut host: Command, gpu_flags: Vec<String>) -> Result<Command> {
    let listing = process::capture(host.arg("-###"))?;
    if !listing.status.success() {
        listing.report()?;
    }
    let text = listing.text();
    let job = text.lines().rfind(|line| line.contains("\"-cc1\"")).context("clang -### lists no compile step")?;
    let mut words = response_files::split(job)?.into_iter();
    let mut command = Command::new(words.next().unwrap_or_default());
    while let Some(word) = words.next() {
        match word.as_str() {
            "-triple" | "-target-cpu" | "-target-feature" => command.arg(format!("-aux{word}")),
            "-tune-cpu" | "-mfpmath" | "-target-abi" => {
                words.next();
                continue;
            }
            _ if word.starts_with("-mcmodel=") => continue,
            _ => command.arg(word),
        };
    }
    command.args(gpu_flags);
    Ok(command)
}
