//! From entry points to a module that is complete and optimised.

use super::{conditions, spaces};
use crate::{Error, Result, math};
use resycl_image::CodeOptions;
use resycl_ir::{CallingConvention, FastMath, Module, Opcode, PassOptions, Place, TargetMachine, Value};

/// Removes the short loops and the copies of closures that hide what a kernel reads from its arguments.
pub fn simplify(module: &Module, machine: &TargetMachine) -> Result<()> {
    const TIDY: &str = "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg<bonus-inst-threshold=4>";
    const UNROLL: &str = "loop(loop-rotate,indvars,loop-deletion,loop-unroll-full)";
    module.run_passes(&format!("function({TIDY})"), Some(machine))?;
    definitions(module).into_iter().for_each(conditions::compute_early);
    // An outer loop may be short enough only once the copies of its inner one are tidied.
    let passes = format!("function(simplifycfg<bonus-inst-threshold=4>,{UNROLL},{TIDY},{UNROLL},{TIDY})");
    Ok(module.run_passes(&passes, Some(machine))?)
}

/// Inlines the math library, and the builtins that remain after [`super::build_entries`], which are written as IR text.
pub fn link_libraries(
    module: &Module,
    machine: &TargetMachine,
    target_builtins: &[&str],
    math: &math::Library,
    options: &CodeOptions,
) -> Result<()> {
    if !options.no_contraction {
        allow_fusing(module);
    }
    let head = format!("target triple = \"{}\"\ntarget datalayout = \"{}\"\n", module.triple(), module.data_layout());
    let text = head + include_str!("builtins.ll") + &target_builtins.concat();
    module.link(Module::parse_text(module.context(), &text)?)?;
    math.link(module, options)?;
    inline_and_infer_spaces(module, machine)
}

/// Clang fuses only within one expression. CUDA and HIP also do across statements and calls, such as `vec`'s operators.
/// The math library depends on each of its roundings, so this comes before it is linked.
fn allow_fusing(module: &Module) {
    for instruction in module.functions().into_iter().flat_map(Value::instructions) {
        if matches!(instruction.opcode(), Some(Opcode::FAdd | Opcode::FSub | Opcode::FMul)) {
            instruction.add_fast_math(FastMath::CONTRACT);
        }
    }
}

fn inline_and_infer_spaces<'c>(module: &Module<'c>, machine: &TargetMachine) -> Result<()> {
    let (entries, helpers): (Vec<_>, Vec<_>) =
        definitions(module).into_iter().partition(|&function| is_entry(function));
    // A helper that is called rather than inlined is compiled once, so it suits only entry points with like features.
    let features = |entry: &Value<'c>| entry.attribute(Place::Function, "target-features");
    let can_call = entries.windows(2).all(|pair| features(&pair[0]) == features(&pair[1]));
    for helper in helpers {
        helper.internalize();
        helper.remove_attribute(Place::Function, "target-features");
        helper.remove_attribute(Place::Function, "target-cpu");
        if !can_call {
            helper.remove_attribute(Place::Function, "noinline");
            helper.add_function_attributes(&["alwaysinline"]);
        } else if let Some(features) = entries.first().and_then(features) {
            helper.add_attribute(Place::Function, features);
        }
    }
    spaces::place_globals(module);
    // InstCombine forgets a cast to the generic space and back, so the spaces are inferred before it runs.
    Ok(module.run_passes("always-inline,globaldce,function(sroa,infer-address-spaces)", Some(machine))?)
}

pub fn optimise(module: &Module, machine: &TargetMachine, math: &math::Library, options: &CodeOptions) -> Result<()> {
    // Even at -O0, vendor libraries need their branches for other processors folded away.
    let level = if options.unoptimised { "O1" } else { "O3" };
    let passes = PassOptions { vectorize_loops: false, interleave_loops: false, ..PassOptions::default() };
    module.run_passes_with(&format!("default<{level}>,function(infer-address-spaces)"), Some(machine), passes)?;
    link_formed_calls(module, machine, math, options)
}

/// The optimiser may have formed new calls, such as `exp2` from `pow`.
pub fn link_formed_calls(
    module: &Module,
    machine: &TargetMachine,
    math: &math::Library,
    options: &CodeOptions,
) -> Result<()> {
    let before = definitions(module).len();
    math.link(module, options)?;
    if definitions(module).len() > before { inline_and_infer_spaces(module, machine) } else { Ok(()) }
}

fn definitions<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    module.functions().into_iter().filter(|function| !function.is_declaration()).collect()
}

fn is_entry(function: Value) -> bool {
    [CallingConvention::PTX_KERNEL, CallingConvention::AMDGPU_KERNEL, CallingConvention::SPIR_KERNEL]
        .contains(&function.calling_convention())
}

/// Refuses a module that would leave the driver a symbol to find, other than its own and local memory.
pub fn check_complete(module: &Module, processor: &str, provided_by_driver: &[&str]) -> Result<()> {
    let is_missing = |symbol: &Value| {
        symbol.is_declaration()
            && symbol.is_used()
            && symbol.intrinsic_name().is_none()
            && symbol.ty().address_space() != Some(spaces::LOCAL)
            && !provided_by_driver.contains(&symbol.name().as_str())
    };
    match module.symbols().into_iter().find(is_missing) {
        Some(symbol) => Err(Error::new(format!("a kernel uses '{}', which {processor} does not have", symbol.name()))),
        None => Ok(()),
    }
}
