// Conversion of one element under a rounding mode.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/scalar/bit_cast.hpp>
#include <sycl/scalar/narrow_float.hpp>

#include <cmath>
#include <limits>
#include <type_traits>

namespace sycl {

// `automatic` follows the source type, as in DPC++ and the conformance suite: a floating-point value rounds to nearest
// even, also on its way to an integer.
enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

template <class T> inline constexpr bool is_fractional_v = std::is_floating_point_v<widened_t<T>>;

template <rounding_mode Mode, class Float> Float round_to_integral(Float value) noexcept {
  if constexpr (Mode == rounding_mode::rtz) return std::trunc(value);
  if constexpr (Mode == rounding_mode::rtp) return std::ceil(value);
  if constexpr (Mode == rounding_mode::rtn) return std::floor(value);
  return std::rint(value);
}

// Negative, zero or positive as `rounded` is nearer to zero than `exact`, equal to it, or further away.
template <class To, class From> int compare_magnitudes(To rounded, From exact) noexcept {
  const widened_t<To> wide = rounded;
  if constexpr (std::is_integral_v<From>) {
    // Here the conversion back would overflow.
    constexpr auto limit = static_cast<widened_t<To>>(std::numeric_limits<From>::max() / 2 + 1) * 2;
    if (wide >= limit || wide < -limit) return 1;
  }
  using common = std::conditional_t<(sizeof(widened_t<From>) < sizeof(wide)) && is_fractional_v<From>, widened_t<To>,
                                    widened_t<From>>;
  const auto back = static_cast<common>(wide);
  const auto original = static_cast<common>(exact);
  const int order = (back > original) - (back < original);
  return top_bit(rounded) ? -order : order;
}

template <class To, rounding_mode Mode, class From> To convert_element(From value) noexcept {
  if constexpr (std::is_enum_v<From>) {
    return convert_element<To, Mode>(static_cast<std::underlying_type_t<From>>(value));
  } else if constexpr (std::is_enum_v<To>) {
    return static_cast<To>(convert_element<std::underlying_type_t<To>, Mode>(value));
  } else if constexpr (!is_fractional_v<To> && is_fractional_v<From>) {
    return static_cast<To>(round_to_integral<Mode>(static_cast<widened_t<From>>(value)));
  } else if constexpr (!is_fractional_v<To> || Mode == rounding_mode::automatic || Mode == rounding_mode::rte) {
    return static_cast<To>(value);
  } else {
    const To nearest = static_cast<To>(value);
    const int order = compare_magnitudes(nearest, value);
    const bool away_from_zero = Mode == (top_bit(nearest) ? rounding_mode::rtn : rounding_mode::rtp);
    return step_from_zero(nearest, away_from_zero ? order < 0 : -(order > 0));
  }
}

} // namespace detail
} // namespace sycl
