// Numbers of twice the precision, as unevaluated sums.
#pragma once

#include "number.hpp"

namespace math {

template <class T> struct Wide {
  T high = 0;
  T low = 0;

  T value() const { return high + low; }
};

// Exact if |larger| >= |smaller|, or if larger is zero.
template <class T> Wide<T> ordered_sum(T larger, T smaller) {
  const T sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

template <class T> Wide<T> exact_sum(T a, T b) {
  const T sum = a + b, from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

template <class T> Wide<T> exact_product(T a, T b) {
  const T product = a * b;
  if constexpr (has_fma_and_rounding) return {product, multiply_add(a, b, -product)};
  // Halves of significands multiply without rounding, if one is split to the nearest. That is `a`, so b may be huge.
  constexpr Bits<T> last_kept = Bits<T>(1) << (fraction_bits<T> / 2 + 1);
  const T a_high = from_bits<T>((to_bits(a) + last_kept / 2) & -last_kept), a_low = a - a_high;
  const T b_high = from_bits<T>(to_bits(b) & -last_kept), b_low = b - b_high;
  return {product, (((a_high * b_high - product) + a_high * b_low) + a_low * b_high) + a_low * b_low};
}

// a * b + c, accurate even where the two nearly cancel.
template <class T> T residual(T a, T b, T c) {
  if constexpr (has_fma_and_rounding) return multiply_add(a, b, c);
  const Wide<T> product = exact_product(a, b);
  return (product.high + c) + product.low;
}

template <class T> Wide<T> operator-(Wide<T> a) { return {-a.high, -a.low}; }

template <class T> Wide<T> operator+(Wide<T> a, Wide<T> b) {
  const Wide<T> sum = exact_sum(a.high, b.high);
  return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

template <class T> Wide<T> operator-(Wide<T> a, Wide<T> b) { return a + -b; }

// If a product overflows, its high part is still right.
template <class T> Wide<T> operator*(Wide<T> a, T b) {
  const Wide<T> product = exact_product(a.high, b);
  return {product.high, multiply_add(a.low, b, product.low)};
}

template <class T> Wide<T> operator*(Wide<T> a, Wide<T> b) {
  const Wide<T> product = a * b.high;
  return {product.high, multiply_add(a.high, b.low, product.low)};
}

template <class T> Wide<T> operator/(T a, Wide<T> b) {
  const T inverse = 1 / b.high, quotient = a * inverse;
  return {quotient, multiply_add(-quotient, b.low, residual(-quotient, b.high, a)) * inverse};
}

} // namespace math
