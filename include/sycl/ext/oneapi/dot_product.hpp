// sycl_ext_oneapi_dot_accumulate: the dot product of four bytes, added to a 32-bit sum.
#pragma once

#include <sycl/vector/vec.hpp>

#include <cstdint>

#define SYCL_EXT_ONEAPI_DOT_ACCUMULATE 1

namespace sycl::ext::oneapi {

// The sum wraps around. LEFT word holds four bytes that are signed if it is.
#define RESYCL_DOT_ACC(LEFT, RIGHT)                                                                                    \
  inline std::int32_t dot_acc(std::LEFT##32_t a, std::RIGHT##32_t b, std::int32_t sum) {                               \
    auto total = static_cast<std::uint32_t>(sum);                                                                      \
    for (int shift = 0; shift < 32; shift += 8)                                                                        \
      total += static_cast<std::LEFT##8_t>(a >> shift) * static_cast<std::RIGHT##8_t>(b >> shift);                     \
    return static_cast<std::int32_t>(total);                                                                           \
  }                                                                                                                    \
  template <int Count, std::enable_if_t<Count == 4, int> = 0>                                                          \
  std::int32_t dot_acc(vec<std::LEFT##8_t, Count> a, vec<std::RIGHT##8_t, Count> b, std::int32_t sum) {                \
    return dot_acc(__builtin_bit_cast(std::LEFT##32_t, a), __builtin_bit_cast(std::RIGHT##32_t, b), sum);              \
  }
RESYCL_DOT_ACC(int, int)
RESYCL_DOT_ACC(int, uint)
RESYCL_DOT_ACC(uint, int)
RESYCL_DOT_ACC(uint, uint)
#undef RESYCL_DOT_ACC

} // namespace sycl::ext::oneapi
