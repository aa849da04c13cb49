//! Turns a hierarchical kernel into an ordinary nd-range kernel.
//!
//! The standard runs work-group scope once for each group. Here every work-item runs it, computing the same values,
//! so all of them reach each work-item scope. Only the group's leader performs its side effects, between barriers. A
//! variable of work-group scope moves to local memory unless every work-item can keep an identical copy.

use super::work_items::describe_builtins;
use crate::Result;
use crate::marks::calls_of;
use crate::names::BUILTIN_PREFIX;
use resycl_ir::{Builder, IntPredicate, Module, Opcode, Place, Type, Value};
use std::collections::HashSet;

const KERNEL: &str = "__resycl_hierarchical_kernel";
const BEGIN: &str = "__resycl_begin_work_item_scope";
const END: &str = "__resycl_end_work_item_scope";
const PRIVATE: &str = "__resycl_work_item_variable";
/// This pass's own marker. It keeps a variable in memory, and finds it again after other passes have run.
const PIN: &str = "__resycl_work_group_variable";
const LOCAL_ID: &str = "__resycl_local_id";
const BARRIER: &str = "__resycl_group_barrier";

pub fn is_in(module: &Module) -> bool {
    module.function(KERNEL).is_some()
}

/// The local id differs between the two scopes, so until [`lower`] one call must not stand in for another.
pub fn keep_scopes_apart(module: &Module) {
    if let (Some(_), Some(local_id)) = (module.function(KERNEL), module.function(LOCAL_ID)) {
        local_id.remove_attribute(Place::Function, "memory");
        local_id.remove_attribute(Place::Function, "speculatable");
    }
}

/// Needs everything inlined, and atomic operations still as builtins.
pub fn lower(module: &Module) -> Result<()> {
    let kernels: Vec<Value> = calls_of(module, KERNEL).into_iter().filter_map(Value::function).collect();
    for &function in &kernels {
        // A debugger's pins would make the closures look shared.
        super::debugging::unpin(module, Some(function));
        module.run_function_passes(function, "sroa,dce,sroa", None)?;
        let kernel = Kernel { module, function };
        kernel.pin_work_group_variables();
        kernel.release_identical_copies()?;
        kernel.move_pinned_to_local_memory();
        kernel.leave_side_effects_to_leader();
    }
    // Other kernels have work-item scopes too, in their group copies.
    [KERNEL, BEGIN, END, PRIVATE].iter().flat_map(|marker| calls_of(module, marker)).for_each(Value::erase);
    describe_builtins(module);
    Ok(())
}

struct Kernel<'m, 'c> {
    module: &'m Module<'c>,
    function: Value<'c>,
}

impl<'c> Kernel<'_, 'c> {
    fn calls(&self, name: &str) -> Vec<Value<'c>> {
        self.function.instructions().into_iter().filter(|&instruction| is_call_of(instruction, name)).collect()
    }

    fn call(&self, builder: &Builder<'c>, name: &str, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let parameters: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
        builder.call(self.module.declare_function(name, result.function(&parameters)), arguments)
    }

    fn allocate_local(&self, builder: &Builder<'c>, ty: Type<'c>, alignment: u32) -> Value<'c> {
        let (context, layout) = (self.module.context(), self.module.data_layout());
        let alignment = alignment.max(layout.alignment_of(ty));
        let arguments = [context.const_i64(layout.size_of(ty) as i64), context.const_i64(alignment.into())];
        self.call(builder, "__resycl_static_local", context.pointer(0), &arguments)
    }

    /// The instructions that lie in no work-item scope.
    fn work_group_scope(&self) -> HashSet<Value<'c>> {
        let mut scope = HashSet::new();
        let mut visited = HashSet::new();
        let mut pending: Vec<_> = self.function.entry_block().map(|entry| (entry, 0)).into_iter().collect();
        while let Some((block, mut depth)) = pending.pop() {
            if !visited.insert(block) {
                continue;
            }
            for instruction in block.instructions() {
                depth += i32::from(is_call_of(instruction, BEGIN)) - i32::from(is_call_of(instruction, END));
                if depth == 0 {
                    scope.insert(instruction);
                }
            }
            pending.extend(block.successors().into_iter().map(|successor| (successor, depth)));
        }
        scope
    }

    /// Work-group scope touches each of its variables, if only to capture it.
    fn pin_work_group_variables(&self) {
        let context = self.module.context();
        let private: HashSet<Value> = self.calls(PRIVATE).iter().map(|marker| base_of(marker.operand(0))).collect();
        self.calls(PRIVATE).into_iter().for_each(Value::erase);
        for begin in self.calls(BEGIN) {
            begin.set_operand(0, begin.operand(0).ty().zero());
        }
        let scope = self.work_group_scope();
        for variable in self.function.instructions().into_iter().filter(|value| value.is(Opcode::Alloca)) {
            let touched = variable.users().into_iter().any(|user| scope.contains(&user) && !is_lifetime_marker(user));
            if touched && !private.contains(&variable) {
                self.call(&Builder::after(variable), PIN, context.void(), &[variable]);
            }
        }
    }

    /// Unpins the variables that only work-group scope writes. Dissolving a closure reveals how the variables that it
    /// captured are used, so this repeats.
    fn release_identical_copies(&self) -> Result<()> {
        loop {
            let scope = self.work_group_scope();
            let mut released = self.calls(PIN);
            released.retain(|pin| is_written_only_in(pin.operand(0), &scope));
            if released.is_empty() {
                return Ok(());
            }
            released.into_iter().for_each(Value::erase);
            self.module.run_function_passes(self.function, "sroa,dce", None)?;
        }
    }

    fn move_pinned_to_local_memory(&self) {
        for pin in self.calls(PIN) {
            let variable = pin.operand(0);
            pin.erase();
            let Some(ty) = variable.allocated_type() else { continue };
            variable.users().into_iter().filter(|&user| is_lifetime_marker(user)).for_each(Value::erase);
            let builder = Builder::before(variable);
            let shared = self.allocate_local(&builder, ty, variable.alignment());
            variable.replace_with(builder.cast(Opcode::AddrSpaceCast, shared, variable.ty()));
        }
    }

    fn leave_side_effects_to_leader(&self) {
        let scope = self.work_group_scope();
        for instruction in self.function.instructions().into_iter().filter(|value| scope.contains(value)) {
            if is_call_of(instruction, LOCAL_ID) {
                instruction.replace_with(instruction.ty().zero());
            } else if has_shared_effect(instruction) {
                self.leave_to_leader(instruction);
            }
        }
    }

    fn leave_to_leader(&self, effect: Value<'c>) {
        let context = self.module.context();
        let (Some(before), Some(next)) = (effect.block(), effect.next_instruction()) else { return };
        let builder = Builder::before(effect);
        if !follows_barrier(effect) {
            self.call(&builder, BARRIER, context.void(), &[]);
        }
        let [x, y, z] = [0, 1, 2].map(|axis| self.call(&builder, LOCAL_ID, context.i64(), &[context.const_i32(axis)]));
        let any_id = builder.binary(Opcode::Or, builder.binary(Opcode::Or, x, y), z);
        let is_leader = builder.icmp(IntPredicate::Eq, any_id, context.const_i64(0));
        let result = effect.is_used().then(|| self.allocate_local(&builder, effect.ty(), 1));

        let only_leader = before.split_before(effect, "leader");
        let after = only_leader.split_before(next, "all");
        before.terminator().into_iter().for_each(Value::erase);
        Builder::at_end(before).branch_if(is_leader, only_leader, after);

        builder.position_before(next);
        self.call(&builder, BARRIER, context.void(), &[]);
        if let Some(result) = result {
            effect.replace_all_uses_with(builder.load(effect.ty(), result));
            Builder::after(effect).store(effect, result);
        }
    }
}

fn is_call_of(instruction: Value, name: &str) -> bool {
    instruction.callee().is_some_and(|callee| callee.name() == name)
}

fn calls_any(instruction: Value, prefixes: &[&str]) -> bool {
    instruction.callee().is_some_and(|callee| prefixes.iter().any(|prefix| callee.name().starts_with(prefix)))
}

fn is_lifetime_marker(instruction: Value) -> bool {
    calls_any(instruction, &["llvm.lifetime."])
}

/// Where a store or a `mem*` intrinsic writes.
fn destination_of(instruction: Value) -> Option<Value> {
    if instruction.is(Opcode::Store) {
        instruction.accessed_pointer()
    } else {
        calls_any(instruction, &["llvm.memcpy.", "llvm.memmove.", "llvm.memset."]).then(|| instruction.operand(0))
    }
}

fn is_derived_pointer(value: Value) -> bool {
    value.is(Opcode::GetElementPtr) || value.is(Opcode::AddrSpaceCast)
}

fn base_of(pointer: Value) -> Value {
    if is_derived_pointer(pointer) { base_of(pointer.operand(0)) } else { pointer }
}

/// False if the pointer escapes, since then anything might write through it.
fn is_written_only_in<'c>(pointer: Value<'c>, scope: &HashSet<Value<'c>>) -> bool {
    pointer.users().into_iter().all(|user| match destination_of(user) {
        Some(_) if user.is(Opcode::Store) && user.operand(0) == pointer => false,
        Some(destination) => destination != pointer || scope.contains(&user),
        None if is_derived_pointer(user) => is_written_only_in(user, scope),
        None => user.is(Opcode::Load) || is_lifetime_marker(user) || is_call_of(user, PIN),
    })
}

/// Whether it must happen once for the group. A read counts if repeating it might give another value.
fn has_shared_effect(instruction: Value) -> bool {
    if let Some(destination) = destination_of(instruction) {
        return !base_of(destination).is(Opcode::Alloca);
    }
    match instruction.opcode() {
        Some(Opcode::AtomicRMW | Opcode::AtomicCmpXchg) => true,
        Some(Opcode::Load) => instruction.is_atomic() || instruction.is_volatile(),
        Some(Opcode::Call) if calls_any(instruction, &["llvm.", BUILTIN_PREFIX]) => {
            calls_any(instruction, &["__resycl_atomic_"])
        }
        // What is left after inlining: `printf`, a failed assertion, and math with an output parameter.
        Some(Opcode::Call) => instruction.arguments().iter().any(|argument| argument.ty().is_pointer()),
        _ => false,
    }
}

/// Whether a barrier comes earlier in the block, with nothing since that could read memory.
fn follows_barrier(instruction: Value) -> bool {
    std::iter::successors(instruction.previous_instruction(), |earlier| earlier.previous_instruction())
        .find(|earlier| earlier.is(Opcode::Load) || earlier.is_call())
        .is_some_and(|earlier| is_call_of(earlier, BARRIER))
}

#[cfg(test)]
mod tests {
    use super::*;
    use resycl_ir::Context;

    /// Lowers a kernel whose work-item scope captures `%variable`. Returns how many local variables and barriers it has.
    fn lowered(work_item_scope: &str, work_group_scope: &str) -> (usize, usize) {
        let text = format!(
            "declare void @{KERNEL}()  declare void @{BEGIN}(ptr)  declare void @{END}()
             define void @kernel(ptr %out) {{
               %variable = alloca i32
               %captures = alloca ptr
               call void @{KERNEL}()
               store i32 1, ptr %variable
               store ptr %variable, ptr %captures
               call void @{BEGIN}(ptr %captures)
               {work_item_scope}
               call void @{END}()
               {work_group_scope}
               ret void
             }}"
        );
        let context = Context::new();
        let module = Module::parse_text(&context, &text).unwrap();
        lower(&module).unwrap();
        module.verify().unwrap();
        assert!([KERNEL, BEGIN, END, PIN].iter().all(|marker| calls_of(&module, marker).is_empty()));
        (calls_of(&module, "__resycl_static_local").len(), calls_of(&module, BARRIER).len())
    }

    #[test]
    fn a_variable_that_work_items_only_read_is_not_shared() {
        assert_eq!(lowered("%value = load i32, ptr %variable  store i32 %value, ptr %out", ""), (0, 0));
    }

    #[test]
    fn a_variable_that_work_items_write_is_shared_and_the_leader_initialises_it() {
        assert_eq!(lowered("store i32 2, ptr %variable", ""), (1, 2));
    }

    #[test]
    fn the_result_of_a_side_effect_is_passed_to_all() {
        assert_eq!(lowered("", "%old = atomicrmw add ptr %out, i32 1 monotonic  store i32 %old, ptr %out"), (1, 4));
    }
}
