// The scalar math functions that are more than one call to the C library.
#pragma once

#include <sycl/builtin/host_math.hpp>
#include <sycl/detail/math_builtins.hpp>
#include <sycl/scalar/bit_cast.hpp>
#include <sycl/scalar/half.hpp>

#include <cmath>
#include <limits>

namespace sycl::detail::math {

#define RESYCL_DEVICE_OR_HOST(NAME)                                                                                    \
  template <class Float, class... Rest> Float NAME(Float x, Rest... rest) noexcept {                                   \
    if (!__resycl_is_device()) return static_cast<Float>(host::NAME(x, rest...));                                      \
    if constexpr (std::is_same_v<Float, float>) {                                                                      \
      return __resycl_##NAME##_f32(x, rest...);                                                                        \
    } else {                                                                                                           \
      return __resycl_##NAME##_f64(x, rest...);                                                                        \
    }                                                                                                                  \
  }
RESYCL_DEVICE_OR_HOST(sinpi)
RESYCL_DEVICE_OR_HOST(cospi)
RESYCL_DEVICE_OR_HOST(tanpi)
RESYCL_DEVICE_OR_HOST(asinpi)
RESYCL_DEVICE_OR_HOST(acospi)
RESYCL_DEVICE_OR_HOST(atanpi)
RESYCL_DEVICE_OR_HOST(atan2pi)
RESYCL_DEVICE_OR_HOST(rsqrt)
RESYCL_DEVICE_OR_HOST(pown)
RESYCL_DEVICE_OR_HOST(powr)
RESYCL_DEVICE_OR_HOST(rootn)
#undef RESYCL_DEVICE_OR_HOST

template <class Float> Float mad(Float a, Float b, Float c) noexcept { return a * b + c; }

template <class Float> Float maxmag(Float x, Float y) noexcept {
  return std::fabs(x) > std::fabs(y) ? x : std::fabs(y) > std::fabs(x) ? y : std::fmax(x, y);
}

template <class Float> Float minmag(Float x, Float y) noexcept {
  return std::fabs(x) < std::fabs(y) ? x : std::fabs(y) < std::fabs(x) ? y : std::fmin(x, y);
}

// a * b + c for 16-bit numbers, whose product is exact in a float. An inexact sum is rounded to an odd last bit, so
// that rounding it again to 16 bits cannot mistake it for a tie.
inline float narrow_fma(float a, float b, float c) noexcept {
  const float product = a * b;
  const float sum = __builtin_fmaf(a, b, c);
  const float part_of_c = sum - product;
  const float error = (product - (sum - part_of_c)) + (c - part_of_c);
  const bool even = (sycl::bit_cast<std::uint32_t>(sum) & 1) == 0;
  return even && __builtin_fabsf(error) > 0 ? step_from_zero(sum, top_bit(error) == top_bit(sum) ? 1 : -1) : sum;
}

inline half half_fma(half a, half b, half c) noexcept {
#ifdef __clang__
  // GPUs have the instruction.
  if (__resycl_is_device()) {
    if (!__resycl_device_is_cpu())
      return __builtin_elementwise_fma(sycl::bit_cast<_Float16>(a), sycl::bit_cast<_Float16>(b),
                                       sycl::bit_cast<_Float16>(c));
  }
#endif
  return narrow_fma(a, b, c);
}

inline half half_nextafter(half from, half toward) noexcept {
  if (__builtin_isunordered(static_cast<float>(from), static_cast<float>(toward))) return from + toward;
  if (from == toward) return toward;
  if (from == 0) return step_from_zero(half(__builtin_copysignf(0, toward)), 1);
  return step_from_zero(from, (from < toward) == (from > 0) ? 1 : -1);
}

template <class Float> Float nan(bits_t<Float> code) noexcept {
  constexpr auto quiet = sycl::bit_cast<bits_t<Float>>(std::numeric_limits<Float>::quiet_NaN());
  constexpr auto sign = sycl::bit_cast<bits_t<Float>>(Float(-0.0f));
  return sycl::bit_cast<Float>(static_cast<bits_t<Float>>((quiet | code) & ~sign));
}

// The functions below have a second result. T is float, double or half.

template <class T> T fract(T value, T &whole) noexcept {
  constexpr widened_t<T> below_one = step_from_zero(T(1.0f), -1);
  const widened_t<T> x = value;
  whole = std::floor(x);
  if (x == 0 || std::isinf(x)) return std::copysign(widened_t<T>(0), x);
  const widened_t<T> fraction = x - std::floor(x);
  return fraction > below_one ? below_one : fraction;
}

template <class T> T modf(T value, T &whole) noexcept {
  const widened_t<T> x = value;
  whole = std::trunc(x);
  return std::copysign(std::isinf(x) ? 0 : x - std::trunc(x), x);
}

template <class T> T frexp(T x, int &exponent) noexcept { return std::frexp(widened_t<T>(x), &exponent); }

template <class T> T lgamma_r(T x, int &sign) noexcept {
  if constexpr (std::is_same_v<T, double>) {
    return ::lgamma_r(x, &sign);
  } else {
    return ::lgammaf_r(x, &sign);
  }
}

template <class T> T sincos(T x, T &cosine) noexcept {
  widened_t<T> wide_sine, wide_cosine;
  if constexpr (std::is_same_v<T, double>) {
    ::sincos(x, &wide_sine, &wide_cosine);
  } else {
    ::sincosf(x, &wide_sine, &wide_cosine);
  }
  cosine = wide_cosine;
  return wide_sine;
}

// SYCL asks for seven bits of the quotient, and C's remquo promises only three.
template <class T> T remquo(T x, T y, int &quotient) noexcept {
  constexpr int period = 128;
  const auto divisor = std::fabs(widened_t<T>(y));
  const auto reduced = std::fmod(std::fabs(widened_t<T>(x)), period * divisor);
  const auto rest = std::remainder(reduced, divisor);
  const int count = std::isnan(rest) ? 0 : static_cast<int>(std::rint(reduced / divisor - rest / divisor)) % period;
  quotient = top_bit(x) == top_bit(y) ? count : -count;
  return top_bit(x) ? -rest : rest;
}

} // namespace sycl::detail::math
