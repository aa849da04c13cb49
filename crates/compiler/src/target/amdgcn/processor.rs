//! AMD processors and target IDs. LLVM supplies the names, and what it emits shows their features.

use crate::{Error, Result};
use object::Object;
use resycl_image::AmdTarget;
use resycl_ir::{AMDGCN_PROCESSORS, Context, FileType, Module, OptimizationLevel, TargetMachine};

pub const TRIPLE: &str = "amdgcn-amd-amdhsa";

const OLDEST_GENERATION: u32 = 9;

/// The fields of a code object's ELF flags that are zero if its processor lacks the feature.
const FEATURE_MASKS: [(&str, u32); 2] = [("sramecc", 0xc00), ("xnack", 0x300)];

/// The major version in a name such as `gfx90a`, `gfx1030` or `gfx10-3-generic`.
pub fn generation(name: &str) -> Option<u32> {
    let version = name.strip_prefix("gfx")?;
    let major = version.split_once('-').map_or(version.get(..version.len().checked_sub(2)?), |(major, _)| Some(major));
    major?.parse().ok()
}

pub fn processors() -> Vec<&'static str> {
    let mut names = AMDGCN_PROCESSORS.to_vec();
    names.retain(|name| generation(name) >= Some(OLDEST_GENERATION));
    names.sort_by_key(|name| generation(name));
    names
}

/// Reads a processor with optional features, such as `gfx90a:sramecc+:xnack-`.
pub fn parse_target_id(id: &str) -> Result<AmdTarget> {
    let mut parts = id.split(':');
    let name = parts.next().unwrap_or_default();
    if !processors().contains(&name) {
        let is_too_old = AMDGCN_PROCESSORS.contains(&name);
        let problem = if is_too_old { "is too old an AMD processor" } else { "is not an AMD processor" };
        let valid = processors().join(", ");
        return Err(Error::new(format!("'{name}' {problem}")).note(None, format!("use one of {valid}")));
    }

    let mut target = AmdTarget { processor: name.into(), sramecc: None, xnack: None };
    let features = if name == id { Vec::new() } else { optional_features(&target)? };
    for part in parts {
        let refuse = |problem: &str| {
            let valid = match features.as_slice() {
                [] => format!("{name} takes no features"),
                features => format!("{name} takes {}, each followed by + or -", features.join(" and ")),
            };
            Error::new(format!("the feature '{part}' in the target ID '{id}' {problem}")).note(None, valid)
        };
        let feature = part.strip_suffix(['+', '-']).filter(|feature| features.contains(feature));
        let setting = match feature.ok_or_else(|| refuse("is not valid"))? {
            "xnack" => &mut target.xnack,
            _ => &mut target.sramecc,
        };
        if setting.replace(part.ends_with('+')).is_some() {
            return Err(refuse("is given twice"));
        }
    }
    Ok(target)
}

/// LLVM's features for a target ID.
pub fn features(target: &AmdTarget) -> Vec<String> {
    let settings = [("sramecc", target.sramecc), ("xnack", target.xnack)];
    settings.into_iter().filter_map(|(name, on)| Some(format!("{}{name}", if on? { '+' } else { '-' }))).collect()
}

/// ROCm before 6.2 cannot load version 6, which only the generic processors need.
pub fn code_object_version(target: &AmdTarget) -> i32 {
    if target.processor.ends_with("-generic") { 6 } else { 5 }
}

pub fn default_wave_size(target: &AmdTarget) -> u32 {
    if generation(&target.processor) == Some(9) { 64 } else { 32 }
}

pub fn has_wave_size(target: &AmdTarget, size: u32) -> Result<bool> {
    if size != 64 || size == default_wave_size(target) {
        return Ok(size == default_wave_size(target));
    }
    // LLVM drops a kernel that asks for waves that the processor lacks.
    let kernel = r#"define amdgpu_kernel void @probe() "target-features"="+wavefrontsize64" { ret void }"#;
    inspect(target, kernel, |object| object.symbol_by_name("probe.kd").is_some())
}

fn optional_features(target: &AmdTarget) -> Result<Vec<&'static str>> {
    let flags = inspect(target, "", |object| match object.flags() {
        object::FileFlags::Elf { e_flags, .. } => e_flags,
        _ => 0,
    })?;
    Ok(FEATURE_MASKS.into_iter().filter(|(_, mask)| flags & mask != 0).map(|(name, _)| name).collect())
}

/// Compiles some IR for the processor, and looks at the object.
fn inspect<T>(target: &AmdTarget, ir: &str, look: impl FnOnce(&object::File) -> T) -> Result<T> {
    let context = Context::new();
    let module = Module::parse_text(&context, &format!("target triple = \"{TRIPLE}\"\n{ir}"))?;
    let machine = TargetMachine::new(TRIPLE, &target.processor, "", OptimizationLevel::Less)?;
    let bytes = machine.emit(&module, FileType::Object)?;
    let unreadable = |error| Error::new(format!("cannot read LLVM's object for {}: {error}", target.processor));
    Ok(look(&object::File::parse(bytes.as_slice()).map_err(unreadable)?))
}

/// The arguments that make `clang -cc1` parse a file for a target from [`parse_target_id`].
pub fn frontend_flags(target: &AmdTarget) -> Vec<String> {
    let version = format!("-mcode-object-version={}", code_object_version(target));
    let flags = ["-triple", TRIPLE, "-target-cpu", &target.processor, &version].map(String::from);
    let features = features(target).into_iter().flat_map(|feature| ["-target-feature".into(), feature]);
    flags.into_iter().chain(features).collect()
}
