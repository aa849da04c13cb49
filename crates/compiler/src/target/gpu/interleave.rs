//! Runs several work-items of a short range kernel in one thread, an instruction of each in turn.
//!
//! Such a kernel waits for memory, and one narrow load for each thread is too little in flight to keep it busy. Nothing
//! orders work-items among themselves, so all of their loads may come before any of their stores. A compiler of the
//! same loop in CUDA cannot know that.

use super::geometry::Geometry;
use super::spaces::origins;
use resycl_ir::{Block, Builder, IntPredicate, Module, Opcode, Value};
use std::collections::HashMap;

/// How much a thread should access at a time.
const BYTES_PER_THREAD: u64 = 16;
const MOST_ITEMS: u64 = 4;
const MOST_INSTRUCTIONS: usize = 80;

/// Intrinsics that stay an instruction or two.
const CHEAP_INTRINSICS: &[&str] = &[
    "abs",
    "assume",
    "experimental.noalias.scope.decl",
    "fabs",
    "fma",
    "fmuladd",
    "maxnum",
    "minnum",
    "smax",
    "smin",
    "umax",
    "umin",
];

/// For a one-dimensional range kernel. It is more than one only if the kernel is straight and short.
pub fn items_per_thread(module: &Module, function: Value) -> u32 {
    if function.blocks().len() != 1 {
        return 1;
    }
    let instructions = function.instructions();
    if instructions.len() > MOST_INSTRUCTIONS || !instructions.iter().copied().all(is_cheap) {
        return 1;
    }
    let layout = module.data_layout();
    let width = |access: Value| {
        let is_memory = origins(access.accessed_pointer()?) != [function.parameter(0)];
        is_memory.then(|| layout.store_size_of(if access.is(Opcode::Store) { access.operand(0) } else { access }.ty()))
    };
    let widest = instructions.into_iter().filter_map(width).max();
    widest.map_or(1, |bytes| (BYTES_PER_THREAD / bytes.max(1)).clamp(1, MOST_ITEMS) as u32)
}

fn is_cheap(instruction: Value) -> bool {
    match instruction.callee() {
        Some(callee) if callee.name().starts_with("__resycl_global_") => true,
        Some(callee) => callee.intrinsic_name().is_some_and(|name| CHEAP_INTRINSICS.contains(&&name["llvm.".len()..])),
        None => {
            let is_special = matches!(instruction.opcode(), Some(Opcode::Alloca | Opcode::Call | Opcode::Unreachable));
            !is_special && !instruction.is_atomic() && !instruction.is_volatile()
        }
    }
}

/// A thread's work-items, which lie a block's width apart. Where some are outside the range, `body` runs the others in
/// a loop.
pub struct Items<'c> {
    body: Block<'c>,
    current_id: Value<'c>,
    first_id: Value<'c>,
    step: Value<'c>,
    end: Value<'c>,
    count: u32,
}

impl<'c> Items<'c> {
    pub fn new(geometry: &Geometry<'c>, body: Block<'c>, count: u32) -> Self {
        let first_id = geometry.global_id[0];
        let current_id = Builder::at_start(body).phi(first_id.ty(), &[]);
        Self { body, current_id, first_id, step: geometry.local_size[0], end: geometry.global_size[0], count }
    }

    /// The id that `body` must use.
    pub fn current_id(&self) -> Value<'c> {
        self.current_id
    }

    /// `builder` is where the first work-item is known to be inside the range.
    pub fn finish(self, builder: &Builder<'c>) {
        let (context, entry) = (builder.context(), self.body.function());
        let (together, done) = (entry.append_block("together"), entry.append_block("done"));
        let id = |item: u32| builder.add(self.first_id, builder.mul(self.step, context.const_i64(item.into())));
        let ids: Vec<_> = (0..self.count).map(id).collect();
        builder.branch_if(builder.icmp(IntPredicate::Ult, ids[ids.len() - 1], self.end), together, self.body);
        self.current_id.add_incoming(self.first_id, builder.block());

        self.body.terminator().into_iter().for_each(Value::erase);
        builder.position_at_end(together);
        self.copy_body(builder, &ids);
        builder.branch(done);

        builder.position_at_end(self.body);
        let next_id = builder.add(self.current_id, self.step);
        self.current_id.add_incoming(next_id, self.body);
        let latch = builder.branch_if(builder.icmp(IntPredicate::Ult, next_id, self.end), self.body, done);
        let no_unrolling = context.metadata_node(&[context.metadata_string("llvm.loop.unroll.disable")]);
        latch.set_metadata("llvm.loop", Some(context.self_referential_node(&[no_unrolling])));
        Builder::at_end(done).ret_void();
    }

    fn copy_body(&self, builder: &Builder<'c>, ids: &[Value<'c>]) {
        let mut copies: Vec<_> = ids.iter().map(|&id| HashMap::from([(self.current_id, id)])).collect();
        for original in self.body.instructions().into_iter().filter(|&instruction| instruction != self.current_id) {
            for of_item in &mut copies {
                let copy = builder.insert(original.clone_instruction());
                for (index, operand) in original.operands().into_iter().enumerate() {
                    copy.set_operand(index, of_item.get(&operand).copied().unwrap_or(operand));
                }
                of_item.insert(original, copy);
            }
        }
    }
}
