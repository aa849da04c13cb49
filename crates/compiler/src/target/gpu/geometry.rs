//! A thread's ids and the sizes of its launch, from the hardware and the hidden parameter.

use super::{Blocks, Gpu};
use resycl_image::gpu_abi::{Launch, MAX_BLOCK_THREADS};
use resycl_ir::{Builder, Value};
use std::array::from_fn;
use std::mem::offset_of;

/// Everything is computed at the start of the kernel, and what goes unused is optimised away.
pub struct Geometry<'c> {
    /// On axis 0, that of the thread's first work-item.
    pub global_id: [Value<'c>; 3],
    pub global_size: [Value<'c>; 3],
    pub local_size: [Value<'c>; 3],
    local_id: [Value<'c>; 3],
    group_id: [Value<'c>; 3],
    group_count: [Value<'c>; 3],
    sub_group_size: Value<'c>,
    sub_group_id: Value<'c>,
    lane: Value<'c>,
    messages: Value<'c>,
}

impl<'c> Geometry<'c> {
    pub fn read<G: Gpu>(builder: &Builder<'c>, launch: Value<'c>, blocks: Blocks, lanes: u32, items: u32) -> Self {
        let context = builder.context();
        let (i32, i64) = (context.i32(), context.i64());
        let field = |ty, offset: usize| builder.load(ty, builder.byte_offset(launch, context.const_i64(offset as i64)));
        let sizes = |offset| from_fn(|axis| field(i64, offset + axis * size_of::<u64>()));
        let register = |name, axis: usize| builder.intrinsic(&format!("{name}{}", ["x", "y", "z"][axis]), &[], &[]);
        let widen = |value| builder.zext(value, i64);
        let multiply_add = |left, right, addend| no_wrap(builder.add(no_wrap(builder.mul(left, right)), addend));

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
        let linear = multiply_add(multiply_add(thread[2], block_size[1], thread[1]), block_size[0], thread[0]);

        let (local_id, local_size) = (thread.map(widen), block_size.map(widen));
        let first_block: [_; 3] = sizes(offset_of!(Launch, first_block));
        let group_id = from_fn(|axis| no_wrap(builder.add(first_block[axis], widen(register(G::BLOCK_ID, axis)))));
        let mut span = local_size;
        span[0] = builder.mul(span[0], i64.const_int(items.into()));
        let sub_group_size = i32.const_int(lanes.into());
        Self {
            global_id: from_fn(|axis| multiply_add(group_id[axis], span[axis], local_id[axis])),
            global_size: sizes(offset_of!(Launch, global_size)),
            local_size,
            local_id,
            group_id,
            group_count: sizes(offset_of!(Launch, block_count)),
            sub_group_size,
            sub_group_id: builder.udiv(linear, sub_group_size),
            lane: builder.urem(linear, sub_group_size),
            messages: field(context.pointer(super::spaces::GLOBAL), offset_of!(Launch, messages)),
        }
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

/// No id or size reaches the top bit of its type.
fn no_wrap(value: Value) -> Value {
    if value.is_instruction() {
        value.set_nuw(true);
        value.set_nsw(true);
    }
    value
}
