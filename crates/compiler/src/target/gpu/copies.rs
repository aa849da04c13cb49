//! Turns the copy of a small structure into loads and stores of up to 16 bytes. LLVM would use 8 at most.

use super::spaces::origins;
use resycl_ir::{Builder, Opcode, Place, Value};

const WIDEST_ACCESS: u64 = 16;
const MOST_ACCESSES: u64 = 8;

pub fn widen(function: Value) {
    let is_copy = |call: &Value| call.callee().and_then(Value::intrinsic_name).as_deref() == Some("llvm.memcpy");
    for copy in function.instructions().into_iter().filter(is_copy) {
        if let Some((width, count)) = pieces(copy) {
            replace(copy, width, count);
        }
    }
}

/// The width and number of the accesses. A private variable is better left to be split into its fields.
fn pieces(copy: Value) -> Option<(u64, u64)> {
    let &[to, from, bytes, is_volatile] = copy.arguments().as_slice() else { return None };
    let alignment = |index| copy.attribute(Place::Parameter(index), "align")?.int_value();
    let (bytes, width) = (bytes.as_u64()?, WIDEST_ACCESS.min(alignment(0)?).min(alignment(1)?));
    let is_private = [to, from].into_iter().flat_map(origins).any(|origin| origin.is(Opcode::Alloca));
    let fits = width >= 4 && bytes % width == 0 && bytes / width <= MOST_ACCESSES;
    (fits && !is_private && is_volatile.is_zero()).then_some((width, bytes / width))
}

fn replace(copy: Value, width: u64, count: u64) {
    let (context, builder) = (copy.context(), Builder::before(copy));
    let ty = if width == 4 { context.i32() } else { context.i32().vector_of(width as u32 / 4) };
    let place = |side, piece: u64| builder.byte_offset(copy.operand(side), context.const_i64((piece * width) as i64));
    let loads: Vec<_> = (0..count).map(|piece| builder.load(ty, place(1, piece))).collect();
    for (piece, load) in (0..).zip(loads) {
        load.set_alignment(width as u32);
        builder.store(load, place(0, piece)).set_alignment(width as u32);
    }
    copy.erase();
}
