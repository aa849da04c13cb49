//! Operations on integers and bits.

use super::lanes::{Lane, Operation, comparison, each};
use crate::isa::{bit_field, found_below};
use crate::wave::join;
use half::f16;
use num_traits::{PrimInt, WrappingAdd, WrappingMul, WrappingSub};

pub fn operation(name: &str) -> Option<Operation> {
    let (stem, ty) = name.rsplit_once('_')?;
    let typed = match ty {
        "u16" => arithmetic::<u16>,
        "i16" => arithmetic::<i16>,
        "u32" => arithmetic::<u32>,
        "i32" => arithmetic::<i32>,
        "u64" => comparison::<u64>,
        "i64" => comparison::<i64>,
        _ => |_: &str| None,
    };
    typed(stem).or_else(|| with_carry(name)).or_else(|| products(name)).or_else(|| bitwise(name))
}

/// The operations that take `clamp`.
pub fn saturating(name: &str) -> Option<Operation> {
    fn typed<T: Lane + PrimInt>(stem: &str) -> Option<Operation> {
        Some(match stem {
            "add" => each(|a: T, b: T| a.saturating_add(b)),
            "sub" => each(|a: T, b: T| a.saturating_sub(b)),
            "subrev" => each(|a: T, b: T| b.saturating_sub(a)),
            _ => return None,
        })
    }
    match name.rsplit_once('_')? {
        (stem, "u16") => typed::<u16>(stem),
        (stem, "i16") => typed::<i16>(stem),
        (stem, "u32") => typed::<u32>(stem),
        (stem, "i32") => typed::<i32>(stem),
        _ => None,
    }
}

fn arithmetic<T: Lane + PrimInt + WrappingAdd + WrappingSub + WrappingMul>(stem: &str) -> Option<Operation> {
    Some(match stem {
        "add" => each(|a: T, b: T| a.wrapping_add(&b)),
        "sub" => each(|a: T, b: T| a.wrapping_sub(&b)),
        "subrev" => each(|a: T, b: T| b.wrapping_sub(&a)),
        "mul_lo" => each(|a: T, b: T| a.wrapping_mul(&b)),
        "mad" | "mad_legacy" => each(|a: T, b: T, c: T| a.wrapping_mul(&b).wrapping_add(&c)),
        "min" => each(|a: T, b: T| a.min(b)),
        "max" => each(|a: T, b: T| a.max(b)),
        "min3" => each(|a: T, b: T, c: T| a.min(b).min(c)),
        "max3" => each(|a: T, b: T, c: T| a.max(b).max(c)),
        "med3" => each(|a: T, b: T, c: T| a.min(b).max(a.max(b).min(c))),
        _ => return comparison::<T>(stem),
    })
}

fn with_carry(name: &str) -> Option<Operation> {
    Some(match name {
        "add_co_u32" => each(u32::overflowing_add),
        "sub_co_u32" => each(u32::overflowing_sub),
        "subrev_co_u32" => each(|a: u32, b: u32| b.overflowing_sub(a)),
        "addc_co_u32" | "add_co_ci_u32" => each(u32::carrying_add),
        "subb_co_u32" | "sub_co_ci_u32" => each(u32::borrowing_sub),
        "subbrev_co_u32" | "subrev_co_ci_u32" => each(|a: u32, b: u32, borrow: bool| b.borrowing_sub(a, borrow)),
        "mad_u64_u32" => each(|a: u32, b: u32, c: u64| (u64::from(a) * u64::from(b)).overflowing_add(c)),
        "mad_i64_i32" => each(|a: i32, b: i32, c: i64| {
            let exact = i128::from(a) * i128::from(b) + i128::from(c);
            (exact as i64, exact < 0)
        }),
        _ => return None,
    })
}

fn products(name: &str) -> Option<Operation> {
    let unsigned_24 = |a: u32, b: u32| u64::from(a & 0xff_ffff) * u64::from(b & 0xff_ffff);
    let signed_24 = |a: i32, b: i32| i64::from(a << 8 >> 8) * i64::from(b << 8 >> 8);
    Some(match name {
        "mul_hi_u32" => each(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        "mul_hi_i32" => each(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        "mul_u32_u24" => each(move |a, b| unsigned_24(a, b) as u32),
        "mul_i32_i24" => each(move |a, b| signed_24(a, b) as i32),
        "mul_hi_u32_u24" => each(move |a, b| (unsigned_24(a, b) >> 32) as u32),
        "mul_hi_i32_i24" => each(move |a, b| (signed_24(a, b) >> 32) as i32),
        "mad_u32_u24" => each(move |a, b, c: u32| c.wrapping_add(unsigned_24(a, b) as u32)),
        "mad_i32_i24" => each(move |a, b, c: i32| c.wrapping_add(signed_24(a, b) as i32)),
        "mad_u32_u16" => each(|a: u16, b: u16, c: u32| c.wrapping_add(u32::from(a) * u32::from(b))),
        "mad_i32_i16" => each(|a: i16, b: i16, c: i32| c.wrapping_add(i32::from(a) * i32::from(b))),
        "dot4_u32_u8" => each(|a: u32, b: u32, c: u32| dot(a, b, c, 8, false)),
        "dot4_i32_i8" | "dot4c_i32_i8" => each(|a: u32, b: u32, c: u32| dot(a, b, c, 8, true)),
        "dot2_u32_u16" => each(|a: u32, b: u32, c: u32| dot(a, b, c, 16, false)),
        "dot2_i32_i16" => each(|a: u32, b: u32, c: u32| dot(a, b, c, 16, true)),
        _ => return None,
    })
}

fn dot(a: u32, b: u32, addend: u32, width: u32, is_signed: bool) -> u32 {
    let part = |word: u32, index| bit_field(word.into(), index * width, width, is_signed) as u32;
    (0..32 / width).fold(addend, |sum, index| sum.wrapping_add(part(a, index).wrapping_mul(part(b, index))))
}

fn bitwise(name: &str) -> Option<Operation> {
    Some(match name {
        "mov_b32" | "movrels_b32" | "movreld_b32" => each(|a: u32| a),
        "cndmask_b32" => each(|a: u32, b: u32, takes_second: bool| if takes_second { b } else { a }),
        "not_b32" => each(|a: u32| !a),
        "and_b32" => each(|a: u32, b: u32| a & b),
        "or_b32" => each(|a: u32, b: u32| a | b),
        "xor_b32" => each(|a: u32, b: u32| a ^ b),
        "xnor_b32" => each(|a: u32, b: u32| !(a ^ b)),
        "or3_b32" => each(|a: u32, b: u32, c: u32| a | b | c),
        "xor3_b32" => each(|a: u32, b: u32, c: u32| a ^ b ^ c),
        "and_or_b32" => each(|a: u32, b: u32, c: u32| a & b | c),
        "bfi_b32" => each(|a: u32, b: u32, c: u32| a & b | !a & c),
        "add3_u32" => each(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        "xad_u32" => each(|a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        "sad_u32" => each(|a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c)),
        "lshl_add_u32" => each(|a: u32, b: u32, c: u32| a.wrapping_shl(b).wrapping_add(c)),
        "add_lshl_u32" => each(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_shl(c)),
        "lshl_or_b32" => each(|a: u32, b: u32, c: u32| a.wrapping_shl(b) | c),
        "lshlrev_b16" => each(|shift: u16, a: u16| a.wrapping_shl(shift.into())),
        "lshrrev_b16" => each(|shift: u16, a: u16| a.wrapping_shr(shift.into())),
        "ashrrev_i16" => each(|shift: u16, a: i16| a.wrapping_shr(shift.into())),
        "lshlrev_b32" => each(|shift: u32, a: u32| a.wrapping_shl(shift)),
        "lshrrev_b32" => each(|shift: u32, a: u32| a.wrapping_shr(shift)),
        "ashrrev_i32" => each(|shift: u32, a: i32| a.wrapping_shr(shift)),
        "lshlrev_b64" => each(|shift: u32, a: u64| a.wrapping_shl(shift)),
        "lshrrev_b64" => each(|shift: u32, a: u64| a.wrapping_shr(shift)),
        "ashrrev_i64" => each(|shift: u32, a: i64| a.wrapping_shr(shift)),
        "alignbit_b32" => each(|high: u32, low: u32, shift: u32| (join(low, high) >> (shift % 32)) as u32),
        "alignbyte_b32" => each(|high: u32, low: u32, shift: u32| (join(low, high) >> (shift % 4 * 8)) as u32),
        "bfe_u32" => each(|a: u32, first: u32, width: u32| bit_field(a.into(), first % 32, width % 32, false) as u32),
        "bfe_i32" => each(|a: i32, first: u32, width: u32| bit_field(a as u64, first % 32, width % 32, true) as u32),
        "bfm_b32" => each(|width: u32, first: u32| (1_u32.wrapping_shl(width) - 1).wrapping_shl(first)),
        "bfrev_b32" => each(u32::reverse_bits),
        "bcnt_u32_b32" => each(|a: u32, b: u32| b.wrapping_add(a.count_ones())),
        "ffbl_b32" => each(|a: u32| found_below(a.trailing_zeros(), 32)),
        "ffbh_u32" => each(|a: u32| found_below(a.leading_zeros(), 32)),
        "ffbh_i32" => each(|a: i32| found_below((a ^ a >> 31).leading_zeros(), 32)),
        "pack_b32_f16" => each(|low: f16, high: f16| (high.raw() << 16 | low.raw()) as u32),
        "perm_b32" => each(|high: u32, low: u32, selectors: u32| {
            u32::from_le_bytes(selectors.to_le_bytes().map(|selector| select_byte(join(low, high), selector)))
        }),
        _ => return None,
    })
}

fn select_byte(bytes: u64, selector: u8) -> u8 {
    match u32::from(selector) {
        byte @ 0..8 => (bytes >> (8 * byte)) as u8,
        half @ 8..12 => bit_field(bytes, 16 * (half - 8) + 15, 1, true) as u8,
        12 => 0,
        _ => 0xff,
    }
}
