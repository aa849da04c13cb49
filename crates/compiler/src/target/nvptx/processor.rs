//! NVIDIA processors, and the PTX version that each needs. LLVM supplies both.

use crate::{Error, Result};
use resycl_image::NvidiaTarget;
use resycl_ir::{Context, FileType, Module, NVPTX_PROCESSORS, OptimizationLevel, TargetMachine};

pub const TRIPLE: &str = "nvptx64-nvidia-cuda";

const OLDEST_CAPABILITY: u32 = 50;

/// An older PTX version loads on more drivers. This one, of CUDA 11.0, has all that portable code needs.
pub const PORTABLE_PTX: u32 = 70;

/// Inline PTX and `__nvvm_*` builtins may use what CUDA 12.0 has.
pub const DEVICE_PASS_PTX: u32 = 80;

/// The compute capability in a processor's name, such as 90 in `sm_90a`.
pub fn capability(name: &str) -> Option<u32> {
    name.strip_prefix("sm_")?.trim_end_matches(char::is_alphabetic).parse().ok()
}

/// Oldest first.
pub fn processors() -> Vec<&'static str> {
    let mut names = NVPTX_PROCESSORS.to_vec();
    names.retain(|name| capability(name) >= Some(OLDEST_CAPABILITY));
    names.sort_by_key(|name| capability(name));
    names
}

pub fn parse_processor(name: &str) -> Result<NvidiaTarget> {
    if processors().contains(&name) {
        return Ok(NvidiaTarget { processor: name.into() });
    }
    let is_too_old = NVPTX_PROCESSORS.contains(&name);
    let problem = if is_too_old { "is too old an NVIDIA processor" } else { "is not an NVIDIA processor" };
    Err(Error::new(format!("'{name}' {problem}")).note(None, format!("use one of {}", processors().join(", "))))
}

/// What to write PTX for. A GPU that LLVM does not know runs that of the newest processor below it.
pub fn nearest(target: &NvidiaTarget) -> Result<NvidiaTarget> {
    let is_plain = |name: &str| name.ends_with(|last: char| last.is_ascii_digit());
    let name = target.processor.as_str();
    let fits = |known: &&str| is_plain(name) && is_plain(known) && capability(known) <= capability(name);
    parse_processor(processors().into_iter().rfind(fits).unwrap_or(name))
}

/// LLVM's feature for the oldest PTX version that knows a valid processor and is at least `least`.
pub fn ptx_feature(target: &NvidiaTarget, least: u32) -> Result<String> {
    // With no version named, LLVM takes the processor's first.
    let context = Context::new();
    let module = Module::new(&context, "probe");
    module.set_triple(TRIPLE);
    let machine = TargetMachine::new(TRIPLE, &target.processor, "", OptimizationLevel::None)?;
    let ptx = machine.emit(&module, FileType::Assembly)?;
    let version = |line: &str| line.strip_prefix(".version ")?.replace('.', "").parse::<u32>().ok();
    let first = String::from_utf8_lossy(&ptx).lines().find_map(version);
    let first = first.ok_or_else(|| Error::new(format!("LLVM names no PTX version for {}", target.processor)))?;
    Ok(format!("+ptx{}", first.max(least)))
}

/// The arguments that make `clang -cc1` parse a file for a target from [`parse_processor`].
pub fn frontend_flags(target: &NvidiaTarget) -> Vec<String> {
    let mut flags = ["-triple", TRIPLE, "-target-cpu", &target.processor].map(String::from).to_vec();
    // If LLVM cannot answer, lowering fails with the same question.
    flags.extend(ptx_feature(target, DEVICE_PASS_PTX).into_iter().flat_map(|ptx| ["-target-feature".into(), ptx]));
    flags
}
