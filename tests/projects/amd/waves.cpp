// Runs sub-groups of each size on each GPU, all in one process, and prints the pairs that worked.
#include <sycl/sycl.hpp>

#include <cstdio>

template <int Size> void try_size(const sycl::device &device) {
  sycl::queue queue(device);
  int *results = sycl::malloc_shared<int>(128, queue);
  try {
    queue.parallel_for(sycl::nd_range<1>(128, 128), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Size)]] {
      const sycl::sub_group lanes = item.get_sub_group();
      const int id = item.get_global_id(0), mirrored = sycl::permute_group_by_xor(lanes, id, Size - 1);
      results[id] = 1000 * mirrored + sycl::reduce_over_group(lanes, 1, sycl::plus<>());
    });
    queue.wait();
    int wrong = 0;
    for (int id = 0; id < 128; ++id) wrong += results[id] != 1000 * (id ^ (Size - 1)) + Size;
    std::printf("%s %d: %d wrong\n", device.get_info<sycl::info::device::version>().c_str(), Size, wrong);
  } catch (const sycl::exception &error) {
    if (error.code() != sycl::errc::kernel_not_supported) throw;
  }
  sycl::free(results, queue);
}

int main() {
  for (const sycl::device &device : sycl::device::get_devices(sycl::info::device_type::gpu)) {
    try_size<32>(device);
    try_size<64>(device);
  }
}
