// Functions whose results are exact, or rounded once.
#pragma once

#include "wide.hpp"

namespace math {

template <class T> T rint(T x) {
  if constexpr (has_fma_and_rounding) return __builtin_elementwise_rint(x);
  constexpr T all_whole = 1 / epsilon<T>;
  return pick(abs(x) < all_whole, copysign((abs(x) + all_whole) - all_whole, x), x);
}

template <class T> T floor(T x) { return rint(x) - pick<T>(rint(x) > x, 1, 0); }
template <class T> T ceil(T x) { return -floor(-x); }

template <class T> T trunc(T x) {
  if constexpr (has_fma_and_rounding) return __builtin_elementwise_trunc(x);
  return copysign(floor(abs(x)), x);
}

template <class T> T round(T x) { return trunc(x + copysign(T(0.5) - epsilon<T> / 4, x)); }
template <class T> T fraction(T x) { return copysign(pick<T>(is_infinite(x), 0, x - trunc(x)), x); }
template <class T> T fdim(T x, T y) { return pick<T>(x <= y, 0, x - y); }

// The two results of frexp.
template <class T> T significand(T x) {
  return pick(is_finite_nonzero(x), copysign(decompose(abs(x), T(0.5)).significand, x), x);
}
template <class T> int exponent(T x) { return pick(is_finite_nonzero(x), decompose(abs(x), T(0.5)).exponent, 0); }

// Zero and NaN give what glibc defines as FP_ILOGB0 and FP_ILOGBNAN.
template <class T> int ilogb(T x) {
  return pick(is_finite_nonzero(x), exponent(x) - 1, pick(is_infinite(x), INT32_MAX, INT32_MIN));
}

template <class T> T logb(T x) {
  return pick(is_finite_nonzero(x), T(exponent(x) - 1), pick(x == 0, -infinity<T>, abs(x)));
}

template <class T> T ldexp(T x, int shift) {
  if constexpr (has_ldexp) return scale(x, shift);
  constexpr int limit = 2 * exponent_bias<T> - 8;
  return scale(significand(x), clamp(exponent(x) + clamp(shift, -2 * limit, 2 * limit), -limit, limit));
}

template <class T> T scalbln(T x, long shift) { return ldexp(x, int(clamp<long>(shift, INT32_MIN, INT32_MAX))); }

template <class T> T nextafter(T from, T to) {
  const T stepped =
      from_bits<T>(pick((from < to) == (from > 0), to_bits(from) + Bits<T>(1), to_bits(from) - Bits<T>(1)));
  const T next = pick(from == 0, copysign(from_bits<T>(1), to), stepped);
  return pick(is_nan(from) | is_nan(to), from + to, pick(from == to, to, next));
}

// The integer that the significand's digits spell, and the exponent of the last one. For a positive, finite x.
struct Digits {
  uint64_t digits;
  int exponent;
};

inline Digits digits_of(double x) {
  const Scaled<double> parts = decompose(x, 1.0);
  return {uint64_t(to_bits(parts.significand)) << 12 >> 12 | uint64_t(1) << 52, parts.exponent - 52};
}

inline int bit_width(uint128_t x) { return 128 - __builtin_clzg(x, 128); }

// x >> count, with the lowest bit set if anything was lost, so that a later rounding comes out as if it were the first.
inline uint128_t shift_right_sticky(uint128_t x, int count) {
  if (count >= 128) return x != 0;
  return x >> count | ((x >> count << count) != x);
}

// Rounds x * 2^exponent to a format with this many digits, whose smallest number is 2^lowest. Counts in `unit`s.
struct Rounded {
  uint64_t count;
  int unit;
};

inline Rounded round_to_digits(uint128_t x, int exponent, int digits, int lowest) {
  const int unit = at_least(exponent + bit_width(x) - digits, lowest), dropped = unit - exponent - 2;
  const uint64_t quarters = uint64_t(dropped < 0 ? x << -dropped : shift_right_sticky(x, dropped));
  return {(quarters + 1 + (quarters >> 2 & 1)) >> 2, unit};
}

template <class T> T round_integer(uint128_t x, int exponent) {
  const Rounded rounded = round_to_digits(x, exponent, fraction_bits<T> + 1, 1 - exponent_bias<T> - fraction_bits<T>);
  return ldexp(T(int64_t(rounded.count)), rounded.unit);
}

inline float fma(float a, float b, float c) {
  // The product is exact in double. Rounding the sum to odd keeps the second rounding right.
  const Wide<double> sum = exact_sum(double(a) * b, double(c));
  const uint64_t bits = to_bits(sum.high), truncated = bits - ((sum.low < 0) != (sum.high < 0));
  return float(pick(abs(sum.low) > 0, from_bits<double>(truncated | 1), sum.high));
}

SLOW_PATH double fma(double a, double b, double c) {
  if (!is_finite_nonzero(a) || !is_finite_nonzero(b)) return a * b + c;
  if (c == 0) return a * b;
  if (!is_finite(c)) return c;
  struct Term {
    uint128_t digits;
    int exponent;
  };
  // Both terms start near bit 126, and the one with the lower exponent is shifted down.
  const Digits x = digits_of(abs(a)), y = digits_of(abs(b)), z = digits_of(abs(c));
  const Term product = {uint128_t(x.digits) * y.digits << 20, x.exponent + y.exponent - 20};
  const Term addend = {uint128_t(z.digits) << 73, z.exponent - 73};
  const int exponent = at_least(product.exponent, addend.exponent);
  const auto aligned = [&](Term term, bool is_negative) {
    const __int128 magnitude = shift_right_sticky(term.digits, exponent - term.exponent);
    return is_negative ? -magnitude : magnitude;
  };
  const __int128 sum = aligned(product, (a < 0) != (b < 0)) + aligned(addend, c < 0);
  const double magnitude = round_integer<double>(sum < 0 ? -sum : sum, exponent);
  return sum < 0 ? -magnitude : magnitude;
}

} // namespace math
