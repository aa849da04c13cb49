#include "../check.hpp"

#include <climits>
#include <functional>

using sycl::known_identity_v;

static_assert(known_identity_v<sycl::plus<>, float> == 0 && known_identity_v<std::multiplies<int>, int> == 1);
static_assert(known_identity_v<sycl::bit_and<>, unsigned char> == 255 && known_identity_v<sycl::logical_and<>, bool>);
static_assert(known_identity_v<sycl::minimum<>, int> == INT_MAX && known_identity_v<sycl::maximum<>, int> == INT_MIN);
static_assert(!sycl::has_known_identity_v<sycl::bit_or<>, float> && !sycl::has_known_identity_v<std::minus<>, int>);
static_assert(sycl::plus<>()(1, 0.5) == 1.5 && sycl::maximum<>()(1, 2.5) == 2.5 && sycl::bit_xor<int>()(6, 3) == 5);

int main() {
  CHECK_EQ(static_cast<float>(known_identity_v<sycl::maximum<>, sycl::half>), -INFINITY);
  CHECK_EQ((known_identity_v<sycl::multiplies<>, sycl::float4>[3]), 1);
  // Equivalent arguments give the first.
  CHECK(std::signbit(sycl::minimum<>()(-0.0, 0.0)) && std::signbit(sycl::maximum<>()(-0.0, 0.0)));
  const sycl::int2 smaller = sycl::minimum<>()(sycl::int2(1, 9), sycl::int2(5, 2));
  CHECK(smaller[0] == 1 && smaller[1] == 2);
  return check::status();
}
