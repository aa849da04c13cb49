// SYCL kernels before and after a CUDA kernel, on one allocation.
#include <sycl/sycl.hpp>

bool scale_with_cuda(float *values, int count, float factor);

int main() {
  constexpr int count = 64;
  sycl::queue queue;
  float *values = sycl::malloc_device<float>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> at) { values[at] = static_cast<float>(at); }).wait();
  const bool has_cuda = queue.get_backend() == sycl::backend::ext_oneapi_cuda;
  if (has_cuda && !scale_with_cuda(values, count, 3)) return 1;
  queue.parallel_for(count, [=](sycl::id<1> at) { values[at] += 1; }).wait();
  float last = 0;
  queue.copy(values + count - 1, &last, 1).wait();
  sycl::free(values, queue);
  return last == (has_cuda ? 190 : 64) ? 0 : 1;
}
