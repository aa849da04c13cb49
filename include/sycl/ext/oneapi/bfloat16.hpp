// sycl_ext_oneapi_bfloat16: the top 16 bits of a float. It works on every device.
#pragma once

#include <sycl/detail/math_builtins.hpp>
#include <sycl/scalar/half.hpp>
#include <sycl/vector/shape.hpp>

#include <cstdint>

#define SYCL_EXT_ONEAPI_BFLOAT16 1

namespace sycl::ext::oneapi {

class bfloat16 : public sycl::detail::narrow::narrow_float<bfloat16> {
  template <class T>
  static constexpr bool is_operand = std::is_convertible_v<const T &, float> && !sycl::detail::is_non_scalar_v<T>;

  // Unlike half, bfloat16 wins over every other operand's type.
  template <class Left, class Right>
  using if_operands = std::enable_if_t<(std::is_same_v<Left, bfloat16> || std::is_same_v<Right, bfloat16>) &&
                                           is_operand<Left> && is_operand<Right>,
                                       int>;

  static constexpr int dropped_bits = 16;

  static constexpr std::uint16_t round_to_nearest_even(float value) noexcept {
    if (!__builtin_is_constant_evaluated()) {
      if (__resycl_is_device())
        return static_cast<std::uint16_t>(__builtin_bit_cast(std::uint32_t, __resycl_to_bfloat16_f32(value)) >>
                                          dropped_bits);
    }
    constexpr std::uint32_t sign = 0x80000000, infinity = 0x7f800000, quiet = 0x00400000, below_tie = 0x7fff;
    const auto bits = __builtin_bit_cast(std::uint32_t, value);
    const bool is_nan = (bits & ~sign) > infinity;
    return static_cast<std::uint16_t>((is_nan ? bits | quiet : bits + below_tie + (bits >> dropped_bits & 1)) >>
                                      dropped_bits);
  }

  std::uint16_t bits_;

public:
  bfloat16() = default;
  constexpr bfloat16(float value) noexcept : bits_(round_to_nearest_even(value)) {}
  constexpr bfloat16(half value) noexcept : bits_(round_to_nearest_even(value)) {}

  constexpr operator float() const noexcept { return __builtin_bit_cast(float, std::uint32_t{bits_} << dropped_bits); }
  constexpr operator half() const noexcept { return static_cast<float>(*this); }

#define RESYCL_BFLOAT16_OPERATOR(OP)                                                                                   \
  template <class Left, class Right, if_operands<Left, Right> = 0>                                                     \
  friend constexpr bfloat16 operator OP(const Left &left, const Right &right) noexcept {                               \
    return static_cast<float>(left) OP static_cast<float>(right);                                                      \
  }
  RESYCL_BFLOAT16_OPERATOR(+)
  RESYCL_BFLOAT16_OPERATOR(-)
  RESYCL_BFLOAT16_OPERATOR(*)
  RESYCL_BFLOAT16_OPERATOR(/)
#undef RESYCL_BFLOAT16_OPERATOR
};

} // namespace sycl::ext::oneapi

template <>
struct std::numeric_limits<sycl::ext::oneapi::bfloat16> : sycl::detail::narrow::limits<sycl::ext::oneapi::bfloat16, 8> {
  static constexpr bool is_iec559 = false;
};
template <> struct std::hash<sycl::ext::oneapi::bfloat16> : sycl::detail::narrow::hash<sycl::ext::oneapi::bfloat16> {};
