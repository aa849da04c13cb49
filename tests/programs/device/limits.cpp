// Launches at a device's limits run, and those beyond them throw the standard's errors.
#include "../check.hpp"

#include <cfenv>

using sycl::errc;
namespace query = sycl::info::device;

int main() {
  sycl::queue queue;
  const sycl::device device = queue.get_device();
  auto *result = sycl::malloc_shared<std::size_t>(1, queue);

  const auto launch = [&](std::size_t global, std::size_t local, std::size_t local_bytes) {
    queue
        .submit([&](sycl::handler &commands) {
          sycl::local_accessor<unsigned char> memory(local_bytes, commands);
          commands.parallel_for(sycl::nd_range<1>(global, local), [=](sycl::nd_item<1> item) {
            if (item.get_local_id(0) == 0) memory[local_bytes - 1] = 7;
            sycl::group_barrier(item.get_group());
            if (item.get_global_id(0) == global - 1) *result = memory[local_bytes - 1] + item.get_local_id(0);
          });
        })
        .wait();
    return *result;
  };
  const std::size_t items = device.get_info<query::max_work_group_size>();
  const std::size_t bytes = device.get_info<query::local_mem_size>();
  CHECK_EQ(launch(2 * items, items, bytes), 7 + items - 1);
  CHECK_THROWS(errc::nd_range, launch(2 * items, 2 * items, 1));
  CHECK_THROWS(errc::nd_range, launch(10, 4, 1));
  CHECK_THROWS(errc::nd_range, launch(10, 0, 1));
  CHECK_THROWS(errc::memory_allocation, launch(4, 4, bytes + 1));

  CHECK_THROWS(errc::kernel_not_supported,
               queue.single_task([=]() [[sycl::device_has(sycl::aspect::image)]] { *result = 1; }));
  CHECK_THROWS(errc::kernel_not_supported,
               queue.parallel_for(sycl::nd_range<1>(128, 128),
                                  [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(128)]] { *result = 1; }));
  const auto two_by_four = [=](sycl::nd_item<2>) [[sycl::reqd_work_group_size(2, 4)]] { *result = 24; };
  CHECK_THROWS(errc::nd_range, queue.parallel_for(sycl::nd_range<2>({4, 4}, {4, 2}), two_by_four));
  queue.parallel_for(sycl::nd_range<2>({4, 4}, {2, 4}), two_by_four).wait();
  CHECK_EQ(*result, 24);

  // The host's rounding mode does not reach a kernel, even one that runs on the waiting thread.
  auto *sum = sycl::malloc_shared<float>(1, queue);
  std::fesetround(FE_UPWARD);
  for (int round = 0; round < 100; ++round) {
    *sum = 1.0f;
    queue.single_task([=] { *sum += 1e-20f; }).wait();
    CHECK_EQ(*sum, 1.0f);
  }
  CHECK_EQ(std::fegetround(), FE_UPWARD);

  sycl::free(sum, queue);
  sycl::free(result, queue);
  return check::status();
}
