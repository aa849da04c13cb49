#include "arithmetic.hpp"

using namespace twins;

void run_plain_product(const product<false> &p) {
  queue().parallel_for(sycl::range<2>(p.side, p.side),
                       [a = p.a.data(), b = p.b.data(), c = p.c.data(), n = p.side](sycl::id<2> at) {
                         const int row = static_cast<int>(at[0]), column = static_cast<int>(at[1]);
                         float sum = 0;
                         for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
                         c[row * n + column] = sum;
                       });
}

void run_tiled_product(const product<true> &p) {
  constexpr int tile = product<true>::tile;
  queue().submit([&](sycl::handler &commands) {
    const sycl::local_accessor<float[tile]> left(tile, commands), right(tile, commands);
    const sycl::nd_range<2> groups(sycl::range<2>(p.side, p.side), {tile, tile});
    commands.parallel_for(
        groups, [=, a = p.a.data(), b = p.b.data(), c = p.c.data(), n = p.side](sycl::nd_item<2> item) {
          const int y = static_cast<int>(item.get_local_id(0)), x = static_cast<int>(item.get_local_id(1));
          const int row = static_cast<int>(item.get_global_id(0)), column = static_cast<int>(item.get_global_id(1));
          float sum = 0;
          for (int start = 0; start < n; start += tile) {
            left[y][x] = a[row * n + start + x];
            right[y][x] = b[(start + y) * n + column];
            sycl::group_barrier(item.get_group());
            for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
            sycl::group_barrier(item.get_group());
          }
          c[row * n + column] = sum;
        });
  });
}

void run_gravity(const gravity &p) {
  constexpr int tile = gravity::tile;
  queue().submit([&](sycl::handler &commands) {
    const sycl::local_accessor<body> staged(tile, commands);
    commands.parallel_for(sycl::nd_range<1>(p.count, tile), [=, bodies = p.bodies.data(), pulls = p.pulls.data(),
                                                             count = p.count](sycl::nd_item<1> item) {
      const int place = static_cast<int>(item.get_local_id(0));
      const body own = bodies[item.get_global_id(0)];
      body sum{};
      for (int start = 0; start < count; start += tile) {
        staged[place] = bodies[start + place];
        sycl::group_barrier(item.get_group());
        for (int j = 0; j < tile; ++j) {
          const body other = staged[j];
          const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
          const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + gravity::softening);
          const float pull = other.mass * inverse * inverse * inverse;
          sum.x += dx * pull, sum.y += dy * pull, sum.z += dz * pull;
        }
        sycl::group_barrier(item.get_group());
      }
      pulls[item.get_global_id(0)] = sum;
    });
  });
}

void run_mandelbrot(const mandelbrot &p) {
  queue().parallel_for(sycl::range<2>(p.side, p.side),
                       [steps = p.steps.data(), n = p.side, limit = p.limit](sycl::id<2> at) {
                         const int row = static_cast<int>(at[0]), column = static_cast<int>(at[1]);
                         steps[row * n + column] = mandelbrot::steps_at(column, row, n, limit);
                       });
}

void run_monte_carlo(const monte_carlo &p) {
  queue().parallel_for(
      p.count, [hits = p.hits.data(), draws = p.draws](sycl::id<1> i) { hits[i] = monte_carlo::hits_of(i, draws); });
}

int main() {
  measure<product<false>>(run_plain_product);
  measure<product<true>>(run_tiled_product);
  measure<gravity>(run_gravity);
  measure<mandelbrot>(run_mandelbrot);
  measure<monte_carlo>(run_monte_carlo);
}
