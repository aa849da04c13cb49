// Generated from crates/runtime by `cargo xtask abi`.
// clang-format off

#pragma once

#include <cstddef>
#include <cstdint>

namespace sycl::detail::abi {
template <class T> using Box = T *;
template <class Pointer> using Option = Pointer;
}

namespace sycl {
namespace detail {
namespace abi {

/// `sycl::errc`.
enum class ErrorCode : int32_t {
  runtime = 1,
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

struct Error;

extern "C" {

ErrorCode resycl_error_code(const Error *error) noexcept;

const char *resycl_error_message(const Error *error) noexcept;

void resycl_error_free(Box<Error> _error) noexcept;

}  // extern "C"

}  // namespace abi
}  // namespace detail
}  // namespace sycl
