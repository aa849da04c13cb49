//! Unrolls inner loops as far as NVIDIA's compiler does, which is further than LLVM would.
//!
//! A thread waits for each load at its first use, so only an unrolled loop has several in flight.

use crate::target::gpu::spaces::GLOBAL;
use resycl_ir::{Block, ControlFlow, Module, Opcode, Value};
use std::collections::HashMap;

/// For the instructions of all copies of a loop's body.
const MOST_INSTRUCTIONS: usize = 280;
const COPIES: usize = 4;
/// A constant count of trips leaves no remainder to run slowly.
const COPIES_OF_LONG_LOOP: usize = 32;
const LONG_LOOP: u64 = 64;

pub fn request(module: &Module) {
    for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
        let flow = ControlFlow::new(function);
        let mut loops = HashMap::<Block, Vec<Block>>::new();
        for &block in flow.blocks() {
            flow.innermost_loop(block).into_iter().for_each(|header| loops.entry(header).or_default().push(block));
        }
        for outer in
            flow.blocks().iter().filter_map(|&block| flow.enclosing_loop(block).filter(|_| flow.is_loop_header(block)))
        {
            loops.remove(&outer);
        }
        for (latch, copies) in loops.values().filter_map(|blocks| choose(blocks)) {
            let context = latch.context();
            let hint = |name, values: &[_]| context.metadata_node(&[&[context.metadata_string(name)], values].concat());
            let count = hint("llvm.loop.unroll.count", &[context.const_i32(copies as i32)]);
            // Without hints of its own, the result would tell `ptxas` not to unroll it further.
            let result = hint("llvm.loop.unroll.followup_unrolled", &[hint("llvm.loop.mustprogress", &[])]);
            add_hints(latch, &[count, result]);
        }
    }
}

/// The back branch of a counted loop, whose header is the first of `blocks`, and how many copies its body should have.
fn choose<'c>(blocks: &[Block<'c>]) -> Option<(Value<'c>, usize)> {
    let leaves = |block: &&Block| block.successors().iter().any(|next| !blocks.contains(next));
    let [&last] = blocks.iter().filter(leaves).collect::<Vec<_>>()[..] else { return None };
    let latch = last.terminator().filter(|_| last.successors().contains(&blocks[0]))?;
    let test = latch.condition().filter(|test| test.is(Opcode::ICmp))?;
    let is_invariant = |value: Value| value.block().is_none_or(|block| !blocks.contains(&block));
    let step = blocks[0].phis().into_iter().find_map(|counter| {
        let next = counter.incoming_from(last).filter(|next| next.is(Opcode::Add))?;
        let step = next.operands().into_iter().find(|&operand| operand != counter && is_invariant(operand))?;
        (next.operands().contains(&counter) && [counter, next].contains(&test.operand(0))).then_some(step)
    })?;

    let instructions: Vec<_> = blocks.iter().flat_map(|block| block.instructions()).collect();
    let is_global =
        |access: &Value| access.accessed_pointer().is_some_and(|at| at.ty().address_space() == Some(GLOBAL));
    let global: Vec<_> = instructions.iter().copied().filter(is_global).collect();
    // Counting the trips of any other step takes a division, which pays only if loads can then start together.
    let only_loads = !global.is_empty() && global.iter().all(|access| access.is(Opcode::Load) && !access.is_atomic());
    if !is_invariant(test.operand(1)) || !step.is_constant() && !only_loads {
        return None;
    }
    // A bound that comes from memory, such as the end of a sparse row, is usually near and differs across the warp.
    if test.operand(1).is(Opcode::Load) && is_global(&test.operand(1)) {
        return None;
    }
    let trips = test.operand(1).as_u64().zip(step.as_u64()).and_then(|(end, step)| end.checked_div(step));
    let wanted = if trips >= Some(LONG_LOOP) { COPIES_OF_LONG_LOOP } else { COPIES };
    let copies = 1 << wanted.min(MOST_INSTRUCTIONS / instructions.len()).checked_ilog2()?;
    (copies > 1).then_some((latch, copies))
}

/// A hint on unrolling that is there already stands.
pub fn add_hints<'c>(latch: Value<'c>, new: &[Value<'c>]) {
    let context = latch.context();
    let old = latch.metadata("llvm.loop");
    let mut hints: Vec<_> = old.into_iter().flat_map(Value::metadata_operands).skip(1).collect();
    let name = |hint: &Value| hint.metadata_operands().first()?.as_metadata_string();
    if !hints.iter().filter_map(name).any(|name| name.starts_with("llvm.loop.unroll.")) {
        hints.extend(new);
        latch.set_metadata("llvm.loop", Some(context.self_referential_node(&hints)));
    }
}
