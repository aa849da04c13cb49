// The common functions. min, max and clamp also take integers.
#pragma once

#include <sycl/builtin/math.hpp>

namespace sycl {

template <class X, class Y, detail::if_numbers<X, Y> = 0> constexpr X min(X x, Y y) noexcept { return y < x ? y : x; }
RESYCL_ELEMENTWISE(min, if_numbers)
RESYCL_SCALAR_SECOND(min, if_numbers)

template <class X, class Y, detail::if_numbers<X, Y> = 0> constexpr X max(X x, Y y) noexcept { return x < y ? y : x; }
RESYCL_ELEMENTWISE(max, if_numbers)
RESYCL_SCALAR_SECOND(max, if_numbers)

template <class X, class Low, class High, detail::if_numbers<X, Low, High> = 0>
constexpr X clamp(X x, Low low, High high) noexcept {
  if constexpr (detail::is_float_v<X>) {
    return sycl::fmin(sycl::fmax(x, low), high);
  } else {
    return sycl::min(sycl::max(x, low), high);
  }
}
RESYCL_ELEMENTWISE(clamp, if_numbers)

template <class X, detail::if_numbers<detail::element_t<X>> = 0>
detail::value_t<X> clamp(X x, detail::element_t<X> low, detail::element_t<X> high) noexcept {
  return sycl::clamp(x, detail::value_t<X>(low), detail::value_t<X>(high));
}

template <class X, detail::if_floats<X> = 0> X degrees(X radians) noexcept {
  constexpr auto per_radian = static_cast<detail::widened_t<X>>(180 / detail::host::pi);
  return radians * per_radian;
}
RESYCL_ELEMENTWISE(degrees, if_floats)

template <class X, detail::if_floats<X> = 0> X radians(X degrees) noexcept {
  constexpr auto per_degree = static_cast<detail::widened_t<X>>(detail::host::pi / 180);
  return degrees * per_degree;
}
RESYCL_ELEMENTWISE(radians, if_floats)

template <class X, class Y, class Weight, detail::if_floats<X, Y, Weight> = 0> X mix(X x, Y y, Weight weight) noexcept {
  const detail::widened_t<X> start = x;
  return start + (y - start) * weight;
}
RESYCL_ELEMENTWISE(mix, if_floats)

template <class X, class Y, detail::if_same_shape<X, Y> = 0,
          detail::if_floats<detail::element_t<X>, detail::element_t<Y>> = 0>
detail::value_t<X> mix(X x, Y y, detail::element_t<X> weight) noexcept {
  return sycl::mix(x, y, detail::value_t<X>(weight));
}

template <class Edge, class X, detail::if_floats<Edge, X> = 0> X step(Edge edge, X x) noexcept {
  return x < edge ? 0.0f : 1.0f;
}
RESYCL_ELEMENTWISE(step, if_floats)

template <class X, detail::if_floats<detail::element_t<X>> = 0>
detail::value_t<X> step(detail::element_t<X> edge, X x) noexcept {
  return sycl::step(detail::value_t<X>(edge), x);
}

template <class Low, class High, class X, detail::if_floats<Low, High, X> = 0>
X smoothstep(Low low, High high, X x) noexcept {
  // Half is not widened: the standard's bound is tighter than its precision, and is measured from this formula.
  const X t = sycl::clamp((x - low) / (high - low), X(0.0f), X(1.0f));
  return t * t * (3 - 2 * t);
}
RESYCL_ELEMENTWISE(smoothstep, if_floats)

template <class X, detail::if_floats<detail::element_t<X>> = 0>
detail::value_t<X> smoothstep(detail::element_t<X> low, detail::element_t<X> high, X x) noexcept {
  return sycl::smoothstep(detail::value_t<X>(low), detail::value_t<X>(high), x);
}

template <class X, detail::if_floats<X> = 0> X sign(X x) noexcept {
  return x == 0 ? x : X(x > 0 ? 1.0f : x < 0 ? -1.0f : 0.0f);
}
RESYCL_ELEMENTWISE(sign, if_floats)

} // namespace sycl
