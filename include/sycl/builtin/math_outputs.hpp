// The math functions that write a second result through a pointer or a multi_ptr.
#pragma once

#include <sycl/builtin/overloads.hpp>
#include <sycl/builtin/scalar_math.hpp>

namespace sycl {
namespace detail {

template <class Pointer, class Pointee> inline constexpr bool writes_v = std::is_same_v<Pointer, Pointee *>;
template <class Pointee, access::address_space Space, access::decorated Decorated>
inline constexpr bool writes_v<multi_ptr<Pointee, Space, Decorated>, Pointee> =
    Space != access::address_space::constant_space;

template <class Pointer, class Pointee> using if_writes = std::enable_if_t<writes_v<Pointer, Pointee>, int>;

// The second result has the first one's type, or is an int.
template <class Float> using same_output_t = Float;
template <class Float> using int_output_t = int;

} // namespace detail

#define RESYCL_SCALAR_WITH_OUTPUT(T, NAME, OUTPUT)                                                                     \
  template <class Pointer, detail::if_writes<Pointer, detail::OUTPUT<T>> = 0> T NAME(T x, Pointer output) noexcept {   \
    return detail::math::NAME(x, *output);                                                                             \
  }

#define RESYCL_WITH_OUTPUT(NAME, OUTPUT)                                                                               \
  RESYCL_SCALAR_WITH_OUTPUT(float, NAME, OUTPUT)                                                                       \
  RESYCL_SCALAR_WITH_OUTPUT(double, NAME, OUTPUT)                                                                      \
  RESYCL_SCALAR_WITH_OUTPUT(half, NAME, OUTPUT)                                                                        \
  template <class X, class Pointer, detail::if_floats<detail::element_t<X>> = 0,                                       \
            detail::if_writes<Pointer, detail::with_element_t<X, detail::OUTPUT<detail::element_t<X>>>> = 0>           \
  detail::value_t<X> NAME(X x, Pointer output) noexcept {                                                              \
    detail::value_t<X> result = x;                                                                                     \
    for (int i = 0; i < detail::count_v<X>; ++i) result[i] = detail::math::NAME(result[i], (*output)[i]);              \
    return result;                                                                                                     \
  }

RESYCL_WITH_OUTPUT(fract, same_output_t)
RESYCL_WITH_OUTPUT(modf, same_output_t)
RESYCL_WITH_OUTPUT(sincos, same_output_t)
RESYCL_WITH_OUTPUT(frexp, int_output_t)
RESYCL_WITH_OUTPUT(lgamma_r, int_output_t)

#undef RESYCL_SCALAR_WITH_OUTPUT
#undef RESYCL_WITH_OUTPUT

#define RESYCL_SCALAR_REMQUO(T)                                                                                        \
  template <class Pointer, detail::if_writes<Pointer, int> = 0> T remquo(T x, T y, Pointer quotient) noexcept {        \
    return detail::math::remquo(x, y, *quotient);                                                                      \
  }
RESYCL_SCALAR_REMQUO(float)
RESYCL_SCALAR_REMQUO(double)
RESYCL_SCALAR_REMQUO(half)
#undef RESYCL_SCALAR_REMQUO

template <class X, class Y, class Pointer, detail::if_same_shape<X, Y> = 0,
          detail::if_floats<detail::element_t<X>, detail::element_t<Y>> = 0,
          detail::if_writes<Pointer, detail::with_element_t<X, int>> = 0>
detail::value_t<X> remquo(X x, Y y, Pointer quotient) noexcept {
  detail::value_t<X> result{};
  for (int i = 0; i < detail::count_v<X>; ++i) result[i] = detail::math::remquo(x[i], y[i], (*quotient)[i]);
  return result;
}

} // namespace sycl
