// Queue properties that only tune DPC++'s Level Zero back end. A queue reports them, and runs as it would without.
#pragma once

#include <sycl/property/property_list.hpp>

#define SYCL_EXT_INTEL_QUEUE_IMMEDIATE_COMMAND_LIST 1
#define SYCL_EXT_ONEAPI_DISCARD_QUEUE_EVENTS 1

#define RESYCL_QUEUE_HINT(VENDOR, NAME)                                                                                \
  namespace sycl::ext::VENDOR::property::queue {                                                                       \
  struct NAME : sycl::detail::property_base<sycl::detail::abi::PropertyId::NAME> {};                                   \
  }                                                                                                                    \
  template <> struct sycl::is_property_of<sycl::ext::VENDOR::property::queue::NAME, sycl::queue> : std::true_type {};
RESYCL_QUEUE_HINT(intel, immediate_command_list)
RESYCL_QUEUE_HINT(intel, no_immediate_command_list)
RESYCL_QUEUE_HINT(oneapi, discard_events)
#undef RESYCL_QUEUE_HINT
