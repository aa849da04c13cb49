#include <sycl/sycl.hpp>

#include "side.hpp"

#include <string>

#ifdef __AMDGCN__
#define LANES 64
#else
#define LANES 32
#endif

// The argument is the value of `side` that a kernel must see.
int main(int /*count*/, char **arguments) {
  constexpr unsigned count = 128;
  sycl::queue queue;
  unsigned *results = sycl::malloc_shared<unsigned>(count, queue);
  const auto kernel = [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(LANES)]] {
    const unsigned lanes = item.get_sub_group().get_max_local_range()[0];
    const unsigned total = sycl::reduce_over_group(item.get_group(), 1U, sycl::plus<>());
    results[item.get_global_id(0)] = reverse_bits(item.get_global_id(0)) + side + total + (lanes != LANES);
  };
  queue.parallel_for(sycl::nd_range<1>(count, 64), kernel).wait();
  int wrong = side != -1;
  for (unsigned i = 0; i < count; ++i) wrong += results[i] != __builtin_bitreverse32(i) + std::stoi(arguments[1]) + 64;
  sycl::free(results, queue);
  return wrong != 0;
}
