// sycl_ext_oneapi_free_function_queries: the caller's position, from anywhere in an nd-range kernel.
#pragma once

#include <sycl/group/nd_item.hpp>

#define SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES 1

namespace sycl::ext::oneapi {
namespace this_work_item {

// Only the kernel's own argument knows the deprecated offset of an nd_range: this nd_item has none.
template <int Dimensions> nd_item<Dimensions> get_nd_item() { return {sycl::detail::internal{}, {}}; }
template <int Dimensions> group<Dimensions> get_work_group() { return group<Dimensions>(sycl::detail::internal{}); }
inline sycl::sub_group get_sub_group() { return sycl::sub_group(sycl::detail::internal{}); }

} // namespace this_work_item

// The extension's earlier names.
namespace experimental {
template <int Dimensions> nd_item<Dimensions> this_nd_item() {
  return oneapi::this_work_item::get_nd_item<Dimensions>();
}
template <int Dimensions> group<Dimensions> this_group() {
  return oneapi::this_work_item::get_work_group<Dimensions>();
}
inline sycl::sub_group this_sub_group() { return oneapi::this_work_item::get_sub_group(); }
} // namespace experimental
} // namespace sycl::ext::oneapi
