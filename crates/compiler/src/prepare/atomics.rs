//! Turns the atomic builtins into instructions, now that inlining has made their orders and scopes constant.

use super::constant_argument;
use crate::marks::calls_of;
use crate::{Error, Result};
use resycl_ir::AtomicOrdering::{Acquire, AcquireRelease, Monotonic, Release, SequentiallyConsistent};
use resycl_ir::{AtomicOperation, AtomicOrdering, Builder, Module, Opcode, SyncScope, Value};

/// In the order of `sycl::detail::atomic_op`.
const OPERATIONS: [AtomicOperation; 14] = {
    use AtomicOperation::*;
    [Xchg, Add, Sub, And, Or, Xor, Min, Max, UMin, UMax, FAdd, FSub, FMin, FMax]
};
const FIRST_FLOAT_OPERATION: usize = 10;

fn ordering(order: Value) -> AtomicOrdering {
    let weaker = order.as_u64().and_then(|order| [Monotonic, Acquire, Release, AcquireRelease].get(order as usize));
    weaker.copied().unwrap_or(SequentiallyConsistent)
}

/// An operation that only loads or only stores keeps the half of an order that applies to it.
fn one_sided(order: Value, side: AtomicOrdering) -> AtomicOrdering {
    match ordering(order) {
        AcquireRelease => side,
        ordering if ordering == side || ordering == SequentiallyConsistent => ordering,
        _ => Monotonic,
    }
}

fn scope(scope: Value) -> SyncScope {
    let names = ["singlethread", "subgroup", "workgroup", "device"];
    let narrower = scope.as_u64().and_then(|scope| names.get(scope as usize));
    narrower.map_or(SyncScope::SYSTEM, |name| scope.context().sync_scope(name))
}

pub fn lower(module: &Module) -> Result<()> {
    let context = module.context();
    for call in calls_of(module, "__resycl_fence") {
        if ordering(call.operand(0)) != Monotonic {
            Builder::before(call).fence(ordering(call.operand(0)), scope(call.operand(1)));
        }
        call.erase();
    }
    for (bits, float) in [(32, context.f32()), (64, context.f64())] {
        let calls = |name| {
            let calls = calls_of(module, &format!("__resycl_atomic_{name}_{bits}")).into_iter();
            calls.map(|call| (call, Builder::before(call), call.arguments()))
        };
        let make_atomic = |access: Value, ordering, arguments: &[Value]| {
            access.set_alignment(bits / 8);
            access.set_ordering(ordering);
            access.set_sync_scope(scope(arguments[arguments.len() - 1]));
        };
        for (call, builder, arguments) in calls("load") {
            let load = builder.load(call.ty(), arguments[0]);
            make_atomic(load, one_sided(arguments[1], Acquire), &arguments);
            call.replace_with(load);
        }
        for (call, builder, arguments) in calls("store") {
            make_atomic(builder.store(arguments[1], arguments[0]), one_sided(arguments[2], Release), &arguments);
            call.erase();
        }
        for (call, builder, arguments) in calls("update") {
            let code = constant_argument(call, 1)? as usize;
            let operation = *OPERATIONS.get(code).ok_or_else(|| Error::new("an atomic operation is unknown"))?;
            let ty = if code >= FIRST_FLOAT_OPERATION { float } else { call.ty() };
            let operand = builder.cast(Opcode::BitCast, arguments[2], ty);
            let old = builder.atomic_rmw(operation, arguments[0], operand, ordering(arguments[3]), scope(arguments[4]));
            call.replace_with(builder.cast(Opcode::BitCast, old, call.ty()));
        }
        for (call, builder, arguments) in calls("compare_exchange") {
            let (success, failure) = (ordering(arguments[3]), one_sided(arguments[4], Acquire));
            let result = builder.compare_exchange(
                arguments[0],
                arguments[1],
                arguments[2],
                success,
                failure,
                scope(arguments[5]),
            );
            call.replace_with(builder.extract_value(result, 0));
        }
    }
    Ok(())
}
