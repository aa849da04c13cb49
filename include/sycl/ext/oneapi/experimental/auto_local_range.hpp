// sycl_ext_oneapi_auto_local_range: a work-group size that the runtime chooses.
#pragma once

#include <sycl/launch/invoke.hpp>

#define SYCL_EXT_ONEAPI_AUTO_LOCAL_RANGE 1

namespace sycl::ext::oneapi::experimental {

template <int Dimensions> range<Dimensions> auto_range() { return range<Dimensions>() + sycl::detail::automatic_size; }

} // namespace sycl::ext::oneapi::experimental
