// Exponentials. Each splits its argument into n ln(2) + r, and multiplies a polynomial in r by 2^n.
#pragma once

#include "coefficients.hpp"

namespace math {

// Beyond this, exp is zero or infinite, even after a modest factor.
template <class T> constexpr T exp_limit = by_type<T>(120, 800);

template <class T> T exp_near_zero(T r) { return multiply_add(multiply_add(exp_polynomial(r), r, T(1)), r, T(1)); }

template <class T> struct ReducedExponent {
  int twos;
  Wide<T> rest;
};

// For |x| up to about twice exp_limit.
template <class T> ReducedExponent<T> reduce_exponent(T x) {
  const Whole<T> n = nearest_whole(x, log2_e<T>.high);
  return {n.integer, {multiply_add(n.real, -short_ln_2<T>.high, x), n.real * -short_ln_2<T>.low}};
}

template <class T> Scaled<T> scaled_exp(T x) {
  const auto [twos, rest] = reduce_exponent(x);
  return {exp_near_zero(rest.value()), twos};
}

// Accurate enough that a power which can be represented comes out exactly.
template <class T> Scaled<T> scaled_exp(Wide<T> x) {
  auto [twos, rest] = reduce_exponent(clamp(x.high, -exp_limit<T>, exp_limit<T>));
  rest.low += pick<T>(abs(x.high) < exp_limit<T>, x.low, 0);
  const T r = rest.value();
  const Wide<T> linear = ordered_sum(T(1), rest.high);
  return {linear.high + (linear.low + multiply_add(r * r, exp_polynomial(r), rest.low)), twos};
}

template <class T> T exp(T x) {
  x = clamp(x, -exp_limit<T>, exp_limit<T>);
#ifdef __AVX512F__
  const T twos = nearest_whole(x, log2_e<T>.high).real;
  const T rest = multiply_add(twos, -short_ln_2<T>.low, multiply_add(twos, -short_ln_2<T>.high, x));
  return avx512::scale(exp_near_zero(rest), twos);
#else
  return scaled_exp(x).value();
#endif
}

template <class T> T exp2(T x) {
  x = clamp(x, T(-1.5) * exp_limit<T>, T(1.5) * exp_limit<T>);
  const Whole<T> n = nearest_whole(x, T(1));
  return scale(exp_near_zero((x - n.real) * ln_2<T>.high), n.integer);
}

template <class T> T exp10(T x) { return scaled_exp(ln_10<T> * x).value(); }

template <class T> T expm1(T x) {
  const auto [twos, rest] = reduce_exponent(clamp(x, T(-40), by_type<T>(89, 710)));
  const T r = rest.value(), tail = multiply_add(r * r, expm1_polynomial(r), rest.low);
  // Working with half of the result keeps 2^n finite.
  const T half = power_of_two<T>(twos - 1);
  return pick(abs(x) < epsilon<T> / 4, x, 2 * multiply_add(half, tail, multiply_add(half, rest.high, half - T(0.5))));
}

#ifdef __AMDGCN__
// The back end builds these from the hardware's exp2, within one ulp.
inline float exp(float x) { return __builtin_expf(x); }
inline float exp2(float x) { return __builtin_exp2f(x); }
#elif defined(__NVPTX__)
inline float exp2(float x) { return __nvvm_ex2_approx_f(x); }

inline float exp(float x) {
  x = clamp(x, -exp_limit<float>, exp_limit<float>);
  const Whole<float> n = nearest_whole(x, log2_e<float>.high);
  const float rest = multiply_add(x, log2_e<float>.low, multiply_add(x, log2_e<float>.high, -n.real));
  return scale(__nvvm_ex2_approx_ftz_f(rest), n.integer);
}
#endif

} // namespace math
