//! Moves a prepared kernel's body into its entry point.

use super::geometry::Geometry;
use super::{Blocks, Gpu, interleave, spaces};
use crate::target::PreparedKernel;
use resycl_image::KernelKind;
use resycl_image::gpu_abi::KernelLayout;
use resycl_ir::{Builder, IntPredicate, Module, Opcode, Value};

pub fn define<G: Gpu>(module: &Module, entry: Value, kernel: &PreparedKernel, layout: KernelLayout) {
    let KernelLayout { items_per_thread, checked_axes, .. } = layout;
    let body = kernel.function;
    spaces::mark_argument_pointers(body);
    let (first_block, instructions) = (body.blocks()[0], body.instructions());
    let builder = Builder::at_end(entry.append_block("start"));
    body.move_body_to(entry);
    // An alloca is part of the frame, and can become registers, only in a function's first block.
    for instruction in first_block.instructions() {
        if instruction.is(Opcode::Alloca) && instruction.operand(0).is_constant() {
            builder.insert(instruction);
        }
    }
    let generic = module.context().pointer(spaces::GENERIC);
    body.parameter(0).replace_all_uses_with(builder.address_space_cast(entry.parameter(0), generic));

    let (blocks, lanes) = (Blocks::of(kernel.source), kernel.compiled.sub_group_size);
    let mut geometry = Geometry::read::<G>(&builder, entry.parameter(1), blocks, lanes, items_per_thread);
    if kernel.source.kind == KernelKind::Range {
        skip_outside_range(&builder, &geometry, checked_axes);
    }
    let resolve_builtins = |geometry: &Geometry| {
        for &call in &instructions {
            geometry.resolve(call).into_iter().for_each(|value| call.replace_with(value));
        }
    };
    if items_per_thread == 1 {
        builder.branch(first_block);
        resolve_builtins(&geometry);
    } else {
        let items = interleave::Items::new(&geometry, first_block, items_per_thread);
        geometry.global_id[0] = items.current_id();
        resolve_builtins(&geometry);
        items.finish(&builder);
    }
}

/// The number of axes up to the last one whose global id the kernel reads, and at least one.
pub fn axes_used(body: Value) -> u32 {
    let reads_id = |call: &Value| call.callee().is_some_and(|callee| callee.name() == "__resycl_global_id");
    let last = body.instructions().into_iter().filter(reads_id).filter_map(|call| call.operand(0).as_u64()).max();
    last.unwrap_or(0) as u32 + 1
}

/// The blocks at the edges of a range reach beyond it.
fn skip_outside_range<'c>(builder: &Builder<'c>, geometry: &Geometry<'c>, axes: u32) {
    let entry = builder.block().function();
    let (inside, outside) = (entry.append_block("inside"), entry.append_block("outside"));
    let mut is_inside = builder.context().const_bool(true);
    for (&id, size) in geometry.global_id.iter().zip(geometry.global_size).take(axes as usize) {
        is_inside = builder.and(is_inside, builder.icmp(IntPredicate::Ult, id, size));
    }
    builder.branch_if(is_inside, inside, outside);
    Builder::at_end(outside).ret_void();
    builder.position_at_end(inside);
}
