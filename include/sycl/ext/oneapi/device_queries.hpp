// Small extensions about devices: num_compute_units, max_work_group_query, current_device and composite_device.
#pragma once

#include <sycl/device/platform.hpp>

#define SYCL_EXT_ONEAPI_NUM_COMPUTE_UNITS 1
#define SYCL_EXT_ONEAPI_MAX_WORK_GROUP_QUERY 1
#define SYCL_EXT_ONEAPI_CURRENT_DEVICE 1
#define SYCL_EXT_ONEAPI_COMPOSITE_DEVICE 1

namespace sycl::detail {
// Null until the thread sets one.
inline thread_local const abi::Device *current_device = nullptr;
} // namespace sycl::detail

namespace sycl::ext::oneapi {

namespace info::device {
struct num_compute_units : sycl::detail::descriptor<std::size_t, sycl::detail::device_query::max_compute_units> {};
} // namespace info::device

namespace experimental {

namespace info::device {
template <int Dimensions>
struct max_work_groups : sycl::detail::descriptor<range<Dimensions>, sycl::detail::device_query::max_group_count> {};
struct max_global_work_groups : sycl::detail::descriptor<std::size_t, sycl::detail::device_query::max_group_count> {};
struct component_devices
    : sycl::detail::descriptor<std::vector<sycl::device>, sycl::detail::device_query::component_devices> {};
struct composite_device : sycl::detail::descriptor<sycl::device, sycl::detail::device_query::composite_device> {};
} // namespace info::device

// No back end has composite devices.
inline std::vector<device> get_composite_devices() { return {}; }

namespace this_thread {
inline device get_current_device() {
  return sycl::detail::current_device ? sycl::detail::internals::make<device>(sycl::detail::current_device) : device();
}
inline void set_current_device(const device &chosen) {
  sycl::detail::current_device = sycl::detail::internals::raw(chosen);
}
} // namespace this_thread

} // namespace experimental
} // namespace sycl::ext::oneapi
