//! Makes one branch of `a && b` in a loop, where `b` is a little arithmetic.
//!
//! A GPU runs a few instructions in vain sooner than it takes a second branch. LLVM merges the two by itself only if
//! nothing else needs what `b` computes.

use resycl_ir::{Block, ControlFlow, Opcode, Value};

const MOST_INSTRUCTIONS: usize = 6;

/// Leaves the merging itself to LLVM's `simplifycfg`.
pub fn compute_early(function: Value) {
    let flow = ControlFlow::new(function);
    for &second in flow.blocks().iter().filter(|&&block| flow.innermost_loop(block).is_some()) {
        let Some(first_branch) = branch_before(second) else { continue };
        let mut work = second.instructions();
        work.pop();
        if work.len() <= MOST_INSTRUCTIONS && work.iter().copied().all(is_harmless) {
            work.into_iter().for_each(|instruction| instruction.move_before(first_branch));
        }
    }
}

/// The only branch that leads to a block, if the block's own branch has a destination in common with it.
fn branch_before(second: Block<'_>) -> Option<Value<'_>> {
    let [first] = second.predecessors()[..] else { return None };
    let is_two_way =
        |block: Block| block.terminator().is_some_and(|last| last.is(Opcode::Br) && last.condition().is_some());
    let share_destination = first.successors().iter().any(|next| second.successors().contains(next));
    (is_two_way(first) && is_two_way(second) && share_destination).then(|| first.terminator())?
}

fn is_harmless(instruction: Value) -> bool {
    use Opcode::*;
    matches!(instruction.opcode(), Some(Add | Sub | Mul | And | Or | Xor | ICmp | FAdd | FSub | FMul | FNeg | FCmp))
        || instruction.callee().and_then(Value::intrinsic_name).is_some_and(|name| name == "llvm.fmuladd")
}
