// sycl_ext_oneapi_queue_priority: a hint at whose work a GPU should start first.
#pragma once

#include <sycl/property/property_list.hpp>

#define SYCL_EXT_ONEAPI_QUEUE_PRIORITY 1

#define RESYCL_PRIORITY(NAME)                                                                                          \
  namespace sycl::ext::oneapi::property::queue {                                                                       \
  struct NAME : sycl::detail::property_base<sycl::detail::abi::PropertyId::NAME> {};                                   \
  }                                                                                                                    \
  template <> struct sycl::is_property_of<sycl::ext::oneapi::property::queue::NAME, sycl::queue> : std::true_type {};
RESYCL_PRIORITY(priority_low)
RESYCL_PRIORITY(priority_normal)
RESYCL_PRIORITY(priority_high)
#undef RESYCL_PRIORITY
