//! A thread's ids and the sizes of its launch, from the hardware and the hidden parameter.

use super::items::Items;
use super::{Blocks, Gpu};
use resycl_image::gpu_abi::{Launch, MAX_BLOCK_THREADS};
use resycl_ir::{Builder, IntPredicate, Opcode, Type, Value};
use std::array::from_fn;
use std::mem::offset_of;

/// Everything is computed at the start of the kernel, and what goes unused is optimised away.
#[derive(Clone, Copy)]
pub struct Geometry<'c> {
    pub items_per_thread: Value<'c>,
    /// What ids are computed in, before they are widened to 64 bits.
    index_type: Type<'c>,
    global_id: [Value<'c>; 3],
    global_size: [Value<'c>; 3],
    local_size: [Value<'c>; 3],
    local_id: [Value<'c>; 3],
    group_id: [Value<'c>; 3],
    group_count: [Value<'c>; 3],
    sub_group_size: Value<'c>,
    sub_group_id: Value<'c>,
    lane: Value<'c>,
    messages: Value<'c>,
}

impl<'c> Geometry<'c> {
    /// The result holds only in launches whose ids and sizes leave the top bit of `index_type` clear.
    pub fn read<G: Gpu>(
        builder: &Builder<'c>,
        launch: Value<'c>,
        blocks: Blocks,
        lanes: u32,
        index_type: Type<'c>,
    ) -> Self {
        let context = builder.context();
        let i32 = context.i32();
        let field = |ty, offset: usize| builder.load(ty, builder.byte_offset(launch, context.const_i64(offset as i64)));
        let sizes = |offset| from_fn(|axis| field(index_type, offset + axis * size_of::<u64>()));
        let register = |name, axis: usize| builder.intrinsic(&format!("{name}{}", ["x", "y", "z"][axis]), &[], &[]);
        let as_index = |value| builder.int_cast(value, index_type, false);
        let widen = |values: [Value<'c>; 3]| values.map(|value| widen(builder, value));

        let block_size: [_; 3] = from_fn(|axis| match blocks {
            Blocks::Exactly(size) => i32.const_int(size[axis] as i64),
            Blocks::AtMost(_) | Blocks::Any => {
                let size = field(i32, offset_of!(Launch, block_size) + axis * size_of::<u32>());
                let bounds = [1, MAX_BLOCK_THREADS + 1].map(|bound| i32.const_int(bound.into()));
                size.set_metadata("range", Some(context.metadata_node(&bounds)));
                size
            }
        });
        let thread: [_; 3] =
            from_fn(
                |axis| if block_size[axis].as_u64() == Some(1) { i32.zero() } else { register(G::THREAD_ID, axis) },
            );
        let row = multiply_add(builder, thread[2], block_size[1], thread[1]);
        let linear = multiply_add(builder, row, block_size[0], thread[0]);

        let first_block: [_; 3] = sizes(offset_of!(Launch, first_block));
        let group_id = from_fn(|axis| no_wrap(builder.add(first_block[axis], as_index(register(G::BLOCK_ID, axis)))));
        let global_id =
            from_fn(|axis| multiply_add(builder, group_id[axis], as_index(block_size[axis]), as_index(thread[axis])));
        let sub_group_size = i32.const_int(lanes.into());
        Self {
            items_per_thread: field(i32, offset_of!(Launch, items_per_thread)),
            index_type,
            global_id: widen(global_id),
            global_size: widen(sizes(offset_of!(Launch, global_size))),
            local_size: widen(block_size),
            local_id: widen(thread),
            group_id: widen(group_id),
            group_count: widen(sizes(offset_of!(Launch, group_count))),
            sub_group_size,
            sub_group_id: builder.udiv(linear, sub_group_size),
            lane: G::LANE
                .map_or_else(|| builder.urem(linear, sub_group_size), |name| builder.intrinsic(name, &[], &[])),
            messages: field(context.pointer(super::spaces::GLOBAL), offset_of!(Launch, messages)),
        }
    }

    /// The geometry of one of the thread's `count` work-items.
    pub fn of_item(&self, builder: &Builder<'c>, items: &Items, index: Value<'c>, count: Value<'c>) -> Self {
        let (mut item, axis) = (*self, items.axis);
        let [index, count, global_id, group_id, local_size, local_id] =
            [index, count, self.global_id[axis], self.group_id[axis], self.local_size[axis], self.local_id[axis]]
                .map(|value| builder.int_cast(value, self.index_type, false));
        let global_id = if items.are_adjacent {
            multiply_add(builder, global_id, count, index)
        } else {
            item.group_id[axis] = widen(builder, multiply_add(builder, group_id, count, index));
            let first = multiply_add(builder, no_wrap(builder.mul(group_id, count)), local_size, local_id);
            multiply_add(builder, index, local_size, first)
        };
        item.global_id[axis] = widen(builder, global_id);
        item
    }

    /// The blocks at the edges of a range reach beyond it.
    pub fn is_inside(&self, builder: &Builder<'c>, axis: usize) -> Value<'c> {
        builder.icmp(IntPredicate::Ult, self.global_id[axis], self.global_size[axis])
    }

    /// The value of a call, if it is to one of these builtins.
    pub fn resolve(&self, call: Value<'c>) -> Option<Value<'c>> {
        let by_axis = |values: &[Value<'c>; 3]| values.get(call.operand(0).as_u64()? as usize).copied();
        match call.callee()?.name().strip_prefix("__resycl_")? {
            "global_id" => by_axis(&self.global_id),
            "global_size" => by_axis(&self.global_size),
            "local_id" => by_axis(&self.local_id),
            "local_size" => by_axis(&self.local_size),
            "group_id" => by_axis(&self.group_id),
            "group_count" => by_axis(&self.group_count),
            "sub_group_size" => Some(self.sub_group_size),
            "sub_group_id" => Some(self.sub_group_id),
            "lane" => Some(self.lane),
            "messages" => Some(self.messages),
            _ => None,
        }
    }
}

fn multiply_add<'c>(builder: &Builder<'c>, left: Value<'c>, right: Value<'c>, addend: Value<'c>) -> Value<'c> {
    no_wrap(builder.add(no_wrap(builder.mul(left, right)), addend))
}

/// No id or size reaches the top bit of its type.
fn no_wrap(value: Value) -> Value {
    if value.is_instruction() {
        value.set_nuw(true);
        value.set_nsw(true);
    }
    value
}

fn widen<'c>(builder: &Builder<'c>, value: Value<'c>) -> Value<'c> {
    let wide = builder.int_cast(value, builder.context().i64(), false);
    if wide != value && wide.is(Opcode::ZExt) {
        wide.set_non_negative(true);
    }
    wide
}
