// Stencils and matrices.
#include "harness.hpp"
#include "workloads/matrix_product.hpp"

using namespace workloads;

constexpr std::size_t tile = 16;

sycl::nd_range<2> in_tiles(std::size_t side) { return {{round_up(side, tile), round_up(side, tile)}, {tile, tile}}; }

// A kernel from one array to another, whose results `Rule::at` defines.
template <template <class> class Array, class Rule, int Dimensions> struct grid {
  sycl::queue &queue;
  std::size_t side;
  std::size_t count = side * side * (Dimensions == 3 ? side : 1);
  Array<float> before{queue, random_values<float>(count, 1)};
  Array<float> after{queue, count};

  bool correct() const {
    return matches(after.read(), 1e-5, [in = before.read(), n = side](std::size_t i) {
      if constexpr (Dimensions == 3)
        return Rule::at(in, n, i / n / n, i / n % n, i % n);
      else
        return Rule::at(in, n, i / n, i % n);
    });
  }
};

template <template <class> class Array> struct five_points : grid<Array, five_points<Array>, 2> {
  template <class Values> static float at(const Values &in, std::size_t n, std::size_t y, std::size_t x) {
    const std::size_t i = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return in[i];
    return 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  }

  void run() {
    this->queue.submit([&](sycl::handler &commands) {
      const std::size_t n = this->side;
      commands.parallel_for(sycl::range<2>(n, n),
                            [=, in = this->before.input(commands), out = this->after.output(commands)](
                                sycl::id<2> point) { out[point[0] * n + point[1]] = at(in, n, point[0], point[1]); });
    });
  }
};

template <template <class> class Array> struct seven_points : grid<Array, seven_points<Array>, 3> {
  template <class Values> static float at(const Values &in, int n, int z, int y, int x) {
    const int i = (z * n + y) * n + x, last = n - 1;
    return 0.4f * in[i] + 0.1f * (in[x > 0 ? i - 1 : i] + in[x < last ? i + 1 : i] + in[y > 0 ? i - n : i] +
                                  in[y < last ? i + n : i] + in[z > 0 ? i - n * n : i] + in[z < last ? i + n * n : i]);
  }

  void run() {
    this->queue.submit([&](sycl::handler &commands) {
      const int n = this->side;
      const sycl::nd_range<3> blocks({this->side, round_up(n, 4), round_up(n, 32)}, {1, 4, 32});
      commands.parallel_for(
          blocks, [=, in = this->before.input(commands), out = this->after.output(commands)](sycl::nd_item<3> item) {
            const int z = item.get_global_id(0), y = item.get_global_id(1), x = item.get_global_id(2);
            if (x < n && y < n) out[(z * n + y) * n + x] = at(in, n, z, y, x);
          });
    });
  }
};

// The radius is an argument, and the edges are clamped.
template <template <class> class Array> struct blur : grid<Array, blur<Array>, 2> {
  static constexpr int radius = 2;

  template <class Values> static float at(const Values &in, int n, int y, int x, int reach = radius) {
    float sum = 0;
    for (int down = -reach; down <= reach; ++down)
      for (int right = -reach; right <= reach; ++right)
        sum += in[sycl::clamp(y + down, 0, n - 1) * n + sycl::clamp(x + right, 0, n - 1)];
    return sum / ((2 * reach + 1) * (2 * reach + 1));
  }

  void run() {
    this->queue.submit([&](sycl::handler &commands) {
      const int n = this->side;
      commands.parallel_for(in_tiles(n), [=, in = this->before.input(commands), out = this->after.output(commands),
                                          reach = radius](sycl::nd_item<2> item) {
        const int y = item.get_global_id(0), x = item.get_global_id(1);
        if (x < n && y < n) out[y * n + x] = at(in, n, y, x, reach);
      });
    });
  }
};

struct transposed {
  template <class Values> static float at(const Values &in, std::size_t n, std::size_t y, std::size_t x) {
    return in[x * n + y];
  }
};

template <template <class> class Array> struct naive_transpose : grid<Array, transposed, 2> {
  void run() {
    this->queue.submit([&](sycl::handler &commands) {
      const std::size_t n = this->side;
      commands.parallel_for(sycl::range<2>(n, n), [=, in = this->before.input(commands),
                                                   out = this->after.output(commands)](sycl::id<2> point) {
        out[point[0] * n + point[1]] = transposed::at(in, n, point[0], point[1]);
      });
    });
  }
};

// The side is a multiple of the tile.
template <template <class> class Array> struct tiled_transpose : grid<Array, transposed, 2> {
  void run() {
    this->queue.submit([&](sycl::handler &commands) {
      sycl::local_accessor<float, 2> held({tile, tile + 1}, commands);
      const int n = this->side;
      commands.parallel_for(in_tiles(n), [=, in = this->before.input(commands),
                                          out = this->after.output(commands)](sycl::nd_item<2> item) {
        const int y = item.get_local_id(0), x = item.get_local_id(1);
        const int top = item.get_group(0) * tile, left = item.get_group(1) * tile;
        held[y][x] = in[(top + y) * n + left + x];
        sycl::group_barrier(item.get_group());
        out[(left + y) * n + top + x] = held[x][y];
      });
    });
  }
};

template <template <class> class Array> struct naive_product {
  sycl::queue &queue;
  std::size_t side;
  Array<float> left{queue, random_values<float>(side * side, 1)};
  Array<float> right{queue, random_values<float>(side * side, 2)};
  Array<float> product{queue, side * side};

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(sycl::range<2>(side, side), [a = left.input(commands), b = right.input(commands),
                                                         c = product.in_place(commands), n = side](sycl::id<2> point) {
        const std::size_t row = point[0], column = point[1];
        c[row * n + column] = 0;
        for (std::size_t k = 0; k < n; ++k) c[row * n + column] += a[row * n + k] * b[k * n + column];
      });
    });
  }

  bool correct() const { return is_product(left.read(), right.read(), product.read(), side); }
};

// Each work-item walks along its own row, so neighbours are far apart in memory.
template <template <class> class Array> struct matrix_times_vector {
  sycl::queue &queue;
  std::size_t side;
  Array<float> matrix{queue, random_values<float>(side * side, 1)};
  Array<float> vector{queue, random_values<float>(side, 2)};
  Array<float> product{queue, side};

  template <class Values> static float at(const Values &a, const Values &x, int n, int row) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * x[k];
    return sum;
  }

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(side, [a = matrix.input(commands), x = vector.input(commands), y = product.output(commands),
                                   n = side](std::size_t row) { y[row] = at(a, x, n, row); });
    });
  }

  bool correct() const {
    return matches(product.read(), 1e-5 * side,
                   [&, a = matrix.read(), x = vector.read()](std::size_t row) { return at(a, x, side, row); });
  }
};

int main() {
  return harness::measure_variants<five_points>("2D stencil", 255, 4095) |
         harness::measure_variants<seven_points>("3D stencil", 45, 255) |
         harness::measure_variants<blur>("Blur", 127, 2047) |
         harness::measure_variants<naive_transpose>("Naive transpose", 200, 3000) |
         harness::measure_variants<tiled_transpose>("Tiled transpose", 208, 3008) |
         harness::measure_variants<naive_product>("Naive matrix product", 100, 700) |
         harness::measure_variants<matrix_product>("Tiled matrix product", 128, 1024) |
         harness::measure_variants<matrix_times_vector>("Matrix times vector", 300, 4000);
}
