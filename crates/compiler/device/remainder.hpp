// Remainders, which are always exact.
#pragma once

#include "rounding.hpp"

namespace math {

// For a and b that are not negative.
SLOW_PATH double modulo_by_long_division(double a, double b) {
  if (!is_finite(a) || !(b > 0)) return not_a_number<double>;
  if (a < b) return a;
  const Digits dividend = digits_of(a), divisor = digits_of(b);
  uint64_t rest = dividend.digits % divisor.digits;
  for (int shift = dividend.exponent - divisor.exponent; shift > 0; shift -= 11)
    rest = (rest << at_most(shift, 11)) % divisor.digits;
  return ldexp(double(int64_t(rest)), divisor.exponent);
}

template <class T> T fmod(T x, T y) {
  const T a = abs(x), b = abs(y), quotient = trunc(a / b);
  // The quotient is right or one too large, so the difference can be represented.
  const T difference = multiply_add(-quotient, b, a);
  T rest = pick(a < b, a, pick(difference < 0, difference + b, difference));
  if (UNLIKELY(!has_fma_and_rounding || !(quotient < 1 / epsilon<T>))) rest = T(modulo_by_long_division(a, b));
  return copysign(rest, x);
}

template <class T> struct Division {
  T rest;
  int quotient;
};

// Rounds the quotient to the nearest even, and gives its sign and its lowest `bits` bits.
template <int bits, class T> Division<T> divide_to_nearest(T x, T y) {
  const T b = abs(y);
  T rest = fmod(abs(x), b * (1 << bits));
  int quotient = 0;
#pragma unroll
  for (int bit = 1 << (bits - 1); bit != 0; bit /= 2) {
    const bool fits = rest >= b * T(bit);
    rest = pick(fits, rest - b * T(bit), rest);
    quotient += pick(fits, bit, 0);
  }
  const bool rounds_up = (rest > b - rest) | ((rest == b - rest) & (quotient % 2 == 1));
  rest = pick(rounds_up, rest - b, rest);
  quotient = (quotient + rounds_up) % (1 << bits);
  return {pick(has_sign_bit(x), -rest, rest), pick(has_sign_bit(x) != has_sign_bit(y), -quotient, quotient)};
}

template <class T> T remainder(T x, T y) { return divide_to_nearest<1>(x, y).rest; }

// SYCL asks remquo for seven bits.
template <class T> int quotient(T x, T y) { return divide_to_nearest<7>(x, y).quotient; }

} // namespace math
