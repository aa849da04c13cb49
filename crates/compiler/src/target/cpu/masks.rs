//! Before AVX-512, a mask is a vector of integers. LLVM keeps a vector of `i1` in the narrowest register that fits
//! whenever it leaves a block, and converts it at each use. This pass gives masks 32-bit lanes instead.

use resycl_ir::{Builder, ControlFlow, IntPredicate, Opcode, Value};
use std::collections::HashMap;

fn is_mask(value: Value) -> bool {
    value.ty().is_vector() && value.ty().scalar().int_width() == Some(1)
}

fn is_logic(value: Value) -> bool {
    use Opcode::*;
    matches!(value.opcode(), Some(And | Or | Xor | Select | Freeze | Phi))
}

/// Must come last, because LLVM's simplifications would undo it.
pub fn widen<'c>(function: Value<'c>) {
    let flow = ControlFlow::new(function);
    let masks: Vec<_> =
        flow.blocks().iter().flat_map(|block| block.instructions()).filter(|&value| is_mask(value)).collect();
    let users: Vec<_> = masks.iter().map(|mask| mask.users()).collect();
    let wide_type = |mask: Value<'c>| function.context().i32().vector_of(mask.ty().lanes().unwrap_or(1));
    let mut twins = HashMap::new();
    let twin_of = |twins: &HashMap<_, _>, builder: &Builder<'c>, mask| {
        twins.get(&mask).copied().unwrap_or_else(|| builder.sext(mask, wide_type(mask)))
    };
    for &mask in &masks {
        let builder = &if mask.is(Opcode::Phi) { Builder::before(mask) } else { Builder::after(mask) };
        let input = |index| twin_of(&twins, builder, mask.operand(index));
        let twin = match mask.opcode() {
            Some(Opcode::Phi) => builder.phi(wide_type(mask), &[]),
            Some(Opcode::Freeze) => builder.freeze(input(0)),
            Some(Opcode::Select) if !is_mask(mask.operand(0)) => builder.select(mask.operand(0), input(1), input(2)),
            Some(Opcode::Select) => {
                let [condition, then, otherwise] = [input(0), builder.freeze(input(1)), builder.freeze(input(2))];
                builder.or(builder.and(condition, then), builder.and(builder.not(condition), otherwise))
            }
            Some(opcode) if is_logic(mask) => builder.binary(opcode, input(0), input(1)),
            _ => builder.sext(mask, wide_type(mask)),
        };
        twins.insert(mask, twin);
    }
    for (&mask, users) in masks.iter().zip(users) {
        let twin = twins[&mask];
        if mask.is(Opcode::Phi) {
            for (input, from) in mask.incoming() {
                let builder = Builder::before(from.terminator().expect("a finished block"));
                twin.add_incoming(twin_of(&twins, &builder, input), from);
            }
        }
        for user in
            users.into_iter().filter(|&user| !user.is(Opcode::Phi) && (is_logic(mask) || user.block() != mask.block()))
        {
            user.replace_operand(mask, Builder::before(user).icmp(IntPredicate::Slt, twin, twin.ty().zero()));
        }
    }
}
