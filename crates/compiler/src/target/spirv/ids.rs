//! A work-item's place, from SPIR-V's built-in variables.
//!
//! Resycl's sub-groups are runs of consecutive linear local ids, which OpenCL does not promise. So a kernel that uses
//! them is [flattened](resycl_image::spirv_abi::KernelLayout::is_flattened): its linear id is defined by its sub-group.

use crate::math::opencl::mark_pure;
use crate::target::PreparedKernel;
use resycl_image::KernelKind;
use resycl_image::gpu_abi::Launch;
use resycl_ir::{Builder, Module, Type, Value};
use std::mem::offset_of;

/// Another GPU's intrinsics stand in for the ids until [`resolve`].
pub const THREAD_ID: &str = "llvm.nvvm.read.ptx.sreg.tid.";
pub const BLOCK_ID: &str = "llvm.nvvm.read.ptx.sreg.ctaid.";

const SUB_GROUP_ID: &str = "SubgroupId";
const LANE: &str = "SubgroupLocalInvocationId";

fn built_in<'c>(module: &Module<'c>, builder: &Builder<'c>, name: &str, ty: Type<'c>, axis: &[Value<'c>]) -> Value<'c> {
    let parameters: Vec<_> = axis.iter().map(|axis| axis.ty()).collect();
    let function = module.declare_function(&format!("spirv.BuiltIn{name}"), ty.function(&parameters));
    mark_pure(function);
    builder.call(function, axis)
}

/// Notes whether the kernel uses sub-groups, before it has its entry point.
pub fn prepare(module: &Module, kernel: &mut PreparedKernel) {
    let mut uses_sub_groups = false;
    for call in kernel.function.instructions() {
        let name = call.callee().map(Value::name).unwrap_or_default();
        let Some(builtin) = name.strip_prefix(crate::names::BUILTIN_PREFIX) else { continue };
        uses_sub_groups |=
            ["sub_group", "lane", "shuffle", "ballot", "among"].iter().any(|word| builtin.contains(word));
        if let Some((_, variable)) =
            [("sub_group_id", SUB_GROUP_ID), ("lane", LANE)].iter().find(|(own, _)| *own == builtin)
        {
            call.replace_with(built_in(module, &Builder::before(call), variable, call.ty(), &[]));
        }
    }
    kernel.compiled.spirv.get_or_insert_default().is_flattened =
        uses_sub_groups && kernel.source.kind == KernelKind::NdRange;
}

pub fn resolve<'c>(module: &Module<'c>, kernel: &PreparedKernel) {
    let (context, compiled) = (module.context(), &kernel.compiled);
    let Some(entry) = module.function(&compiled.symbol) else { return };
    let is_flattened = compiled.spirv.as_ref().is_some_and(|layout| layout.is_flattened);
    let lanes = context.const_i32(compiled.sub_group_size as i32);
    let required_size = entry.metadata("reqd_work_group_size").map(Value::metadata_operands);
    // Other kernels leave the driver free to choose a SIMD width.
    if is_flattened {
        entry.set_metadata("intel_reqd_sub_group_size", Some(context.metadata_node(&[lanes])));
        if let Some(size) = &required_size {
            require_group_size(entry, [size.iter().filter_map(|side| side.as_u64()).product(), 1, 1]);
        }
    }
    for call in entry.instructions() {
        let name = call.callee().map(Value::name).unwrap_or_default();
        let Some((prefix, axis)) = [THREAD_ID, BLOCK_ID].into_iter().find_map(|prefix| {
            Some((prefix, ["x", "y", "z"].iter().position(|&axis| name.strip_prefix(prefix) == Some(axis))?))
        }) else {
            continue;
        };
        let builder = Builder::before(call);
        let side = |axis: usize| match &required_size {
            Some(size) => size[axis],
            None => {
                let offset = context.const_i64((offset_of!(Launch, block_size) + axis * size_of::<u32>()) as i64);
                builder.load(context.i32(), builder.byte_offset(entry.parameter(1), offset))
            }
        };
        call.replace_with(if prefix == THREAD_ID && is_flattened {
            let [group, lane] = [SUB_GROUP_ID, LANE].map(|name| built_in(module, &builder, name, context.i32(), &[]));
            let linear = builder.add(builder.mul(group, lanes), lane);
            let row = (0..axis).fold(linear, |id, faster| builder.udiv(id, side(faster)));
            if axis == 2 { row } else { builder.urem(row, side(axis)) }
        } else {
            let variable = if prefix == THREAD_ID { "LocalInvocationId" } else { "WorkgroupId" };
            let id = built_in(module, &builder, variable, context.i64(), &[context.const_i32(axis as i32)]);
            let narrow = builder.trunc(id, context.i32());
            narrow.set_nuw(true);
            narrow
        });
    }
}

pub fn require_group_size(entry: Value, size: [u64; 3]) {
    let context = entry.context();
    let node = context.metadata_node(&size.map(|side| context.const_i32(side as i32)));
    entry.set_metadata("reqd_work_group_size", Some(node));
}
