// Hyperbolic functions and their inverses.
#pragma once

#include "exponential.hpp"
#include "logarithm.hpp"

namespace math {

// exp(|x|) / 2, which is still finite just after exp overflows.
template <class T> T half_exp(T x) {
  const Scaled<T> power = scaled_exp(at_most(abs(x), exp_limit<T>));
  return scale(power.significand, power.exponent - 1);
}

template <class T> T cosh(T x) { return half_exp(x) + T(0.25) / half_exp(x); }

template <class T> T sinh(T x) {
  const T a = abs(x), near_zero = multiply_add(a * (a * a), sinh_polynomial(a * a), a);
  return copysign(pick(a < 1, near_zero, half_exp(x) - T(0.25) / half_exp(x)), x);
}

template <class T> T tanh(T x) {
  const T growth = expm1(2 * at_most(abs(x), T(20)));
  return copysign(growth / (growth + 2), x);
}

// log(1 + excess), where 1 + excess tends to 2 a and would overflow on the way.
template <class T> T log_of_nearly_twice(T a, T excess) {
  const bool is_large = a > by_type<T>(0x1p30, 0x1p60);
  return log1p(pick(is_large, a, excess)) + pick<T>(is_large, ln_2<T>.high, 0);
}

template <class T> T asinh(T x) {
  const T a = abs(x);
  return copysign(log_of_nearly_twice(a, a + a * a / (1 + sqrt(multiply_add(a, a, T(1))))), x);
}

template <class T> T acosh(T x) {
  const T above_one = x - 1;
  const T excess = above_one + sqrt(multiply_add(above_one, above_one, 2 * above_one));
  return pick(x < 1, not_a_number<T>, log_of_nearly_twice(x, excess));
}

template <class T> T atanh(T x) {
  const T a = abs(x);
  return copysign(log1p(2 * (a / (1 - a))) / 2, x);
}

} // namespace math
