//! Spells out, in plain instructions, the intrinsics that SPIR-V has nothing for. Their operands are scalars by now.

use resycl_ir::IntPredicate::{Eq, Ne, Sgt, Slt, Ugt, Ult};
use resycl_ir::{Builder, DataLayout, FastMath, FloatPredicate, Opcode, Type, TypeKind, Value};

pub fn intrinsics(kernel: Value, layout: &DataLayout) {
    for call in kernel.instructions() {
        // SPIR-V has no poison to stop.
        if call.is(Opcode::Freeze) {
            call.replace_with(call.operand(0));
            continue;
        }
        let Some(name) = call.callee().and_then(Value::intrinsic_name).filter(|_| !call.ty().is_vector()) else {
            continue;
        };
        let site = Site { builder: Builder::before(call), layout, result: call.ty() };
        site.expand(name.trim_start_matches("llvm."), &call.arguments()).inspect(|&value| call.replace_with(value));
    }
}

/// A module forbids contraction as a whole, which the math library needs, so what may be fused is fused here.
pub fn fuse_multiplies(kernel: Value) {
    let may_fuse = |value: Value| value.fast_math().contains(FastMath::CONTRACT);
    let is_product = |value: Value| value.is(Opcode::FMul) && may_fuse(value) && value.users().len() == 1;
    for sum in kernel.instructions() {
        if !(sum.is(Opcode::FAdd) || sum.is(Opcode::FSub)) || !may_fuse(sum) {
            continue;
        }
        let Some(side) = (0..2).find(|&side| is_product(sum.operand(side))) else { continue };
        let builder = Builder::before(sum);
        let signed = |value, side| if side == 1 && sum.is(Opcode::FSub) { builder.fneg(value) } else { value };
        let (product, addend) = (sum.operand(side), signed(sum.operand(1 - side), 1 - side));
        let operands = [signed(product.operand(0), side), product.operand(1), addend];
        sum.replace_with(builder.intrinsic("llvm.fma", &[sum.ty()], &operands));
    }
}

struct Site<'a, 'c> {
    builder: Builder<'c>,
    layout: &'a DataLayout,
    result: Type<'c>,
}

impl<'c> Site<'_, 'c> {
    fn expand(&self, name: &str, arguments: &[Value<'c>]) -> Option<Value<'c>> {
        let (builder, ty) = (&self.builder, self.result);
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            return self.reduce(operation, arguments);
        }
        let (&x, y) = (arguments.first().filter(|first| !first.ty().is_vector())?, arguments.get(1).copied());
        let is_signed = name.starts_with('s');
        let (less, greater) = if is_signed { (Slt, Sgt) } else { (Ult, Ugt) };
        Some(match name {
            "smin" | "umin" => builder.select(builder.icmp(less, x, y?), x, y?),
            "smax" | "umax" => builder.select(builder.icmp(greater, x, y?), x, y?),
            "scmp" | "ucmp" => {
                builder.sub(builder.zext(builder.icmp(greater, x, y?), ty), builder.zext(builder.icmp(less, x, y?), ty))
            }
            "abs" => builder.select(self.is_negative(x), builder.neg(x), x),
            "cttz" => {
                let below_lowest_one = builder.and(builder.not(x), builder.sub(x, ty.const_int(1)));
                builder.intrinsic("llvm.ctpop", &[ty], &[below_lowest_one])
            }
            "fshl" | "fshr" => self.funnel_shift(name == "fshl", x, y?, arguments[2]),
            "bswap" => self.reverse(x, 8),
            "bitreverse" => self.reverse(x, 1),
            "ptrmask" => {
                let address = builder.pointer_to_int(x, y?.ty());
                builder.byte_offset(x, builder.sub(builder.and(address, y?), address))
            }
            "arithmetic.fence" | "launder.invariant.group" | "strip.invariant.group" | "ptr.annotation" => x,
            "is.fpclass" => self.is_in_class(x, y?.as_u64()?),
            "maximum" | "minimum" => self.extreme(name == "maximum", x, y?),
            "fptosi.sat" | "fptoui.sat" => self.saturating_conversion(name == "fptosi.sat", x),
            _ => {
                let (operation, kind) = name.get(1..)?.split_once('.')?;
                let (value, overflows) = self.checked(operation, is_signed, x, y?)?;
                match kind {
                    "with.overflow" => builder.insert_value(builder.insert_value(ty.poison(), value, 0), overflows, 1),
                    "sat" if is_signed => {
                        let (least, most) = self.signed_limits(ty);
                        builder.select(overflows, builder.select(self.is_negative(x), least, most), value)
                    }
                    "sat" => builder.select(overflows, ty.const_int(if operation == "sub" { 0 } else { -1 }), value),
                    _ => return None,
                }
            }
        })
    }

    /// The last argument is the vector. One before it is the value to start from.
    fn reduce(&self, operation: &str, arguments: &[Value<'c>]) -> Option<Value<'c>> {
        use Opcode::{Add, And, FAdd, FMul, Mul, Or, Xor};
        let is_named = |opcode: &Opcode| format!("{opcode:?}").eq_ignore_ascii_case(operation);
        let combine = |x, y| match ([Add, Mul, And, Or, Xor, FAdd, FMul].into_iter().find(is_named), operation) {
            (Some(opcode), _) => Some(self.builder.binary(opcode, x, y)),
            (_, "fmax" | "fmin") => {
                Some(self.builder.intrinsic(&format!("llvm.{}num", &operation[1..]), &[self.result], &[x, y]))
            }
            _ => self.expand(operation.trim_start_matches('f'), &[x, y]),
        };
        let (&vector, start) = arguments.split_last()?;
        let lanes = (0..vector.ty().lanes()?).map(|lane| self.builder.extract_lane(vector, lane));
        let mut values = start.iter().copied().chain(lanes);
        let first = values.next()?;
        values.try_fold(first, combine)
    }

    fn width(&self, value: Value) -> u32 {
        self.layout.bit_size_of(value.ty()) as u32
    }

    fn is_negative(&self, value: Value<'c>) -> Value<'c> {
        self.builder.icmp(Slt, value, value.ty().zero())
    }

    fn signed_limits(&self, ty: Type<'c>) -> (Value<'c>, Value<'c>) {
        let most = self.builder.lshr(ty.all_ones(), ty.const_int(1));
        (self.builder.not(most), most)
    }

    /// The wrapped result, and whether it differs from the true one.
    fn checked(&self, operation: &str, is_signed: bool, x: Value<'c>, y: Value<'c>) -> Option<(Value<'c>, Value<'c>)> {
        let builder = &self.builder;
        let opcode = match operation {
            "add" => Opcode::Add,
            "sub" => Opcode::Sub,
            "mul" => Opcode::Mul,
            "shl" => Opcode::Shl,
            _ => return None,
        };
        let widen = |value| builder.int_cast(value, builder.context().int(2 * self.width(x)), is_signed);
        let (wrapped, exact) = (builder.binary(opcode, x, y), builder.binary(opcode, widen(x), widen(y)));
        Some((wrapped, builder.icmp(Ne, widen(wrapped), exact)))
    }

    fn funnel_shift(&self, is_left: bool, high: Value<'c>, low: Value<'c>, count: Value<'c>) -> Value<'c> {
        let (builder, ty, width) = (&self.builder, self.result, self.width(high));
        let last = ty.const_int(i64::from(width) - 1);
        let count = match width.is_power_of_two() {
            true => builder.and(count, last),
            false => builder.urem(count, ty.const_int(width.into())),
        };
        // The other side moves in two steps, since a shift by the whole width is undefined.
        let (one, rest) = (ty.const_int(1), builder.sub(last, count));
        if is_left {
            builder.or(builder.shl(high, count), builder.lshr(builder.lshr(low, one), rest))
        } else {
            builder.or(builder.shl(builder.shl(high, one), rest), builder.lshr(low, count))
        }
    }

    fn reverse(&self, value: Value<'c>, unit_bits: u32) -> Value<'c> {
        let count = self.width(value) / unit_bits;
        let units = self.builder.bitcast(value, value.context().int(unit_bits).vector_of(count));
        self.builder.bitcast(self.builder.shuffle(units, units, (0..count).rev()), value.ty())
    }

    fn bits(&self, number: Value<'c>) -> Value<'c> {
        self.builder.bitcast(number, number.context().int(self.width(number)))
    }

    /// Each class is a range of bit patterns. `classes` has a bit for each, in LLVM's order.
    fn is_in_class(&self, number: Value<'c>, classes: u64) -> Value<'c> {
        let (builder, bits) = (&self.builder, self.bits(number));
        let normal: u64 = 1
            << match number.ty().kind() {
                TypeKind::BFloat => 7,
                TypeKind::Half => 10,
                TypeKind::Float => 23,
                _ => 52,
            };
        let sign = 1 << (self.width(number) - 1);
        let (infinite, quiet) = (sign - normal, sign - normal / 2);
        let positive = [0..1, 1..normal, normal..infinite, infinite..infinite + 1];
        let magnitude = builder.and(bits, bits.ty().const_int((sign - 1) as i64));
        let nans = [infinite + 1..quiet, quiet..sign].map(|range| (magnitude, range));
        let negative = positive.clone().map(|range| (bits, sign + range.start..sign + range.end));
        let all = nans.into_iter().chain(negative.into_iter().rev()).chain(positive.map(|range| (bits, range)));
        let wanted = all.enumerate().filter(|(index, _)| classes >> index & 1 == 1);
        wanted.fold(self.result.zero(), |found, (_, (value, range))| {
            let [start, length] = [range.start, range.end - range.start].map(|bound| bits.ty().const_int(bound as i64));
            builder.or(builder.icmp(Ult, builder.sub(value, start), length), found)
        })
    }

    /// Unlike `fmax` and `fmin`, these keep a NaN and tell the zeros apart.
    fn extreme(&self, is_maximum: bool, x: Value<'c>, y: Value<'c>) -> Value<'c> {
        let builder = &self.builder;
        let beyond = builder.fcmp(if is_maximum { FloatPredicate::Ogt } else { FloatPredicate::Olt }, x, y);
        let sign_wins = builder.icmp(Eq, self.is_negative(self.bits(x)), builder.context().const_bool(!is_maximum));
        let takes_x = builder.select(builder.fcmp(FloatPredicate::Oeq, x, y), sign_wins, beyond);
        builder.select(builder.or(takes_x, builder.fcmp(FloatPredicate::Uno, x, x)), x, y)
    }

    fn saturating_conversion(&self, is_signed: bool, number: Value<'c>) -> Value<'c> {
        let (builder, ty) = (&self.builder, self.result);
        let (least, most) = if is_signed { self.signed_limits(ty) } else { (ty.zero(), ty.all_ones()) };
        let limit = 2f64.powi(self.width(most) as i32 - i32::from(is_signed));
        let reaches = |predicate, bound| builder.fcmp(predicate, number, number.ty().const_float(bound));
        let plain = builder.cast(if is_signed { Opcode::FPToSI } else { Opcode::FPToUI }, number, ty);
        let high = builder.select(reaches(FloatPredicate::Oge, limit), most, plain);
        let bounded = builder.select(reaches(FloatPredicate::Ole, if is_signed { -limit } else { 0.0 }), least, high);
        builder.select(builder.fcmp(FloatPredicate::Uno, number, number), ty.zero(), bounded)
    }
}
