// The back ends, under DPC++'s names. Only those with a macro are available.
#pragma once

#include <sycl/detail/abi.h>
#include <sycl/detail/forward.hpp>

#include <iosfwd>

#define SYCL_EXT_ONEAPI_BACKEND_NATIVE_CPU 1
#define SYCL_EXT_ONEAPI_BACKEND_CUDA 1
#define SYCL_EXT_ONEAPI_BACKEND_HIP 1

namespace sycl {

enum class backend {
  ext_oneapi_native_cpu = static_cast<int>(detail::abi::BackendKind::native_cpu),
  ext_oneapi_cuda = static_cast<int>(detail::abi::BackendKind::cuda),
  ext_oneapi_hip = static_cast<int>(detail::abi::BackendKind::hip),
  opencl = static_cast<int>(detail::abi::BackendKind::opencl),
  ext_oneapi_level_zero = static_cast<int>(detail::abi::BackendKind::level_zero),
};

template <class Traits>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &output, backend value) {
  constexpr const char *names[] = {"ext_oneapi_native_cpu", "ext_oneapi_cuda", "ext_oneapi_hip", "opencl",
                                   "ext_oneapi_level_zero"};
  return output << names[static_cast<int>(value)];
}

// native.hpp specializes it for the back ends that offer their own objects.
template <backend Backend> class backend_traits;

template <backend Backend, class SyclType>
using backend_input_t = typename backend_traits<Backend>::template input_type<SyclType>;
template <backend Backend, class SyclType>
using backend_return_t = typename backend_traits<Backend>::template return_type<SyclType>;

} // namespace sycl
