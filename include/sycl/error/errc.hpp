// The error codes, and their category.
#pragma once

#include <string>
#include <system_error>
#include <type_traits>

namespace sycl {

enum class errc : int {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch,
};

namespace detail {

inline constexpr int errc_count = static_cast<int>(errc::backend_mismatch) + 1;

class error_category final : public std::error_category {
public:
  const char *name() const noexcept override { return "sycl"; }
  std::string message(int value) const override {
    static constexpr const char *messages[errc_count] = {"success",
                                                         "runtime error",
                                                         "kernel error",
                                                         "accessor error",
                                                         "invalid nd-range",
                                                         "event error",
                                                         "invalid kernel argument",
                                                         "build error",
                                                         "invalid use",
                                                         "out of memory",
                                                         "platform error",
                                                         "profiling error",
                                                         "feature not supported",
                                                         "kernel not supported",
                                                         "backend mismatch"};
    return value >= 0 && value < errc_count ? messages[value] : "unknown error";
  }
};

} // namespace detail

// Categories compare by address, so all libraries share this one, and it outlives every static object.
[[gnu::visibility("default")]] inline const std::error_category &sycl_category() noexcept {
  static const std::error_category *const category = new detail::error_category;
  return *category;
}

inline std::error_code make_error_code(errc code) noexcept { return {static_cast<int>(code), sycl_category()}; }

} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};
