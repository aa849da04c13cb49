// The geometric functions. A scalar counts as a point with one coordinate, and half is computed in float.
#pragma once

#include <sycl/builtin/native.hpp>

#include <limits>

namespace sycl {
namespace detail::geometry {

template <class Point> using point_t = std::conditional_t<is_non_scalar_v<Point>, value_t<Point>, Point>;
template <class Point> using as_vector_t = std::conditional_t<is_non_scalar_v<Point>, value_t<Point>, marray<Point, 1>>;
template <class Point> using coordinate_t = element_t<as_vector_t<Point>>;

template <class Point, class... Rest>
using if_points = std::enable_if_t<all_same_v<point_t<Point>, point_t<Rest>...>, if_floats<coordinate_t<Point>>>;
template <class Point, class... Rest>
using if_single_points = std::enable_if_t<std::is_same_v<coordinate_t<Point>, float>, if_points<Point, Rest...>>;

template <class Point> auto coordinates(const Point &point) noexcept {
  const as_vector_t<Point> &vector = point;
  marray<widened_t<coordinate_t<Point>>, count_v<as_vector_t<Point>>> result;
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = vector[i];
  return result;
}

template <class Point, class Float, std::size_t Count>
point_t<Point> to_point(const marray<Float, Count> &coordinates) noexcept {
  as_vector_t<Point> result{};
  for (std::size_t i = 0; i < Count; ++i) result[i] = coordinates[i];
  return result;
}

template <class Float, std::size_t Count>
Float sum_of_products(const marray<Float, Count> &p, const marray<Float, Count> &q) noexcept {
  Float sum = p[0] * q[0];
  for (std::size_t i = 1; i < Count; ++i) sum += p[i] * q[i];
  return sum;
}

// A power of two by which to scale a point whose squares overflowed or lost digits, and otherwise 1.
template <class Float> Float rescue_factor(Float sum_of_squares) noexcept {
  using limits = std::numeric_limits<Float>;
  constexpr Float safe_minimum = limits::min() / limits::epsilon(), maximum = limits::max();
  constexpr auto factor = static_cast<Float>(sizeof(Float) == 4 ? 0x1p100 : 0x1p600);
  return sum_of_squares < safe_minimum ? factor : sum_of_squares > maximum ? 1 / factor : 1;
}

template <class Float, std::size_t Count> Float length(const marray<Float, Count> &p) noexcept {
  Float sum = sum_of_products(p, p);
  const Float factor = rescue_factor(sum);
  if (__builtin_expect(factor == 1, true)) return sycl::sqrt(sum);
  return sycl::sqrt(sum_of_products(p * factor, p * factor)) / factor;
}

template <class Float, std::size_t Count> marray<Float, Count> normalize(marray<Float, Count> p) noexcept {
  Float sum = sum_of_products(p, p);
  const Float factor = rescue_factor(sum);
  if (__builtin_expect(factor != 1, false)) {
    p *= factor;
    // Infinite coordinates share the direction equally.
    if (std::isinf(sum_of_products(p, p))) {
      for (Float &coordinate : p) coordinate = sycl::copysign(Float(std::isinf(coordinate)), coordinate);
    }
    sum = sum_of_products(p, p);
    if (sum == 0) return p;
  }
  return p * sycl::rsqrt(sum);
}

} // namespace detail::geometry

template <class P, class Q, detail::geometry::if_points<P, Q> = 0,
          std::enable_if_t<detail::count_v<detail::geometry::as_vector_t<P>> == 3 ||
                               detail::count_v<detail::geometry::as_vector_t<P>> == 4,
                           int> = 0>
detail::value_t<P> cross(P p0, Q p1) noexcept {
  const auto p = detail::geometry::coordinates(p0), q = detail::geometry::coordinates(p1);
  detail::value_t<P> result{};
  result[0] = p[1] * q[2] - p[2] * q[1];
  result[1] = p[2] * q[0] - p[0] * q[2];
  result[2] = p[0] * q[1] - p[1] * q[0];
  return result;
}

template <class P, class Q, detail::geometry::if_points<P, Q> = 0>
detail::geometry::coordinate_t<P> dot(P p0, Q p1) noexcept {
  return detail::geometry::sum_of_products(detail::geometry::coordinates(p0), detail::geometry::coordinates(p1));
}

template <class P, detail::geometry::if_points<P> = 0> detail::geometry::coordinate_t<P> length(P p) noexcept {
  return detail::geometry::length(detail::geometry::coordinates(p));
}

template <class P, class Q, detail::geometry::if_points<P, Q> = 0>
detail::geometry::coordinate_t<P> distance(P p0, Q p1) noexcept {
  return detail::geometry::length(detail::geometry::coordinates(p0) - detail::geometry::coordinates(p1));
}

template <class P, detail::geometry::if_points<P> = 0> detail::geometry::point_t<P> normalize(P p) noexcept {
  return detail::geometry::to_point<P>(detail::geometry::normalize(detail::geometry::coordinates(p)));
}

template <class P, detail::geometry::if_single_points<P> = 0> float fast_length(P p) noexcept {
  return half_precision::sqrt(sycl::dot(p, p));
}

template <class P, class Q, detail::geometry::if_single_points<P, Q> = 0> float fast_distance(P p0, Q p1) noexcept {
  return sycl::fast_length(p0 - p1);
}

template <class P, detail::geometry::if_single_points<P> = 0>
detail::geometry::point_t<P> fast_normalize(P p) noexcept {
  constexpr float smallest = std::numeric_limits<float>::min();
  const float sum = sycl::dot(p, p);
  return p * (sum < smallest ? 1.0f : half_precision::rsqrt(sum));
}

} // namespace sycl
