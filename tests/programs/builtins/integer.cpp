// The integer functions at the edges of every type, against wide arithmetic and bit-by-bit counting.
#include "../host_and_device.hpp"

#include <algorithm>

template <class T> struct results {
  T abs_diff, add_sat, sub_sat, hadd, rhadd, mul_hi, mad_hi, mad_sat, rotate, clz, ctz, popcount, min, clamp;
};

template <class T> void verify(T x, T y, const results<T> &result) {
  using limits = std::numeric_limits<T>;
  constexpr int width = 8 * sizeof(T);
  const __int128 a = x, b = y;
  const auto saturate = [](__int128 value) { return std::clamp<__int128>(value, limits::min(), limits::max()); };
  const auto bit = [&](int position) { return static_cast<int>(a >> position & 1); };

  CHECK_EQ(result.abs_diff, T(a < b ? b - a : a - b));
  CHECK_EQ(result.add_sat, T(saturate(a + b)));
  CHECK_EQ(result.sub_sat, T(saturate(a - b)));
  CHECK_EQ(result.hadd, T((a + b) >> 1));
  CHECK_EQ(result.rhadd, T((a + b + 1) >> 1));
  CHECK_EQ(result.min, std::min(x, y));
  CHECK_EQ(result.clamp, std::clamp<T>(x, 2, 100));

  __int128 product;
  const bool huge = __builtin_mul_overflow(a, b, &product);
  CHECK_EQ(result.mul_hi, T(product >> width));
  CHECK_EQ(result.mad_hi, T((product >> width) + a));
  CHECK_EQ(result.mad_sat, huge || product > __int128(1) << 100 ? limits::max() : T(saturate(product + a)));

  int leading = 0, trailing = 0, ones = 0;
  unsigned long rotated = 0;
  while (leading < width && !bit(width - 1 - leading)) ++leading;
  while (trailing < width && !bit(trailing)) ++trailing;
  for (int i = 0; i < width; ++i) {
    ones += bit(i);
    rotated |= static_cast<unsigned long>(bit(i)) << ((b + i) & (width - 1));
  }
  CHECK_EQ(result.clz, leading);
  CHECK_EQ(result.ctz, trailing);
  CHECK_EQ(result.popcount, ones);
  CHECK_EQ(result.rotate, T(rotated));
}

template <class T> void edges() {
  constexpr T low = std::numeric_limits<T>::min(), high = std::numeric_limits<T>::max();
  const std::vector<T> values = {0, 1, 2, 7, 96, T(-1), T(-20), low, low + 1, high, high - 1, high / 3, high / 2 + 1};
  const auto compute = [](T x, T y) {
    using namespace sycl;
    return results<T>{abs_diff(x, y),  add_sat(x, y),         sub_sat(x, y), hadd(x, y), rhadd(x, y), mul_hi(x, y),
                      mad_hi(x, y, x), mad_sat(x, y, x),      rotate(x, y),  clz(x),     ctz(x),      popcount(x),
                      min(x, y),       clamp(x, T(2), T(100))};
  };
  check::map_pairs_on_both(values, compute, verify<T>);
}

int main() {
  edges<signed char>(), edges<unsigned char>(), edges<short>(), edges<unsigned short>();
  edges<int>(), edges<unsigned>(), edges<long>(), edges<unsigned long long>();

  check::on_both([](check::expectations &expect) {
    const auto value = expect.opaque(sycl::int2(-3, 5));
    expect.elements(sycl::abs(value), {3, 5});
    expect.elements(sycl::mad24(value, value.swizzle<1, 0>(), sycl::int2(1)), {-14, -14});
    expect.elements(sycl::clamp(value, 0, 4), {0, 4});
    expect.elements(sycl::upsample(value, sycl::uint2(7)), {-3 * 0x1p32 + 7, 5 * 0x1p32 + 7});
    expect.elements(sycl::upsample(expect.opaque(sycl::muchar2(1, 255)), sycl::muchar2(2)), {258, 65282});
  });
  return check::status();
}
