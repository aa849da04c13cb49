// The relational functions. In a vec, true is -1 and an element counts as true if its top bit is set.
#pragma once

#include <sycl/builtin/overloads.hpp>

#include <limits>

namespace sycl {

// Defines NAME by a condition on x, or on x and y, which are float or double.
#define RESYCL_TEST(NAME, CONDITION)                                                                                   \
  template <class = void> bool NAME(float x) noexcept { return CONDITION; }                                            \
  template <class = void> bool NAME(double x) noexcept { return CONDITION; }                                           \
  template <class = void> bool NAME(half x) noexcept { return sycl::NAME(static_cast<float>(x)); }                     \
  RESYCL_ELEMENTWISE(NAME, if_floats)

#define RESYCL_COMPARISON(NAME, CONDITION)                                                                             \
  template <class = void> bool NAME(float x, float y) noexcept { return CONDITION; }                                   \
  template <class = void> bool NAME(double x, double y) noexcept { return CONDITION; }                                 \
  template <class = void> bool NAME(half x, half y) noexcept { return sycl::NAME(float{x}, float{y}); }                \
  RESYCL_ELEMENTWISE(NAME, if_floats)

RESYCL_TEST(isfinite, __builtin_isfinite(x))
RESYCL_TEST(isinf, __builtin_isinf(x))
RESYCL_TEST(isnan, __builtin_isnan(x))
RESYCL_TEST(signbit, detail::top_bit(x))

RESYCL_COMPARISON(isequal, x == y)
RESYCL_COMPARISON(isnotequal, x != y)
RESYCL_COMPARISON(isgreater, x > y)
RESYCL_COMPARISON(isgreaterequal, x >= y)
RESYCL_COMPARISON(isless, x < y)
RESYCL_COMPARISON(islessequal, x <= y)
RESYCL_COMPARISON(islessgreater, __builtin_islessgreater(x, y))
RESYCL_COMPARISON(isordered, !__builtin_isunordered(x, y))
RESYCL_COMPARISON(isunordered, __builtin_isunordered(x, y))

#undef RESYCL_TEST
#undef RESYCL_COMPARISON

template <class = void> bool isnormal(float x) noexcept { return __builtin_isnormal(x); }
template <class = void> bool isnormal(double x) noexcept { return __builtin_isnormal(x); }
template <class = void> bool isnormal(half x) noexcept {
  constexpr float smallest = std::numeric_limits<half>::min();
  return sycl::isfinite(x) && __builtin_fabsf(x) >= smallest;
}
RESYCL_ELEMENTWISE(isnormal, if_floats)

namespace detail {

template <class T> constexpr bool is_set(T element) noexcept {
  if constexpr (std::is_same_v<T, bool>) {
    return element;
  } else {
    return top_bit(element);
  }
}

template <class Mask> constexpr int count_set(const Mask &mask) noexcept {
  int count = 0;
  for (int i = 0; i < count_v<Mask>; ++i) count += is_set(mask[i]);
  return count;
}

// What any and all return: bool for an marray, and int for a vec.
template <class Mask>
using verdict_t = std::enable_if_t<std::is_integral_v<element_t<Mask>>,
                                   std::conditional_t<std::is_same_v<element_t<mask_t<Mask>>, bool>, bool, int>>;

} // namespace detail

template <class X, detail::if_integers<X> = 0> bool any(X x) noexcept { return detail::top_bit(x); }
template <class X, detail::if_integers<X> = 0> bool all(X x) noexcept { return detail::top_bit(x); }
template <class X> detail::verdict_t<X> any(X x) noexcept { return detail::count_set(x) != 0; }
template <class X> detail::verdict_t<X> all(X x) noexcept { return detail::count_set(x) == detail::count_v<X>; }

template <class A, class B, class Mask, detail::if_numbers<A, B, Mask> = 0> A bitselect(A a, B b, Mask mask) noexcept {
  using bits = detail::bits_t<A>;
  const auto from_b = sycl::bit_cast<bits>(mask);
  return sycl::bit_cast<A>(static_cast<bits>((sycl::bit_cast<bits>(a) & ~from_b) | (sycl::bit_cast<bits>(b) & from_b)));
}
RESYCL_ELEMENTWISE(bitselect, if_numbers)

template <class T, detail::if_numbers<T> = 0> T select(T a, T b, bool take_b) noexcept { return take_b ? b : a; }

template <class A, class B, class Mask, detail::if_same_shape<A, B, Mask> = 0,
          detail::if_numbers<detail::element_t<A>, detail::element_t<B>> = 0, class = detail::verdict_t<Mask>>
detail::value_t<A> select(A a, B b, Mask take_b) noexcept {
  detail::value_t<A> result{};
  for (int i = 0; i < detail::count_v<A>; ++i) result[i] = detail::is_set(take_b[i]) ? b[i] : a[i];
  return result;
}

} // namespace sycl
