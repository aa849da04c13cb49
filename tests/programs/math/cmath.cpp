// <cmath> keeps SYCL's error bounds, and C's special cases.
#include "measure.hpp"

#define UNARY(name, bound, range) MEASURE(#name, bound, range, std::name(x), name##l(x))
#define BINARY(name, bound, range) MEASURE(#name, bound, range, std::name(x, y), name##l(x, y))

template <class T> int small_int(T x) { return x > -5000 && x < 5000 ? int(x) : 7; }
template <class T> T bounded(T x) { return x > T(-1e18) && x < T(1e18) ? x : 0; }

inline float exponential_10(float x) { return exp10f(x); }
inline double exponential_10(double x) { return exp10(x); }
inline void sine_and_cosine(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
inline void sine_and_cosine(double x, double *sine, double *cosine) { sincos(x, sine, cosine); }
inline void log_gamma(float x, int *sign) { lgammaf_r(x, sign); }
inline void log_gamma(double x, int *sign) { lgamma_r(x, sign); }

// What a call that takes `&out` returns, and what it stores.
#define RETURNED(Type, call)                                                                                           \
  [&] {                                                                                                                \
    Type out;                                                                                                          \
    return call;                                                                                                       \
  }()
#define STORED(Type, call)                                                                                             \
  [&] {                                                                                                                \
    Type out;                                                                                                          \
    call;                                                                                                              \
    return out;                                                                                                        \
  }()

template <class T> void transcendental() {
  constexpr int exp_range = sizeof(T) == 4 ? 105 : 750;
  UNARY(exp, 3, exp_range);
  UNARY(exp2, 3, exp_range * 1.45);
  UNARY(expm1, 3, exp_range);
  MEASURE("exp10", 3, exp_range * 0.44, exponential_10(x), exp10l(x));
  UNARY(log, 3, 4);
  UNARY(log2, 3, 4);
  UNARY(log10, 3, 4);
  UNARY(log1p, 2, 1);
  UNARY(sin, 4, 1e5);
  UNARY(cos, 4, 1e5);
  UNARY(tan, 5, 1e5);
  UNARY(asin, 4, 1);
  UNARY(acos, 4, 1);
  UNARY(atan, 5, 4);
  BINARY(atan2, 6, 4);
  UNARY(sinh, 4, exp_range);
  UNARY(cosh, 4, exp_range);
  UNARY(tanh, 5, 10);
  UNARY(asinh, 4, 4);
  UNARY(acosh, 4, 4);
  UNARY(atanh, 5, 1);
  UNARY(erf, 16, 6);
  UNARY(erfc, 16, 28);
  UNARY(tgamma, 16, exp_range / 4);
  UNARY(sqrt, 0.5, 100);
  UNARY(cbrt, 2, 100);
  BINARY(hypot, 4, 100);
  BINARY(pow, 16, 150);
  MEASURE("lgamma", 16, 40, std::lgamma(x), lgammal(x), 1);
  MEASURE("sincos", 4, 100, STORED(T, T sine; sine_and_cosine(x, &sine, &out)), cosl(x));

  std::vector<Pair<T>> near_zeros, large_powers;
  for (int i = 0; i < samples; ++i) {
    near_zeros.push_back({T(floorl(random_scale(0, 32)) * M_PI_2l), 0});
    const T base = random_between(0.6, 1.5);
    large_powers.push_back({base, T(random_between(-exp_range, exp_range) / logl(base))});
  }
  MEASURE_ON(near_zeros, "tan near its zeros and poles", 5, std::tan(x), tanl(x));
  MEASURE_ON(large_powers, "pow of large exponents", 16, std::pow(x, y), powl(x, y));
  MEASURE("pow(x, 3)", 16, 100, std::pow(x, T(3)), powl(x, 3));
  MEASURE("pow(x, -1)", 16, 100, std::pow(x, T(-1)), powl(x, -1));
}

template <class T> void exact() {
  UNARY(floor, 0, 100);
  UNARY(ceil, 0, 100);
  UNARY(trunc, 0, 100);
  UNARY(round, 0, 100);
  UNARY(rint, 0, 100);
  UNARY(nearbyint, 0, 100);
  UNARY(logb, 0, 100);
  UNARY(fabs, 0, 100);
  BINARY(fmod, 0, 100);
  BINARY(remainder, 0, 100);
  BINARY(fdim, 0.5, 100);
  BINARY(copysign, 0, 100);
  MEASURE("fmin", 0, 100, std::fmin(x, y) + 0, fminl(x, y) + 0);
  MEASURE("fmax", 0, 100, std::fmax(x, y) + 0, fmaxl(x, y) + 0);
  MEASURE("fma", 0.5, 100, std::fma(x, y, x), fmal(x, y, x));
  MEASURE("fma that cancels", 0.5, 100, std::fma(x, y, -(x * y)), fmal(x, y, -(T(x) * T(y))));
  MEASURE("ilogb", 0.5, 100, std::ilogb(x), ilogbl(x));
  MEASURE("ldexp", 0.5, 2200, std::ldexp(x, small_int(y)), ldexpl(x, small_int(y)));
  MEASURE("scalbln", 0.5, 300, std::scalbln(x, small_int(y)), ldexpl(x, small_int(y)));
  MEASURE("nextafter", 0, 100, std::nextafter(x, y), std::nexttoward(T(x), y));
  MEASURE("lround", 0, 100, std::lround(bounded(x)), lroundl(bounded(T(x))));
  MEASURE("llrint", 0, 100, std::llrint(bounded(x)), llrintl(bounded(T(x))));
  MEASURE("nan", 0, 1, std::nan(""), NAN);
}

// Programs convert these to integers. The standard does not promise it, and neither do vendors' libraries.
template <class T> void whole_results() {
  std::vector<Pair<T>> powers, small;
  for (int exponent = 0; exponent <= 10; ++exponent) {
    small.push_back({T(exponent + 1), 0});
    for (int base = -10; base <= 10; ++base)
      if (const long double power = powl(base, exponent); T(power) == power) powers.push_back({T(base), T(exponent)});
  }
  MEASURE_ON(powers, "whole pow", 0, std::pow(x, y), powl(x, y));
  MEASURE_ON(small, "whole log10", 0, std::log10(exponential_10(x - 1)), x - 1);
  MEASURE_ON(small, "whole log2", 0, std::log2(std::exp2(x)), x);
  MEASURE_ON(small, "erf far from zero", 0, std::erf(x + 5), 1);
  MEASURE_ON(small, "whole cbrt", 0, std::cbrt(x * x * x), x);
  MEASURE_ON(small, "whole tgamma", 0, std::tgamma(x), roundl(tgammal(x)));
}

int low_quotient_bits(long double x, long double y) {
  const long double quotient = roundl((fmodl(x, 128 * y) - remainderl(x, y)) / y);
  return quotient == quotient ? int(quotient) % 128 : 0;
}

int gamma_sign(long double x) { return x != x || (x <= 0 && x == floorl(x)) ? 0 : STORED(int, lgammal_r(x, &out)); }

template <class T> void with_two_results() {
  MEASURE("frexp", 0, 100, RETURNED(int, std::frexp(x, &out)), RETURNED(int, frexpl(x, &out)));
  MEASURE("frexp's exponent", 0, 100, STORED(int, std::frexp(x, &out)), STORED(int, frexpl(x, &out)));
  MEASURE("modf", 0, 100, RETURNED(T, std::modf(x, &out)), RETURNED(long double, modfl(x, &out)));
  MEASURE("modf's whole part", 0, 100, STORED(T, std::modf(x, &out)), truncl(x));
  MEASURE("remquo", 0, 100, RETURNED(int, std::remquo(x, y, &out)), remainderl(x, y));
  MEASURE("remquo's quotient", 0, 100, STORED(int, std::remquo(x, y, &out)), low_quotient_bits(x, y));
  MEASURE("lgamma_r's sign", 0, 40, STORED(int, log_gamma(x, &out)), gamma_sign(x));
}

int main() {
  transcendental<float>();
  transcendental<double>();
  exact<float>();
  exact<double>();
  with_two_results<float>();
  with_two_results<double>();
#ifndef SYCL_LANGUAGE_VERSION
  whole_results<float>();
  whole_results<double>();
#endif
  return failures != 0;
}
