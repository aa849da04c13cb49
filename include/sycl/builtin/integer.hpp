// The integer functions, each in the form that LLVM turns into one instruction where a target has it.
#pragma once

#include <sycl/builtin/math.hpp>

#include <limits>

namespace sycl {
namespace detail {

template <class T> inline constexpr int width_v = 8 * sizeof(T);

template <class T> constexpr auto as_unsigned(T value) noexcept { return static_cast<std::make_unsigned_t<T>>(value); }

// Twice as wide as T, and signed if T is.
template <class T>
using double_width_t =
    std::conditional_t<sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
                       std::conditional_t<std::is_signed_v<T>, signed_of_size_t<2 * sizeof(T)>,
                                          std::make_unsigned_t<signed_of_size_t<2 * sizeof(T)>>>>;

template <class T> constexpr T saturated(bool downward) noexcept {
  constexpr T lowest = std::numeric_limits<T>::min(), highest = std::numeric_limits<T>::max();
  return downward ? lowest : highest;
}

template <class T, class... Rest> using if_32_bit_integers = std::enable_if_t<sizeof(T) == 4, if_integers<T, Rest...>>;

template <class High, class... Low>
using if_halves = std::enable_if_t<
    is_integer_v<High> && sizeof(High) < 8 && ((std::is_unsigned_v<Low> && sizeof(Low) == sizeof(High)) && ...), int>;

} // namespace detail

// Earlier DPC++ releases also take floating-point values.
template <class X, detail::if_numbers<X> = 0> constexpr X abs(X x) noexcept {
  if constexpr (detail::is_float_v<X>) {
    return sycl::fabs(x);
  } else {
    return x < X(0) ? static_cast<X>(-detail::as_unsigned(x)) : x;
  }
}
RESYCL_ELEMENTWISE(abs, if_numbers)

template <class X, class Y, detail::if_integers<X, Y> = 0> constexpr X abs_diff(X x, Y y) noexcept {
  return static_cast<X>(detail::as_unsigned(x < y ? y : x) - detail::as_unsigned(x < y ? x : y));
}
RESYCL_ELEMENTWISE(abs_diff, if_integers)

template <class X, class Y, detail::if_integers<X, Y> = 0> constexpr X add_sat(X x, Y y) noexcept {
  X sum{};
  return __builtin_add_overflow(x, y, &sum) ? detail::saturated<X>(x < X(0)) : sum;
}
RESYCL_ELEMENTWISE(add_sat, if_integers)

template <class X, class Y, detail::if_integers<X, Y> = 0> constexpr X sub_sat(X x, Y y) noexcept {
  X difference{};
  return __builtin_sub_overflow(x, y, &difference) ? detail::saturated<X>(std::is_unsigned_v<X> || x < X(0))
                                                   : difference;
}
RESYCL_ELEMENTWISE(sub_sat, if_integers)

template <class X, class Y, detail::if_integers<X, Y> = 0> constexpr X hadd(X x, Y y) noexcept {
  return static_cast<X>((x & y) + ((x ^ y) >> 1));
}
RESYCL_ELEMENTWISE(hadd, if_integers)

template <class X, class Y, detail::if_integers<X, Y> = 0> constexpr X rhadd(X x, Y y) noexcept {
  return static_cast<X>((x | y) - ((x ^ y) >> 1));
}
RESYCL_ELEMENTWISE(rhadd, if_integers)

template <class X, detail::if_integers<X> = 0> constexpr X clz(X x) noexcept {
  constexpr int width = detail::width_v<X>;
  if constexpr (width == 64) {
    return x == 0 ? width : __builtin_clzll(x);
  } else {
    return static_cast<X>(x == 0 ? width : __builtin_clz(detail::as_unsigned(x)) - (32 - width));
  }
}
RESYCL_ELEMENTWISE(clz, if_integers)

template <class X, detail::if_integers<X> = 0> constexpr X ctz(X x) noexcept {
  constexpr int width = detail::width_v<X>;
  return static_cast<X>(x == 0 ? width : width == 64 ? __builtin_ctzll(x) : __builtin_ctz(static_cast<unsigned>(x)));
}
RESYCL_ELEMENTWISE(ctz, if_integers)

template <class X, detail::if_integers<X> = 0> constexpr X popcount(X x) noexcept {
  return static_cast<X>(__builtin_popcountll(detail::as_unsigned(x)));
}
RESYCL_ELEMENTWISE(popcount, if_integers)

template <class X, class Y, detail::if_integers<X, Y> = 0> constexpr X mul_hi(X x, Y y) noexcept {
  return static_cast<X>(detail::double_width_t<X>(x) * y >> detail::width_v<X>);
}
RESYCL_ELEMENTWISE(mul_hi, if_integers)

template <class X, class Y, class Z, detail::if_integers<X, Y, Z> = 0> constexpr X mad_hi(X x, Y y, Z z) noexcept {
  return static_cast<X>(detail::as_unsigned(sycl::mul_hi(x, y)) + detail::as_unsigned(z));
}
RESYCL_ELEMENTWISE(mad_hi, if_integers)

template <class X, class Y, class Z, detail::if_integers<X, Y, Z> = 0> constexpr X mad_sat(X x, Y y, Z z) noexcept {
  const auto exact = detail::double_width_t<X>(x) * y + z;
  return exact == static_cast<X>(exact) ? static_cast<X>(exact) : detail::saturated<X>(exact < 1);
}
RESYCL_ELEMENTWISE(mad_sat, if_integers)

template <class X, class Count, detail::if_integers<X, Count> = 0> constexpr X rotate(X x, Count count) noexcept {
  constexpr unsigned mask = detail::width_v<X> - 1;
  const auto bits = detail::as_unsigned(x);
  const auto left = detail::as_unsigned(count);
  return static_cast<X>(bits << (left & mask) | bits >> (-left & mask));
}
RESYCL_ELEMENTWISE(rotate, if_integers)

template <class High, class Low, detail::if_halves<High, Low> = 0>
constexpr detail::double_width_t<High> upsample(High high, Low low) noexcept {
  using wide = detail::double_width_t<High>;
  return static_cast<wide>(detail::as_unsigned(wide(high)) << detail::width_v<High> | low);
}
RESYCL_ELEMENTWISE(upsample, if_halves)

template <class X, class Y, detail::if_32_bit_integers<X, Y> = 0> constexpr X mul24(X x, Y y) noexcept {
  return static_cast<X>(detail::as_unsigned(x) * detail::as_unsigned(y));
}
RESYCL_ELEMENTWISE(mul24, if_32_bit_integers)

template <class X, class Y, class Z, detail::if_32_bit_integers<X, Y, Z> = 0>
constexpr X mad24(X x, Y y, Z z) noexcept {
  return static_cast<X>(detail::as_unsigned(sycl::mul24(x, y)) + detail::as_unsigned(z));
}
RESYCL_ELEMENTWISE(mad24, if_32_bit_integers)

} // namespace sycl
