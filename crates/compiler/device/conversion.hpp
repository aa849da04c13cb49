// Arithmetic that back ends would leave to a runtime library: 128-bit integers and 16-bit floats.
#pragma once

#include "rounding.hpp"

namespace math {

template <class T> struct QuotientAndRest {
  T quotient;
  T rest;
};

inline QuotientAndRest<uint128_t> divide_unsigned(uint128_t dividend, uint128_t divisor) {
  // Dividing the leading bits by a rounded-up divisor never overshoots, and each step gains about 30 bits.
  const int divisor_shift = at_least(bit_width(divisor) - 32, 0);
  const uint64_t short_divisor = uint64_t(divisor >> divisor_shift) + (divisor_shift != 0);
  uint128_t quotient = 0;
  while (dividend >= divisor && divisor != 0) {
    const int shift = at_least(bit_width(dividend) - 64, divisor_shift);
    const uint128_t step = uint128_t(at_least<uint64_t>(uint64_t(dividend >> shift) / short_divisor, 1))
                           << (shift - divisor_shift);
    quotient += step;
    dividend -= step * divisor;
  }
  return {quotient, dividend};
}

inline uint128_t negate_if(bool condition, uint128_t x) { return condition ? -x : x; }
inline uint128_t magnitude(__int128 x) { return negate_if(x < 0, x); }

inline QuotientAndRest<uint128_t> divide_signed(__int128 dividend, __int128 divisor) {
  const auto [quotient, rest] = divide_unsigned(magnitude(dividend), magnitude(divisor));
  return {negate_if((dividend < 0) != (divisor < 0), quotient), negate_if(dividend < 0, rest)};
}

template <class T> T uitofp(uint128_t x) { return round_integer<T>(x, 0); }
template <class T> T sitofp(__int128 x) { return pick<T>(x < 0, -1, 1) * uitofp<T>(magnitude(x)); }

inline uint128_t to_integer(double x) {
  if (!(abs(x) >= 1 && abs(x) < 0x1p128)) return 0;
  const auto [digits, exponent] = digits_of(abs(x));
  return negate_if(x < 0, exponent < 0 ? digits >> -exponent : uint128_t(digits) << exponent);
}

// The bits of x in a 16-bit format that has this many for its fraction.
inline uint16_t to_narrow_float(double x, int narrow_fraction_bits) {
  const int infinite = 0x7fff >> narrow_fraction_bits << narrow_fraction_bits;
  const int lowest = 2 - (1 << (14 - narrow_fraction_bits)) - narrow_fraction_bits, sign = has_sign_bit(x) << 15;
  if (!is_finite(x)) return sign | infinite | is_nan(x) << (narrow_fraction_bits - 1);
  if (x == 0) return sign;
  const auto [digits, exponent] = digits_of(abs(x));
  const Rounded rounded = round_to_digits(digits, exponent, narrow_fraction_bits + 1, lowest);
  return sign | at_most(((rounded.unit - lowest) << narrow_fraction_bits) + int(rounded.count), infinite);
}

inline float to_bfloat16(float x) {
#ifdef __NVPTX__
  return static_cast<__bf16>(x);
#else
  const auto bits = __builtin_bit_cast(uint32_t, x);
  return from_bits<float>(pick(is_nan(x), bits | 0x400000, bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000);
#endif
}

inline float from_half(uint16_t bits) {
  const uint32_t shifted = uint32_t(bits & 0x7fff) << 13;
  const bool is_special = (bits & 0x7c00) == 0x7c00;
  const float size = pick(is_special, from_bits<float>(shifted | 0x7f800000), from_bits<float>(shifted) * 0x1p112f);
  return pick(bits >> 15 != 0, -size, size);
}

} // namespace math
