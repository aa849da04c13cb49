//! Single instructions: once for all lanes, as a vector instruction, or else once for each active lane.

use super::super::analysis::Shape;
use super::super::build::copy;
use super::super::builtin::{Builtin, intrinsic_called_by};
use super::repeat::Repeat;
use super::values::Form;
use super::wide::is_scalar;
use super::{Mask, Vectoriser};
use resycl_ir::{Opcode, Type, Value};

/// The types that select one version of an intrinsic.
#[derive(Clone, Copy)]
enum Overload {
    Argument,
    ResultAndArgument,
    BothArguments,
}

/// For an intrinsic with a vector version: its overloads, and whether its last argument stays scalar.
fn vector_form(name: &str) -> Option<(Overload, bool)> {
    Some(match name.strip_prefix("llvm.")? {
        "abs" | "ctlz" | "cttz" | "is.fpclass" => (Overload::Argument, true),
        "fptosi.sat" | "fptoui.sat" | "scmp" | "ucmp" => (Overload::ResultAndArgument, false),
        "ldexp" => (Overload::BothArguments, false),
        "smin" | "smax" | "umin" | "umax" | "ctpop" | "bswap" | "bitreverse" | "fshl" | "fshr" | "sadd.sat"
        | "uadd.sat" | "ssub.sat" | "usub.sat" | "sadd.with.overflow" | "uadd.with.overflow" | "ssub.with.overflow"
        | "usub.with.overflow" | "smul.with.overflow" | "umul.with.overflow" | "sqrt" | "fabs" | "copysign" | "fma"
        | "fmuladd" | "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" | "floor" | "ceil"
        | "trunc" | "rint" | "nearbyint" | "round" | "roundeven" | "canonicalize" | "arithmetic.fence" => {
            (Overload::Argument, false)
        }
        _ => return None,
    })
}

pub fn has_vector_form(call: Value) -> bool {
    intrinsic_called_by(call).is_some_and(|name| vector_form(&name).is_some()) && is_scalar(call.operand(0).ty())
        || super::avx512::instruction_called_by(call).is_some()
}

impl<'c> Vectoriser<'_, 'c> {
    pub(super) fn emit_instruction(&mut self, instruction: Value<'c>, mask: Mask<'c>) {
        if let Some(builtin) = Builtin::called_by(instruction) {
            return self.emit_builtin(builtin, instruction, mask);
        }
        let shape = self.shape(instruction);
        if shape.is_uniform() && instruction.operands().into_iter().all(|operand| self.shape(operand).is_uniform()) {
            let result = copy(self.builder, instruction, |_, operand| self.base(operand));
            return self.define(instruction, Form::Base, result);
        }
        if shape != Shape::Varying {
            let (base, guard) = self.emit_strided(instruction);
            self.define(instruction, Form::Base, base);
            if shape.is_exact() {
                return;
            }
            self.define(instruction, Form::Guard, guard);
        }
        let result = match self.widen(instruction) {
            Some(result) => Some(result),
            None if instruction.accessed_pointer().is_some() => self.emit_access(instruction, mask),
            None if instruction.is_call() && intrinsic_called_by(instruction).is_none() => {
                self.repeat(instruction, mask, Repeat::Compact)
            }
            None => self.repeat(instruction, mask, Repeat::Fast),
        };
        if let Some(result) = result {
            self.define(instruction, Form::Wide, result);
        }
    }

    /// Builds the same operation, without flags, on operands that may be scalars or vectors.
    pub(super) fn rebuild(&self, instruction: Value<'c>, inputs: &[Value<'c>], ty: Type<'c>) -> Option<Value<'c>> {
        let builder = self.builder;
        Some(match instruction.opcode()? {
            opcode if opcode.is_binary() => builder.binary(opcode, inputs[0], inputs[1]),
            opcode if opcode.is_cast() => builder.cast(opcode, inputs[0], ty),
            Opcode::FNeg => builder.fneg(inputs[0]),
            Opcode::Freeze => builder.freeze(inputs[0]),
            Opcode::ICmp => builder.icmp(instruction.int_predicate()?, inputs[0], inputs[1]),
            Opcode::FCmp => builder.fcmp(instruction.float_predicate()?, inputs[0], inputs[1]),
            Opcode::Select => builder.select(inputs[0], inputs[1], inputs[2]),
            Opcode::GetElementPtr => builder.gep(instruction.gep_source_type()?, inputs[0], &inputs[1..]),
            _ => return None,
        })
    }

    /// The vector version of an instruction, if it has one that is safe in inactive lanes.
    pub(super) fn widen(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        use Opcode::*;
        let (opcode, operands) = (instruction.opcode()?, instruction.operands());
        let inputs: Vec<_> = match opcode {
            Load | Store | AtomicRMW | AtomicCmpXchg | FRem => return None,
            Call => return self.widen_intrinsic(instruction).or_else(|| self.widen_avx512(instruction)),
            _ if !is_scalar(instruction.ty()) || !operands.iter().all(|operand| is_scalar(operand.ty())) => {
                return self.widen_compound(instruction);
            }
            UDiv | SDiv | URem | SRem if matches!(operands[1].as_i64(), None | Some(0 | -1)) => {
                return self.widen_division(instruction);
            }
            GetElementPtr => operands.iter().map(|&operand| self.scalar_or_wide(operand)).collect(),
            Select => vec![self.scalar_or_wide(operands[0]), self.wide(operands[1]), self.wide(operands[2])],
            _ => operands.iter().map(|&operand| self.wide(operand)).collect(),
        };
        let result = self.rebuild(instruction, &inputs, self.wide_type(instruction.ty()))?;
        if !inputs.contains(&result) {
            result.copy_flags_from(instruction);
        }
        // A shape can be weaker than its operands require.
        Some(if result.ty().is_vector() { result } else { self.broadcast(result) })
    }

    /// x86 divides no integer vectors, but a double holds the quotient of 32-bit integers exactly enough to truncate.
    fn widen_division(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        use Opcode::*;
        let (builder, opcode) = (self.builder, instruction.opcode()?);
        let float = match instruction.ty().int_width()? {
            ..=16 => self.context.f32(),
            17..=32 => self.context.f64(),
            _ => return None,
        };
        let (to_float, to_int) = if matches!(opcode, SDiv | SRem) { (SIToFP, FPToSI) } else { (UIToFP, FPToUI) };
        let [dividend, divisor] = [0, 1].map(|index| self.wide(instruction.operand(index)));
        let convert = |value| builder.cast(to_float, value, self.wide_type(float));
        let quotient = builder.cast(to_int, builder.fdiv(convert(dividend), convert(divisor)), dividend.ty());
        Some(if matches!(opcode, UDiv | SDiv) {
            quotient
        } else {
            builder.sub(dividend, builder.mul(quotient, divisor))
        })
    }

    fn widen_intrinsic(&self, call: Value<'c>) -> Option<Value<'c>> {
        let name = intrinsic_called_by(call).filter(|_| has_vector_form(call))?;
        let (overload, last_is_scalar) = vector_form(&name)?;
        let mut arguments = call.arguments();
        let widened = arguments.len() - usize::from(last_is_scalar);
        arguments[..widened].iter_mut().for_each(|argument| *argument = self.wide(*argument));
        let overloads = match overload {
            Overload::Argument => vec![arguments[0].ty()],
            Overload::ResultAndArgument => vec![self.wide_type(call.ty()), arguments[0].ty()],
            Overload::BothArguments => vec![arguments[0].ty(), arguments[1].ty()],
        };
        let result = self.builder.intrinsic(&name, &overloads, &arguments);
        result.copy_flags_from(call);
        Some(result)
    }

    /// Instructions on aggregates and short vectors.
    fn widen_compound(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        let builder = self.builder;
        let input = |index| self.wide(instruction.operand(index));
        let constant_lane = |index| {
            let lane = instruction.operand(index).as_u64()?;
            (lane < instruction.operand(0).ty().lanes()?.into()).then_some(lane as u32)
        };
        Some(match instruction.opcode()? {
            Opcode::ExtractValue => {
                instruction.indices().into_iter().fold(input(0), |whole, index| builder.extract_value(whole, index))
            }
            Opcode::InsertValue => self.insert_nested(input(0), input(1), &instruction.indices()),
            Opcode::ExtractElement => builder.extract_value(input(0), constant_lane(1)?),
            Opcode::InsertElement => builder.insert_value(input(0), input(1), constant_lane(2)?),
            Opcode::Freeze => self.map_parts([input(0)], &|[part]| builder.freeze(part)),
            Opcode::Select if is_scalar(instruction.operand(0).ty()) => self.blend(input(0), input(1), input(2)),
            Opcode::BitCast => self.repack(input(0), instruction.operand(0).ty(), instruction.ty()),
            _ => return None,
        })
    }

    fn insert_nested(&self, whole: Value<'c>, part: Value<'c>, path: &[u32]) -> Value<'c> {
        let Some((&index, rest)) = path.split_first() else { return part };
        let inner = self.insert_nested(self.builder.extract_value(whole, index), part, rest);
        self.builder.insert_value(whole, inner, index)
    }

    /// A bit cast to or from a short vector: each new element gathers the bits of the old ones that it overlaps.
    fn repack(&self, wide: Value<'c>, from: Type<'c>, to: Type<'c>) -> Value<'c> {
        let builder = self.builder;
        let [old_bits, new_bits] = [from, to].map(|ty| self.layout.bit_size_of(ty.scalar()) as u32);
        let int = |bits| self.wide_type(self.context.int(bits));
        let common = int(old_bits.max(new_bits));
        let element = |index: u32| {
            let start = index * new_bits;
            let pieces = (start / old_bits..(start + new_bits).div_ceil(old_bits)).map(|old| {
                let piece = if from.is_vector() { builder.extract_value(wide, old) } else { wide };
                let piece = builder.zext(builder.bitcast(piece, int(old_bits)), common);
                let distance = common.const_int((old * old_bits).abs_diff(start).into());
                if old * old_bits < start { builder.lshr(piece, distance) } else { builder.shl(piece, distance) }
            });
            let bits = pieces.reduce(|low, high| builder.or(low, high)).expect("an element has bits");
            builder.bitcast(builder.trunc(bits, int(new_bits)), self.wide_type(to.scalar()))
        };
        if to.is_vector() { self.assemble(self.wide_type(to), |index, _| element(index)) } else { element(0) }
    }
}
