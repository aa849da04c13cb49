// Integers of widths that SPIR-V lacks, and intrinsics that it has no instruction for, give what they do on the host.
#include "../../programs/host_and_device.hpp"

#include <array>
#include <limits>

using Wide = unsigned __int128;

// The host's results come first, and the device's must equal them.
template <class T, class Function>
void agrees(const std::vector<T> &values, Function function, int line = __builtin_LINE()) {
  std::vector<decltype(function(T(), T()))> results;
  check::map_pairs_on_both(values, function, [&](T, T, const auto &result) { results.push_back(result); });
  const auto half = results.begin() + std::ptrdiff_t(results.size() / 2);
  check::report(std::equal(results.begin(), half, half), __FILE__, line, "the device agrees with the host");
}

const std::vector<Wide> patterns = [] {
  std::vector<Wide> values = {0, 1, 2, 63, 64, 65, ~Wide(0), ~Wide(0) - 1};
  for (const int bit : {7, 15, 23, 31, 32, 63, 64, 95, 127})
    values.insert(values.end(), {Wide(1) << bit, (Wide(1) << bit) - 1});
  for (Wide value = 12345; values.size() < 40; values.push_back(value))
    value = value * 0x9e3779b97f4a7c15 + (value >> 70);
  return values;
}();

template <int Bits> void arithmetic() {
  using Unsigned = unsigned _BitInt(Bits);
  using Signed = signed _BitInt(Bits);
  agrees(patterns, [](Wide left, Wide right) {
    const Unsigned x = Unsigned(left) * Unsigned(left | 1), y = Unsigned(right);
    const unsigned count = unsigned(right) % Bits;
    const auto fold = [](Unsigned value) { return Wide(value) ^ Wide(value >> (Bits / 2)); };
    Signed sum;
    Unsigned difference, product;
    const int overflows = __builtin_add_overflow(Signed(x), Signed(y), &sum) +
                          2 * __builtin_sub_overflow(x, y, &difference) +
                          4 * __builtin_mul_overflow(Unsigned(left), y, &product);
    return std::array<Wide, 14>{fold(sum),
                                fold(difference),
                                fold(product),
                                Wide(overflows),
                                fold(x << count),
                                fold(x >> count),
                                fold(Signed(x) >> count),
                                Wide(__int128(Signed(y))),
                                Wide((x < y) + 2 * (Signed(x) <= Signed(y)) + 4 * (x == y) + 8 * (Signed(x) > 0)),
                                Wide(__builtin_popcountg(x)),
                                Wide(__builtin_clzg(y, -1)),
                                Wide(__builtin_ctzg(y, -1)),
                                fold(Signed(x) < Signed(y) ? x : y),
                                fold(count == 0 ? x : Unsigned(x << count) | Unsigned(y >> (Bits - count)))};
  });
  if constexpr (Bits <= 128)
    agrees(patterns, [](Wide left, Wide right) {
      const Unsigned x = Unsigned(left), y = Unsigned(right) % Unsigned(-2) + Unsigned(1);
      return std::array<Wide, 4>{x / y, x % y, Wide(Signed(x) / Signed(y)), Wide(Signed(x) % Signed(y))};
    });
}

template <class T> void intrinsics() {
  agrees(patterns, [](Wide left, Wide right) {
    using Lanes = T __attribute__((ext_vector_type(3)));
    using Signed = std::make_signed_t<T>;
    const T x = T(left), y = T(right);
    Lanes lanes = {x, y, T(x ^ y)};
    lanes[y % 3] += lanes[x % 3];
    return std::array<T, 9>{__builtin_elementwise_add_sat(x, y),
                            __builtin_elementwise_sub_sat(x, y),
                            T(__builtin_elementwise_add_sat(Signed(x), Signed(y))),
                            T(__builtin_elementwise_sub_sat(Signed(x), Signed(y))),
                            __builtin_elementwise_bitreverse(x),
                            T(__builtin_bswap64(x) >> (64 - 8 * sizeof(T))),
                            T(__builtin_rotateright32(x, y)),
                            __builtin_reduce_add(lanes * lanes.zxy),
                            __builtin_reduce_max(lanes)};
  });
}

template <class T, class Bits> void floats() {
  using limits = std::numeric_limits<T>;
  std::vector<T> values = {0, limits::denorm_min(), limits::min(), 1, 3e9, limits::max(), limits::infinity()};
  for (const T value : std::vector<T>(values)) values.push_back(-value);
  values.push_back(limits::quiet_NaN());
  agrees(values, [](T x, T y) {
    const auto bits = [](T value) { return !__builtin_isnan(value) ? sycl::bit_cast<Bits>(value) : Bits(1); };
    Bits classes = 0;
    const auto note = [&](bool holds) { classes = 2 * classes + holds; };
    note(__builtin_isfpclass(x, __FPCLASS_QNAN | __FPCLASS_NEGSUBNORMAL));
    note(__builtin_isfpclass(x, __FPCLASS_POSZERO | __FPCLASS_NEGINF));
    note(__builtin_isfpclass(x, __FPCLASS_NEGZERO | __FPCLASS_POSNORMAL));
    note(__builtin_isfpclass(x, __FPCLASS_POSINF | __FPCLASS_NEGNORMAL | __FPCLASS_POSSUBNORMAL));
    return std::array<Bits, 3>{classes, bits(__builtin_elementwise_maximum(x, y)),
                               bits(__builtin_elementwise_minimum(x, y))};
  });
}

int main() {
  arithmetic<5>();
  arithmetic<24>();
  arithmetic<33>();
  arithmetic<65>();
  arithmetic<128>();
  arithmetic<150>();
  intrinsics<std::uint8_t>();
  intrinsics<std::uint64_t>();
  floats<float, std::uint32_t>();
  floats<double, std::uint64_t>();
  return check::status();
}
