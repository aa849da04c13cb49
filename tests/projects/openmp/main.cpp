// OpenMP and SYCL in one file: threads submit kernels, and kernels call functions that hold OpenMP directives.
#include <sycl/sycl.hpp>

#include <omp.h>

#ifdef SHARE_PARALLEL_CODE
// A device runs the loop in order.
int sum_below(int limit) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int term = 0; term < limit; ++term) sum += term;
  return sum;
}
#else
int sum_below(int limit) {
  int sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int term = 0; term < limit; ++term) sum += term;
  return sum;
}
#endif

int main() {
  constexpr int threads = 4;
  sycl::queue queue;
  int *sums = sycl::malloc_shared<int>(threads, queue);
#pragma omp parallel num_threads(threads)
  {
    const int thread = omp_get_thread_num();
    queue.single_task([=] { sums[thread] = sum_below(10 + thread); }).wait();
  }
  queue.parallel_for(threads, [=](sycl::id<1> thread) { sums[thread] *= 2; }).wait();
  const bool is_right = sums[0] == 90 && sums[1] == 110 && sums[2] == 132 && sums[3] == 2 * sum_below(13);
  sycl::free(sums, queue);
  return is_right ? 0 : 1;
}
