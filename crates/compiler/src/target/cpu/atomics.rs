//! One thread runs a whole work-group, so atomics that concern no other group need no lock.

use super::entry::{Parameters, base_of};
use resycl_ir::{AtomicOperation, AtomicOrdering, Builder, IntPredicate, Opcode, SyncScope, Value};

/// Gives each atomic instruction the scope of one thread or of all. One thread's loads and stores become plain.
pub fn choose_scopes(kernel: Value) {
    let (context, local) = (kernel.context(), Parameters::of(kernel).local);
    let narrow = ["singlethread", "subgroup", "workgroup"].map(|name| Some(context.sync_scope(name)));
    for atomic in kernel.instructions().into_iter().filter(|instruction| instruction.is_atomic()) {
        let is_narrow = narrow.contains(&atomic.sync_scope()) || atomic.accessed_pointer().map(base_of) == Some(local);
        if is_narrow && matches!(atomic.opcode(), Some(Opcode::Load | Opcode::Store)) {
            atomic.set_sync_scope(SyncScope::SYSTEM);
            atomic.set_ordering(AtomicOrdering::NotAtomic);
        } else {
            atomic.set_sync_scope(if is_narrow { SyncScope::SINGLE_THREAD } else { SyncScope::SYSTEM });
        }
    }
}

/// Replaces one thread's updates by a load and a store. Each must already belong to a single lane.
pub fn unlock_updates(function: Value) {
    let is_narrow = |instruction: &Value| instruction.sync_scope() == Some(SyncScope::SINGLE_THREAD);
    for update in function.instructions().into_iter().filter(is_narrow) {
        let Some(pointer) = update.accessed_pointer() else { continue };
        let builder = &Builder::before(update);
        let operand = update.operand(1);
        let old = builder.load(operand.ty(), pointer);
        let (new, result) = match update.atomic_operation() {
            Some(operation) => match apply(builder, operation, old, operand) {
                Some(new) => (new, old),
                None => continue,
            },
            None => {
                let matches = builder.icmp(IntPredicate::Eq, old, operand);
                let pair = builder.insert_value(builder.insert_value(update.ty().poison(), old, 0), matches, 1);
                (builder.select(matches, update.operand(2), old), pair)
            }
        };
        builder.store(new, pointer);
        update.replace_with(result);
    }
}

fn apply<'c>(
    builder: &Builder<'c>,
    operation: AtomicOperation,
    old: Value<'c>,
    operand: Value<'c>,
) -> Option<Value<'c>> {
    use AtomicOperation::*;
    let intrinsic = |name| builder.intrinsic(name, &[old.ty()], &[old, operand]);
    Some(match operation {
        Xchg => operand,
        Add => builder.add(old, operand),
        Sub => builder.sub(old, operand),
        And => builder.and(old, operand),
        Or => builder.or(old, operand),
        Xor => builder.xor(old, operand),
        FAdd => builder.fadd(old, operand),
        FSub => builder.fsub(old, operand),
        Max => intrinsic("llvm.smax"),
        Min => intrinsic("llvm.smin"),
        UMax => intrinsic("llvm.umax"),
        UMin => intrinsic("llvm.umin"),
        FMax => intrinsic("llvm.maxnum"),
        FMin => intrinsic("llvm.minnum"),
        _ => return None,
    })
}
