// printf in kernels. The device compiler lowers C's printf for every target.
#pragma once

#include <sycl/detail/forward.hpp>

#include <cstdio>

namespace sycl {
namespace detail {

// A class cannot pass through C's `...`, which promotes the other types itself.
template <class T> auto printf_argument(T value) {
  if constexpr (std::is_same_v<T, half>)
    return static_cast<float>(value);
  else
    return value;
}

template <class T, access::address_space Space, access::decorated Decoration>
T *printf_argument(multi_ptr<T, Space, Decoration> pointer) {
  return pointer.get();
}

} // namespace detail

namespace ext::oneapi::experimental {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-security"
template <class... Arguments> int printf(const char *format, Arguments... arguments) {
  return std::printf(format, sycl::detail::printf_argument(arguments)...);
}
#pragma GCC diagnostic pop

} // namespace ext::oneapi::experimental
} // namespace sycl
