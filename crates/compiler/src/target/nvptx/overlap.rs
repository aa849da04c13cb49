//! Lets the GPU start a kernel while the one before it in the stream is still finishing.
//!
//! From sm_90 on, such a kernel itself waits until its predecessor is complete and its writes are visible. That is
//! sooner than the stream would start it. In an ordinary launch the wait does nothing.

use resycl_ir::{Builder, IntPredicate, Opcode, Value};

pub const FIRST_CAPABILITY: u32 = 90;

/// Runs after optimisation, so that nothing moves above the wait.
pub fn await_predecessor(entry: Value) {
    let instructions = entry.instructions();
    let Some(&first) = instructions.iter().find(|instruction| !instruction.is(Opcode::Alloca)) else { return };
    let builder = Builder::before(first);
    builder.intrinsic("llvm.nvvm.griddepcontrol.wait", &[], &[]);
    if !instructions.into_iter().any(may_be_read_only_load) {
        return;
    }
    // `ptxas` is free to move a read-only load above the wait, but not above a branch on a later reading of the clock.
    let clock = builder.intrinsic("llvm.nvvm.read.ptx.sreg.clock64", &[], &[]);
    let never = builder.icmp(IntPredicate::Eq, clock, clock.ty().all_ones());
    let start = builder.block();
    let (body, end) = (start.split_before(first, "awaited"), entry.append_block("never"));
    // An alloca is part of the frame only in the first block.
    let is_frame = |instruction: &Value| instruction.is(Opcode::Alloca) && instruction.operand(0).is_constant();
    body.instructions().into_iter().filter(is_frame).for_each(|variable| variable.move_before(clock));
    start.terminator().into_iter().for_each(Value::erase);
    Builder::at_end(start).branch_if(never, end, body);
    Builder::at_end(end).ret_void();
}

fn may_be_read_only_load(instruction: Value) -> bool {
    let text = instruction.called_value().and_then(Value::as_inline_asm).map(|(text, _)| text);
    instruction.metadata("invariant.load").is_some() || text.is_some_and(|text| text.contains(".nc"))
}
