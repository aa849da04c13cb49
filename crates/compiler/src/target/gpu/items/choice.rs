//! Whether a thread may run several of a kernel's work-items, and how many pay.

use super::dependence::{Dependence, Dependences, reads};
use super::{ITEM_IDS, Items};
use crate::math;
use crate::target::gpu::spaces::origins;
use resycl_ir::{Block, ControlFlow, DataLayout, Opcode, Value};
use std::collections::HashSet;

/// With this much loaded by each thread at a time, memory is kept busy.
const BYTES_IN_FLIGHT: u64 = 16;
const MOST_ITEMS: u64 = 8;
/// How many work-items share what they load, where they can.
const SHARING_ITEMS: u64 = 4;
/// For all of a thread's work-items. Beyond these, the registers cost more than is gained.
const MOST_HELD_BYTES: u64 = 160;
const MOST_INSTRUCTIONS: u64 = 640;
/// Neighbouring rows load much of the same.
const ADJACENT_ALLOWANCE: u64 = 3;

const QUERIES: [&str; 6] = ["global_id", "global_size", "local_id", "local_size", "group_id", "group_count"];

/// Intrinsics that stay an instruction or two.
const CHEAP_INTRINSICS: &[&str] = &[
    "abs",
    "assume",
    "bitreverse",
    "bswap",
    "copysign",
    "ctlz",
    "ctpop",
    "cttz",
    "experimental.noalias.scope.decl",
    "fabs",
    "fma",
    "fmuladd",
    "fshl",
    "fshr",
    "maxnum",
    "minnum",
    "sadd.sat",
    "smax",
    "smin",
    "ssub.sat",
    "uadd.sat",
    "umax",
    "umin",
    "usub.sat",
];

pub fn choose<'c>(function: Value<'c>, layout: &DataLayout) -> Option<Items<'c>> {
    let instructions = function.instructions();
    let cost: u64 = instructions.iter().map(|&instruction| cost(instruction)).sum::<Option<u64>>()?;
    let uses = |builtins: &[&str], axis| instructions.iter().any(|&call| reads(call, builtins, axis));
    // Taking several rows leaves a warp's accesses to each of them as they were.
    let axis = [1, 0].into_iter().find(|&axis| uses(&ITEM_IDS, axis))?;
    let are_adjacent = axis != 0 && !uses(&["group_id", "local_id"], axis);
    let across_items = Dependences::new(&instructions, &ITEM_IDS, axis);
    let flow = ControlFlow::new(function);
    if !seldom_part(&flow, &across_items) {
        return None;
    }

    let is_memory = |access: &Value| access.accessed_pointer().is_some_and(|at| origins(at) != [function.parameter(0)]);
    let accesses: Vec<_> = instructions.iter().copied().filter(is_memory).collect();
    let (own, shared): (Vec<_>, Vec<_>) = accesses.iter().partition(|&&access| across_items.varies(access));
    let bytes = |access: &Value| layout.store_size_of(if is_load(access) { *access } else { access.operand(0) }.ty());
    let loaded: u64 = own.iter().copied().filter(is_load).map(|load| bytes(&load)).sum();
    let carried = instructions.iter().filter(|&&value| value.is(Opcode::Phi) && across_items.varies(value));
    let held = loaded + carried.map(|phi| layout.store_size_of(phi.ty())).sum::<u64>();
    let widest = own.iter().map(bytes).max()?;

    let is_repeated = |access: &Value| access.block().and_then(|block| flow.innermost_loop(block)).is_some();
    let has_loop = flow.blocks().iter().any(|&block| flow.is_loop_header(block));
    let wanted = if has_loop {
        // Threads that each walk their own row live on the cache, which would not hold several times as many rows.
        let across_warp = Dependences::new(&instructions, &["global_id", "local_id"], 0);
        let is_coalesced = |access: &Value| {
            access.accessed_pointer().is_some_and(|pointer| across_warp.of(pointer) <= Dependence::Consecutive)
        };
        let pays = shared.iter().any(is_repeated) && own.iter().copied().filter(is_repeated).all(|a| is_coalesced(&a));
        pays.then_some(SHARING_ITEMS)?
    } else {
        let most = if loaded > 2 { MOST_ITEMS / 2 } else { MOST_ITEMS };
        let least = if are_adjacent && loaded > 2 * widest && widest <= 4 { SHARING_ITEMS } else { 1 };
        (BYTES_IN_FLIGHT / widest.max(1)).clamp(least, most)
    };
    let allowance = if are_adjacent && !has_loop { ADJACENT_ALLOWANCE } else { 1 };
    let affordable = (allowance * MOST_HELD_BYTES / held.max(1)).min(allowance * MOST_INSTRUCTIONS / cost.max(1));
    let count = 1 << wanted.min(affordable).checked_ilog2()?;
    (count > 1).then_some(Items { count, axis, are_adjacent, dependences: across_items })
}

fn is_load(access: &Value) -> bool {
    access.is(Opcode::Load)
}

/// Roughly how many machine instructions it becomes. `None` for one that may involve other work-items, such as a
/// barrier, an atomic operation or inline assembly, or that needs memory of the work-item's own.
fn cost(instruction: Value) -> Option<u64> {
    use Opcode::*;
    let precision = if instruction.ty().scalar() == instruction.context().f64() { 3 } else { 1 };
    match instruction.opcode()? {
        _ if instruction.is_atomic() || instruction.is_volatile() => None,
        Alloca => None,
        FDiv => Some(10 * precision),
        UDiv | SDiv | URem | SRem if !instruction.operand(1).is_constant() => Some(20),
        Call => {
            let callee = instruction.callee()?;
            let name = callee.intrinsic_name().unwrap_or_else(|| callee.name());
            let is_among = |prefix, names: &[&str]| name.strip_prefix(prefix).is_some_and(|name| names.contains(&name));
            if is_among(crate::names::BUILTIN_PREFIX, &QUERIES) || is_among("llvm.", CHEAP_INTRINSICS) {
                return Some(1);
            }
            let takes_pointer = instruction.arguments().iter().any(|argument| argument.ty().is_pointer());
            (math::is_math(callee) && !takes_pointer).then_some(20 * precision)
        }
        _ => Some(1),
    }
}

/// Whether the work-items can disagree on a branch only before they have stored anything, when they can still start
/// again one by one, and only on their ids, as at the edges of an array.
fn seldom_part<'c>(flow: &ControlFlow<'c>, dependences: &Dependences<'c>) -> bool {
    let stores = |block: &&Block| block.instructions().iter().any(|instruction| instruction.is(Opcode::Store));
    let mut pending: Vec<_> = flow.blocks().iter().filter(stores).copied().collect();
    let mut after_store: HashSet<_> = pending.iter().copied().collect();
    while let Some(block) = pending.pop() {
        pending.extend(block.successors().into_iter().filter(|&next| after_store.insert(next)));
    }
    flow.blocks().iter().all(|&block| match block.terminator().and_then(Value::condition) {
        Some(condition) if dependences.varies(condition) => {
            dependences.of(condition) != Dependence::Loaded
                && !after_store.contains(&block)
                && !leaves_loop(flow, block)
        }
        _ => true,
    })
}

fn leaves_loop<'c>(flow: &ControlFlow<'c>, block: Block<'c>) -> bool {
    let around = |inner| std::iter::successors(flow.innermost_loop(inner), |&header| flow.enclosing_loop(header));
    let stays = |next| flow.innermost_loop(block).is_none_or(|own| around(next).any(|header| header == own));
    !block.successors().into_iter().all(stays)
}

/// See [`resycl_image::gpu_abi::KernelLayout::diverges`].
pub fn diverges(function: Value) -> bool {
    let (flow, instructions) = (ControlFlow::new(function), function.instructions());
    let across_warp = Dependences::new(&instructions, &["global_id"], 0);
    let mut repeated = flow.blocks().iter().filter(|&&block| flow.innermost_loop(block).is_some());
    let accesses_row =
        |access: &Value| access.accessed_pointer().is_some_and(|at| across_warp.of(at) == Dependence::Consecutive);
    let varies =
        |block: Block| block.terminator().and_then(Value::condition).is_some_and(|test| across_warp.varies(test));
    !repeated.clone().any(|block| block.instructions().iter().any(accesses_row))
        && repeated.any(|&block| varies(block) && leaves_loop(&flow, block))
}
