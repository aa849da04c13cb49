// How a built-in function, written once for scalars, gets its other overloads.
//
// Every overload is a template, even where the standard shows none. After `using namespace sycl`, a call that suits
// <cmath>'s function equally well then takes that one instead of being ambiguous.
#pragma once

#include <sycl/scalar/half.hpp>
#include <sycl/vector/marray.hpp>
#include <sycl/vector/vec.hpp>

namespace sycl::detail {

template <class T>
inline constexpr bool is_float_v = std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, half>;
template <class T> inline constexpr bool is_integer_v = std::is_integral_v<T> && !std::is_same_v<T, bool>;
template <class T, class... Rest> inline constexpr bool all_same_v = (std::is_same_v<T, Rest> && ...);

// Each of these accepts some lists of scalar types, for use as `if_floats<X, Y> = 0`.
template <class T, class... Rest> using if_floats = std::enable_if_t<is_float_v<T> && all_same_v<T, Rest...>, int>;
template <class T, class... Rest> using if_integers = std::enable_if_t<is_integer_v<T> && all_same_v<T, Rest...>, int>;
template <class T, class... Rest>
using if_numbers = std::enable_if_t<(is_float_v<T> || is_integer_v<T>) && all_same_v<T, Rest...>, int>;
template <class... Ts> using if_singles = std::enable_if_t<all_same_v<float, Ts...>, int>;
template <class T, class... Rest>
using if_float_and_int = std::enable_if_t<is_float_v<T> && all_same_v<int, Rest...>, int>;

// The arguments are all marrays, or all vecs and swizzles, and equally long.
template <class X, class... Rest>
using if_same_shape = std::enable_if_t<all_same_v<with_element_t<X, int>, with_element_t<Rest, int>...>, int>;

// What a function returns for X, if it returns Scalar for one element.
template <class X, class Scalar>
using lifted_t = std::conditional_t<std::is_same_v<Scalar, bool>, mask_t<X>, with_element_t<X, Scalar>>;

template <class X, class Scalar> constexpr auto lift(Scalar scalar) noexcept {
  if constexpr (std::is_same_v<Scalar, bool>) {
    return to_mask_element<X>(scalar);
  } else {
    return scalar;
  }
}

} // namespace sycl::detail

// Applies the scalar function NAME to each element of arguments whose element types pass CONSTRAINT.
// The parentheses around the name turn argument-dependent lookup off.
#define RESYCL_ELEMENTWISE(NAME, CONSTRAINT)                                                                           \
  template <class X, class... Rest, sycl::detail::if_same_shape<X, Rest...> = 0,                                       \
            sycl::detail::CONSTRAINT<sycl::detail::element_t<X>, sycl::detail::element_t<Rest>...> = 0>                \
  auto NAME(X x, Rest... rest) noexcept -> sycl::detail::lifted_t<X, decltype((NAME)(x[0], rest[0]...))> {             \
    sycl::detail::lifted_t<X, decltype((NAME)(x[0], rest[0]...))> result{};                                            \
    for (int i = 0; i < sycl::detail::count_v<X>; ++i) result[i] = sycl::detail::lift<X>((NAME)(x[i], rest[i]...));    \
    return result;                                                                                                     \
  }

// Lets one scalar stand for all elements of the second argument.
#define RESYCL_SCALAR_SECOND(NAME, CONSTRAINT)                                                                         \
  template <class X, sycl::detail::CONSTRAINT<sycl::detail::element_t<X>> = 0>                                         \
  sycl::detail::value_t<X> NAME(X x, sycl::detail::element_t<X> y) noexcept {                                          \
    return (NAME)(x, sycl::detail::value_t<X>(y));                                                                     \
  }

// These define NAME for float, double and half, and for their vectors, by one function for each type. The scalar
// overloads spell their parameters' types out, so that they also take whatever converts to one.
#define RESYCL_FLOAT_UNARY(NAME, FOR_FLOAT, FOR_DOUBLE, FOR_HALF)                                                      \
  template <class = void> float NAME(float x) noexcept { return FOR_FLOAT(x); }                                        \
  template <class = void> double NAME(double x) noexcept { return FOR_DOUBLE(x); }                                     \
  template <class = void> half NAME(half x) noexcept { return FOR_HALF(x); }                                           \
  RESYCL_ELEMENTWISE(NAME, if_floats)

#define RESYCL_FLOAT_BINARY(NAME, FOR_FLOAT, FOR_DOUBLE, FOR_HALF)                                                     \
  template <class = void> float NAME(float x, float y) noexcept { return FOR_FLOAT(x, y); }                            \
  template <class = void> double NAME(double x, double y) noexcept { return FOR_DOUBLE(x, y); }                        \
  template <class = void> half NAME(half x, half y) noexcept { return FOR_HALF(x, y); }                                \
  RESYCL_ELEMENTWISE(NAME, if_floats)

#define RESYCL_FLOAT_TERNARY(NAME, FOR_FLOAT, FOR_DOUBLE, FOR_HALF)                                                    \
  template <class = void> float NAME(float x, float y, float z) noexcept { return FOR_FLOAT(x, y, z); }                \
  template <class = void> double NAME(double x, double y, double z) noexcept { return FOR_DOUBLE(x, y, z); }           \
  template <class = void> half NAME(half x, half y, half z) noexcept { return FOR_HALF(x, y, z); }                     \
  RESYCL_ELEMENTWISE(NAME, if_floats)

#define RESYCL_FLOAT_AND_INT(NAME, FOR_FLOAT, FOR_DOUBLE, FOR_HALF)                                                    \
  template <class = void> float NAME(float x, int n) noexcept { return FOR_FLOAT(x, n); }                              \
  template <class = void> double NAME(double x, int n) noexcept { return FOR_DOUBLE(x, n); }                           \
  template <class = void> half NAME(half x, int n) noexcept { return FOR_HALF(x, n); }                                 \
  RESYCL_ELEMENTWISE(NAME, if_float_and_int)
