// The function objects.
#pragma once

#include <sycl/detail/forward.hpp>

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

// The type of the elements of a vec or an marray, or else T.
template <class T> struct element_of {
  using type = T;
};
template <class T, int Size> struct element_of<vec<T, Size>> {
  using type = T;
};
template <class T, std::size_t Size> struct element_of<marray<T, Size>> {
  using type = T;
};

// The larger or the smaller argument, or `x` if they are equivalent. Vectors are compared element by element.
template <bool Larger, class T> constexpr T extreme(const T &x, const T &y) {
  if constexpr (!std::is_same_v<typename element_of<T>::type, T>) {
    T result = x;
    for (int i = 0; i < static_cast<int>(T::size()); ++i) result[i] = extreme<Larger>(x[i], y[i]);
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
