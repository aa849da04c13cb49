//! The numbers among a kernel's arguments that are worth making constants.

use super::fields::{Field, Fields};
use super::is_builtin;
use resycl_image::specialisation::Scalar;
use resycl_ir::{Builder, ControlFlow, Opcode, Value};
use std::collections::HashSet;

/// Loops up to this long can be unrolled, and records up to this wide loaded together. Folding larger counts would
/// gain little, and would compile a kernel again for each size of a problem.
const SMALL: u64 = 64;

pub fn worth_knowing<'c>(fields: &Fields<'c>, flow: &ControlFlow<'c>, closure_size: u32) -> Vec<Scalar> {
    let mut scalars: Vec<Scalar> = Vec::new();
    for &Field { load, offset, bytes } in fields.0.iter().filter(|field| is_number(field)) {
        // Only specialization constants follow the closure.
        let limit = if offset >= closure_size { Some(u64::MAX) } else { limit_of(load, flow) };
        match (limit, scalars.last_mut().filter(|last| (last.offset, last.bytes) == (offset, bytes))) {
            (Some(limit), Some(same)) => same.limit = same.limit.max(limit),
            (Some(limit), None) => scalars.push(Scalar { offset, bytes, limit }),
            (None, _) => {}
        }
    }
    scalars
}

fn is_number(field: &Field) -> bool {
    let ty = field.load.ty();
    field.bytes <= 8 && (ty.is_float() || ty.int_width() == Some(field.bytes * 8))
}

/// Follows an integer through arithmetic, to see whether it divides, places data in local memory, scales or steers a
/// loop.
fn limit_of<'c>(load: Value<'c>, flow: &ControlFlow<'c>) -> Option<u64> {
    use Opcode::*;
    let (mut seen, mut pending, mut limit) = (HashSet::from([load]), vec![load], None);
    while let Some(value) = pending.pop().filter(|_| load.ty().is_int()) {
        for user in value.users() {
            match user.opcode()? {
                UDiv | SDiv | URem | SRem if user.operand(1) == value => return Some(u64::MAX),
                GetElementPtr if is_local(user) => return Some(u64::MAX),
                Mul | Shl => limit = Some(SMALL),
                Br | Switch if user.block().is_some_and(|block| flow.innermost_loop(block).is_some()) => {
                    limit = Some(SMALL)
                }
                _ => {}
            }
            if user.ty().is_int() && seen.insert(user) {
                pending.push(user);
            }
        }
    }
    limit
}

fn is_local(mut pointer: Value) -> bool {
    while pointer.is(Opcode::GetElementPtr) || pointer.is(Opcode::AddrSpaceCast) {
        pointer = pointer.operand(0);
    }
    is_builtin(pointer, "local_memory")
}

pub fn fold(fields: &Fields, known: &[(Scalar, u64)]) {
    for field @ &Field { load, offset, bytes } in &fields.0 {
        let found = known.iter().find(|(scalar, _)| (scalar.offset, scalar.bytes) == (offset, bytes));
        if let Some(&(_, value)) = found.filter(|_| is_number(field)) {
            let bits = load.context().int(bytes * 8).const_int(value as i64);
            load.replace_with(Builder::before(load).bitcast(bits, load.ty()));
        }
    }
}
