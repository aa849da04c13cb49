//! Runs several work-items in one thread.
//!
//! One narrow load for each thread is too little in flight to keep memory busy, and neighbouring work-items often load
//! the same values. Nothing orders work-items that use no barrier or atomic operation, so a thread may run several in
//! step: all of their loads then come before their stores, and what they have in common is done once. A compiler of
//! CUDA cannot do that, because the program chooses the threads.
//!
//! The body is there twice. *Together* runs a thread's work-items in step, with 32-bit ids. *Apart* runs them one after
//! another: at the end of the range, where they disagree on a branch, and in a launch that gives each thread only one.

mod choice;
mod dependence;
mod together;

pub use choice::{choose, diverges};

use super::geometry::Geometry;
use dependence::Dependences;
use resycl_ir::{Block, Builder, IntPredicate, Opcode, Value};
use together::Together;

/// The builtins whose results differ between a thread's work-items.
const ITEM_IDS: [&str; 2] = ["global_id", "group_id"];

pub struct Items<'c> {
    pub count: u32,
    pub axis: usize,
    /// Otherwise they lie a block apart, so each has the thread's local id in a work-group of its own.
    pub are_adjacent: bool,
    dependences: Dependences<'c>,
}

impl<'c> Items<'c> {
    /// Leads from `builder` to the `body`, which is in reverse post-order. Returns the geometry that the body must use.
    pub fn build(
        &self,
        builder: &Builder<'c>,
        body: &[Block<'c>],
        wide: &Geometry<'c>,
        narrow: &Geometry<'c>,
    ) -> Geometry<'c> {
        let i32 = builder.context().i32();
        let count = i32.const_int(self.count.into());
        let item = |index: u32| narrow.of_item(builder, self, i32.const_int(index.into()), count);
        let items: Vec<_> = (0..self.count).map(item).collect();

        let apart = builder.block().function().append_block("apart");
        let together = Together::copy(body, &self.dependences, &items, apart);
        let check = builder.block().function().append_block("several");
        builder.branch_if(builder.icmp(IntPredicate::Eq, wide.items_per_thread, count), check, apart);
        builder.position_at_end(check);
        builder.branch_if(items[items.len() - 1].is_inside(builder, self.axis), together, apart);

        builder.position_at_end(apart);
        self.run_apart(builder, body, wide)
    }

    fn run_apart(&self, builder: &Builder<'c>, body: &[Block<'c>], thread: &Geometry<'c>) -> Geometry<'c> {
        let (context, before) = (builder.context(), builder.block());
        let [head, latch, done] = ["item", "next_item", "done"].map(|name| before.function().append_block(name));
        builder.branch(head);

        builder.position_at_end(head);
        let index = builder.phi(context.i32(), &[(context.const_i32(0), before)]);
        let geometry = thread.of_item(builder, self, index, thread.items_per_thread);
        builder.branch_if(geometry.is_inside(builder, self.axis), body[0], done);
        for exit in body.iter().filter_map(|block| block.terminator()).filter(|last: &Value| last.is(Opcode::Ret)) {
            Builder::before(exit).branch(latch);
            exit.erase();
        }

        builder.position_at_end(latch);
        let next = builder.add(index, context.const_i32(1));
        index.add_incoming(next, latch);
        let repeat = builder.branch_if(builder.icmp(IntPredicate::Ult, next, thread.items_per_thread), head, done);
        let no_unrolling = context.metadata_node(&[context.metadata_string("llvm.loop.unroll.disable")]);
        repeat.set_metadata("llvm.loop", Some(context.self_referential_node(&[no_unrolling])));
        Builder::at_end(done).ret_void();
        geometry
    }
}
