// flags: -ffp-model=precise -O0
// half: its format, the types of mixed arithmetic, and its place in the standard library.
#include "../host_and_device.hpp"

#include <sstream>
#include <unordered_set>

using sycl::half;
using limits = std::numeric_limits<half>;

static_assert(sizeof(half) == 2 && alignof(half) == 2 && std::is_trivial_v<half> && std::is_standard_layout_v<half>);
static_assert(std::is_same_v<decltype(half() + half()), half> && std::is_same_v<decltype(2 * half()), half>);
static_assert(std::is_same_v<decltype(half() * 2.0f), float> && std::is_same_v<decltype(2.0 - half()), double>);
static_assert(std::is_same_v<decltype(-half()), half>);
static_assert(limits::is_specialized && limits::digits == 11 && limits::digits10 == 3 && limits::max_digits10 == 5);
static_assert(limits::min_exponent == -13 && limits::max_exponent == 16);
static_assert(limits::min_exponent10 == -4 && limits::max_exponent10 == 4);
static_assert(limits::max() == 65504 && limits::lowest() == -65504 && limits::min() == 0x1p-14f);
static_assert(limits::epsilon() == 0x1p-10f && limits::denorm_min() == 0x1p-24f);
static_assert(sycl::bit_cast<std::uint16_t>(half(1.0f)) == 0x3c00);

float decode(std::size_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const float magnitude = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                          : exponent == 0 ? std::ldexp(fraction, -24)
                                          : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

void every_value_widens() {
  check::map_on_both(
      1 << 16, [](std::size_t bits) -> float { return sycl::bit_cast<half>(static_cast<std::uint16_t>(bits)); },
      [](std::size_t bits, float wide) { CHECK(std::isnan(decode(bits)) ? std::isnan(wide) : wide == decode(bits)); });
}

void arithmetic(check::expectations &expect) {
  half value = expect.opaque(1.5f);
  expect(value + value == 3 && value * 3 == 4.5f && 3 / value == 2 && value - 2 == -0.5 && -value < 0);
  expect(value++ == 1.5f && --value == 1.5f);
  value += 1, value *= 2.0f, value -= half(1), value /= 8.0;
  expect(value == 0.5f && !(value - value));

  // Ties go to even, and a double is rounded only once.
  expect(half(expect.opaque(2049.0f)) == 2048 && half(expect.opaque(2051)) == 2052);
  expect(half(expect.opaque(2049 + 0x1p-30)) == 2050);
  expect(half(expect.opaque(65520.0f)) == limits::infinity() && half(expect.opaque(65519.0f)) == limits::max());
  expect(expect.opaque(limits::quiet_NaN()) != limits::quiet_NaN());
}

void math(check::expectations &expect) {
  const half zero = expect.opaque(0.0f), one = expect.opaque(1.0f);
  expect(sycl::nextafter(one, half(2)) == 1 + limits::epsilon() && sycl::nextafter(-one, zero) == -1 + 0x1p-11f);
  expect(sycl::nextafter(zero, -one) == -limits::denorm_min());
  expect(sycl::nextafter(expect.opaque(limits::infinity()), zero) == limits::max());
  expect(sycl::isnormal(one * limits::min()) && !sycl::isnormal(one * limits::denorm_min()));

  // 3 * 683 is a tie, which the tiny addend breaks although a float cannot hold the sum.
  expect(sycl::smoothstep(one * half(0.3991507449f), half(0.7130365772f), half(0.4567896435f)) == 0.0888671875f);
  expect(sycl::fma(3 * one, half(683), limits::denorm_min()) == 2050);
  expect(sycl::fma(7 * one, half(293), -limits::denorm_min()) == 2050);
}

void standard_library() {
  std::stringstream text;
  text << half(0.25f) << ' ' << half(-3);
  half first, second;
  text >> first >> second;
  CHECK(first == 0.25f && second == -3);
  CHECK_EQ(std::unordered_set<half>{0.0f, -0.0f, 1.0f}.size(), 2);
}

int main() {
  every_value_widens();
  check::on_both([](check::expectations &expect) { arithmetic(expect), math(expect); });
  standard_library();
  return check::status();
}
