// The function objects.
#pragma once

#include <sycl/vector/shape.hpp>

#include <utility>

namespace sycl {

#define RESYCL_FUNCTION_OBJECT(NAME, OP)                                                                               \
  template <class T = void> struct NAME {                                                                              \
    constexpr T operator()(const T &x, const T &y) const { return static_cast<T>(x OP y); }                            \
  };                                                                                                                   \
  template <> struct NAME<void> {                                                                                      \
    using is_transparent = void;                                                                                       \
    template <class T, class U>                                                                                        \
    constexpr auto operator()(T &&x, U &&y) const -> decltype(std::declval<T>() OP std::declval<U>()) {                \
      return static_cast<T &&>(x) OP static_cast<U &&>(y);                                                             \
    }                                                                                                                  \
  };
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wint-in-bool-context" // multiplies<bool>
RESYCL_FUNCTION_OBJECT(plus, +)
RESYCL_FUNCTION_OBJECT(multiplies, *)
RESYCL_FUNCTION_OBJECT(bit_and, &)
RESYCL_FUNCTION_OBJECT(bit_or, |)
RESYCL_FUNCTION_OBJECT(bit_xor, ^)
RESYCL_FUNCTION_OBJECT(logical_and, &&)
RESYCL_FUNCTION_OBJECT(logical_or, ||)
#pragma GCC diagnostic pop
#undef RESYCL_FUNCTION_OBJECT

namespace detail {

// The larger or the smaller argument, or `x` if they are equivalent. Vectors are compared element by element.
template <bool Larger, class T> constexpr T extreme(const T &x, const T &y) {
  if constexpr (is_non_scalar_v<T>) {
    T result = x;
    for (int i = 0; i < count_v<T>; ++i) result[i] = extreme<Larger>(x[i], y[i]);
    return result;
  } else if constexpr (Larger) {
    return x < y ? y : x;
  } else {
    return y < x ? y : x;
  }
}

} // namespace detail

#define RESYCL_EXTREME(NAME, LARGER)                                                                                   \
  template <class T = void> struct NAME {                                                                              \
    constexpr T operator()(const T &x, const T &y) const { return detail::extreme<LARGER>(x, y); }                     \
  };                                                                                                                   \
  template <> struct NAME<void> {                                                                                      \
    using is_transparent = void;                                                                                       \
    template <class T, class U> constexpr std::common_type_t<T, U> operator()(const T &x, const U &y) const {          \
      return detail::extreme<LARGER, std::common_type_t<T, U>>(x, y);                                                  \
    }                                                                                                                  \
  };
RESYCL_EXTREME(minimum, false)
RESYCL_EXTREME(maximum, true)
#undef RESYCL_EXTREME

} // namespace sycl
