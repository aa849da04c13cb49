// The math functions' second results, signed zeros and vector forms.
#include "../host_and_device.hpp"

#include <cmath>

using namespace sycl;

// Unqualified calls must not clash with <cmath>.
static_assert(std::is_same_v<decltype(sqrt(2.0)), double> && std::is_same_v<decltype(sqrt(2.0f)), float>);
static_assert(std::is_same_v<decltype(abs(-2)), int> && std::is_same_v<decltype(sycl::pow(2.0f, 3)), float>);

template <class T> bool identical(T value, double expected) {
  return value == expected && sycl::signbit(value) == sycl::signbit(expected);
}

template <class T> void second_results(check::expectations &expect) {
  const auto number = [&](float value) { return expect.opaque(T(value)); };
  T second;
  int integer;
  expect(sycl::fract(number(-1.25f), &second) == 0.75f && second == -2);
  expect(sycl::fract(-number(1) * std::numeric_limits<T>::min(), &second) < 1 && second == -1);
  expect(identical(sycl::fract(number(-INFINITY), &second), -0.0) && second == -INFINITY);
  expect(sycl::isnan(sycl::fract(number(NAN), &second)) && sycl::isnan(second));
  expect(sycl::modf(number(-1.25f), &second) == -0.25f && second == -1);
  expect(identical(sycl::modf(number(-3), &second), -0.0) && identical(sycl::modf(number(INFINITY), &second), 0.0));
  expect(sycl::frexp(number(-12), &integer) == -0.75f && integer == 4 && sycl::ilogb(number(-12)) == 3);
  expect(sycl::fabs(sycl::lgamma_r(number(-0.5f), &integer) - 1.2655f) < 1e-3f && integer == -1);
  expect(sycl::fabs(sycl::lgamma(number(4)) - 1.7918f) < 1e-3f);
  expect(sycl::fabs(sycl::sincos(number(1), &second) - 0.8415f) < 1e-3f && sycl::fabs(second - 0.5403f) < 1e-3f);
  // 1000 / 3 rounds to 333, whose low seven bits are 77.
  expect(sycl::remquo(number(-1000), number(3), &integer) == -1 && integer == -77);
  expect(sycl::remquo(number(255), number(2), &integer) == -1 && integer == 0);
  expect(sycl::isnan(sycl::remquo(number(1), number(0), &integer)) && integer == 0);
}

template <class T> void special_values(check::expectations &expect) {
  const auto number = [&](float value) { return expect.opaque(T(value)); };
  expect(identical(sinpi(number(3)), 0.0) && identical(sinpi(number(-2)), -0.0) && identical(cospi(number(1.5f)), 0.0));
  expect(identical(tanpi(number(1)), -0.0) && tanpi(number(0.5f)) == INFINITY);
  expect(sycl::fabs(powr(number(4), number(1.5f)) - 8) < 1e-4f && sycl::isnan(powr(number(-1), number(2))));
  expect(sycl::isnan(powr(number(0), number(0))) && sycl::isnan(powr(number(1), number(INFINITY))));
  expect(maxmag(number(-3), number(2)) == -3 && minmag(number(-3), number(2)) == 2 &&
         maxmag(number(-2), number(2)) == 2);
  expect(mad(number(2), number(3), number(4)) == 10 &&
         sycl::nextafter(number(1), number(2)) == 1 + std::numeric_limits<T>::epsilon());
}

void vectors(check::expectations &expect) {
  const float4 value = expect.opaque(float4(1.5f, -2.25f, 4, 9));
  expect.elements(sycl::floor(value), {1, -3, 4, 9});
  expect.elements(sycl::fma(value.lo(), value.hi(), float2(1)), {7, -19.25});
  expect.elements(sycl::fmax(value, 2), {2, 2, 4, 9});
  expect.elements(sycl::ldexp(value.lo(), int2(1, 2)), {3, -9});
  expect.elements(sycl::ldexp(mdouble2(value.x(), 1), 3), {12, 8});
  expect.elements(sycl::ilogb(value), {0, 1, 2, 3});
  expect.elements(sycl::isnan(sycl::nan(value.as<uint4>())), {-1, -1, -1, -1});

  int2 exponents;
  const auto pointer = address_space_cast<access::address_space::private_space, access::decorated::no>(&exponents);
  expect.elements(sycl::frexp(value.hi(), pointer), {0.5, 0.5625});
  expect.elements(exponents, {3, 4});
  expect.elements(sycl::remquo(value.hi(), float2(4), pointer), {0, 1});
  expect.elements(exponents, {1, 2});
}

void fast_functions(check::expectations &expect) {
  const float x = expect.opaque(0.7f);
  const auto close = [](float fast, float accurate) { return sycl::fabs(fast - accurate) < 1e-3f; };
#define EXPECT_CLOSE(CALL, ACCURATE) expect(close(native::CALL, ACCURATE) && close(half_precision::CALL, ACCURATE))
  EXPECT_CLOSE(sin(x), 0.64422f);
  EXPECT_CLOSE(cos(x), 0.76484f);
  EXPECT_CLOSE(tan(x), 0.84229f);
  EXPECT_CLOSE(exp(x), 2.01375f);
  EXPECT_CLOSE(exp2(x), 1.62450f);
  EXPECT_CLOSE(exp10(x), 5.01187f);
  EXPECT_CLOSE(log(x), -0.35667f);
  EXPECT_CLOSE(log2(x), -0.51457f);
  EXPECT_CLOSE(log10(x), -0.15490f);
  EXPECT_CLOSE(sqrt(x), 0.83666f);
  EXPECT_CLOSE(rsqrt(x), 1.19523f);
  EXPECT_CLOSE(recip(x), 1.42857f);
  EXPECT_CLOSE(powr(x, 3), 0.343f);
  EXPECT_CLOSE(divide(float2(1, x), float2(x, 2)).y(), 0.35f);
}

template <class T> void scalars() {
  check::on_both([](check::expectations &expect) { second_results<T>(expect), special_values<T>(expect); });
}

int main() {
  scalars<float>(), scalars<double>(), scalars<half>();
  check::on_both([](check::expectations &expect) { vectors(expect), fast_functions(expect); });
  return check::status();
}
