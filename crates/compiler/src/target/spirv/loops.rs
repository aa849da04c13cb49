//! What becomes a loop: copying and filling memory, and the atomic updates that only some devices have.

use resycl_ir::{AtomicOperation, AtomicOrdering, Block, Builder, DataLayout, IntPredicate, Opcode, Place, Value};

/// A copy of up to this many words takes no loop.
const MOST_UNROLLED_WORDS: u64 = 32;

pub fn expand(kernel: Value, layout: &DataLayout) {
    for instruction in kernel.instructions() {
        let intrinsic = instruction.callee().and_then(Value::intrinsic_name).unwrap_or_default();
        if ["llvm.memcpy", "llvm.memmove", "llvm.memset"].contains(&intrinsic.trim_end_matches(".inline")) {
            transfer(instruction, intrinsic == "llvm.memmove");
        } else if let Some(operation) = instruction.atomic_operation() {
            update_by_exchange(instruction, operation, layout);
        }
    }
}

/// Splits the block before `instruction`, and returns its first half, now without a terminator, a new block for the
/// loop, and the second half.
fn make_room(instruction: Value) -> (Block, Block, Block) {
    let before = instruction.block().expect("it is in a function");
    let after = before.split_before(instruction, "");
    before.terminator().into_iter().for_each(Value::erase);
    (before, before.function().append_block(""), after)
}

fn transfer<'c>(call: Value<'c>, may_overlap: bool) {
    let (context, builder) = (call.context(), Builder::before(call));
    let (to, source, i64) = (call.operand(0), call.operand(1), context.i64());
    let bytes = builder.int_cast(call.operand(2), i64, false);
    let is_copy = source.ty().is_pointer();
    let align = |index| call.attribute(Place::Parameter(index), "align").and_then(|a| a.int_value()).unwrap_or(1);
    let word_bytes =
        1 << (align(0) | if is_copy { align(1) } else { 0 } | bytes.as_u64().unwrap_or(1) | 8).trailing_zeros();
    let word = context.int(8 * word_bytes);

    let move_words = |builder: &Builder<'c>, offset: Value<'c>, count: u32| {
        let value = if is_copy {
            let load = builder.load(word.vector_of(count), builder.byte_offset(source, offset));
            load.set_alignment(word_bytes);
            load
        } else {
            builder
                .splat(builder.mul(builder.int_cast(source, word, false), word.const_int(0x0101_0101_0101_0101)), count)
        };
        builder.store(value, builder.byte_offset(to, offset)).set_alignment(word_bytes);
    };
    match bytes.as_u64().map(|bytes| bytes / u64::from(word_bytes)) {
        Some(0) => {}
        Some(count @ ..=MOST_UNROLLED_WORDS) => move_words(&builder, i64.zero(), count as u32),
        _ => {
            let (before, body, after) = make_room(call);
            let builder = Builder::at_end(before);
            builder.branch_if(builder.icmp(IntPredicate::Eq, bytes, i64.zero()), after, body);
            builder.position_at_end(body);
            let done = builder.phi(i64, &[(i64.zero(), before)]);
            let next = builder.add(done, i64.const_int(word_bytes.into()));
            done.add_incoming(next, body);
            let offset = if may_overlap {
                let [to, from] = [to, source].map(|pointer| builder.address_space_cast(pointer, context.pointer(0)));
                builder.select(builder.icmp(IntPredicate::Ult, to, from), done, builder.sub(bytes, next))
            } else {
                done
            };
            move_words(&builder, offset, 1);
            builder.branch_if(builder.icmp(IntPredicate::Ult, next, bytes), body, after);
        }
    }
    call.erase();
}

fn update_by_exchange<'c>(update: Value<'c>, operation: AtomicOperation, layout: &DataLayout) {
    let combine: fn(&Builder<'c>, Value<'c>, Value<'c>) -> Value<'c> = match operation {
        AtomicOperation::FAdd => Builder::fadd,
        AtomicOperation::FSub => Builder::fsub,
        AtomicOperation::FMax => |builder, x, y| builder.intrinsic("llvm.maxnum", &[x.ty()], &[x, y]),
        AtomicOperation::FMin => |builder, x, y| builder.intrinsic("llvm.minnum", &[x.ty()], &[x, y]),
        AtomicOperation::Nand => |builder, x, y| builder.not(builder.and(x, y)),
        _ => return,
    };
    let (pointer, scope) = (update.operand(0), update.sync_scope().expect("it is atomic"));
    let bits = update.context().int(layout.bit_size_of(update.ty()) as u32);
    let (before, body, after) = make_room(update);
    let builder = Builder::at_end(before);
    let first = builder.load(bits, pointer);
    first.set_ordering(AtomicOrdering::Monotonic);
    first.set_sync_scope(scope);
    builder.branch(body);

    builder.position_at_end(body);
    let expected = builder.phi(bits, &[(first, before)]);
    let old = builder.cast(Opcode::BitCast, expected, update.ty());
    let desired = builder.cast(Opcode::BitCast, combine(&builder, old, update.operand(1)), bits);
    let outcome =
        builder.compare_exchange(pointer, expected, desired, update.ordering(), AtomicOrdering::Monotonic, scope);
    expected.add_incoming(builder.extract_value(outcome, 0), body);
    builder.branch_if(builder.extract_value(outcome, 1), after, body);
    update.replace_with(old);
}
