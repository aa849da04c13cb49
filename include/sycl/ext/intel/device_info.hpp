// sycl_ext_intel_device_info. Each descriptor has an aspect, and no device has that of an `unreported` one.
#pragma once

#include <sycl/device/info.hpp>

#include <array>

#define SYCL_EXT_INTEL_DEVICE_INFO 6

namespace sycl::ext::intel::info::device {

struct uuid : sycl::detail::descriptor<std::array<unsigned char, 16>, sycl::detail::device_query::uuid> {};
struct free_memory : sycl::detail::descriptor<std::uint64_t, sycl::detail::device_query::free_memory> {};
struct device_id : sycl::detail::descriptor<std::uint32_t, sycl::detail::device_query::unreported> {};
struct pci_address : sycl::detail::descriptor<std::string, sycl::detail::device_query::unreported> {};
struct gpu_eu_count : sycl::detail::descriptor<std::uint32_t, sycl::detail::device_query::unreported> {};
struct gpu_eu_simd_width : sycl::detail::descriptor<std::uint32_t, sycl::detail::device_query::unreported> {};
struct gpu_slices : sycl::detail::descriptor<std::uint32_t, sycl::detail::device_query::unreported> {};
struct gpu_subslices_per_slice : sycl::detail::descriptor<std::uint32_t, sycl::detail::device_query::unreported> {};
struct gpu_eu_count_per_subslice : sycl::detail::descriptor<std::uint32_t, sycl::detail::device_query::unreported> {};
struct gpu_hw_threads_per_eu : sycl::detail::descriptor<std::uint32_t, sycl::detail::device_query::unreported> {};
struct memory_clock_rate : sycl::detail::descriptor<std::uint32_t, sycl::detail::device_query::memory_clock_rate> {};
struct memory_bus_width : sycl::detail::descriptor<std::uint32_t, sycl::detail::device_query::memory_bus_width> {};
struct max_mem_bandwidth : sycl::detail::descriptor<std::uint64_t, sycl::detail::device_query::unreported> {};

} // namespace sycl::ext::intel::info::device
