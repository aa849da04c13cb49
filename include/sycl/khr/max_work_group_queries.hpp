// sycl_khr_max_work_group_queries.
#pragma once

#include <sycl/device/info.hpp>

#define SYCL_KHR_MAX_WORK_GROUP_QUERIES 1

namespace sycl::khr::info::device {

template <int Dimensions = 3>
struct max_work_group_range : sycl::detail::descriptor<range<Dimensions>, sycl::detail::device_query::max_group_count> {
};
struct max_work_group_range_size : sycl::detail::descriptor<std::size_t, sycl::detail::device_query::max_group_count> {
};

} // namespace sycl::khr::info::device
