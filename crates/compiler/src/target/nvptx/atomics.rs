//! Gives atomic operations the order and scope that they ask for.
//!
//! LLVM writes every read-modify-write as relaxed and for the device, whatever the IR says, and before sm_70 it has no
//! ordered load or store. So fences supply the order, and inline PTX the system scope.

use crate::target::gpu::spaces::{self, origins};
use resycl_ir::{AtomicOperation, AtomicOrdering, Builder, IntPredicate, Module, Opcode, SyncScope, Value};

const FIRST_WITH_SCOPES: u32 = 60;
const FIRST_WITH_ORDERS: u32 = 70;

/// Runs after optimisation, when address spaces are known.
pub fn lower(module: &Module, capability: u32) {
    let instructions = module.functions().into_iter().flat_map(Value::instructions);
    for atomic in instructions.filter(|instruction| instruction.is_atomic()) {
        // PTX has no scope below the block. A thread's own accesses are in order already.
        if atomic.sync_scope() == Some(SyncScope::SINGLE_THREAD) {
            if atomic.is(Opcode::Fence) {
                atomic.erase();
                continue;
            }
            atomic.set_sync_scope(module.context().sync_scope("block"));
        }
        let Some(pointer) = atomic.accessed_pointer() else { continue };
        if origins(pointer).iter().all(|origin| origin.is(Opcode::Alloca)) {
            lower_private(atomic);
        } else if atomic.is(Opcode::AtomicRMW) {
            order_by_fences(atomic);
            lower_update(atomic, capability);
        } else if capability < FIRST_WITH_ORDERS {
            order_by_fences(atomic);
        }
    }
}

/// PTX has no atomics on private memory, and LLVM removes all of them but this one.
fn lower_private(atomic: Value) {
    if let (true, &[pointer, expected, desired]) = (atomic.is(Opcode::AtomicCmpXchg), atomic.operands().as_slice()) {
        let builder = Builder::before(atomic);
        let old = builder.load(expected.ty(), pointer);
        let is_equal = builder.icmp(IntPredicate::Eq, old, expected);
        builder.store(builder.select(is_equal, desired, old), pointer);
        atomic.replace_with(builder.insert_value(builder.insert_value(atomic.ty().poison(), old, 0), is_equal, 1));
    }
}

fn order_by_fences(atomic: Value) {
    use AtomicOrdering::*;
    let scope = atomic.sync_scope().unwrap_or(SyncScope::SYSTEM);
    let mut orders = vec![atomic.ordering()];
    atomic.set_ordering(Monotonic);
    if atomic.is(Opcode::AtomicCmpXchg) {
        orders.push(atomic.failure_ordering());
        atomic.set_failure_ordering(Monotonic);
    }
    let has = |wanted: &[AtomicOrdering]| orders.iter().any(|order| wanted.contains(order));
    if has(&[SequentiallyConsistent]) {
        Builder::before(atomic).fence(SequentiallyConsistent, scope);
    } else if has(&[Release, AcquireRelease]) {
        Builder::before(atomic).fence(Release, scope);
    }
    if has(&[Acquire, AcquireRelease, SequentiallyConsistent]) && !atomic.is(Opcode::Store) {
        Builder::after(atomic).fence(Acquire, scope);
    }
}

/// Replaces a relaxed update with the one instruction that does it, where LLVM would not.
fn lower_update(update: Value, capability: u32) {
    let builder = Builder::before(update);
    let (pointer, value) = (update.operand(0), update.operand(1));
    let (Some(operation), Some(scope)) = (update.atomic_operation(), update.sync_scope()) else { return };
    let (operation, value) = match operation {
        AtomicOperation::Sub => (AtomicOperation::Add, builder.neg(value)),
        AtomicOperation::FSub => (AtomicOperation::FAdd, builder.fneg(value)),
        other => (other, value),
    };
    let space = match pointer.ty().address_space() {
        Some(spaces::GENERIC) => Some(""),
        Some(spaces::GLOBAL) => Some(".global"),
        _ => None,
    };
    let needs_system_scope = scope == SyncScope::SYSTEM && capability >= FIRST_WITH_SCOPES;
    update.replace_with(match space.zip(instruction(operation, value)).filter(|_| needs_system_scope) {
        Some((space, (instruction, register))) => {
            let ty = value.ty().function(&[pointer.ty(), value.ty()]);
            let text = format!("atom.sys{space}.{instruction} $0, [$1], $2;");
            builder.call_value(
                ty,
                ty.inline_asm(&text, &format!("={register},l,{register},~{{memory}}"), true),
                &[pointer, value],
            )
        }
        None => builder.atomic_rmw(operation, pointer, value, AtomicOrdering::Monotonic, scope),
    });
}

/// The end of an `atom` instruction, and its kind of register. LLVM makes the others loops that keep their scope.
fn instruction(operation: AtomicOperation, value: Value) -> Option<(String, char)> {
    let name = match operation {
        AtomicOperation::Xchg => "exch.b",
        AtomicOperation::Add => "add.u",
        AtomicOperation::FAdd => "add.f",
        AtomicOperation::And => "and.b",
        AtomicOperation::Or => "or.b",
        AtomicOperation::Xor => "xor.b",
        AtomicOperation::Min => "min.s",
        AtomicOperation::Max => "max.s",
        AtomicOperation::UMin => "min.u",
        AtomicOperation::UMax => "max.u",
        _ => return None,
    };
    let context = value.context();
    let registers =
        [(context.i32(), 32, 'r'), (context.i64(), 64, 'l'), (context.f32(), 32, 'f'), (context.f64(), 64, 'd')];
    let (_, bits, register) = registers.into_iter().find(|&(ty, ..)| ty == value.ty())?;
    Some((format!("{name}{bits}"), register))
}
