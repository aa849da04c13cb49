// The answers about a device meet the standard's minimums and agree with each other.
#include "../check.hpp"

#include <algorithm>

namespace query = sycl::info::device;
using sycl::aspect;

template <class Items, class Item> bool contains(const Items &items, const Item &item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

int main() {
  const sycl::device device;
  CHECK(device.is_cpu() != device.is_gpu() && !device.is_accelerator());
  CHECK_EQ(device.get_info<query::device_type>() == sycl::info::device_type::cpu, device.is_cpu());
  CHECK(!device.get_info<query::name>().empty() && !device.get_info<query::vendor>().empty());
  CHECK(device.get_info<query::platform>() == device.get_platform());
  CHECK(!device.get_platform().get_info<sycl::info::platform::name>().empty());

  const auto aspects = device.get_info<query::aspects>();
  for (int number = 0; number <= static_cast<int>(aspect::usm_system_allocations); ++number)
    CHECK_EQ(device.has(static_cast<aspect>(number)), contains(aspects, static_cast<aspect>(number)));
  CHECK(device.has(aspect::fp64) && device.has(aspect::usm_shared_allocations) && !device.has(aspect::image));
  CHECK_EQ(device.has(aspect::usm_system_allocations), device.get_info<query::host_unified_memory>());
  CHECK(device.has_extension("cl_khr_fp64") && !device.has_extension("cl_khr"));

  const std::size_t group_size = device.get_info<query::max_work_group_size>();
  const auto sub_group_sizes = device.get_info<query::sub_group_sizes>();
  CHECK_EQ(device.get_info<query::max_num_sub_groups>() * sub_group_sizes.front(), group_size);
  CHECK_EQ(device.get_info<query::max_work_item_sizes<1>>()[0], device.get_info<query::max_work_item_sizes<3>>()[2]);
  const bool is_opencl = device.get_backend() == sycl::backend::opencl;
  if (device.is_cpu() && !is_opencl) CHECK(sub_group_sizes == std::vector<std::size_t>{8, 16, 32, 64});

  CHECK(device.get_info<query::max_compute_units>() >= 1);
  // Intel's runtime finds no frequency for other makers' processors.
  CHECK(device.get_info<query::max_clock_frequency>() > 100 || (is_opencl && device.is_cpu()));
  CHECK(device.get_info<query::global_mem_size>() >= device.get_info<query::max_mem_alloc_size>());
  CHECK(device.get_info<query::local_mem_size>() >= 32768 && device.get_info<query::max_parameter_size>() >= 1024);
  CHECK(device.get_info<query::max_constant_args>() >= 8);
  CHECK_EQ(device.get_info<query::native_vector_width_char>(), 4 * device.get_info<query::native_vector_width_float>());
  CHECK(contains(device.get_info<query::double_fp_config>(), sycl::info::fp_config::fma));
  CHECK(device.get_info<query::atomic_memory_order_capabilities>().back() == sycl::memory_order::seq_cst);
  CHECK(device.get_info<query::atomic_memory_scope_capabilities>().front() == sycl::memory_scope::sub_group);
  CHECK(device.get_info<query::atomic_fence_scope_capabilities>().back() == sycl::memory_scope::system);

  CHECK(device.get_info<query::built_in_kernels>().empty() && device.get_info<query::built_in_kernel_ids>().empty());
  CHECK(device.get_info<query::partition_properties>().empty());
  CHECK(device.get_info<query::partition_type_property>() == sycl::info::partition_property::no_partition);
  CHECK_THROWS(sycl::errc::invalid, device.get_info<query::parent_device>());
  if (is_opencl)
    CHECK(device.get_info<query::profile>() == "FULL_PROFILE");
  else
    CHECK_THROWS(sycl::errc::invalid, device.get_info<query::profile>());
  CHECK_THROWS(sycl::errc::feature_not_supported,
               device.create_sub_devices<sycl::info::partition_property::partition_equally>(1));
  return check::status();
}
