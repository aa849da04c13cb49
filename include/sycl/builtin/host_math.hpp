// The host's versions of the math functions that its C library lacks, with OpenCL's edge cases.
#pragma once

#include <cmath>
#include <limits>

namespace sycl::detail::host {

inline constexpr long double pi = 3.141592653589793238462643383279502884L;
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline double sinpi(double x) noexcept {
  const double turn = std::remainder(x, 2.0);
  // Mirroring keeps the angle small near a root, where the error in pi would otherwise show.
  const double mirrored = std::fabs(turn) > 0.5 ? std::copysign(1.0, turn) - turn : turn;
  return mirrored == 0 ? std::copysign(0.0, x) : static_cast<double>(std::sin(pi * mirrored));
}

inline double cospi(double x) noexcept {
  return static_cast<double>(std::sin(pi * (0.5L - std::fabs(std::remainder(x, 2.0)))));
}

inline double tanpi(double x) noexcept { return sinpi(x) / cospi(x); }
inline double asinpi(double x) noexcept { return static_cast<double>(::asinl(x) / pi); }
inline double acospi(double x) noexcept { return static_cast<double>(::acosl(x) / pi); }
inline double atanpi(double x) noexcept { return static_cast<double>(::atanl(x) / pi); }
inline double atan2pi(double y, double x) noexcept { return static_cast<double>(::atan2l(y, x) / pi); }
inline double rsqrt(double x) noexcept { return 1 / std::sqrt(x); }
inline double pown(double x, int n) noexcept { return std::pow(x, static_cast<double>(n)); }

inline double powr(double x, double y) noexcept {
  const bool indeterminate = y == 0 ? x == 0 || std::isinf(x) : x == 1 && std::isinf(y);
  return x < 0 || indeterminate || std::isunordered(x, y) ? not_a_number : std::pow(std::fabs(x), y);
}

inline double rootn(double x, int n) noexcept {
  const bool even = n % 2 == 0;
  if (n == 0 || (even && x < 0)) return not_a_number;
  const auto root = static_cast<double>(::powl(std::fabs(x), 1.0L / n));
  return even ? root : std::copysign(root, x);
}

} // namespace sycl::detail::host
