// Adds two vectors on the default device.
#include <sycl/sycl.hpp>

#include <iostream>

int main() {
  constexpr std::size_t count = 1 << 20;
  sycl::queue queue;
  std::cout << "Device: " << queue.get_device().get_info<sycl::info::device::name>() << '\n';

  float *a = sycl::malloc_shared<float>(count, queue);
  float *b = sycl::malloc_shared<float>(count, queue);
  float *sum = sycl::malloc_shared<float>(count, queue);
  for (std::size_t i = 0; i < count; ++i) {
    a[i] = i;
    b[i] = 2 * i;
  }

  queue.parallel_for(count, [=](sycl::id<1> i) { sum[i] = a[i] + b[i]; }).wait();

  std::size_t right = 0;
  for (std::size_t i = 0; i < count; ++i) right += sum[i] == 3 * i;
  std::cout << a[14] << " + " << b[14] << " = " << sum[14] << ", and " << right << " of " << count
            << " sums are right\n";

  sycl::free(a, queue);
  sycl::free(b, queue);
  sycl::free(sum, queue);
  return right == count ? 0 : 1;
}
