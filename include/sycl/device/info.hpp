// The information descriptors of platforms, devices and contexts.
#pragma once

#include <sycl/atomic/memory_model.hpp>
#include <sycl/detail/answer.hpp>
#include <sycl/device/aspect.hpp>

#include <cstdint>

namespace sycl::detail {

using platform_query = abi::PlatformQuery;
using device_query = abi::DeviceQuery;
enum class context_query { platform, devices, common_to_devices };

// What every device of a context has of the capabilities that DeviceParam lists.
template <class DeviceParam>
struct common_capabilities : descriptor<typename DeviceParam::return_type, context_query::common_to_devices> {
  using device_param = DeviceParam;
};

} // namespace sycl::detail

namespace sycl::info {

using device_type = detail::abi::DeviceType;
using fp_config = detail::abi::FpConfig;
using global_mem_cache_type = detail::abi::GlobalMemCacheType;
using local_mem_type = detail::abi::LocalMemType;

enum class execution_capability { exec_kernel, exec_native_kernel };
enum class partition_property { no_partition, partition_equally, partition_by_counts, partition_by_affinity_domain };
enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};

namespace platform {
struct name : detail::descriptor<std::string, detail::platform_query::name> {};
struct vendor : detail::descriptor<std::string, detail::platform_query::vendor> {};
struct version : detail::descriptor<std::string, detail::platform_query::version> {};
struct extensions : detail::descriptor<std::vector<std::string>, detail::platform_query::extensions> {};
} // namespace platform

namespace device {
template <int Dimensions = 3>
struct max_work_item_sizes : detail::descriptor<range<Dimensions>, detail::device_query::max_work_item_sizes> {};
struct device_type : detail::descriptor<info::device_type, detail::device_query::device_type> {};
struct vendor_id : detail::descriptor<std::uint32_t, detail::device_query::vendor_id> {};
struct max_compute_units : detail::descriptor<std::uint32_t, detail::device_query::max_compute_units> {};
struct max_work_item_dimensions : detail::descriptor<std::uint32_t, detail::device_query::max_work_item_dimensions> {};
struct max_work_group_size : detail::descriptor<std::size_t, detail::device_query::max_work_group_size> {};
struct max_num_sub_groups : detail::descriptor<std::uint32_t, detail::device_query::max_num_sub_groups> {};
struct sub_group_sizes : detail::descriptor<std::vector<std::size_t>, detail::device_query::sub_group_sizes> {};
struct preferred_vector_width_char : detail::descriptor<std::uint32_t, detail::device_query::vector_width_char> {};
struct preferred_vector_width_short : detail::descriptor<std::uint32_t, detail::device_query::vector_width_short> {};
struct preferred_vector_width_int : detail::descriptor<std::uint32_t, detail::device_query::vector_width_int> {};
struct preferred_vector_width_long : detail::descriptor<std::uint32_t, detail::device_query::vector_width_long> {};
struct preferred_vector_width_long_long : detail::descriptor<std::uint32_t, detail::device_query::vector_width_long> {};
struct preferred_vector_width_float : detail::descriptor<std::uint32_t, detail::device_query::vector_width_int> {};
struct preferred_vector_width_double : detail::descriptor<std::uint32_t, detail::device_query::vector_width_long> {};
struct preferred_vector_width_half : detail::descriptor<std::uint32_t, detail::device_query::vector_width_short> {};
struct native_vector_width_char : detail::descriptor<std::uint32_t, detail::device_query::vector_width_char> {};
struct native_vector_width_short : detail::descriptor<std::uint32_t, detail::device_query::vector_width_short> {};
struct native_vector_width_int : detail::descriptor<std::uint32_t, detail::device_query::vector_width_int> {};
struct native_vector_width_long : detail::descriptor<std::uint32_t, detail::device_query::vector_width_long> {};
struct native_vector_width_long_long : detail::descriptor<std::uint32_t, detail::device_query::vector_width_long> {};
struct native_vector_width_float : detail::descriptor<std::uint32_t, detail::device_query::vector_width_int> {};
struct native_vector_width_double : detail::descriptor<std::uint32_t, detail::device_query::vector_width_long> {};
struct native_vector_width_half : detail::descriptor<std::uint32_t, detail::device_query::vector_width_short> {};
struct max_clock_frequency : detail::descriptor<std::uint32_t, detail::device_query::max_clock_frequency> {};
struct address_bits : detail::descriptor<std::uint32_t, detail::device_query::address_bits> {};
struct max_mem_alloc_size : detail::descriptor<std::uint64_t, detail::device_query::max_mem_alloc_size> {};
struct image_support : detail::descriptor<bool, detail::device_query::image_support> {};
struct max_read_image_args : detail::descriptor<std::uint32_t, detail::device_query::image_limit> {};
struct max_write_image_args : detail::descriptor<std::uint32_t, detail::device_query::image_limit> {};
struct max_samplers : detail::descriptor<std::uint32_t, detail::device_query::image_limit> {};
struct image2d_max_height : detail::descriptor<std::size_t, detail::device_query::image_limit> {};
struct image2d_max_width : detail::descriptor<std::size_t, detail::device_query::image_limit> {};
struct image3d_max_height : detail::descriptor<std::size_t, detail::device_query::image_limit> {};
struct image3d_max_width : detail::descriptor<std::size_t, detail::device_query::image_limit> {};
struct image3d_max_depth : detail::descriptor<std::size_t, detail::device_query::image_limit> {};
struct image_max_buffer_size : detail::descriptor<std::size_t, detail::device_query::image_limit> {};
struct max_parameter_size : detail::descriptor<std::size_t, detail::device_query::max_parameter_size> {};
struct mem_base_addr_align : detail::descriptor<std::uint32_t, detail::device_query::mem_base_addr_align> {};
struct half_fp_config : detail::descriptor<std::vector<fp_config>, detail::device_query::half_fp_config> {};
struct single_fp_config : detail::descriptor<std::vector<fp_config>, detail::device_query::single_fp_config> {};
struct double_fp_config : detail::descriptor<std::vector<fp_config>, detail::device_query::double_fp_config> {};
struct global_mem_cache_type
    : detail::descriptor<info::global_mem_cache_type, detail::device_query::global_mem_cache_type> {};
struct global_mem_cache_line_size
    : detail::descriptor<std::uint32_t, detail::device_query::global_mem_cache_line_size> {};
struct global_mem_cache_size : detail::descriptor<std::uint64_t, detail::device_query::global_mem_cache_size> {};
struct global_mem_size : detail::descriptor<std::uint64_t, detail::device_query::global_mem_size> {};
struct max_constant_buffer_size : detail::descriptor<std::uint64_t, detail::device_query::max_constant_buffer_size> {};
struct max_constant_args : detail::descriptor<std::uint32_t, detail::device_query::max_constant_args> {};
struct local_mem_type : detail::descriptor<info::local_mem_type, detail::device_query::local_mem_type> {};
struct local_mem_size : detail::descriptor<std::uint64_t, detail::device_query::local_mem_size> {};
struct error_correction_support : detail::descriptor<bool, detail::device_query::error_correction_support> {};
struct host_unified_memory : detail::descriptor<bool, detail::device_query::host_unified_memory> {};
struct atomic_memory_order_capabilities
    : detail::descriptor<std::vector<memory_order>, detail::device_query::memory_orders> {};
struct atomic_fence_order_capabilities
    : detail::descriptor<std::vector<memory_order>, detail::device_query::memory_orders> {};
struct atomic_memory_scope_capabilities
    : detail::descriptor<std::vector<memory_scope>, detail::device_query::atomic_scopes> {};
struct atomic_fence_scope_capabilities
    : detail::descriptor<std::vector<memory_scope>, detail::device_query::fence_scopes> {};
struct profiling_timer_resolution : detail::descriptor<std::size_t, detail::device_query::profiling_timer_resolution> {
};
struct is_endian_little : detail::descriptor<bool, detail::device_query::is_endian_little> {};
struct is_available : detail::descriptor<bool, detail::device_query::is_available> {};
struct is_compiler_available : detail::descriptor<bool, detail::device_query::is_compiler_available> {};
struct is_linker_available : detail::descriptor<bool, detail::device_query::is_linker_available> {};
struct execution_capabilities
    : detail::descriptor<std::vector<execution_capability>, detail::device_query::opencl_only> {};
struct queue_profiling : detail::descriptor<bool, detail::device_query::queue_profiling> {};
struct built_in_kernels : detail::descriptor<std::vector<std::string>, detail::device_query::built_in_kernels> {};
struct built_in_kernel_ids : detail::descriptor<std::vector<kernel_id>, detail::device_query::built_in_kernels> {};
struct platform : detail::descriptor<sycl::platform, detail::device_query::platform> {};
struct name : detail::descriptor<std::string, detail::device_query::name> {};
struct vendor : detail::descriptor<std::string, detail::device_query::vendor> {};
struct driver_version : detail::descriptor<std::string, detail::device_query::driver_version> {};
struct profile : detail::descriptor<std::string, detail::device_query::opencl_only> {};
struct version : detail::descriptor<std::string, detail::device_query::version> {};
struct backend_version : detail::descriptor<std::string, detail::device_query::backend_version> {};
struct aspects : detail::descriptor<std::vector<aspect>, detail::device_query::aspects> {};
struct extensions : detail::descriptor<std::vector<std::string>, detail::device_query::extensions> {};
struct printf_buffer_size : detail::descriptor<std::size_t, detail::device_query::printf_buffer_size> {};
struct preferred_interop_user_sync : detail::descriptor<bool, detail::device_query::opencl_only> {};
struct parent_device : detail::descriptor<sycl::device, detail::device_query::parent_device> {};
struct partition_max_sub_devices : detail::descriptor<std::uint32_t, detail::device_query::partition_max_sub_devices> {
};
struct partition_properties
    : detail::descriptor<std::vector<partition_property>, detail::device_query::partition_kinds> {};
struct partition_affinity_domains
    : detail::descriptor<std::vector<partition_affinity_domain>, detail::device_query::partition_kinds> {};
struct partition_type_property : detail::descriptor<partition_property, detail::device_query::partition_type> {};
struct partition_type_affinity_domain
    : detail::descriptor<partition_affinity_domain, detail::device_query::partition_type> {};
} // namespace device

namespace context {
struct platform : detail::descriptor<sycl::platform, detail::context_query::platform> {};
struct devices : detail::descriptor<std::vector<sycl::device>, detail::context_query::devices> {};
struct atomic_memory_order_capabilities : detail::common_capabilities<device::atomic_memory_order_capabilities> {};
struct atomic_fence_order_capabilities : detail::common_capabilities<device::atomic_fence_order_capabilities> {};
struct atomic_memory_scope_capabilities : detail::common_capabilities<device::atomic_memory_scope_capabilities> {};
struct atomic_fence_scope_capabilities : detail::common_capabilities<device::atomic_fence_scope_capabilities> {};
} // namespace context

} // namespace sycl::info
