// Complex functions, with the branch cuts, signed zeros and infinities of C's Annex G.
#pragma once

#include "hyperbolic.hpp"
#include "inverse_trigonometric.hpp"
#include "power.hpp"
#include "trigonometric.hpp"

namespace math {

template <class T> struct Complex {
  T re;
  T im;

  bool is_infinite() const { return math::is_infinite(re) | math::is_infinite(im); }
  bool is_finite() const { return math::is_finite(re) & math::is_finite(im); }
  bool is_all_nan() const { return is_nan(re) & is_nan(im); }
  T size() const { return __builtin_elementwise_maxnum(abs(re), abs(im)); }
  Complex times(T factor) const { return {re * factor, im * factor}; }
  Complex times_i() const { return {-im, re}; }
  Complex over_i() const { return {im, -re}; }
  Complex conjugate() const { return {re, -im}; }

  // Where an infinity points. Of a finite number, only the NaNs are dropped.
  Complex direction() const {
    const auto part = [&](T x) {
      return copysign(pick(is_infinite(), T(math::is_infinite(x)), pick(is_nan(x), T(0), x)), x);
    };
    return {part(re), part(im)};
  }
};

template <class T> Complex<T> plain_product(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class T> Complex<T> multiply(Complex<T> a, Complex<T> b) {
  const Complex<T> product = plain_product(a, b);
  if (!product.is_all_nan() || !(a.is_infinite() || b.is_infinite())) return product;
  return plain_product(a.direction(), b.direction()).times(infinity<T>);
}

template <class T> Complex<T> divide(Complex<T> a, Complex<T> b) {
  // Near 1, neither the products nor the squares overflow.
  const auto twos = [](Complex<T> z) { return clamp(exponent(z.size()), 1 - exponent_bias<T>, exponent_bias<T> - 1); };
  const Complex<T> top = a.times(power_of_two<T>(-twos(a))), bottom = b.times(power_of_two<T>(-twos(b)));
  const Complex<T> product = plain_product(top, bottom.conjugate());
  const T norm = multiply_add(bottom.re, bottom.re, bottom.im * bottom.im);
  const Complex<T> quotient = {ldexp(product.re / norm, twos(a) - twos(b)),
                               ldexp(product.im / norm, twos(a) - twos(b))};
  if (!UNLIKELY(quotient.is_all_nan())) return quotient;
  if (b.re == 0 && b.im == 0) return a.times(copysign(infinity<T>, b.re));
  const Complex<T> direction = plain_product(a.direction(), b.direction().conjugate());
  if (a.is_infinite() && b.is_finite()) return direction.times(infinity<T>);
  return b.is_infinite() && a.is_finite() ? direction.times(0) : quotient;
}

template <class T> T cabs(Complex<T> z) { return hypot(z.re, z.im); }
template <class T> T carg(Complex<T> z) { return atan2(z.im, z.re); }
template <class T> Complex<T> cproj(Complex<T> z) {
  return z.is_infinite() ? Complex<T>{infinity<T>, copysign(T(0), z.im)} : z;
}

// a * b, except that a zero wins over an infinity or a NaN.
template <class T> T product_keeping_zero(T a, T b) {
  return pick((a == 0) | (b == 0), copysign(T(0), a) * copysign(T(1), b), a * b);
}

// exp(x) 2^shift (cos(y), sin(y)), which may be finite where exp(x) is not.
template <class T> Complex<T> exp_times_rotation(T x, T y, int shift) {
  const Scaled<T> power = scaled_exp(clamp(x, -2 * exp_limit<T>, 2 * exp_limit<T>));
  const auto part = [&](T ratio) {
    return ldexp(product_keeping_zero(ratio, power.significand), power.exponent + shift);
  };
  if (is_infinite(x) && !is_finite(y)) return x < 0 ? Complex<T>{0, 0} : Complex<T>{x, not_a_number<T>};
  return {part(cos(y)), part(sin(y))};
}

template <class T> Complex<T> cexp(Complex<T> z) { return exp_times_rotation(z.re, z.im, 0); }

template <class T> Complex<T> clog(Complex<T> z) {
  const T size = z.size();
  // Near the unit circle the logarithm is small, and needs all of |z|^2 - 1.
  const Wide<T> excess = exact_product(z.re, z.re) + Wide<T>{-1} + exact_product(z.im, z.im);
  const int twos = exponent(size);
  const T far = multiply_add(T(twos), ln_2<T>.high, log(hypot(ldexp(z.re, -twos), ldexp(z.im, -twos))));
  return {pick((size > T(0.25)) & (size < 4), log1p(excess.high) / 2, far), carg(z)};
}

template <class T> Complex<T> cpow(Complex<T> base, Complex<T> power) {
  if (power.re == 0 && power.im == 0) return {1, 0};
  return cexp(multiply(power, clog(base)));
}

template <class T> Complex<T> csqrt(Complex<T> z) {
  const T root_of_factor = pick(z.size() > 1, T(0.5), 1 / epsilon<T>);
  const Complex<T> scaled = z.times(root_of_factor * root_of_factor);
  const T larger = pick(z.is_infinite(), infinity<T>, sqrt((abs(scaled.re) + cabs(scaled)) / 2) / root_of_factor);
  const T smaller = pick(is_infinite(z.im), infinity<T>, pick<T>(larger == 0, 0, abs(z.im) / (2 * larger)));
  return {pick(z.re < 0, smaller, larger), copysign(pick(z.re < 0, larger, smaller), z.im)};
}

// Beyond this, exp(-x) vanishes beside exp(x).
template <class T> constexpr T one_sided = 20;

template <class T> Complex<T> ccosh(Complex<T> z) {
  if (abs(z.re) > one_sided<T>) return exp_times_rotation(abs(z.re), copysign(T(1), z.re) * z.im, -1);
  return {cosh(z.re) * cos(z.im), product_keeping_zero(sinh(z.re), sin(z.im))};
}

template <class T> Complex<T> csinh(Complex<T> z) {
  const T sign = copysign(T(1), z.re);
  if (abs(z.re) > one_sided<T>) return exp_times_rotation(abs(z.re), sign * z.im, -1).times(sign);
  return {product_keeping_zero(sinh(z.re), cos(z.im)), product_keeping_zero(cosh(z.re), sin(z.im))};
}

template <class T> Complex<T> ctanh(Complex<T> z) {
  const T sine = sin(z.im), cosine = cos(z.im);
  if (abs(z.re) > one_sided<T> && (is_finite(z.im) || is_infinite(z.re))) {
    const T decay = pick<T>(is_infinite(z.re), 0, exp(-abs(z.re)));
    return {copysign(T(1), z.re), product_keeping_zero(4 * sine * cosine * decay, decay)};
  }
  const T growth = sinh(z.re), denominator = multiply_add(growth, growth, cosine * cosine);
  return {pick(z.re == 0, z.re, growth * cosh(z.re) / denominator), pick(z.im == 0, z.im, sine * cosine / denominator)};
}

template <class T> Complex<T> ccos(Complex<T> z) { return ccosh(z.times_i()); }
template <class T> Complex<T> csin(Complex<T> z) { return csinh(z.times_i()).over_i(); }
template <class T> Complex<T> ctan(Complex<T> z) { return ctanh(z.times_i()).over_i(); }

// Beyond this, the inverse functions equal their asymptotes.
template <class T> bool is_remote(Complex<T> z) { return z.is_infinite() | (abs(z.re) + abs(z.im) > 1 / epsilon<T>); }

// Kahan's formulas, which go through sqrt(1 - z) and sqrt(1 + z) so that nothing cancels.
template <class T> Complex<T> cacos(Complex<T> z) {
  if (is_remote(z)) return {atan2(abs(z.im), z.re), copysign(clog(z).re + ln_2<T>.high, -z.im)};
  const Complex<T> below = csqrt<T>({1 - z.re, -z.im}), above = csqrt<T>({1 + z.re, z.im});
  return {pick(z.re == 0, pi<T>.high / 2, 2 * atan2(below.re, above.re)),
          asinh(plain_product(above.conjugate(), below).im)};
}

template <class T> Complex<T> casin(Complex<T> z) {
  const Complex<T> below = csqrt<T>({1 - z.re, -z.im}), above = csqrt<T>({1 + z.re, z.im});
  const T angle = atan2(z.re, pick(is_remote(z), abs(z.im), plain_product(below, above).re));
  return {pick(z.re == 0, z.re, angle), -cacos(z).im};
}

template <class T> Complex<T> casinh(Complex<T> z) { return casin(z.over_i()).times_i(); }

template <class T> Complex<T> cacosh(Complex<T> z) {
  const Complex<T> angle = cacos(z);
  return {abs(angle.im), copysign(angle.re, z.im)};
}

template <class T> Complex<T> catanh(Complex<T> z) {
  const T x = abs(z.re), y = z.im;
  if (is_remote(z)) {
    const T half_length = hypot(x / 2, y / 2), re = pick<T>(z.is_infinite(), 0, x / half_length / 4 / half_length);
    return {copysign(re, z.re), pick(is_nan(y), y, copysign(pi<T>.high / 2, y))};
  }
  // At the poles, y^2 alone would underflow.
  const bool is_near_pole = (x == 1) & (abs(y) < epsilon<T>);
  const T re =
      pick(is_near_pole, (ln_2<T>.high - log(abs(y))) / 2, log1p(4 * x / multiply_add(1 - x, 1 - x, y * y)) / 4);
  return {copysign(pick(x == 0, x, re), z.re), atan2(2 * y, multiply_add(1 - x, 1 + x, -y * y)) / 2};
}

template <class T> Complex<T> catan(Complex<T> z) { return catanh(z.times_i()).over_i(); }

} // namespace math
