//! Makes one atomic update out of all lanes' updates of one address.
//!
//! The outcome is what it would be if the lanes ran in order with no other thread between them.

use super::super::build::copy;
use super::{Mask, Vectoriser};
use resycl_ir::{AtomicOperation, AtomicOrdering, Value};

impl<'c> Vectoriser<'_, 'c> {
    /// Returns what each lane reads, which is poison if none looks.
    pub(super) fn combine_updates(&self, update: Value<'c>, mask: Mask<'c>) -> Option<Value<'c>> {
        use AtomicOperation::*;
        let operation = update.atomic_operation()?;
        let is_combinable = operation == Add || !update.is_used();
        if !is_combinable || update.is_volatile() || !self.shape(update.operand(0)).is_uniform() {
            return None;
        }
        let builder = self.builder;
        let operands = |identity| builder.select(self.mask_vector(mask), self.wide(update.operand(1)), identity);
        let ty = self.wide_type(update.ty());
        if operation == FAdd {
            self.add_floats(update, operands(ty.const_float(-0.0)));
            return Some(ty.poison());
        }
        let minimum = i64::MIN >> 64u32.checked_sub(update.ty().int_width()?)?;
        let (reduction, identity) = match operation {
            Add | Sub => ("add", 0),
            And => ("and", -1),
            Or => ("or", 0),
            Xor => ("xor", 0),
            Max => ("smax", minimum),
            Min => ("smin", !minimum),
            UMax => ("umax", 0),
            UMin => ("umin", -1),
            _ => return None,
        };
        let operands = operands(ty.const_int(identity));
        let total = builder.intrinsic(&format!("llvm.vector.reduce.{reduction}"), &[ty], &[operands]);
        let old = copy(builder, update, |index, operand| if index == 1 { total } else { self.base(operand) });
        Some(if update.is_used() { builder.add(self.broadcast(old), self.sums_before(operands)) } else { ty.poison() })
    }

    /// For each lane, the sum of the lanes before it.
    fn sums_before(&self, values: Value<'c>) -> Value<'c> {
        let shifted = |values: Value<'c>, distance| {
            self.builder.shuffle(values.ty().zero(), values, self.lanes - distance..2 * self.lanes - distance)
        };
        (0..self.lanes.ilog2()).fold(shifted(values, 1), |sums, step| self.builder.add(sums, shifted(sums, 1 << step)))
    }

    /// Adds in the order of the lanes, and so rounds as separate updates would.
    fn add_floats(&self, update: Value<'c>, addends: Value<'c>) {
        let (builder, pointer) = (self.builder, self.base(update.operand(0)));
        let (bits, scope) = (self.context.int(self.layout.bit_size_of(update.ty()) as u32), update.sync_scope());
        let first = builder.load(bits, pointer);
        first.set_ordering(AtomicOrdering::Monotonic);
        let (before, attempt, done) = (builder.block(), self.new_block(), self.new_block());
        builder.branch(attempt);
        builder.position_at_end(attempt);
        let old = builder.phi(bits, &[(first, before)]);
        let sum = builder.intrinsic(
            "llvm.vector.reduce.fadd",
            &[addends.ty()],
            &[builder.bitcast(old, update.ty()), addends],
        );
        let (new, scope) = (builder.bitcast(sum, bits), scope.expect("an atomic instruction"));
        let outcome = builder.compare_exchange(pointer, old, new, update.ordering(), AtomicOrdering::Monotonic, scope);
        old.add_incoming(builder.extract_value(outcome, 0), attempt);
        builder.branch_if(builder.extract_value(outcome, 1), done, attempt);
        builder.position_at_end(done);
    }
}
