// A square matrix product, with tiles in local memory. The side is a multiple of the tile.
#pragma once

#include "device_array.hpp"

namespace workloads {

inline bool is_product(const std::vector<float> &a, const std::vector<float> &b, const std::vector<float> &c,
                       std::size_t side) {
  return matches(c, 2e-5 * side, [&](std::size_t i) {
    double sum = 0;
    for (std::size_t k = 0; k < side; ++k) sum += double(a[i / side * side + k]) * b[k * side + i % side];
    return sum;
  });
}

template <template <class> class Array = device_array> struct matrix_product {
  static constexpr int tile = 16;

  sycl::queue &queue;
  std::size_t side;
  Array<float> left{queue, random_values<float>(side * side, 1)};
  Array<float> right{queue, random_values<float>(side * side, 2)};
  Array<float> product{queue, side * side};

  void run() {
    queue.submit([&](sycl::handler &commands) {
      sycl::local_accessor<float, 2> left_tile({tile, tile}, commands), right_tile({tile, tile}, commands);
      const auto a = left.input(commands), b = right.input(commands);
      const auto c = product.output(commands);
      const int n = side;
      commands.parallel_for(sycl::nd_range<2>({side, side}, {tile, tile}), [=](sycl::nd_item<2> item) {
        const int row = item.get_global_id(0), column = item.get_global_id(1);
        const int y = item.get_local_id(0), x = item.get_local_id(1);
        float sum = 0;
        for (int start = 0; start < n; start += tile) {
          left_tile[y][x] = a[row * n + start + x];
          right_tile[y][x] = b[(start + y) * n + column];
          sycl::group_barrier(item.get_group());
          for (int k = 0; k < tile; ++k) sum += left_tile[y][k] * right_tile[k][x];
          sycl::group_barrier(item.get_group());
        }
        c[row * n + column] = sum;
      });
    });
  }

  bool correct() const { return is_product(left.read(), right.read(), product.read(), side); }
};

} // namespace workloads
