// The bfloat16 extensions, and ldg.
#include "../host_and_device.hpp"

using sycl::ext::oneapi::bfloat16;
using limits = std::numeric_limits<bfloat16>;
namespace experimental = sycl::ext::oneapi::experimental;

static_assert(SYCL_EXT_ONEAPI_BFLOAT16 == 1 && sizeof(bfloat16) == 2 && std::is_trivial_v<bfloat16>);
static_assert(std::is_same_v<decltype(bfloat16() * 2.0), bfloat16>);
static_assert(std::is_same_v<decltype(sycl::half() + bfloat16()), bfloat16>);
static_assert(limits::max() == 0x1.fep127f && limits::epsilon() == 0x1p-7f && limits::max_exponent10 == 38);

void conversions(check::expectations &expect) {
  expect(bfloat16(expect.opaque(257.0f)) == 256 && bfloat16(expect.opaque(259.0f)) == 260);
  expect(bfloat16(expect.opaque(257.01f)) == 258 && bfloat16(expect.opaque(3.4e38f)) == limits::infinity());
  // Dropping this NaN's low bits would leave infinity.
  expect(experimental::isnan(bfloat16(sycl::bit_cast<float>(expect.opaque(0x7f800001)))));

  const bfloat16 from_half = expect.opaque(sycl::half(1.5f));
  const sycl::half back = from_half;
  expect(back == 1.5f && static_cast<sycl::half>(from_half) == 1.5f && static_cast<bool>(from_half));
  expect.elements(expect.opaque(sycl::float2(257, -257)).convert<bfloat16, sycl::rounding_mode::rtp>(), {258, -256});
}

void arithmetic(check::expectations &expect) {
  bfloat16 value = expect.opaque(3.0f);
  expect(value + value == 6 && 1 - value == -2 && value / 2.0 == 1.5f && -value < value);
  value *= 2, ++value;
  expect(value == 7);

  expect(experimental::sqrt(value + 9) == 4 && experimental::fmin(value, limits::quiet_NaN()) == 7);
  // 7 * 37 is a tie, which the tiny addend breaks.
  expect(experimental::fma(value, bfloat16(37), bfloat16(-1e-20f)) == 258);
  const sycl::marray<bfloat16, 3> values(value, 1, -2);
  expect.elements(experimental::exp2(values) * 2, {256, 4, 0.5});
  expect.elements(experimental::isnan(experimental::log(values)), {0, 0, 1});
}

int main() {
  const check::shared_array<sycl::float2> table({{1, 2}, {3, 4}});
  check::on_both([data = table.data](check::expectations &expect) {
    conversions(expect);
    arithmetic(expect);
    expect.elements(experimental::cuda::ldg(data + 1), {3, 4});
  });
  return check::status();
}
