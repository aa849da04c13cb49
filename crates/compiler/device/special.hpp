// The error and gamma functions.
#pragma once

#include "exponential.hpp"
#include "logarithm.hpp"
#include "trigonometric.hpp"

namespace math {

template <class T> T erf(T x) {
  const T a = at_most(abs(x), by_type<T>(4, 6));
  // Three squarings cost less than an exponential.
  const T root = erfc_root_polynomial(a - 1), fourth_power = (root * root) * (root * root);
  const T near_one = multiply_add(-fourth_power, fourth_power, T(1));
  return copysign(pick(a < 1, multiply_add(a, erf_polynomial(a * a), a), near_one), x);
}

template <class T> T erfc(T x) {
  const T a = at_most(abs(x), by_type<T>(10.5, 28)), inverse = 1 / (a + 3);
  const Wide<T> square = exact_product(a, a);
  const auto [twos, rest] = reduce_exponent(-square.high);
  const T gaussian = exp_near_zero(rest.high + (rest.low - square.low));
  const T tail = scale(gaussian * (erfc_polynomial((a - 3) * inverse) * inverse), twos);
  return pick<T>(a < epsilon<T> / 4, 1, pick(x < 0, 2 - tail, tail));
}

inline Wide<double> log_of_magnitude(Wide<double> x) { return wide_log(abs(x.high)) + Wide<double>{x.low / x.high}; }

// log |gamma(x)|, with a tiny absolute error, where that is finite.
inline Wide<double> wide_lgamma(double x) {
  constexpr double stirling_start = 10;
  const bool is_reflected = x < -stirling_start;
  Wide<double> a = {is_reflected ? -x : x}, divisor = {1};
  for (; a.high < stirling_start; a = a + Wide<double>{1}) divisor = divisor * a;
  if (is_reflected) divisor = exact_product(x, sinpi(x));
  const double correction = stirling_polynomial(1 / (a.high * a.high)) / a.high;
  const Wide<double> half = {0.5}, one = {1};
  const Wide<double> stirling =
      (a - half) * (log_of_magnitude(a) - one) + (half_ln_2pi<double> - half) + Wide<double>{correction};
  return (is_reflected ? ln_pi<double> - stirling : stirling) - log_of_magnitude(divisor);
}

template <class T> bool is_gamma_pole(T x) { return (x <= 0) & (rint(x) == x); }

// SYCL wants 0 at the poles, where C leaves the sign open.
template <class T> int gamma_sign(T x) {
  return pick(is_gamma_pole(x) | is_nan(x), 0, pick((x < 0) & (floor(x / 2) != floor(x) / 2), -1, 1));
}

SLOW_PATH double lgamma(double x) {
  if (is_gamma_pole(x)) return infinity<double>;
  if (!(x < 0x1p1000)) return x * (log(x) - 1);
  if (abs(x - 1) < 0.125) return (x - 1) * lgamma_near_1_polynomial(x - 1) + 0;
  if (abs(x - 2) < 0.125) return (x - 2) * lgamma_near_2_polynomial(x - 2);
  return wide_lgamma(x).value();
}

SLOW_PATH double tgamma(double x) {
  if (abs(x) < epsilon<double> / 4) return 1 / x;
  if (is_gamma_pole(x) || is_nan(x)) return not_a_number<double>;
  return gamma_sign(x) * scaled_exp(wide_lgamma(at_most(x, 200.0))).value();
}

inline float lgamma(float x) { return float(lgamma(double(x))); }
inline float tgamma(float x) { return float(tgamma(double(x))); }

} // namespace math
