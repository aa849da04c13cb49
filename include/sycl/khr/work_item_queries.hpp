// sycl_khr_work_item_queries.
#pragma once

#include <sycl/ext/oneapi/this_work_item.hpp>

#define SYCL_KHR_WORK_ITEM_QUERIES 1

namespace sycl::khr {

using ext::oneapi::experimental::this_group;
using ext::oneapi::experimental::this_nd_item;
using ext::oneapi::experimental::this_sub_group;

} // namespace sycl::khr
