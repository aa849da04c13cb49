//! The three floating-point formats. Doubles are wide enough to round the others' basic operations correctly.

use super::lanes::{Lane, Type};
use crate::wave::{Plane, join};
use half::f16;

pub trait Float: Lane {
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    const FRACTION_BITS: u32;
    /// The exponent field of infinities and NaNs.
    const TOP_EXPONENT: i32 = (1 << (Self::BITS - 1 - Self::FRACTION_BITS)) - 1;
    const BIAS: i32 = Self::TOP_EXPONENT / 2;

    fn wide(self) -> f64;
    fn nearest(value: f64) -> Self;

    fn fma(self, factor: Self, addend: Self) -> Self;

    fn is_negative(self) -> bool {
        self.raw() >> (Self::BITS - 1) == 1
    }

    /// With its bias.
    fn exponent(self) -> i32 {
        (self.raw() >> Self::FRACTION_BITS) as i32 & Self::TOP_EXPONENT
    }

    fn is_signalling(self) -> bool {
        self.wide().is_nan() && self.raw() >> (Self::FRACTION_BITS - 1) & 1 == 0
    }

    fn quieted(self) -> Self {
        Self::from_raw(self.raw() | 1 << (Self::FRACTION_BITS - 1))
    }

    /// A denormal becomes zero.
    fn flushed(self) -> Self {
        if self.exponent() == 0 { Self::from_raw(self.raw() & 1 << (Self::BITS - 1)) } else { self }
    }

    fn scaled(self, power: i32) -> Self {
        Self::nearest(libm::ldexp(self.wide(), power))
    }

    /// The bit that `v_cmp_class` tests.
    fn class(self) -> u32 {
        let magnitude = match (self.exponent(), self.wide()) {
            (_, value) if value.is_nan() => return u32::from(!self.is_signalling()),
            (_, 0.0) => 0,
            (0, _) => 1,
            (_, value) => 2 + u32::from(value.is_infinite()),
        };
        if self.is_negative() { 5 - magnitude } else { 6 + magnitude }
    }
}

impl Float for f16 {
    const FRACTION_BITS: u32 = 10;

    fn wide(self) -> f64 {
        self.to_f64()
    }

    /// Goes through single precision, rounded to odd so that the second rounding is the only one that counts.
    fn nearest(value: f64) -> Self {
        let nearest = value as f32;
        if !nearest.is_finite() || f64::from(nearest) == value {
            return Self::from_f32(nearest);
        }
        let towards_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
        Self::from_f32(f32::from_bits(towards_zero | 1))
    }

    fn fma(self, factor: Self, addend: Self) -> Self {
        Self::nearest(self.wide() * factor.wide() + addend.wide())
    }
}

macro_rules! native_float {
    ($($ty:ty),*) => {$(
        impl Float for $ty {
            const FRACTION_BITS: u32 = Self::MANTISSA_DIGITS - 1;

            fn wide(self) -> f64 {
                self.into()
            }

            fn nearest(value: f64) -> Self {
                value as Self
            }

            fn fma(self, factor: Self, addend: Self) -> Self {
                self.mul_add(factor, addend)
            }
        }
    )*};
}

native_float!(f32, f64);

/// The `clamp` modifier, under which a NaN becomes zero.
pub fn clamp(ty: Option<Type>, [low, high]: &mut [Plane; 2], count: usize) {
    fn typed<F: Float>(bits: u64) -> u64 {
        let value = F::from_raw(bits).wide();
        F::nearest(if value > 0.0 { value.min(1.0) } else { 0.0 }).raw()
    }
    let clamp = match ty {
        Some(Type::F16) => typed::<f16>,
        Some(Type::F32) => typed::<f32>,
        _ => typed::<f64>,
    };
    for (low, high) in low.iter_mut().zip(high).take(count) {
        let bits = clamp(join(*low, *high));
        (*low, *high) = (bits as u32, (bits >> 32) as u32);
    }
}
