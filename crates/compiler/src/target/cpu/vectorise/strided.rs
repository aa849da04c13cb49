//! The bases and guards of values that have a stride.
//!
//! A base belongs to lane 0 even if that lane is inactive, so it is computed without the flags that make poison.

use super::super::analysis::{Rule, Shape, Term, is_id};
use super::super::builtin::Builtin;
use super::Vectoriser;
use resycl_ir::{IntPredicate, Opcode, Value};

/// How long a chain of instructions a rare path computes again.
const MAX_RECOMPUTED_DEPTH: u32 = 8;

impl<'c> Vectoriser<'_, 'c> {
    /// Returns the base and the guard.
    pub(super) fn emit_strided(&self, instruction: Value<'c>) -> (Value<'c>, Value<'c>) {
        if let Some((all, none)) = self.decide(instruction) {
            return (all, self.builder.or(all, none));
        }
        let mut tests = Vec::new();
        let (base, inputs) = match *self.analysis.shapes.rule(instruction) {
            Rule::Extension(ref terms) => {
                (self.extend(instruction, terms, &mut tests), terms.iter().map(|term| term.value).collect())
            }
            ref rule => {
                let bases: Vec<_> = instruction.operands().into_iter().map(|operand| self.base(operand)).collect();
                let base = self.apply(instruction, &bases, &mut tests);
                match *rule {
                    _ if self.shape(instruction).is_exact() => {}
                    Rule::Piecewise { operand, signed } => {
                        tests.extend(self.stays_in_range(instruction.operand(operand), signed));
                        self.test_stretch(instruction, operand, bases, base, &mut tests);
                    }
                    Rule::Aligned { operand, low_bit } => {
                        let (builder, other) = (self.builder, bases[1 - operand]);
                        let stray = builder.or(bases[operand], if low_bit { builder.not(other) } else { other });
                        let stray = builder.and(stray, stray.ty().const_int((self.lanes - 1).into()));
                        tests.push(builder.icmp(IntPredicate::Eq, stray, stray.ty().zero()));
                    }
                    Rule::Parallel { signed } => {
                        tests.extend(
                            [0, 1]
                                .into_iter()
                                .filter_map(|index| self.stays_in_range(instruction.operand(index), signed)),
                        );
                    }
                    Rule::Equality { operand } => tests.push(self.misses(instruction, operand, &bases)),
                    _ => {}
                }
                (base, instruction.operands())
            }
        };
        // A test is poison only if the value is, but a guard may be combined with those of other values.
        let tests = tests.into_iter().map(|test| self.builder.freeze(test));
        let inherited =
            inputs.into_iter().filter(|&input| !self.shape(input).is_exact()).map(|input| self.guard(input));
        let guard = tests.chain(inherited).reduce(|left, right| self.builder.and(left, right));
        (base, guard.unwrap_or(self.context.const_bool(true)))
    }

    /// Whether a condition with a guard is known to hold in all active lanes, and whether in none.
    pub(super) fn verdicts(&self, condition: Value<'c>) -> (Value<'c>, Value<'c>) {
        let (builder, base) = (self.builder, self.base(condition));
        if self.shape(condition).is_exact() {
            let base = builder.freeze(base);
            return (base, builder.not(base));
        }
        let when_guarded = |value| builder.select(self.guard(condition), value, self.context.const_bool(false));
        (when_guarded(base), when_guarded(builder.not(base)))
    }

    /// The verdicts on a comparison, or on logic that one side can settle while the other's lanes disagree.
    fn decide(&self, instruction: Value<'c>) -> Option<(Value<'c>, Value<'c>)> {
        let builder = self.builder;
        if let Rule::Threshold { operand, signed, holds_early } = *self.analysis.shapes.rule(instruction) {
            let input = instruction.operand(operand);
            let mut inputs = [0, 1].map(|index| self.base(instruction.operand(index)));
            let first = self.apply(instruction, &inputs, &mut Vec::new());
            inputs[operand] = builder.add(inputs[operand], input.ty().const_int(self.span(input)));
            let last = self.apply(instruction, &inputs, &mut Vec::new());
            let (hardest, easiest) = if holds_early { (last, first) } else { (first, last) };
            let is_ordered = self.stays_in_range(input, signed).unwrap_or(self.context.const_bool(true));
            let verdict = |test| builder.and(self.guard(input), builder.freeze(builder.and(is_ordered, test)));
            return Some((verdict(hardest), verdict(builder.not(easiest))));
        }
        if instruction.ty().int_width() != Some(1) || self.shape(instruction).is_exact() {
            return None;
        }
        let constant = |index| instruction.operand(index).as_u64();
        let (is_and, other) = match instruction.opcode()? {
            Opcode::And => (true, 1),
            Opcode::Or => (false, 1),
            Opcode::Select if constant(2) == Some(0) => (true, 1),
            Opcode::Select if constant(1) == Some(1) => (false, 2),
            _ => return None,
        };
        let [left, right] = [0, other].map(|index| {
            let (all, none) = self.verdicts(instruction.operand(index));
            (builder.freeze(all), builder.freeze(none))
        });
        Some(match is_and {
            true => (builder.and(left.0, right.0), builder.or(left.1, right.1)),
            false => (builder.or(left.0, right.0), builder.and(left.1, right.1)),
        })
    }

    /// Applies an instruction to scalars that may belong to no active lane.
    fn apply(&self, instruction: Value<'c>, inputs: &[Value<'c>], tests: &mut Vec<Value<'c>>) -> Value<'c> {
        let builder = self.builder;
        match instruction.opcode().expect("an instruction") {
            Opcode::Or if instruction.is_disjoint() => builder.add(inputs[0], inputs[1]),
            opcode @ (Opcode::SDiv | Opcode::SRem) => {
                let ty = instruction.ty();
                let cannot_overflow = builder.icmp(IntPredicate::Ne, inputs[1], ty.all_ones());
                tests.push(cannot_overflow);
                builder.binary(opcode, inputs[0], builder.select(cannot_overflow, inputs[1], ty.const_int(1)))
            }
            Opcode::Call => builder.call(inputs[2], &inputs[..2]),
            _ => self.rebuild(instruction, inputs, instruction.ty()).expect("an instruction with a stride rule"),
        }
    }

    /// The distance from a value's first lane to its last.
    fn span(&self, value: Value<'c>) -> i64 {
        self.shape(value).stride().expect("a value with a stride") * i64::from(self.lanes - 1)
    }

    /// Tests that no lane of a value wraps, unless none can.
    fn stays_in_range(&self, value: Value<'c>, signed: bool) -> Option<Value<'c>> {
        let (span, ty) = (self.span(value), value.ty());
        if span == 0 || Builtin::called_by(value) == Some(Builtin::Sequence) {
            return None;
        }
        let minimum = if signed { i64::MIN >> (64 - ty.int_width()?) } else { 0 };
        let (predicate, limit) = match (span > 0, signed) {
            (true, true) => (IntPredicate::Sle, !minimum - span),
            (true, false) => (IntPredicate::Ule, !minimum - span),
            (false, true) => (IntPredicate::Sge, minimum - span),
            (false, false) => (IntPredicate::Uge, minimum - span),
        };
        Some(self.builder.icmp(predicate, self.base(value), ty.const_int(limit)))
    }

    fn extend(&self, instruction: Value<'c>, terms: &[Term<'c>], tests: &mut Vec<Value<'c>>) -> Value<'c> {
        let (builder, ty) = (self.builder, instruction.ty());
        let widened = terms.iter().map(|term| {
            if !is_id(term.value) {
                tests.extend(self.stays_in_range(term.value, term.signed));
            }
            let value = builder.int_cast(self.base(term.value), ty, term.signed);
            if term.factor == 1 { value } else { builder.mul(value, ty.const_int(term.factor)) }
        });
        widened.reduce(|sum, term| builder.add(sum, term)).expect("a sum has a term")
    }

    fn test_stretch(
        &self,
        instruction: Value<'c>,
        operand: usize,
        mut inputs: Vec<Value<'c>>,
        first: Value<'c>,
        tests: &mut Vec<Value<'c>>,
    ) {
        let builder = self.builder;
        let advance = |base: Value<'c>, value| builder.add(base, base.ty().const_int(self.span(value)));
        inputs[operand] = advance(inputs[operand], instruction.operand(operand));
        let last = self.apply(instruction, &inputs, &mut Vec::new());
        tests.push(builder.icmp(IntPredicate::Eq, last, advance(first, instruction)));
    }

    fn misses(&self, comparison: Value<'c>, operand: usize, bases: &[Value<'c>]) -> Value<'c> {
        let (first, wanted, span) = (bases[operand], bases[1 - operand], self.span(comparison.operand(operand)));
        let distance = if span > 0 { self.builder.sub(wanted, first) } else { self.builder.sub(first, wanted) };
        self.builder.icmp(IntPredicate::Ugt, distance, distance.ty().const_int(span.abs()))
    }

    /// Runs `emit` on a rare path that needs the wide form of `value`. The path computes that form for itself, which
    /// leaves the one on the usual path dead.
    pub(super) fn with_recomputed<T>(&mut self, value: Value<'c>, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.recompute(value, MAX_RECOMPUTED_DEPTH);
        let result = emit(self);
        self.values.recomputed.clear();
        result
    }

    fn recompute(&mut self, value: Value<'c>, depth: u32) {
        let is_derived = !value.is(Opcode::Phi) && Builtin::called_by(value).is_none();
        if depth > 0
            && matches!(self.shape(value), Shape::Likely(_))
            && is_derived
            && !self.values.recomputed.contains_key(&value)
        {
            value.operands().into_iter().for_each(|operand| self.recompute(operand, depth - 1));
            if let Some(wide) = self.widen(value) {
                self.values.recomputed.insert(value, wide);
            }
        }
    }
}
