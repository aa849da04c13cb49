//! Floating-point operations, in IEEE mode with denormals on.

use super::division;
use super::lanes::{Operation, comparison, each};
use super::number::Float;
use half::f16;
use std::f64::consts::TAU;

pub fn operation(name: &str) -> Option<Operation> {
    special(name).or_else(|| match name.rsplit_once('_')? {
        (stem, "f16") => typed::<f16>(stem),
        (stem, "f32") => typed::<f32>(stem),
        (stem, "f64") => typed::<f64>(stem),
        _ => None,
    })
}

fn typed<F: Float>(stem: &str) -> Option<Operation> {
    let exact = |function: fn(f64) -> f64| each(move |a: F| F::nearest(function(a.wide())));
    let approximate = |function: fn(f64) -> f64| each(move |a: F| approximation(a, function));
    Some(match stem {
        "add" => each(|a: F, b: F| F::nearest(a.wide() + b.wide())),
        "sub" => each(|a: F, b: F| F::nearest(a.wide() - b.wide())),
        "subrev" => each(|a: F, b: F| F::nearest(b.wide() - a.wide())),
        "mul" => each(|a: F, b: F| F::nearest(a.wide() * b.wide())),
        "fma" | "fmac" | "fmaak" | "fmamk" => each(F::fma),
        "mad" | "mac" | "madak" | "madmk" => each(unfused::<F>),
        "min" => each(min::<F>),
        "max" => each(max::<F>),
        "min3" => each(|a: F, b: F, c: F| min(min(a, b), c)),
        "max3" => each(|a: F, b: F, c: F| max(max(a, b), c)),
        "med3" => each(median::<F>),
        "trunc" => exact(f64::trunc),
        "floor" => exact(f64::floor),
        "ceil" => exact(f64::ceil),
        "rndne" => exact(f64::round_ties_even),
        "fract" => each(fraction::<F>),
        "frexp_mant" => exact(|a| libm::frexp(a).0),
        "frexp_exp_i32" => each(|a: F| libm::frexp(a.wide()).1),
        "ldexp" => each(F::scaled),
        "rcp" | "rcp_iflag" => approximate(f64::recip),
        "sqrt" => approximate(f64::sqrt),
        "rsq" => approximate(|a| a.sqrt().recip()),
        "exp" => approximate(f64::exp2),
        "log" => approximate(f64::log2),
        "sin" => exact(|turns| (turns % 1.0 * TAU).sin()),
        "cos" => exact(|turns| (turns % 1.0 * TAU).cos()),
        "div_scale" => each(division::scale::<F>),
        "div_fmas" => each(division::fused_and_scaled::<F>),
        "div_fixup" => each(division::fix_up::<F>),
        "cmp_class" | "cmpx_class" => each(|a: F, classes: u32| classes >> a.class() & 1 == 1),
        "cvt_i32" => each(|a: F| a.wide() as i32),
        "cvt_u32" => each(|a: F| a.wide() as u32),
        "cvt_f16" => each(|a: F| f16::nearest(a.wide())),
        "cvt_f32" => each(|a: F| a.wide() as f32),
        "cvt_f64" => each(F::wide),
        _ => return comparison::<F>(stem),
    })
}

/// Operations that exist for one format only.
fn special(name: &str) -> Option<Operation> {
    Some(match name {
        "cvt_f16_i16" => each(|a: i16| f16::nearest(a.into())),
        "cvt_f16_u16" => each(|a: u16| f16::nearest(a.into())),
        "cvt_i16_f16" => each(|a: f16| a.wide() as i16),
        "cvt_u16_f16" => each(|a: f16| a.wide() as u16),
        "cvt_f32_i32" => each(|a: i32| a as f32),
        "cvt_f32_u32" => each(|a: u32| a as f32),
        "cvt_f64_i32" => each(|a: i32| f64::from(a)),
        "cvt_f64_u32" => each(|a: u32| f64::from(a)),
        "cvt_flr_i32_f32" => each(|a: f32| a.floor() as i32),
        "cvt_rpi_i32_f32" => each(|a: f32| (a + 0.5).floor() as i32),
        "ldexp_f16" => each(|a: f16, power: i16| a.scaled(power.into())),
        "frexp_exp_i16_f16" => each(|a: f16| libm::frexp(a.wide()).1 as i16),
        "trig_preop_f64" => each(segment_of_two_over_pi),
        "fma_mix_f32" => each(f32::mul_add),
        "fma_mixlo_f16" => each(|a: f32, b: f32, c: f32| f16::from_f32(a.mul_add(b, c))),
        "mad_mix_f32" => each(unfused::<f32>),
        "mad_mixlo_f16" => each(|a: f32, b: f32, c: f32| f16::from_f32(unfused(a, b, c))),
        _ => {
            let byte: usize = name.strip_prefix("cvt_f32_ubyte")?.parse().ok()?;
            each(move |a: u32| f32::from(a.to_le_bytes()[byte]))
        }
    })
}

/// Keeps the hardware's faults, for which code must make up: singles have no denormals, and doubles are good only to
/// 2^29 units in the last place.
fn approximation<F: Float>(a: F, function: fn(f64) -> f64) -> F {
    match F::BITS {
        32 => F::nearest(function(a.flushed().wide())).flushed(),
        // Newton's iteration cannot correct an estimate for these, yet AMD's division rounds correctly.
        64 if a.raw().trailing_ones() >= F::FRACTION_BITS => F::nearest(function(a.wide())),
        64 => F::from_raw(function(a.wide()).to_bits() & !((1 << 28) - 1)),
        _ => F::nearest(function(a.wide())),
    }
}

/// 53 bits of 2/π, scaled to their place. A large argument skips those that give only whole turns.
fn segment_of_two_over_pi(argument: f64, segment: u32) -> f64 {
    #[rustfmt::skip]
    const FRACTION: [u64; 19] = [
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
        0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
        0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
    ];
    let skipped = segment as usize % 32 * 53 + (argument.exponent() - 1077).max(0) as usize;
    let bit = |index: usize| FRACTION.get(index / 64).map_or(0, |word| word >> (63 - index % 64) & 1);
    let bits = (skipped..skipped + 53).fold(0, |bits, index| bits << 1 | bit(index));
    (bits as f64).scaled(if argument.exponent() >= 1968 { 128 } else { 0 } - 53 - skipped as i32)
}

/// It never has denormals.
fn unfused<F: Float>(a: F, b: F, c: F) -> F {
    let product = F::nearest(a.flushed().wide() * b.flushed().wide()).flushed();
    F::nearest(product.wide() + c.flushed().wide()).flushed()
}

/// It stays below one.
fn fraction<F: Float>(a: F) -> F {
    let (result, one) = (F::nearest(a.wide() - a.wide().floor()), F::nearest(1.0));
    if result == one { F::from_raw(one.raw() - 1) } else { result }
}

fn min<F: Float>(a: F, b: F) -> F {
    choose(a, b, a < b || a == b && a.is_negative())
}

fn max<F: Float>(a: F, b: F) -> F {
    choose(a, b, a > b || a == b && b.is_negative())
}

/// A quiet NaN loses, and a signalling one wins.
fn choose<F: Float>(a: F, b: F, prefers_first: bool) -> F {
    match [a, b].into_iter().find(|value| value.is_signalling()) {
        Some(signalling) => signalling.quieted(),
        None if prefers_first || b.wide().is_nan() => a,
        None => b,
    }
}

fn median<F: Float>(a: F, b: F, c: F) -> F {
    if [a, b, c].iter().any(|value| value.wide().is_nan()) {
        return min(min(a, b), c);
    }
    max(min(a, b), min(max(a, b), c))
}
