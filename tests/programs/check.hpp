// Host-side checks for the end-to-end tests. A failed check prints its place, and the test carries on.
#pragma once

#include <sycl/sycl.hpp>

#include <cmath>
#include <cstdio>
#include <type_traits>

namespace check {

inline int failures = 0;

// Loops can fail a million times, so only the first few are printed.
inline bool report(bool passed, const char *file, int line, const char *text) {
  if (!passed && ++failures <= 20) std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
  return passed;
}

template <class A, class B> void show(const A &actual, const B &expected) {
  if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B>) {
    if (failures <= 20)
      std::fprintf(stderr, "  %.20Lg against %.20Lg\n", static_cast<long double>(actual),
                   static_cast<long double>(expected));
  }
}

template <class A, class B>
void equal(const A &actual, const B &expected, const char *file, int line, const char *text) {
  if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
    if (!report(static_cast<__int128>(actual) == static_cast<__int128>(expected), file, line, text))
      show(actual, expected);
  } else if (!report(actual == expected, file, line, text)) {
    show(actual, expected);
  }
}

inline void near(double actual, double expected, double tolerance, const char *file, int line, const char *text) {
  if (!report(actual == expected || std::fabs(actual - expected) <= tolerance, file, line, text))
    show(actual, expected);
}

// An emulated GPU is thousands of times slower than a real one.
inline bool is_emulated(const sycl::device &device) {
  return device.get_info<sycl::info::device::name>().rfind("Emulated", 0) == 0;
}

inline int status() { return failures != 0; }

} // namespace check

#define CHECK(...) check::report(static_cast<bool>(__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)
#define CHECK_EQ(...) check::equal(__VA_ARGS__, __FILE__, __LINE__, #__VA_ARGS__)
// The tolerance is absolute.
#define CHECK_NEAR(...) check::near(__VA_ARGS__, __FILE__, __LINE__, #__VA_ARGS__)
// The statement throws a sycl::exception with the given sycl::errc.
#define CHECK_THROWS(expected, ...)                                                                                    \
  do {                                                                                                                 \
    bool threw_expected = false;                                                                                       \
    try {                                                                                                              \
      __VA_ARGS__;                                                                                                     \
    } catch (const sycl::exception &error) {                                                                           \
      threw_expected = error.code() == (expected);                                                                     \
      if (!threw_expected) std::fprintf(stderr, "threw: %s\n", error.what());                                          \
    }                                                                                                                  \
    check::report(threw_expected, __FILE__, __LINE__, #__VA_ARGS__ " throws " #expected);                              \
  } while (false)
