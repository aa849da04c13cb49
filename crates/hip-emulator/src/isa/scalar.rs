//! The scalar unit's arithmetic.

use super::syntax::{Place, Syntax, Uniform};
use super::{Step, UNKNOWN_NAME, bit_field, found_below, holds, on_wave, relation};
use crate::wave::{EXEC, M0};
use anyhow::{Context, Result, bail};

/// The sources, extended to 64 bits as the instruction's type says.
#[derive(Clone, Copy)]
struct Inputs {
    a: u64,
    b: u64,
    scc: bool,
    ty: Type,
}

#[derive(Clone, Copy)]
struct Type {
    bits: u32,
    is_signed: bool,
}

impl Type {
    fn parse(name: &str) -> Option<Self> {
        Some(Self { bits: name.get(1..)?.parse().ok()?, is_signed: name.starts_with('i') })
    }

    fn extend(self, value: u64) -> u64 {
        bit_field(value, 0, self.bits, self.is_signed)
    }

    fn widen(self, value: u64) -> i128 {
        if self.is_signed { (self.extend(value) as i64).into() } else { self.extend(value).into() }
    }
}

impl Inputs {
    fn shift(self) -> u32 {
        self.b as u32 % self.ty.bits
    }

    /// The result of a 32-bit sum, and whether it carried or overflowed.
    fn sum(self, exact: u64) -> (u64, bool) {
        (exact, exact != self.ty.extend(exact))
    }

    fn choose(self, takes_first: bool) -> (u64, bool) {
        (if takes_first { self.a } else { self.b }, takes_first)
    }

    fn tested(self, value: u64) -> (u64, bool) {
        (value, self.ty.extend(value) != 0)
    }

    fn untested(self, value: impl Into<u64>) -> (u64, bool) {
        (value.into(), self.scc)
    }
}

/// Gives the result and the new SCC.
type Operation = fn(Inputs) -> (u64, bool);

fn operation(stem: &str) -> Option<Operation> {
    Some(match stem {
        "mov" | "sext_i32" => |x| x.untested(x.a),
        "cselect" => |x| x.choose(x.scc),
        "cmov" => |x| x.untested(if x.scc { x.b } else { x.a }),
        "add" => |x| x.sum(x.a.wrapping_add(x.b)),
        "sub" => |x| x.sum(x.a.wrapping_sub(x.b)),
        "addc" => |x| x.sum(x.a + x.b + u64::from(x.scc)),
        "subb" => |x| x.sum(x.a.wrapping_sub(x.b + u64::from(x.scc))),
        "lshl1_add" => |x| x.sum((x.a << 1) + x.b),
        "lshl2_add" => |x| x.sum((x.a << 2) + x.b),
        "lshl3_add" => |x| x.sum((x.a << 3) + x.b),
        "lshl4_add" => |x| x.sum((x.a << 4) + x.b),
        "mul" => |x| x.untested(x.a.wrapping_mul(x.b)),
        "mul_hi" => |x| x.untested(x.a.wrapping_mul(x.b) >> 32),
        "min" => |x| x.choose((x.a as i64) < x.b as i64),
        "max" => |x| x.choose(x.a as i64 >= x.b as i64),
        "abs" => |x| x.tested((x.a as i64).unsigned_abs()),
        "absdiff" => |x| x.tested((x.a.wrapping_sub(x.b) as i32).unsigned_abs().into()),
        "not" => |x| x.tested(!x.a),
        "and" => |x| x.tested(x.a & x.b),
        "or" => |x| x.tested(x.a | x.b),
        "xor" => |x| x.tested(x.a ^ x.b),
        "nand" => |x| x.tested(!(x.a & x.b)),
        "nor" => |x| x.tested(!(x.a | x.b)),
        "xnor" => |x| x.tested(!(x.a ^ x.b)),
        "andn1" => |x| x.tested(!x.a & x.b),
        "andn2" => |x| x.tested(x.a & !x.b),
        "orn1" => |x| x.tested(!x.a | x.b),
        "orn2" => |x| x.tested(x.a | !x.b),
        "lshl" => |x| x.tested(x.a << x.shift()),
        "lshr" | "ashr" => |x| x.tested(bit_field(x.a, x.shift(), 64, x.ty.is_signed)),
        "bfe" => |x| x.tested(bit_field(x.a, x.shift(), (x.b >> 16 & 0x7f) as u32, x.ty.is_signed)),
        "bfm" => |x| x.untested(((1_u64 << (x.a as u32 % x.ty.bits)) - 1) << x.shift()),
        "bitset0" => |x| x.untested(x.a & !(1 << x.shift())),
        "bitset1" => |x| x.untested(x.a | 1 << x.shift()),
        "brev" => |x| x.untested(x.a.reverse_bits() >> (64 - x.ty.bits)),
        "bcnt0_i32" => |x| x.tested((x.ty.bits - x.a.count_ones()).into()),
        "bcnt1_i32" => |x| x.tested(x.a.count_ones().into()),
        "ff0_i32" => |x| x.untested(found_below(x.a.trailing_ones(), x.ty.bits)),
        "ff1_i32" => |x| x.untested(found_below(x.a.trailing_zeros(), x.ty.bits)),
        "flbit" | "flbit_i32" => |x| {
            let digits = if x.ty.is_signed && (x.a as i64) < 0 { !x.a } else { x.a };
            x.untested(found_below(digits.leading_zeros() - (64 - x.ty.bits), x.ty.bits))
        },
        "pack_ll" => |x| x.untested(x.a & 0xffff | x.b << 16),
        "pack_lh" => |x| x.untested(x.a & 0xffff | x.b & 0xffff_0000),
        "pack_hh" => |x| x.untested(x.a >> 16 | x.b & 0xffff_0000),
        _ => return None,
    })
}

pub fn translate(syntax: &mut Syntax) -> Result<Step> {
    let name = &syntax.name["s_".len()..];
    let (stem, ty) = name.strip_suffix("_b32_b16").map(|stem| (stem, "b32")).or(name.rsplit_once('_')).unzip();
    let (stem, ty) = stem.zip(ty.and_then(Type::parse)).context(UNKNOWN_NAME)?;
    if stem.contains("cmp") {
        return compare(syntax, stem, ty);
    }
    let is_wide = ty.bits == 64;
    let to = syntax.scalar()?;
    if let Some(stem) = stem.strip_suffix("_saveexec") {
        return save_exec(to, syntax.uniform(is_wide)?, operation(stem).context(UNKNOWN_NAME)?, ty);
    }
    if let "movrels" | "movreld" = stem {
        return Ok(move_relative(to, syntax.scalar()?, stem == "movreld", is_wide));
    }

    let (old, unused) = (Uniform::Register { index: to, is_pair: is_wide }, Uniform::Constant(0));
    let (stem, a, b) = match stem {
        "movk" => ("mov", short_constant(syntax, ty)?, unused),
        "addk" | "mulk" | "cmovk" => (stem.trim_end_matches('k'), old, short_constant(syntax, ty)?),
        "cmov" | "bitset0" | "bitset1" => (stem, old, syntax.uniform(is_wide)?),
        _ if syntax.operands.len() == 1 => (stem, syntax.uniform(is_wide)?, unused),
        _ => (stem, syntax.uniform(is_wide)?, syntax.uniform(is_wide)?),
    };
    let operation = operation(stem).context(UNKNOWN_NAME)?;
    let is_wide_result = is_wide && !stem.ends_with("_i32");
    Ok(on_wave(move |wave| {
        let result;
        (result, wave.scc) =
            operation(Inputs { a: ty.extend(a.read(wave)), b: ty.extend(b.read(wave)), scc: wave.scc, ty });
        wave.set_scalars(to, is_wide_result, result);
    }))
}

/// The 16 bits of the instructions whose names end in `k`.
fn short_constant(syntax: &mut Syntax, ty: Type) -> Result<Uniform> {
    Ok(Uniform::Constant(bit_field(syntax.immediate()? as u64, 0, 16, ty.is_signed)))
}

fn compare(syntax: &mut Syntax, stem: &str, ty: Type) -> Result<Step> {
    let a = syntax.uniform(ty.bits == 64)?;
    let b = if stem.starts_with("cmpk_") { short_constant(syntax, ty)? } else { syntax.uniform(ty.bits == 64)? };
    if let Some(bit) = stem.strip_prefix("bitcmp") {
        let wanted: u64 = bit.parse()?;
        return Ok(on_wave(move |wave| wave.scc = a.read(wave) >> (b.read(wave) as u32 % ty.bits) & 1 == wanted));
    }
    let Some(relation) = stem.split_once('_').and_then(|(_, name)| relation(name)) else { bail!(UNKNOWN_NAME) };
    Ok(on_wave(move |wave| wave.scc = holds(relation, ty.widen(a.read(wave)), ty.widen(b.read(wave)))))
}

fn save_exec(to: usize, source: Uniform, operation: Operation, ty: Type) -> Result<Step> {
    let is_wide = ty.bits == 64;
    let exec = Place::Scalar(EXEC).uniform(is_wide)?;
    Ok(on_wave(move |wave| {
        let (old, new);
        old = exec.read(wave);
        (new, wave.scc) = operation(Inputs { a: source.read(wave), b: old, scc: wave.scc, ty });
        wave.set_scalars(EXEC, is_wide, new);
        wave.set_scalars(to, is_wide, old);
    }))
}

fn move_relative(to: usize, from: usize, moves_destination: bool, is_wide: bool) -> Step {
    on_wave(move |wave| {
        let index = wave.scalar(M0) as usize;
        let (to, from) = if moves_destination { (to + index, from) } else { (to, from + index) };
        wave.set_scalars(to, is_wide, wave.scalars(from, is_wide));
    })
}
