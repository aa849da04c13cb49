// Finds the steady temperature of a square plate with one hot edge, by Jacobi iteration.
// Shows buffers, whose accessors order the kernels, and a reduction.
#include <sycl/sycl.hpp>

#include <cmath>
#include <iostream>
#include <utility>

constexpr std::size_t side = 65;
constexpr double hot = 100;

using plate = sycl::buffer<double, 2>;

void heat_top_edge(sycl::queue &queue, plate &cells) {
  queue.submit([&](sycl::handler &commands) {
    sycl::accessor temperature(cells, commands, sycl::write_only, sycl::no_init);
    commands.parallel_for(cells.get_range(), [=](sycl::id<2> at) { temperature[at] = at[0] == 0 ? hot : 0; });
  });
}

// Sets each inner cell to the mean of its neighbours, and records the largest change.
void relax(sycl::queue &queue, plate &from, plate &to, sycl::buffer<double> &largest_change) {
  queue.submit([&](sycl::handler &commands) {
    sycl::accessor before(from, commands, sycl::read_only);
    sycl::accessor after(to, commands, sycl::write_only);
    auto largest = sycl::reduction(largest_change, commands, sycl::maximum<>(),
                                   sycl::property::reduction::initialize_to_identity());
    commands.parallel_for(from.get_range() - 2, largest, [=](sycl::id<2> inner, auto &change) {
      const std::size_t y = inner[0] + 1, x = inner[1] + 1;
      after[y][x] = (before[y - 1][x] + before[y + 1][x] + before[y][x - 1] + before[y][x + 1]) / 4;
      change.combine(sycl::fabs(after[y][x] - before[y][x]));
    });
  });
}

int main() {
  sycl::queue queue;
  plate current({side, side}), next({side, side});
  sycl::buffer<double> largest_change(1);
  heat_top_edge(queue, current);
  heat_top_edge(queue, next);

  int steps = 0;
  do {
    for (int batch = 0; batch < 100; ++batch, ++steps) {
      relax(queue, current, next, largest_change);
      std::swap(current, next);
    }
  } while (sycl::host_accessor(largest_change)[0] > 1e-4);

  // By symmetry, the centre settles at a quarter of the edge's temperature.
  const double centre = sycl::host_accessor(current)[side / 2][side / 2];
  std::cout << "After " << steps << " steps the centre is at " << centre << " degrees\n";
  return std::fabs(centre - hot / 4) < 0.2 ? 0 : 1;
}
