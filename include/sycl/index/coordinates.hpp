// What range and id share: one to three sizes, and arithmetic on each.
#pragma once

#include <sycl/detail/forward.hpp>

namespace sycl::detail {

// A conversion function that is a template would not serve built-in operators, so one that applies to one dimension
// only converts to this otherwise.
struct not_one_dimensional {};
template <int Dimensions>
using size_if_one_dimensional = std::conditional_t<Dimensions == 1, std::size_t, not_one_dimensional>;

template <class T>
using if_integer =
    std::enable_if_t<std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, std::size_t>), int>;

template <class Derived, int Dimensions> class coordinates {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "an index space has one, two or three dimensions");

public:
  static constexpr int dimensions = Dimensions;

  constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  constexpr std::size_t &operator[](int dimension) noexcept { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return values_[dimension]; }

// A loop would keep the operands in memory until it was unrolled, and with them the launch that holds them.
#define RESYCL_FOR_EACH_DIMENSION(...)                                                                                 \
  if constexpr (constexpr int i = 0; true) __VA_ARGS__;                                                                \
  if constexpr (constexpr int i = 1; Dimensions > i) __VA_ARGS__;                                                      \
  if constexpr (constexpr int i = 2; Dimensions > i) __VA_ARGS__;

  friend constexpr bool operator==(const Derived &lhs, const Derived &rhs) noexcept {
    bool equal = true;
    RESYCL_FOR_EACH_DIMENSION(equal &= lhs.values_[i] == rhs.values_[i])
    return equal;
  }
  friend constexpr bool operator!=(const Derived &lhs, const Derived &rhs) noexcept { return !(lhs == rhs); }

#define RESYCL_EACH_COORDINATE(EXPRESSION)                                                                             \
  Derived result;                                                                                                      \
  RESYCL_FOR_EACH_DIMENSION(result.values_[i] = EXPRESSION)                                                            \
  return result;
#define RESYCL_BINARY(OP)                                                                                              \
  friend constexpr Derived operator OP(const Derived &lhs, const Derived &rhs) noexcept {                              \
    RESYCL_EACH_COORDINATE(lhs.values_[i] OP rhs.values_[i])                                                           \
  }                                                                                                                    \
  template <class T, if_integer<T> = 0> friend constexpr Derived operator OP(const Derived &lhs, T rhs) noexcept {     \
    RESYCL_EACH_COORDINATE(lhs.values_[i] OP static_cast<std::size_t>(rhs))                                            \
  }                                                                                                                    \
  template <class T, if_integer<T> = 0> friend constexpr Derived operator OP(T lhs, const Derived &rhs) noexcept {     \
    RESYCL_EACH_COORDINATE(static_cast<std::size_t>(lhs) OP rhs.values_[i])                                            \
  }
#define RESYCL_BINARY_AND_ASSIGNMENT(OP)                                                                               \
  RESYCL_BINARY(OP)                                                                                                    \
  friend constexpr Derived &operator OP## = (Derived & lhs, const Derived &rhs) noexcept { return lhs = lhs OP rhs; }  \
  template <class T, if_integer<T> = 0> friend constexpr Derived &operator OP## = (Derived & lhs, T rhs) noexcept {    \
    return lhs = lhs OP rhs;                                                                                           \
  }
  RESYCL_BINARY_AND_ASSIGNMENT(+)
  RESYCL_BINARY_AND_ASSIGNMENT(-)
  RESYCL_BINARY_AND_ASSIGNMENT(*)
  RESYCL_BINARY_AND_ASSIGNMENT(/)
  RESYCL_BINARY_AND_ASSIGNMENT(%)
  RESYCL_BINARY_AND_ASSIGNMENT(<<)
  RESYCL_BINARY_AND_ASSIGNMENT(>>)
  RESYCL_BINARY_AND_ASSIGNMENT(&)
  RESYCL_BINARY_AND_ASSIGNMENT(|)
  RESYCL_BINARY_AND_ASSIGNMENT(^)
  RESYCL_BINARY(&&)
  RESYCL_BINARY(||)
  RESYCL_BINARY(<)
  RESYCL_BINARY(>)
  RESYCL_BINARY(<=)
  RESYCL_BINARY(>=)
#undef RESYCL_BINARY_AND_ASSIGNMENT
#undef RESYCL_BINARY
#undef RESYCL_EACH_COORDINATE
#undef RESYCL_FOR_EACH_DIMENSION

  friend constexpr Derived operator+(const Derived &rhs) noexcept { return rhs; }
  friend constexpr Derived operator-(const Derived &rhs) noexcept { return 0 - rhs; }
  friend constexpr Derived &operator++(Derived &rhs) noexcept { return rhs += 1; }
  friend constexpr Derived &operator--(Derived &rhs) noexcept { return rhs -= 1; }
  friend constexpr Derived operator++(Derived &lhs, int) noexcept { return ++lhs - 1; }
  friend constexpr Derived operator--(Derived &lhs, int) noexcept { return --lhs + 1; }

protected:
  template <class... Values> constexpr explicit coordinates(Values... values) noexcept : values_{values...} {}

  std::size_t values_[Dimensions];
};

} // namespace sycl::detail
