// Logarithms. Each splits its argument into 2^n (1 + f), with f near zero.
#pragma once

#include "coefficients.hpp"

namespace math {

template <class T> struct ReducedLogarithm {
  T twos;
  T f;
};

template <class T> ReducedLogarithm<T> reduce_logarithm(T x) {
  constexpr T lowest = 0x1.6a09e6p-1; // about sqrt(1/2)
#ifdef __AVX512F__
  const T significand = avx512::significand(x), twos = avx512::exponent(x);
  const bool is_high = significand >= 2 * lowest;
  return {pick(is_high, twos + 1, twos), pick(is_high, significand / 2, significand) - 1};
#else
  const Scaled<T> parts = decompose(x, lowest);
  return {T(parts.exponent), parts.significand - 1};
#endif
}

// log(1 + f) - f.
inline float log_tail(float f) { return f * f * log_polynomial(f); }

// For double a division pays: log(1 + f) = 2 atanh(s), and 2 s = f - s f.
inline double log_tail(double f) {
  const double s = f / (2 + f), half_square = 0.5 * f * f;
  return multiply_add(s, multiply_add(s * s, atanh_polynomial(s * s), half_square), -half_square);
}

// `result`, unless x is zero, negative, infinite or NaN.
template <class T> T with_logarithm_limits(T x, T result) {
#ifdef __AVX512F__
  return avx512::fix_up(result, x, 0x03530422);
#else
  return pick(x > 0, pick(x == infinity<T>, x, result), pick(x == 0, -infinity<T>, not_a_number<T>));
#endif
}

template <class T> T log_from_parts(ReducedLogarithm<T> x, T tail) {
  return multiply_add(x.twos, short_ln_2<T>.high, x.f + multiply_add(x.twos, short_ln_2<T>.low, tail));
}

template <class T> T log(T x) {
  const ReducedLogarithm<T> reduced = reduce_logarithm(x);
  return with_logarithm_limits(x, log_from_parts(reduced, log_tail(reduced.f)));
}

template <class T> T log1p(T x) {
  const T sum = 1 + x, lost = x - (sum - 1);
  const ReducedLogarithm<T> reduced = reduce_logarithm(sum);
  return pick(x == 0, x, with_logarithm_limits(sum, log_from_parts(reduced, log_tail(reduced.f) + lost / sum)));
}

template <class T> T log_times(T f, Wide<T> factor) {
  return multiply_add(f, factor.high, multiply_add(f, factor.low, log_tail(f) * factor.high));
}

template <class T> T log2(T x) {
  const auto [twos, f] = reduce_logarithm(x);
  return with_logarithm_limits(x, twos + log_times(f, log2_e<T>));
}

template <class T> T log10(T x) {
  const auto [twos, f] = reduce_logarithm(x);
  const T small_part = multiply_add(twos, short_log10_2<T>.low, log_times(f, log10_e<T>));
  return with_logarithm_limits(x, multiply_add(twos, short_log10_2<T>.high, small_part));
}

// With about ten more bits than T has, which an exponential of it needs.
template <class T> Wide<T> wide_log(T x) {
  const auto [twos, f] = reduce_logarithm(x);
  const Wide<T> s = f / ordered_sum(T(2), f), square = s * s;
  Wide<T> series = ordered_sum(two_thirds<T>.high, square.high * atanh_tail_polynomial(square.high));
  series.low += two_thirds<T>.low;
  const Wide<T> tail = s * square * series;
  const Wide<T> head = ordered_sum(twos * short_ln_2<T>.high, 2 * s.high), sum = ordered_sum(head.high, tail.high);
  const T low = multiply_add(twos, short_ln_2<T>.low, (head.low + sum.low) + multiply_add(T(2), s.low, tail.low));
  const Wide<T> result = ordered_sum(sum.high, low);
  return {with_logarithm_limits(x, result.high), result.low};
}

#ifdef __AMDGCN__
// The back end builds these from the hardware's log2.
inline float log(float x) { return __builtin_logf(x); }
inline float log2(float x) { return __builtin_log2f(x); }
#endif

} // namespace math
