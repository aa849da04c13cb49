//! Moves a prepared kernel's body into its entry point.

use super::geometry::Geometry;
use super::items::Items;
use super::{Blocks, Gpu, spaces};
use crate::target::PreparedKernel;
use resycl_image::KernelKind;
use resycl_image::gpu_abi::KernelLayout;
use resycl_ir::{Builder, ControlFlow, Module, Opcode, Value};

pub fn define<'c, G: Gpu>(
    module: &Module<'c>,
    entry: Value<'c>,
    kernel: &PreparedKernel<'c>,
    layout: KernelLayout,
    items: Option<Items<'c>>,
) {
    let (context, body) = (module.context(), kernel.function);
    let body_blocks = ControlFlow::new(body).blocks().to_vec();
    let builder = Builder::at_end(entry.append_block("start"));
    body.move_body_to(entry);
    // An alloca is part of the frame, and can become registers, only in a function's first block.
    for instruction in body_blocks[0].instructions() {
        if instruction.is(Opcode::Alloca) && instruction.operand(0).is_constant() {
            builder.insert(instruction);
        }
    }
    let generic = context.pointer(spaces::GENERIC);
    body.parameter(0).replace_all_uses_with(builder.address_space_cast(entry.parameter(0), generic));

    let (blocks, lanes) = (Blocks::of(kernel.source), kernel.compiled.sub_group_size);
    let read_geometry = |index_type| Geometry::read::<G>(&builder, entry.parameter(1), blocks, lanes, index_type);
    let mut geometry = read_geometry(context.i64());
    if kernel.source.kind == KernelKind::Range {
        let is_checked_later = |axis| items.as_ref().is_some_and(|items| items.axis == axis);
        let axes = (0..layout.checked_axes as usize).filter(|&axis| !is_checked_later(axis));
        skip_outside_range(&builder, &geometry, axes);
    }
    if let Some(items) = items {
        geometry = items.build(&builder, &body_blocks, &geometry, &read_geometry(context.i32()));
    } else {
        builder.branch(body_blocks[0]);
    }
    for call in entry.instructions() {
        geometry.resolve(call).into_iter().for_each(|value| call.replace_with(value));
    }
}

/// The number of axes up to the last one whose global id the kernel reads, and at least one.
pub fn axes_used(body: Value) -> u32 {
    let reads_id = |call: &Value| call.callee().is_some_and(|callee| callee.name() == "__resycl_global_id");
    let last = body.instructions().into_iter().filter(reads_id).filter_map(|call| call.operand(0).as_u64()).max();
    last.unwrap_or(0) as u32 + 1
}

fn skip_outside_range<'c>(builder: &Builder<'c>, geometry: &Geometry<'c>, axes: impl Iterator<Item = usize>) {
    let entry = builder.block().function();
    let (inside, outside) = (entry.append_block("inside"), entry.append_block("outside"));
    let always = builder.context().const_bool(true);
    let is_inside = axes.fold(always, |so_far, axis| builder.and(so_far, geometry.is_inside(builder, axis)));
    builder.branch_if(is_inside, inside, outside);
    Builder::at_end(outside).ret_void();
    builder.position_at_end(inside);
}
