//! Keeps what a debugger and the sanitizers need of a stepwise kernel, and drops it from the others.

use crate::marks::calls_of;
use crate::names::{self, GUARD_BUILTIN, UBSAN_PREFIX};
use resycl_image::stepwise_abi::GUARD_BYTES;
use resycl_ir::{Block, Builder, Module, Opcode, Value};

/// A call that keeps a variable in memory, where a debugger can always find it.
const PIN: &str = "__resycl_users_variable";

/// The checks that take a pointer apart. They would make a hierarchical kernel's private closures look shared.
pub const POINTER_CHECKS: &[&str] = &["type_mismatch", "pointer_overflow", "nonnull", "alignment"];
pub const ALL_CHECKS: &[&str] = &[""];

/// Removes UndefinedBehaviorSanitizer's checks whose handlers start with one of `kinds`, and their conditions.
pub fn remove_checks(module: &Module, kinds: &[&str]) {
    let is_chosen = |name: &str| kinds.iter().any(|kind| name.starts_with(kind));
    let is_handler = |function: &Value| function.name().strip_prefix(UBSAN_PREFIX).is_some_and(is_chosen);
    for call in module.functions().into_iter().filter(is_handler).flat_map(Value::calls) {
        let branches = call.block().into_iter().flat_map(|block| block.as_value().users());
        for branch in branches.filter(|branch| branch.metadata("nosanitize").is_some()) {
            if let Some(condition) = branch.condition().filter(|_| branch.is(Opcode::Br)) {
                let fails_if_true = branch.successors().first().copied() == call.block();
                branch.replace_operand(condition, module.context().const_bool(!fails_if_true));
            }
        }
        call.erase();
    }
}

pub fn pin_users_variables(module: &Module) {
    let context = module.context();
    let pin = module.declare_function(PIN, context.void().function(&[context.pointer(0)]));
    let is_users = |function: &Value| function.source_position().is_some_and(|at| names::is_users_file(&at.file));
    for function in module.functions().into_iter().filter(is_users) {
        let instructions = function.instructions();
        let Some(&first_statement) = instructions.iter().find(|next| !next.is(Opcode::Alloca)) else { continue };
        let builder = Builder::before(first_statement);
        for &variable in instructions.iter().take_while(|next| next.is(Opcode::Alloca)) {
            builder.call(pin, &[variable]);
        }
        function.blocks().into_iter().for_each(keep_lines);
    }
}

/// Gives each line an instruction that no pass removes, for a breakpoint.
fn keep_lines(block: Block) {
    let mut last_line = 0;
    for instruction in block.instructions().into_iter().skip(block.phis().len()) {
        let Some(location) = instruction.debug_location() else { continue };
        if std::mem::replace(&mut last_line, location.position().line) != last_line && last_line != 0 {
            let builder = Builder::before(instruction);
            builder.set_debug_location(Some(location));
            no_operation(&builder);
        }
    }
}

pub fn no_operation(builder: &Builder) {
    let ty = builder.context().void().function(&[]);
    builder.call_value(ty, ty.inline_asm("nop", "", true), &[]).add_function_attributes(&["nounwind"]);
}

/// Removes the pins of one kernel, or else all.
pub fn unpin(module: &Module, kernel: Option<Value>) {
    let pins = calls_of(module, PIN).into_iter();
    pins.filter(|pin| kernel.is_none() || pin.function() == kernel).for_each(Value::erase);
}

/// Puts a guarded gap after each static part of local memory.
pub fn guard_local_memory(module: &Module) {
    let context = module.context();
    let guard = module.declare_function(GUARD_BUILTIN, context.void().function(&[context.pointer(0), context.i64()]));
    for call in calls_of(module, "__resycl_static_local") {
        let (size, gap) = (call.operand(0), context.const_i64(GUARD_BYTES as i64));
        let builder = Builder::after(call);
        call.set_operand(0, builder.add(size, gap));
        builder.call(guard, &[builder.byte_offset(call, size), gap]);
    }
}
