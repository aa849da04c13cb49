//! The three helpers of a correctly rounded division. Its operands are first scaled, so that Newton's iteration meets
//! no denormal, and the last step undoes that.
//!
//! The published pseudocode gives these scalings one direction only. Here each has the one that makes the sequence
//! divide, which the tests compare with the host's division.

use super::number::Float;

/// The power of two by which operands are scaled.
fn step<F: Float>() -> i32 {
    2 * F::BITS as i32
}

/// Scales `chosen`, which is one of the other two, and says whether the quotient is scaled too.
pub fn scale<F: Float>(chosen: F, denominator: F, numerator: F) -> (F, bool) {
    let step = step::<F>();
    let is_tiny = |value: f64| F::nearest(value).exponent() == 0;
    let only = |operand: F, power| (if chosen == operand { chosen.scaled(power) } else { chosen }, true);
    if numerator.wide() == 0.0 || denominator.wide() == 0.0 {
        return (F::nearest(f64::NAN), false);
    }
    if numerator.exponent() - denominator.exponent() >= (F::BIAS + 1) * 3 / 4 {
        return only(denominator, step);
    }
    if denominator.exponent() == 0 {
        return (chosen.scaled(step), false);
    }
    match (is_tiny(denominator.wide().recip()), is_tiny(numerator.wide() / denominator.wide())) {
        (true, true) => only(denominator, -step),
        (true, false) => (chosen.scaled(-step), false),
        (false, true) => only(numerator, step),
        _ if numerator.exponent() <= F::FRACTION_BITS as i32 + 1 => (chosen.scaled(step), false),
        _ => (chosen, false),
    }
}

/// Rounds once, after the scaling.
pub fn fused_and_scaled<F: Float>(a: F, b: F, quotient: F, is_scaled: bool) -> F {
    let (sum, step) = (a.fma(b, quotient), step::<F>());
    if !is_scaled || quotient.exponent() > F::BIAS {
        return sum.scaled(if is_scaled { step } else { 0 });
    }
    // What the first rounding lost decides a tie in the second.
    let rounded = sum.scaled(-step);
    let half_of_least = F::from_raw(1).scaled(step - 1).wide();
    let lost = a.wide().mul_add(b.wide(), quotient.wide() - sum.wide());
    if (sum.wide() - rounded.scaled(step).wide()).abs() != half_of_least || lost == 0.0 {
        return rounded;
    }
    F::nearest(sum.wide() + half_of_least.copysign(lost)).scaled(-step)
}

/// Gives a quotient its sign, and its special cases.
pub fn fix_up<F: Float>(quotient: F, denominator: F, numerator: F) -> F {
    let exact = numerator.wide() / denominator.wide();
    if [numerator, denominator].iter().any(|operand| operand.wide() == 0.0 || !operand.wide().is_finite()) {
        return F::nearest(exact);
    }
    let magnitude = if numerator.exponent() - denominator.exponent() < -(F::BIAS + F::FRACTION_BITS as i32) {
        0.0
    } else if quotient.exponent() == F::TOP_EXPONENT {
        f64::INFINITY
    } else {
        quotient.wide()
    };
    F::nearest(magnitude.copysign(exact))
}
