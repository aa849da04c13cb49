//! Small pieces of IR that several stages build.

use resycl_ir::{Block, Builder, IntPredicate, Type, Value};

pub fn stack_slot<'c>(function: Value<'c>, ty: Type<'c>) -> Value<'c> {
    Builder::at_start(function.entry_block().expect("a function with a body")).alloca(ty)
}

/// Opens a gap before `instruction`: a builder at the end of what precedes it, and the block that now starts with it.
pub fn open_before(instruction: Value<'_>) -> (Builder<'_>, Block<'_>) {
    let block = instruction.block().expect("an instruction in a block");
    let rest = block.split_before(instruction, "");
    block.terminator().into_iter().for_each(Value::erase);
    (Builder::at_end(block), rest)
}

/// Inserts a copy of an instruction. `operand` maps each place and old operand to a new operand.
pub fn copy<'c>(
    builder: &Builder<'c>,
    instruction: Value<'c>,
    mut operand: impl FnMut(usize, Value<'c>) -> Value<'c>,
) -> Value<'c> {
    let copy = instruction.clone_instruction();
    for (index, old) in instruction.operands().into_iter().enumerate() {
        copy.set_operand(index, operand(index, old));
    }
    builder.insert(copy)
}

/// `base + steps * stride`, for an integer or a pointer. `steps` is an `i64`.
pub fn advance<'c>(builder: &Builder<'c>, base: Value<'c>, steps: Value<'c>, stride: i64) -> Value<'c> {
    if stride == 0 {
        return base;
    }
    let distance = builder.mul(steps, steps.ty().const_int(stride));
    if base.ty().is_pointer() {
        builder.byte_offset(base, distance)
    } else {
        builder.add(base, builder.trunc(distance, base.ty()))
    }
}

/// A loop over `first..end`, which must not be empty. `body` gets the index and the other variables, which start as
/// `initial`, and returns their next values in the same order.
pub fn carrying_loop<'c>(
    builder: &Builder<'c>,
    [first, end]: [Value<'c>; 2],
    initial: &[Value<'c>],
    body: impl FnOnce(Value<'c>, &[Value<'c>]) -> (Value<'c>, Vec<Value<'c>>),
) {
    let before = builder.block();
    let header = before.function().append_block("");
    builder.branch(header);
    builder.position_at_end(header);
    let start = |value: Value<'c>| builder.phi(value.ty(), &[(value, before)]);
    let (index, variables) = (start(first), initial.iter().copied().map(start).collect::<Vec<_>>());
    let (next_index, next_variables) = body(index, &variables);
    for (phi, next) in variables.into_iter().zip(next_variables).chain([(index, next_index)]) {
        phi.add_incoming(next, builder.block());
    }
    let after = before.function().append_block("");
    builder.branch_if(builder.icmp(IntPredicate::Ult, next_index, end), header, after);
    builder.position_at_end(after);
}

/// A loop over every `step`th index of a range that is not empty.
pub fn counted_loop<'c>(builder: &Builder<'c>, range: [Value<'c>; 2], step: i64, body: impl FnOnce(Value<'c>)) {
    carrying_loop(builder, range, &[], |index, _| {
        body(index);
        (builder.add(index, index.ty().const_int(step)), Vec::new())
    });
}

/// The coordinates of a linear id, the fastest first.
pub fn coordinates<'c>(builder: &Builder<'c>, mut linear: Value<'c>, sizes: &[Value<'c>]) -> Vec<Value<'c>> {
    let mut point = Vec::new();
    for &size in &sizes[..sizes.len() - 1] {
        point.push(builder.urem(linear, size));
        linear = builder.udiv(linear, size);
    }
    point.push(linear);
    point
}

/// A loop over some linear ids of a grid. `body` gets each id and its coordinates, which cost no division.
pub fn grid_loop<'c>(
    builder: &Builder<'c>,
    range: [Value<'c>; 2],
    sizes: &[Value<'c>],
    body: impl FnOnce(Value<'c>, &[Value<'c>]),
) {
    carrying_loop(builder, range, &coordinates(builder, range[0], sizes), |linear, point| {
        body(linear, point);
        let mut carry = linear.ty().const_int(1);
        let step = |(&coordinate, &size): (&Value<'c>, &Value<'c>)| {
            let next = builder.add(coordinate, carry);
            let wraps = builder.icmp(IntPredicate::Eq, next, size);
            carry = builder.zext(wraps, next.ty());
            builder.select(wraps, next.ty().zero(), next)
        };
        let next_point = point.iter().zip(sizes).map(step).collect();
        (builder.add(linear, linear.ty().const_int(1)), next_point)
    });
}
