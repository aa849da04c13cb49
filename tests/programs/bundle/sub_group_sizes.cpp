// A kernel that requires a sub-group size suits the devices that list it, and reports it there.
#include "../check.hpp"

#include <algorithm>
#include <string>

template <int Size> class sized;

template <int Size> bool check_size(sycl::queue &queue) {
  namespace specific = sycl::info::kernel_device_specific;
  const sycl::device device = queue.get_device();
  const auto sizes = device.get_info<sycl::info::device::sub_group_sizes>();
  const bool is_listed = std::count(sizes.begin(), sizes.end(), Size) != 0;
  CHECK_EQ(sycl::is_compatible<sized<Size>>(device), is_listed);
  if (!is_listed) return false;

  queue.parallel_for<sized<Size>>(sycl::nd_range<1>(64, 64),
                                  [](sycl::nd_item<1>)
                                      [[sycl::reqd_work_group_size(64), sycl::reqd_sub_group_size(Size)]] {});
  queue.wait();
  const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {device});
  const sycl::kernel kernel = bundle.get_kernel<sized<Size>>();
  CHECK_EQ(kernel.get_info<specific::compile_sub_group_size>(device), Size);
  CHECK_EQ(kernel.get_info<specific::max_sub_group_size>(device), Size);
  CHECK_EQ(kernel.get_info<sycl::info::kernel::attributes>(),
           "reqd_work_group_size(64) reqd_sub_group_size(" + std::to_string(Size) + ")");
  return true;
}

int main() {
  sycl::queue queue;
  CHECK(check_size<16>(queue) + check_size<32>(queue) + check_size<64>(queue) > 0);
  return check::status();
}
