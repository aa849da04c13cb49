#include <sycl/sycl.hpp>

int triple(int number) {
  const int result = 3 * number;
  return result; // in the function
}

int main() {
  sycl::queue queue;
  int *sums = sycl::malloc_shared<int>(64, queue);
  const float scale = 2.5F;
  const auto kernel = [=](sycl::nd_item<1> item) {
    const int id = static_cast<int>(item.get_global_id(0));
    const int pair[2] = {id, triple(id)};
    const int total = sycl::reduce_over_group(item.get_group(), id, sycl::plus<>());
    sums[id] = total + pair[1] + static_cast<int>(scale); // after the barriers
  };
  queue.parallel_for(sycl::nd_range<1>(64, 32), kernel).wait();
  return sums[37] != 1520 + 111 + 2;
}
