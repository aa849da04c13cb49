//! The shape of an instruction's result, given those of its operands.

use super::super::builtin::{intrinsic_called_by, is_pure_call};
use super::{Builtin, Shape, Shapes};
use resycl_ir::{DataLayout, IntPredicate, Opcode, Value};

/// How the base and guard of a result come from its operands.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule<'c> {
    /// The instruction applies to the bases, and the operands' guards must hold.
    Linear,
    /// The instruction widens this sum. Each term is widened instead, and guarded against wrapping.
    Extension(Vec<Term<'c>>),
    /// The instruction is linear in stretches of one operand. The guard checks that the operand does not wrap, and
    /// that the first and last lanes' results are as far apart as they would be within one stretch.
    Piecewise { operand: usize, signed: bool },
    /// An ordering test against a uniform value. If `operand` does not wrap, the test holds in a run of early lanes,
    /// or else of late ones, so the first and last lanes tell whether it holds for all or for none.
    Threshold { operand: usize, signed: bool, holds_early: bool },
    /// Bitwise logic on consecutive integers and a uniform value. The guard checks that the lanes of `operand` differ
    /// only in their low bits, and that those bits of the other operand are all `low_bit`.
    Aligned { operand: usize, low_bit: bool },
    /// A comparison of two values with the same stride. The guard checks that neither wraps.
    Parallel { signed: bool },
    /// A test for equality with a uniform value. The guard checks that no lane's `operand` equals it.
    Equality { operand: usize },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term<'c> {
    pub value: Value<'c>,
    pub signed: bool,
    pub factor: i64,
}

/// Keeps a stride times a lane count far from overflow.
const MAX_STRIDE: i64 = 1 << 48;
const MAX_SUM_DEPTH: u32 = 6;

/// Whether a value's active lanes are known not to wrap, signed or unsigned, in its lowest 31 or more bits.
pub fn is_id(value: Value) -> bool {
    match value.opcode() {
        Some(Opcode::Trunc) => bits(value) >= 32 && is_id(value.operand(0)),
        _ => matches!(
            Builtin::called_by(value),
            Some(Builtin::Sequence | Builtin::Lane | Builtin::LocalId(_) | Builtin::GlobalId(_))
        ),
    }
}

fn bits(value: Value) -> u32 {
    value.ty().int_width().unwrap_or(64)
}

/// Whether `value` is an id that is moved to the upper half of a word, as LLVM does to extend its lower half.
fn is_raised_id(value: Value) -> bool {
    value.is(Opcode::Shl) && bits(value) == 64 && value.operand(1).as_u64() == Some(32) && is_id(value.operand(0))
}

/// The bytes that each index of a `getelementptr` stands for. A structure's field is constant, and gets zero.
fn gep_scales(gep: Value, layout: &DataLayout) -> Vec<i64> {
    let mut ty = gep.gep_source_type().expect("a getelementptr");
    let mut scales = vec![layout.size_of(ty) as i64];
    for index in gep.operands().into_iter().skip(2) {
        let element = ty.element();
        scales.push(element.map_or(0, |element| layout.size_of(element) as i64));
        ty = element.unwrap_or_else(|| ty.fields()[index.as_u64().unwrap_or(0) as usize]);
    }
    scales.truncate(gep.operand_count() - 1);
    scales
}

/// The constant by which a multiplication or shift scales its first operand.
fn factor(instruction: Value) -> Option<i64> {
    let constant = instruction.operand(1).as_i64()?;
    if instruction.is(Opcode::Mul) { Some(constant) } else { (0..48).contains(&constant).then(|| 1 << constant) }
}

pub(super) struct Rules<'a, 'c> {
    pub shapes: &'a Shapes<'c>,
    pub layout: &'a DataLayout,
    pub lanes: u32,
    pub source: &'a dyn Fn(Builtin) -> Shape,
}

impl<'c> Rules<'_, 'c> {
    pub fn apply(&self, instruction: Value<'c>) -> (Shape, Rule<'c>) {
        if let Some(builtin) = Builtin::called_by(instruction) {
            return (self.builtin(builtin, instruction), Rule::Linear);
        }
        let inputs: Vec<_> = instruction.operands().into_iter().map(|operand| self.shapes.of(operand)).collect();
        if inputs.iter().all(|shape| shape.is_uniform()) {
            let shape = if runs_once_for_all_lanes(instruction) { Shape::UNIFORM } else { Shape::Varying };
            return (shape, Rule::Linear);
        }
        let is_word = |value: Value| value.ty().is_pointer() || value.ty().int_width().is_some_and(|bits| bits <= 64);
        let strides: Option<Vec<_>> = inputs.iter().map(|shape| shape.stride()).collect();
        let exact = inputs.iter().all(|shape| shape.is_exact());
        let derived = strides.filter(|_| is_word(instruction)).and_then(|strides| {
            let linear = self.linear(instruction, &strides).map(|stride| (stride, exact, Rule::Linear));
            linear
                .or_else(|| self.extension(instruction))
                .or_else(|| self.piecewise(instruction, &strides))
                .or_else(|| self.guarded(instruction, &strides))
        });
        match derived.filter(|&(stride, ..)| self.fits(stride, bits(instruction))) {
            Some((stride, true, rule)) => (Shape::Strided(stride), rule),
            Some((stride, false, rule)) => (Shape::Likely(stride), rule),
            None => (Shape::Varying, Rule::Linear),
        }
    }

    /// Whether the distance from the first lane to the last is a signed integer of that width.
    fn fits(&self, stride: i64, bits: u32) -> bool {
        let stride = stride.unsigned_abs();
        stride <= MAX_STRIDE as u64 && stride * u64::from(self.lanes - 1) < 1 << (bits - 1)
    }

    fn builtin(&self, builtin: Builtin, call: Value<'c>) -> Shape {
        match builtin {
            Builtin::Sequence => Shape::Strided(1),
            Builtin::SharedVariable | Builtin::SubGroupBarrier | Builtin::GroupBarrier => Shape::UNIFORM,
            Builtin::ExpectStride => call.operand(1).as_i64().map_or(Shape::Varying, Shape::Likely),
            Builtin::Shuffle if !self.shapes.of(call.operand(1)).is_uniform() => Shape::Varying,
            // These are as uniform as a sub-group's id is.
            Builtin::Shuffle | Builtin::Ballot => (self.source)(Builtin::SubGroupId),
            _ => (self.source)(builtin),
        }
    }

    fn linear(&self, instruction: Value<'c>, strides: &[i64]) -> Option<i64> {
        use Opcode::*;
        let all_zero = strides.iter().all(|&stride| stride == 0);
        match instruction.opcode()? {
            UDiv | SDiv | URem | SRem => (all_zero && self.shapes.of(instruction.operand(1)).is_uniform()).then_some(0),
            Call => (all_zero && min_max_signedness(instruction).is_some()).then_some(0),
            opcode if all_zero && (opcode.is_binary() || opcode.is_cast() || opcode == ICmp) => Some(0),
            Add => Some(strides[0] + strides[1]),
            Or if instruction.is_disjoint() => Some(strides[0] + strides[1]),
            Sub => Some(strides[0] - strides[1]),
            Xor if instruction.operand(1).as_i64() == Some(-1) => Some(-strides[0]),
            Mul | Shl => strides[0].checked_mul(factor(instruction)?),
            Trunc | Freeze | PtrToInt => Some(strides[0]),
            IntToPtr if bits(instruction.operand(0)) == 64 => Some(strides[0]),
            Select => (strides[0] == 0 && strides[1] == strides[2]).then_some(strides[1]),
            GetElementPtr => {
                let indices = instruction.operands().into_iter().zip(strides).skip(1);
                indices.zip(gep_scales(instruction, self.layout)).try_fold(
                    strides[0],
                    |sum, ((index, &stride), scale)| {
                        (stride == 0 || bits(index) == 64).then(|| sum.checked_add(stride.checked_mul(scale)?))?
                    },
                )
            }
            _ => None,
        }
    }

    fn extension(&self, instruction: Value<'c>) -> Option<(i64, bool, Rule<'c>)> {
        if !instruction.is(Opcode::SExt) && !instruction.is(Opcode::ZExt) {
            return None;
        }
        let value = instruction.operand(0);
        let signed = instruction.is(Opcode::SExt) || instruction.is_non_negative() && !value.has_nuw();
        let mut terms = Vec::new();
        self.expand(Term { value, signed, factor: 1 }, MAX_SUM_DEPTH, &mut terms)?;
        let (mut stride, mut exact) = (0i64, true);
        for term in &terms {
            let shape = self.shapes.of(term.value);
            stride = stride.checked_add(shape.stride()?.checked_mul(term.factor)?)?;
            exact &= shape.is_uniform() || shape.is_exact() && is_id(term.value);
        }
        Some((stride, exact, Rule::Extension(terms)))
    }

    /// Splits a term along the operations that are known not to wrap.
    fn expand(&self, term: Term<'c>, depth: u32, terms: &mut Vec<Term<'c>>) -> Option<()> {
        let Term { value, signed, .. } = term;
        let is_exact = if signed { value.has_nsw() } else { value.has_nuw() } || value.is_disjoint();
        let parts = match value.opcode().filter(|_| depth > 0 && self.shapes.of(value).stride() != Some(0)) {
            Some(Opcode::Add | Opcode::Or) if is_exact => vec![(0, 1), (1, 1)],
            Some(Opcode::Sub) if is_exact => vec![(0, 1), (1, -1)],
            Some(Opcode::Mul | Opcode::Shl) if is_exact && factor(value) > Some(0) => vec![(0, factor(value)?)],
            _ => {
                terms.push(term);
                return Some(());
            }
        };
        parts.into_iter().try_for_each(|(operand, factor)| {
            let part = Term { value: value.operand(operand), signed, factor: term.factor.checked_mul(factor)? };
            self.expand(part, depth - 1, terms)
        })
    }

    /// The patterns of sorting networks and butterflies, whose wide steps keep neighbours together.
    fn guarded(&self, instruction: Value<'c>, strides: &[i64]) -> Option<(i64, bool, Rule<'c>)> {
        let &[left, right] = strides else { return None };
        if let Some(predicate) = instruction.int_predicate() {
            let rule = Rule::Parallel { signed: predicate.is_signed() };
            return (left == right && instruction.operand(0).ty().is_int()).then_some((0, false, rule));
        }
        let operand = [(1, 0), (0, 1)].iter().position(|&pair| pair == (left, right))?;
        let other = instruction.operand(1 - operand);
        let low_bits = other.as_u64().map(|constant| constant % u64::from(self.lanes));
        let is_one_less = other.is(Opcode::Add) && other.operand(1).as_i64() == Some(-1);
        let is_complement = other.is(Opcode::Xor) && other.operand(0).is(Opcode::Shl);
        let (stride, low_bit) = match instruction.opcode()? {
            Opcode::Xor | Opcode::Or => (1, false),
            Opcode::And if is_one_less || is_complement => (1, true),
            Opcode::And => (0, false),
            _ => return None,
        };
        low_bits.is_none_or(|bits| bits == 0).then_some((stride, false, Rule::Aligned { operand, low_bit }))
    }

    fn piecewise(&self, instruction: Value<'c>, strides: &[i64]) -> Option<(i64, bool, Rule<'c>)> {
        use Opcode::*;
        let opcode = instruction.opcode()?;
        let operand = strides.iter().position(|&stride| stride != 0)?;
        if !(opcode == ICmp
            || opcode == Call && min_max_signedness(instruction).is_some()
            || opcode.is_binary() && operand == 0)
        {
            return None;
        }
        let (input, other, stride) = (instruction.operand(operand), instruction.operand(1 - operand), strides[operand]);
        if !input.ty().is_int() || !self.shapes.of(other).is_uniform() {
            return None;
        }
        let span = stride.unsigned_abs() * u64::from(self.lanes);
        let spans_vector = other.as_u64().is_none_or(|divisor| divisor >= span);
        let mut exact = false;
        let (stride, signed) = match opcode {
            ICmp => match instruction.int_predicate()? {
                IntPredicate::Eq | IntPredicate::Ne => return Some((0, false, Rule::Equality { operand })),
                predicate => {
                    use IntPredicate::*;
                    let holds_below = matches!(predicate, Ult | Ule | Slt | Sle) == (operand == 0);
                    let rule = Rule::Threshold {
                        operand,
                        signed: predicate.is_signed(),
                        holds_early: holds_below == (stride > 0),
                    };
                    return Some((0, false, rule));
                }
            },
            Call => (stride, min_max_signedness(instruction)?),
            UDiv | SDiv if spans_vector => (0, opcode == SDiv),
            URem | SRem if spans_vector => (stride, opcode == SRem),
            LShr | AShr => match other.as_u64().filter(|&shift| shift < 63) {
                Some(shift) if stride % (1 << shift) == 0 => {
                    exact = is_raised_id(input);
                    (stride >> shift, opcode == AShr)
                }
                Some(shift) if 1 << shift < span => return None,
                _ => (0, opcode == AShr),
            },
            And => {
                let mask = other.as_u64().filter(|&mask| mask != 0)?;
                let (low, high) = (mask.trailing_zeros(), 64 - mask.leading_zeros());
                if mask.count_ones() != high - low {
                    return None;
                }
                exact = low == 0 && high >= 31 && is_id(input);
                match stride.trailing_zeros() >= low {
                    true if mask >= span - stride.unsigned_abs() => (stride, false),
                    false if high == bits(input) && 1 << low >= span => (0, false),
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some((stride, exact && self.shapes.of(input).is_exact(), Rule::Piecewise { operand, signed }))
    }
}

fn min_max_signedness(call: Value) -> Option<bool> {
    match intrinsic_called_by(call)?.as_str() {
        "llvm.smin" | "llvm.smax" => Some(true),
        "llvm.umin" | "llvm.umax" => Some(false),
        _ => None,
    }
}

/// Whether running an instruction once is as good as running it for each lane with the same operands.
fn runs_once_for_all_lanes(instruction: Value) -> bool {
    match instruction.opcode() {
        Some(Opcode::Alloca | Opcode::AtomicRMW | Opcode::AtomicCmpXchg) => false,
        Some(Opcode::Load | Opcode::Store) => !instruction.is_atomic() && !instruction.is_volatile(),
        Some(Opcode::Call) => {
            is_pure_call(instruction)
                || intrinsic_called_by(instruction).is_some_and(|name| name.starts_with("llvm.mem"))
        }
        _ => true,
    }
}
