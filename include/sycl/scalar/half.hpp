// sycl::half: IEEE 754's 16-bit floating-point format.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/scalar/narrow_float.hpp>

namespace sycl::detail::narrow {

// As with the built-in types, an integer operand takes the floating-point operand's type, and a wider one wins.
template <class Left, class Right>
inline constexpr bool computes_in_half_v =
    (std::is_same_v<Left, half> && (std::is_same_v<Right, half> || std::is_integral_v<Right>)) ||
    (std::is_integral_v<Left> && std::is_same_v<Right, half>);

class half : public narrow_float<half> {
public:
  half() = default;
  constexpr half(float value) noexcept : value_(static_cast<_Float16>(value)) {}

  // A detour through float would round twice.
  template <class T, std::enable_if_t<std::is_same_v<T, double> || std::is_same_v<T, _Float16>, int> = 0>
  constexpr half(T value) noexcept : value_(static_cast<_Float16>(value)) {}

  // Settles the cast from a class that converts to both float and half.
  template <class T, std::enable_if_t<std::is_class_v<T> && !std::is_base_of_v<narrow_float<half>, T> &&
                                          std::is_convertible_v<const T &, float>,
                                      int> = 0>
  explicit constexpr half(const T &value) : half(static_cast<float>(value)) {}

  constexpr operator float() const noexcept { return static_cast<float>(value_); }

private:
  _Float16 value_;
};

// Float is wide enough that rounding its result gives the correctly rounded one, so the optimiser narrows these.
#define RESYCL_HALF_OPERATOR(OP)                                                                                       \
  template <class Left, class Right, std::enable_if_t<computes_in_half_v<Left, Right>, int> = 0>                       \
  constexpr half operator OP(Left left, Right right) noexcept {                                                        \
    return static_cast<float>(static_cast<half>(left)) OP static_cast<float>(static_cast<half>(right));                \
  }
RESYCL_HALF_OPERATOR(+)
RESYCL_HALF_OPERATOR(-)
RESYCL_HALF_OPERATOR(*)
RESYCL_HALF_OPERATOR(/)
#undef RESYCL_HALF_OPERATOR

} // namespace sycl::detail::narrow

template <> struct std::numeric_limits<sycl::half> : sycl::detail::narrow::limits<sycl::half, 11> {};
template <> struct std::hash<sycl::half> : sycl::detail::narrow::hash<sycl::half> {};
