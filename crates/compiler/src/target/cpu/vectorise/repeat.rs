//! The last resort for any instruction: running it once for each active lane, in order.

use super::super::analysis::Shape;
use super::super::build::{advance, copy};
use super::{Mask, Vectoriser};
use resycl_ir::{IntPredicate, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Repeat {
    /// Unrolled, if all lanes are active.
    Fast,
    Compact,
}

/// Where each lane finds its value of an operand.
#[derive(Clone, Copy)]
pub enum Source<'c> {
    Strided { base: Value<'c>, stride: i64 },
    Wide(Value<'c>),
}

impl<'c> Vectoriser<'_, 'c> {
    pub(super) fn source(&self, value: Value<'c>) -> Source<'c> {
        match self.shape(value) {
            Shape::Strided(stride) => Source::Strided { base: self.base(value), stride },
            _ => Source::Wide(self.wide(value)),
        }
    }

    pub(super) fn all_lanes_of(&self, source: Source<'c>) -> Value<'c> {
        match source {
            Source::Strided { base, stride } => self.progression(base, stride),
            Source::Wide(wide) => wide,
        }
    }

    pub(super) fn repeat(&self, instruction: Value<'c>, mask: Mask<'c>, style: Repeat) -> Option<Value<'c>> {
        let sources: Vec<_> = instruction.operands().into_iter().map(|operand| self.source(operand)).collect();
        self.repeat_with(instruction, &sources, mask, style)
    }

    pub(super) fn repeat_with(
        &self,
        instruction: Value<'c>,
        operands: &[Source<'c>],
        mask: Mask<'c>,
        style: Repeat,
    ) -> Option<Value<'c>> {
        let builder = self.builder;
        let run = |lane: Value<'c>, results: Option<Value<'c>>| {
            let result = copy(builder, instruction, |index, operand| match operands[index] {
                Source::Strided { base, stride } => advance(builder, base, lane, stride),
                Source::Wide(wide) => self.extract_lane(wide, operand.ty(), lane),
            });
            Some(self.insert_lane(results?, result, lane))
        };
        let empty = instruction.is_used().then(|| self.wide_type(instruction.ty()).poison());
        if mask == Mask::Full && style == Repeat::Fast {
            return (0..self.lanes).fold(empty, |results, lane| run(self.context.const_i64(lane.into()), results));
        }
        let (active, before, body) = (self.mask_bits(self.mask_vector(mask)), builder.block(), self.new_block());
        builder.branch(body);
        builder.position_at_end(body);
        let carry = |start: Value<'c>| builder.phi(start.ty(), &[(start, before)]);
        let (waiting, earlier) = (carry(active), empty.map(carry));
        let results = run(self.count_zeros("llvm.cttz", waiting), earlier);
        let rest = builder.and(waiting, builder.add(waiting, waiting.ty().all_ones()));
        for (phi, next) in earlier.zip(results).into_iter().chain([(waiting, rest)]) {
            phi.add_incoming(next, body);
        }
        let after = self.new_block();
        builder.branch_if(builder.icmp(IntPredicate::Ne, rest, rest.ty().zero()), body, after);
        builder.position_at_end(after);
        results
    }
}
