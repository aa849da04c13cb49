// sycl_ext_oneapi_native_math. It leaves the accuracy open, and these have that of the standard's functions.
#pragma once

#include <sycl/builtin/math.hpp>

#define SYCL_EXT_ONEAPI_NATIVE_MATH 1

namespace sycl::ext::oneapi::experimental::native {

using sycl::exp2;
using sycl::tanh;

} // namespace sycl::ext::oneapi::experimental::native
