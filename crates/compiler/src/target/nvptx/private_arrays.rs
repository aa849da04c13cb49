//! Keeps small private arrays in registers, by asking for the loops that index them to be unrolled.
//!
//! An array leaves the stack only when every index is constant. LLVM weighs that when it unrolls for AMD, but not here.

use super::unrolling::add_hints;
use crate::target::gpu::spaces::{object_size, origins};
use resycl_ir::{Module, Opcode, Value};
use std::collections::{HashMap, HashSet};

/// What a thread's registers hold.
const MOST_BYTES: u64 = 1024;
const MOST_TRIPS: u64 = 64;

pub fn unroll_their_loops(module: &Module) {
    let layout = module.data_layout();
    let is_small = |object: &Value| {
        object.is(Opcode::Alloca) && object_size(*object, &layout).is_some_and(|bytes| bytes <= MOST_BYTES)
    };
    let mut indices = HashMap::<Value, Vec<Value>>::new();
    let instructions = module.functions().into_iter().flat_map(Value::instructions);
    for address in instructions.filter(|instruction| instruction.is(Opcode::GetElementPtr)) {
        for array in origins(address).into_iter().filter(is_small) {
            indices.entry(array).or_default().extend(&address.operands()[1..]);
        }
    }
    let context = module.context();
    let in_full = context.metadata_node(&[context.metadata_string("llvm.loop.unroll.full")]);
    indices.into_values().filter_map(deciding_loops).flatten().for_each(|latch| add_hints(latch, &[in_full]));
}

/// The back branches of the loops whose unrolling makes all of these indices constant, if any do.
fn deciding_loops(mut pending: Vec<Value>) -> Option<Vec<Value>> {
    let (mut latches, mut seen) = (Vec::new(), HashSet::new());
    while let Some(value) = pending.pop() {
        if value.is_constant() || !seen.insert(value) {
            continue;
        }
        match value.opcode()? {
            Opcode::Phi => latches.push(short_loop_counted_by(value)?),
            opcode if opcode.is_binary() || opcode.is_cast() => pending.extend(value.operands()),
            _ => return None,
        }
    }
    Some(latches)
}

/// The back branch of a loop whose counter takes a few constant steps from one constant to another.
fn short_loop_counted_by(counter: Value) -> Option<Value> {
    let mut incoming = counter.incoming();
    incoming.sort_by_key(|(value, _)| !value.is_constant());
    let &[(start, _), (next, latch)] = incoming.as_slice() else { return None };
    let is_step = matches!(next.opcode()?, Opcode::Add | Opcode::Sub) && next.operand(0) == counter;
    let step = is_step.then(|| next.operand(1).as_i64()).flatten()?.unsigned_abs();

    let exits = [counter.block()?, latch].into_iter().filter_map(|block| block.terminator()?.condition());
    let mut tests = exits.filter(|test| test.is(Opcode::ICmp) && [counter, next].contains(&test.operand(0)));
    let end = tests.find_map(|test| test.operand(1).as_i64())?;
    (end.abs_diff(start.as_i64()?).checked_div(step)? <= MOST_TRIPS).then(|| latch.terminator())?
}
