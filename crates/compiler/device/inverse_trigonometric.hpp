// Angles from ratios.
#pragma once

#include "coefficients.hpp"

namespace math {

// quarters * pi / 2 - angle.
template <class T> T short_of(int quarters, T angle) {
  return pi<T>.high / 2 * T(quarters) - (angle - pi<T>.low / 2 * T(quarters));
}

// asin(a) up to a = 1/2, and beyond that acos(a), which is twice the arcsine of sqrt((1 - a) / 2).
template <class T> T smaller_arc(T a) {
  const bool is_small = a <= T(0.5);
  const T square = pick(is_small, a * a, (1 - a) / 2), factor = pick(is_small, a, 2 * sqrt(square));
  return multiply_add(factor * square, asin_polynomial(square), factor);
}

template <class T> T asin(T x) {
  const T arc = smaller_arc(abs(x));
  return copysign(pick(abs(x) <= T(0.5), arc, short_of(1, arc)), x);
}

template <class T> T acos(T x) {
  const T arc = smaller_arc(abs(x));
  return pick(abs(x) <= T(0.5), short_of(1, copysign(arc, x)), pick(x > 0, arc, short_of(2, arc)));
}

// The arctangent of `ratio`, which is from 0 to 1, or of its inverse.
template <class T> T first_quadrant_angle(T ratio, bool is_inverted) {
  const T angle = multiply_add(ratio * (ratio * ratio), atan_polynomial(ratio * ratio), ratio);
  return pick(is_inverted, short_of(1, angle), pick(ratio == 1, pi<T>.high / 4, angle));
}

template <class T> T atan(T x) {
  const T a = abs(x);
  return copysign(first_quadrant_angle(pick(a > 1, 1 / a, a), a > 1), x);
}

template <class T> T atan2(T y, T x) {
  const T a = abs(y), b = abs(x), ratio = pick(a > b, b, a) / pick(a > b, a, b);
  // Two zeros or two infinities do not divide.
  const T angle = first_quadrant_angle(pick(a == b, pick<T>(a == 0, 0, 1), ratio), a > b);
  return copysign(pick(has_sign_bit(x), short_of(2, angle), angle), y);
}

// Dividing, unlike multiplying by the inverse, makes quarters and halves exact.
template <class T> T asinpi(T x) { return asin(x) / pi<T>.high; }
template <class T> T acospi(T x) { return acos(x) / pi<T>.high; }
template <class T> T atanpi(T x) { return atan(x) / pi<T>.high; }
template <class T> T atan2pi(T y, T x) { return atan2(y, x) / pi<T>.high; }

} // namespace math
