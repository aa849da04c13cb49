//! The part of lowering that is the same for every target. It leaves each kernel as [`PreparedKernel`] describes.

mod arguments;
mod atomics;
pub mod debugging;
mod hierarchical;
mod local_memory;
mod partial_groups;
mod printf;
mod private_memory;
mod work_items;

use crate::gather::Gathered;
use crate::target::PreparedKernel;
use crate::{Error, Result, names};
use resycl_image::{CodeOptions, CompiledKernel, Target};
use resycl_ir::{Linkage, Module, Place, Value};

const CLEAN_UP: &str = "sroa,early-cse,simplifycfg";

pub fn prepare<'a>(
    gathered: &'a Gathered<'a>,
    target: &Target,
    options: &CodeOptions,
) -> Result<Vec<PreparedKernel<'a>>> {
    let module = &gathered.module;
    let symbols: Vec<String> =
        gathered.kernels.iter().map(|(index, kernel)| names::kernel_symbol(&kernel.name, *index)).collect();
    for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
        function.internalize();
    }
    for ((_, kernel), symbol) in gathered.kernels.iter().zip(&symbols) {
        let root = function(module, &names::kernel_root(&kernel.key))?;
        root.set_name(symbol);
        root.set_linkage(Linkage::External);
    }

    work_items::fold_device_is_cpu(module, matches!(target, Target::Cpu(_)));
    let is_stepwise = options.is_stepwise_on(target);
    partial_groups::lower(module, !is_stepwise && !matches!(target, Target::Nvidia(_) | Target::Spirv));
    work_items::describe_builtins(module);
    hierarchical::keep_scopes_apart(module);
    if !is_stepwise || !options.sanitizes_behaviour {
        debugging::remove_checks(module, debugging::ALL_CHECKS);
    } else if hierarchical::is_in(module) {
        debugging::remove_checks(module, debugging::POINTER_CHECKS);
    }
    if is_stepwise && options.debuggable {
        module.hoist_local_types();
        debugging::pin_users_variables(module);
    }
    inline_everything(module)?;
    hierarchical::lower(module)?;
    if is_stepwise && options.sanitizes_addresses {
        debugging::guard_local_memory(module);
    }
    work_items::make_axes_constant(module);
    atomics::lower(module)?;
    printf::pack_values(module);

    let mut prepared = Vec::new();
    for ((index, source), symbol) in gathered.kernels.iter().zip(symbols) {
        let function = function(module, &symbol)?;
        function.remove_attribute(Place::Function, "alwaysinline");
        let static_local_bytes = local_memory::lay_out(module, function)?;
        let arguments = arguments::lay_out(module, function, source, &gathered.variables)?;
        let compiled =
            CompiledKernel { index: *index, symbol, arguments, static_local_bytes, ..CompiledKernel::default() };
        prepared.push(PreparedKernel { function, source, compiled });
    }
    // These calls stayed so that a constant counts as used even if its value is not.
    for call in crate::marks::calls_of(module, names::SPECIALIZATION_BUILTIN) {
        call.replace_with(call.operand(0));
    }
    // The kernels are external, so their handles outlive this.
    module.run_passes("function(sroa),globaldce", None)?;
    debugging::unpin(module, None);
    arguments::check_all_bound(module, &gathered.variables)?;
    for kernel in &mut prepared {
        kernel.compiled.unsupported = private_memory::excess(module, kernel.function, target);
    }
    Ok(prepared)
}

fn function<'c>(module: &Module<'c>, name: &str) -> Result<Value<'c>> {
    module.function(name).ok_or_else(|| Error::new(format!("the device code lacks '{name}'; rebuild it")))
}

/// Works from the leaves up and cleans each function before it is copied, which keeps the copies small.
fn inline_everything(module: &Module) -> Result<()> {
    for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
        function.add_function_attributes(&["alwaysinline"]);
    }
    module.run_passes(&format!("cgscc(inline<only-mandatory>,function({CLEAN_UP})),globaldce"), None)?;
    match module.functions().into_iter().find(|function| !function.is_declaration() && function.has_local_linkage()) {
        // Each file has been checked on its own, so the cycle runs through several.
        Some(survivor) => {
            Err(Error::new(format!("device code cannot be recursive, and '{}' is", names::demangle(&survivor.name()))))
        }
        None => Ok(()),
    }
}

/// A builtin's argument that the headers promise is constant.
fn constant_argument(call: Value, index: usize) -> Result<u64> {
    let builtin = || call.callee().map(Value::name).unwrap_or_default();
    call.operand(index).as_u64().ok_or_else(|| Error::new(format!("an argument of '{}' is not a constant", builtin())))
}
