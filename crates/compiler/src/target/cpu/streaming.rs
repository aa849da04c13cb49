//! Finds the stores that can bypass the caches. A launch that writes more than they hold then saves a third or more
//! of its memory traffic, because it need not first read what it overwrites.

use super::entry::{Parameters, base_of};
use resycl_ir::{Builder, ControlFlow, Opcode, Value};
use std::collections::HashSet;

const MARK: &str = "resycl.streaming";

pub const CACHE_LINE: i64 = 64;
const NARROWEST_STORE: i64 = 16;

/// The alignment at which a store may bypass the caches, if at any.
pub fn required_alignment(store: Value) -> Option<i64> {
    store.metadata(MARK)?.metadata_operands()[0].as_i64()
}

/// Marks the stores that a work-item makes once, to an argument's array that the kernel does not read. A cache
/// line must be written whole, so a vector may share one with the next only if it `has_long_rows`.
pub fn mark_candidates(kernel: Value, has_long_rows: bool) {
    let alignment = kernel.context().const_i64(if has_long_rows { NARROWEST_STORE } else { CACHE_LINE });
    let instructions = kernel.instructions();
    // These stores are weakly ordered, even against a release.
    if instructions.iter().any(|instruction| instruction.is_atomic()) {
        return;
    }
    let (flow, arguments) = (ControlFlow::new(kernel), Parameters::of(kernel).arguments);
    let loads = instructions.iter().filter(|instruction| instruction.is(Opcode::Load));
    let read: HashSet<_> = loads.map(|load| base_of(load.operand(0))).collect();
    let blocks = flow.blocks().iter().filter(|&&block| flow.innermost_loop(block).is_none());
    for store in blocks.flat_map(|block| block.instructions()).filter(|instruction| instruction.is(Opcode::Store)) {
        let array = base_of(store.operand(1));
        if array.is(Opcode::Load) && base_of(array.operand(0)) == arguments && !read.contains(&array) {
            store.set_metadata(MARK, Some(kernel.context().metadata_node(&[alignment])));
        }
    }
}

/// Makes a function's streaming stores visible before it returns.
pub fn finish(function: Value) {
    let instructions = function.instructions();
    if instructions.iter().any(|instruction| instruction.metadata("nontemporal").is_some()) {
        for exit in instructions.into_iter().filter(|instruction| instruction.is(Opcode::Ret)) {
            Builder::before(exit).intrinsic("llvm.x86.sse.sfence", &[], &[]);
        }
    }
}
