//! Keeps the lines of device code in the host's debug information.
//!
//! Kernels are loaded on first use. Before that, a debugger would move a breakpoint in one to the next line that has
//! host code, and refuse a condition on the kernel's variables.

use crate::names;
use resycl_ir::{Module, Value};
use std::collections::HashSet;

/// Keeps the user's functions that only kernels reach, but with nothing that a link would have to resolve.
pub fn keep_device_functions(module: &Module) -> crate::Result<()> {
    let pruned = module.clone();
    pruned.run_passes("globaldce", None)?;
    let live: HashSet<String> = pruned.symbols().into_iter().map(Value::name).collect();
    let is_users = |function: &Value| function.source_position().is_some_and(|at| names::is_users_file(&at.file));
    let mut kept = module.functions();
    kept.retain(|function| !function.is_declaration() && !live.contains(&function.name()) && is_users(function));

    for function in &kept {
        function.internalize();
        for instruction in function.instructions() {
            let is_dead = |operand: &Value| operand.is_global() && !live.contains(&operand.name());
            for symbol in instruction.operands().into_iter().filter(is_dead) {
                if symbol.intrinsic_name().is_none() {
                    instruction
                        .replace_operand(symbol, module.context().const_i64(1).const_int_to_pointer(symbol.ty()));
                }
            }
        }
    }
    module.keep_alive(&kept);
    Ok(())
}
