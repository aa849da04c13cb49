// The sum of each block of an array, by halving in local memory with a barrier at each level.
#pragma once

#include "device_array.hpp"

namespace workloads {

template <template <class> class Array = device_array> struct tree_reduction {
  static constexpr std::size_t block = 256;

  sycl::queue &queue;
  std::size_t count;
  Array<int> values{queue, random_values<int>(count, 4, -1000, 1000)};
  Array<int> sums{queue, (count + block - 1) / block};

  void run() {
    queue.submit([&](sycl::handler &commands) {
      sycl::local_accessor<int> partial(block, commands);
      const auto in = values.input(commands);
      const auto out = sums.output(commands);
      const std::size_t n = count;
      commands.parallel_for(sycl::nd_range<1>(sums.size() * block, block), [=](sycl::nd_item<1> item) {
        const std::size_t i = item.get_global_id(0), own = item.get_local_id(0);
        partial[own] = i < n ? in[i] : 0;
        for (std::size_t half = item.get_local_range(0) / 2; half > 0; half /= 2) {
          sycl::group_barrier(item.get_group());
          if (own < half) partial[own] += partial[own + half];
        }
        if (own == 0) out[item.get_group(0)] = partial[0];
      });
    });
  }

  bool correct() const {
    const auto in = values.read();
    std::vector<int> expected(sums.size());
    for (std::size_t i = 0; i < count; ++i) expected[i / block] += in[i];
    return sums.read() == expected;
  }
};

} // namespace workloads
