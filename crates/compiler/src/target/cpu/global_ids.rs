//! Rewrites a kernel's global ids so that more of its work-items can share a vector.

use super::builtin::Builtin;
use crate::target::PreparedKernel;
use resycl_image::KernelKind;
use resycl_ir::{Builder, Module, Opcode, Value};

/// What `value` is modulo 2^`bits`.
fn uncast(mut value: Value<'_>, bits: u32) -> Value<'_> {
    while matches!(value.opcode(), Some(Opcode::Trunc | Opcode::SExt | Opcode::ZExt)) {
        let input = value.operand(0);
        let kept = value.ty().int_width().min(input.ty().int_width());
        let is_small =
            matches!(Builtin::called_by(uncast(input, 32)), Some(Builtin::LocalId(_) | Builtin::LocalSize(_)));
        if kept < Some(if is_small { 32 } else { bits }) {
            break;
        }
        value = input;
    }
    value
}

fn either_way<'c, T>(operation: Value<'c>, bits: u32, find: impl Fn(Value<'c>, Value<'c>) -> Option<T>) -> Option<T> {
    let [left, right] = [0, 1].map(|index| uncast(operation.operand(index), bits));
    find(left, right).or_else(|| find(right, left))
}

fn spelled_axis(sum: Value, known_sizes: Option<[u64; 3]>) -> Option<usize> {
    let bits = sum.ty().int_width().filter(|bits| sum.is(Opcode::Add) && (32..=64).contains(bits))?;
    either_way(sum, bits, |product, local| {
        let (Some(Builtin::LocalId(axis)), true) = (Builtin::called_by(local), product.is(Opcode::Mul)) else {
            return None;
        };
        either_way(product, bits, |group, size| {
            let is_size = Builtin::called_by(size) == Some(Builtin::LocalSize(axis))
                || known_sizes.is_some_and(|sizes| size.as_u64() == Some(sizes[axis]));
            (is_size && Builtin::called_by(group) == Some(Builtin::GroupId(axis))).then_some(axis)
        })
    })
}

/// Finds the ids that are spelled `group * size + local id`, as in ports from CUDA. Such a kernel may then have no
/// other use for its work-groups.
pub fn recover<'c>(module: &Module<'c>, kernel: Value<'c>, known_sizes: Option<[u64; 3]>) {
    let context = module.context();
    for sum in kernel.instructions() {
        if let Some(axis) = spelled_axis(sum, known_sizes) {
            let builtin = module.declare_function("__resycl_global_id", context.i64().function(&[context.i32()]));
            let builder = Builder::before(sum);
            sum.replace_all_uses_with(
                builder.trunc(builder.call(builtin, &[context.const_i32(axis as i32)]), sum.ty()),
            );
        }
    }
}

/// Whether a range's rows have one work-item each. Its axis 1 then serves as axis 0, and so on round.
pub fn is_one_column(kernel: &PreparedKernel) -> bool {
    kernel.source.kind == KernelKind::Range && kernel.compiled.row_length == Some(1)
}

pub fn rotate_axes(function: Value) {
    for (builtin, call) in Builtin::calls_in(function) {
        match builtin {
            Builtin::GlobalId(0) => call.replace_with(call.ty().zero()),
            Builtin::GlobalId(axis) => call.set_operand(0, call.context().const_i32(axis as i32 - 1)),
            _ => {}
        }
    }
}
