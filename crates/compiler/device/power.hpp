// Powers and roots.
#pragma once

#include "exponential.hpp"
#include "logarithm.hpp"
#include "rounding.hpp"

namespace math {

template <class T> T pow(T x, T y) {
  const T magnitude = scaled_exp(wide_log(abs(x)) * y).value();
  const bool is_whole = rint(y) == y, is_odd = is_whole & (rint(y / 2) != y / 2);
  const T result = pick(is_odd, copysign(magnitude, x), magnitude);
  const bool is_one = (x == 1) | (y == 0) | ((x == -1) & is_infinite(y));
  return pick<T>(is_one, 1, pick((x < 0) & (x > -infinity<T>)&!is_whole, not_a_number<T>, result));
}

// Exactly exp(y log(x)), with the NaNs that this implies.
template <class T> T powr(T x, T y) { return scaled_exp(wide_log(x) * y).value(); }

template <class T> Wide<T> to_wide(int n) { return ordered_sum(T(n & ~0xff), T(n & 0xff)); }

template <class T> T pown(T x, int n) {
  const T magnitude = scaled_exp(wide_log(abs(x)) * to_wide<T>(n)).value();
  return pick<T>(n == 0, 1, pick(n % 2 != 0, copysign(magnitude, x), magnitude));
}

template <class T> T rootn(T x, int n) {
  const T magnitude = scaled_exp(wide_log(abs(x)) * (T(1) / to_wide<T>(n))).value();
  return pick(n % 2 != 0, copysign(magnitude, x), pick((n == 0) | (x < 0), not_a_number<T>, magnitude));
}

template <class T> T cbrt(T x) {
  const Scaled<T> parts = decompose(abs(x), T(0x1.6a09e6p-1));
  const Whole<float> thirds = nearest_whole(float(parts.exponent), 1 / 3.0f);
  const int rest = parts.exponent - 3 * thirds.integer;
  const T cube = parts.significand * power_of_two<T>(rest);
  T root = cbrt_polynomial(float(parts.significand - 1)) * pick(rest == 0, 1.0f, pick(rest > 0, 1.259921f, 0.7937005f));
  // Newton's steps. In the last, the error of the cube is all that matters.
  if constexpr (!is_float<T>) root -= multiply_add(root * root, root, -cube) / (3 * root * root);
  const Wide<T> square = exact_product(root, root);
  root -= multiply_add(square.low, root, residual(square.high, root, -cube)) / (3 * square.high);
  return pick(is_finite_nonzero(x), copysign(root * power_of_two<T>(thirds.integer), x), x);
}

template <class T> T hypot(T x, T y) {
  constexpr T large = by_type<T>(0x1p50, 0x1p500), step = by_type<T>(0x1p100, 0x1p700);
  const T size = abs(x) + abs(y);
  const auto factor = [&](T if_large) {
    return pick(size > large, if_large, pick(size < 1 / large, 1 / if_large, T(1)));
  };
  const T a = x * factor(1 / step), b = y * factor(1 / step);
  return pick(is_infinite(x) | is_infinite(y), infinity<T>, sqrt(multiply_add(a, a, b * b)) * factor(step));
}

template <class T> T rsqrt(T x) {
#ifdef __AVX512F__
  // The series of (1 - error)^(-1/2). The error is NaN for zero and infinity, where the estimate is exact.
  const T estimate = avx512::estimate_rsqrt(x), error = multiply_add(-(x * estimate), estimate, T(1));
  const T series = is_float<T> ? T(0.5) : polynomial<T>(error, {0.5, 0.375, 0.3125, 0.2734375});
  return pick(is_nan(error), estimate, multiply_add(estimate * series, error, estimate));
#else
  return 1 / sqrt(x);
#endif
}

#ifdef __NVPTX__
inline float rsqrt(float x) { return __nvvm_rsqrt_approx_f(x); }
inline double rsqrt(double x) { return __nvvm_rsqrt_approx_d(x); }
#elif defined(__AMDGCN__)
// The instruction flushes subnormal numbers.
inline float rsqrt(float x) {
  const bool is_tiny = x < smallest_normal<float>;
  return __builtin_amdgcn_rsqf(x * pick(is_tiny, 0x1p24f, 1.0f)) * pick(is_tiny, 0x1p12f, 1.0f);
}
#endif

} // namespace math
