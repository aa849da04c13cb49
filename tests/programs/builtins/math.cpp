// Every math function with one result, within OpenCL's error bounds of a long double reference.
#include "../host_and_device.hpp"

#include <array>

using exact = long double;
constexpr exact pi = 3.141592653589793238462643383279502884L;

// Exact at the roots, which std::sin(pi * x) is not.
exact sin_pi(exact x) {
  const exact nearest = std::rint(x);
  return std::sin(pi * (x - nearest)) * (std::fmod(nearest, 2) == 0 ? 1 : -1);
}
exact cos_pi(exact x) { return sin_pi(0.5L - std::fabs(std::remainder(x, 2))); }

exact root(exact x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return std::pow(std::fabs(x), 1.0L / n) * (std::signbit(x) && n % 2 != 0 ? -1 : 1);
}

// Each row has the bound in ulp, the call, and the reference. n is an integer made from y.
#define FUNCTIONS(ROW)                                                                                                 \
  ROW(4, acos(x), std::acos(x))                                                                                        \
  ROW(4, acosh(x), std::acosh(x))                                                                                      \
  ROW(5, acospi(x), std::acos(x) / pi)                                                                                 \
  ROW(4, asin(x), std::asin(x))                                                                                        \
  ROW(4, asinh(x), std::asinh(x))                                                                                      \
  ROW(5, asinpi(x), std::asin(x) / pi)                                                                                 \
  ROW(5, atan(x), std::atan(x))                                                                                        \
  ROW(5, atanh(x), std::atanh(x))                                                                                      \
  ROW(5, atanpi(x), std::atan(x) / pi)                                                                                 \
  ROW(6, atan2(x, y), std::atan2(x, y))                                                                                \
  ROW(6, atan2pi(x, y), std::atan2(x, y) / pi)                                                                         \
  ROW(4, cbrt(x), std::cbrt(x))                                                                                        \
  ROW(0, ceil(x), std::ceil(x))                                                                                        \
  ROW(0, copysign(x, y), std::copysign(x, y))                                                                          \
  ROW(4, cos(x), std::cos(x))                                                                                          \
  ROW(4, cosh(x), std::cosh(x))                                                                                        \
  ROW(4, cospi(x), cos_pi(x))                                                                                          \
  ROW(16, erf(x), std::erf(x))                                                                                         \
  ROW(16, erfc(x), std::erfc(x))                                                                                       \
  ROW(3, exp(x), std::exp(x))                                                                                          \
  ROW(3, exp2(x), std::exp2(x))                                                                                        \
  ROW(3, exp10(x), std::pow(10, x))                                                                                    \
  ROW(3, expm1(x), std::expm1(x))                                                                                      \
  ROW(0, fabs(x), std::fabs(x))                                                                                        \
  ROW(0.501, fdim(x, y), std::fdim(x, y))                                                                              \
  ROW(0, floor(x), std::floor(x))                                                                                      \
  ROW(0.501, fma(x, y, x), std::fma(x, y, x))                                                                          \
  ROW(0, fmax(x, y), std::fmax(x, y))                                                                                  \
  ROW(0, fmin(x, y), std::fmin(x, y))                                                                                  \
  ROW(0, fmod(x, y), std::fmod(x, y))                                                                                  \
  ROW(4, hypot(x, y), std::hypot(x, y))                                                                                \
  ROW(0.5, ldexp(x, n), std::ldexp(x, n))                                                                              \
  ROW(3, log(x), std::log(x))                                                                                          \
  ROW(3, log2(x), std::log2(x))                                                                                        \
  ROW(3, log10(x), std::log10(x))                                                                                      \
  ROW(2, log1p(x), std::log1p(x))                                                                                      \
  ROW(0, logb(x), std::logb(x))                                                                                        \
  ROW(16, pow(x, y), std::pow(x, y))                                                                                   \
  ROW(16, pown(x, n), std::pow(x, n))                                                                                  \
  ROW(0, remainder(x, y), std::remainder(x, y))                                                                        \
  ROW(0, rint(x), std::rint(x))                                                                                        \
  ROW(16, rootn(x, n), root(x, n))                                                                                     \
  ROW(0, round(x), std::round(x))                                                                                      \
  ROW(2, rsqrt(x), 1 / std::sqrt(x))                                                                                   \
  ROW(4, sin(x), std::sin(x))                                                                                          \
  ROW(4, sinh(x), std::sinh(x))                                                                                        \
  ROW(4, sinpi(x), sin_pi(x))                                                                                          \
  ROW(3, sqrt(x), std::sqrt(x))                                                                                        \
  ROW(5, tan(x), std::tan(x))                                                                                          \
  ROW(5, tanh(x), std::tanh(x))                                                                                        \
  ROW(6, tanpi(x), sin_pi(x) / cos_pi(x))                                                                              \
  ROW(16, tgamma(x), std::tgamma(x))                                                                                   \
  ROW(0, trunc(x), std::trunc(x))

template <class T> int small_integer(T y) { return sycl::fabs(y) < 100 ? static_cast<int>(y) : -3; }

template <class T> bool within(double bound, T result, exact expected) {
  using limits = std::numeric_limits<T>;
  if (std::isnan(expected)) return std::isnan(result);
  if (std::isinf(T(static_cast<double>(expected)))) return result == T(static_cast<double>(expected));
  const int exponent = std::max(std::ilogb(expected), limits::min_exponent - 1);
  return std::fabs(static_cast<exact>(result) - expected) <= bound * std::ldexp(1.0L, exponent + 1 - limits::digits);
}

template <class T> void sweep() {
  const std::vector<T> values = {T(0.0f),
                                 T(-0.0f),
                                 T(1e-4f),
                                 T(0.3f),
                                 T(-0.5f),
                                 T(0.99f),
                                 T(1),
                                 T(-1),
                                 T(1.5f),
                                 T(2),
                                 T(-2.7f),
                                 T(3),
                                 T(9.25f),
                                 T(-17.1f),
                                 T(80.3f),
                                 T(12345.6f),
                                 std::numeric_limits<T>::max(),
                                 T(INFINITY),
                                 T(-INFINITY),
                                 T(NAN)};
  const auto compute = [](T x, T y) {
    const int n = small_integer(y);
#define CALL(BOUND, FUNCTION, REFERENCE) sycl::FUNCTION,
    return std::array{FUNCTIONS(CALL)};
  };
  check::map_pairs_on_both(values, compute, [](exact x, exact y, const auto &results) {
    const int n = small_integer(static_cast<double>(y));
    const T *result = results.data();
#define COMPARE(BOUND, FUNCTION, REFERENCE)                                                                            \
  if (!check::report(within(BOUND, *result++, REFERENCE), __FILE__, __LINE__, #FUNCTION)) check::show(x, y);
    FUNCTIONS(COMPARE)
  });
}

int main() {
  sweep<float>(), sweep<double>(), sweep<sycl::half>();
  return check::status();
}
