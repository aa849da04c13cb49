// Diffuses heat around a ring-shaped strip that is shared out among MPI ranks, each with its own device.
// Shows a halo exchange that overlaps with computing. docs/build-tools.md says how to build and run it.
#include <sycl/sycl.hpp>

#include <mpi.h>

#include <cmath>
#include <iostream>
#include <utility>
#include <vector>

constexpr std::size_t rows = 48; // Of each rank, between a halo row above and another below.
constexpr std::size_t columns = 256;
constexpr int steps = 200;
constexpr double rate = 0.2;

// The ranks on one machine take turns among the devices that are like the default one.
sycl::device device_of_this_rank() {
  MPI_Comm machine;
  int local_rank = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank);
  MPI_Comm_free(&machine);
  const std::vector<sycl::device> devices = sycl::device().get_platform().get_devices();
  return devices[local_rank % devices.size()];
}

void diffuse(sycl::queue &queue, const double *from, double *to, std::size_t first_row, std::size_t row_count) {
  queue.parallel_for(sycl::range<2>(row_count, columns), [=](sycl::id<2> cell) {
    const std::size_t x = cell[1], at = (first_row + cell[0]) * columns + x;
    // The strip's two sides are insulated.
    const double left = from[x > 0 ? at - 1 : at], right = from[x + 1 < columns ? at + 1 : at];
    to[at] = from[at] + rate * (from[at - columns] + from[at + columns] + left + right - 4 * from[at]);
  });
}

// Sends a row one way round the ring, and overwrites it with the row that comes from the other side.
void pass_on(double *row, int to_rank, int from_rank) {
  MPI_Sendrecv_replace(row, columns, MPI_DOUBLE, to_rank, 0, from_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// Returns this rank's largest difference from the exact answer.
double simulate(sycl::queue &queue, int rank, int ranks) {
  const int above = (rank + ranks - 1) % ranks, below = (rank + 1) % ranks;
  // A wave that fits the ring keeps its shape, and shrinks by the same factor at each step.
  const double frequency = 2 * std::acos(-1.0) / static_cast<double>(rows * ranks);
  const double decay = std::pow(1 - 2 * rate * (1 - std::cos(frequency)), steps);
  std::vector<double> start(rows * columns), result(start.size());
  for (std::size_t row = 0; row < rows; ++row)
    std::fill_n(&start[row * columns], columns, std::sin(frequency * static_cast<double>(rank * rows + row)));

  double *current = sycl::malloc_device<double>((rows + 2) * columns, queue);
  double *next = sycl::malloc_device<double>((rows + 2) * columns, queue);
  // Rows travel through host memory, so MPI need not know about GPUs.
  double *upward = sycl::malloc_host<double>(columns, queue), *downward = sycl::malloc_host<double>(columns, queue);
  queue.copy(start.data(), current + columns, start.size());

  for (int step = 0; step < steps; ++step) {
    queue.copy(current + columns, upward, columns);
    sycl::event edges_fetched = queue.copy(current + rows * columns, downward, columns);
    diffuse(queue, current, next, 2, rows - 2);
    edges_fetched.wait();
    pass_on(upward, above, below);
    pass_on(downward, below, above);
    queue.copy(downward, current, columns);
    queue.copy(upward, current + (rows + 1) * columns, columns);
    diffuse(queue, current, next, 1, 1);
    diffuse(queue, current, next, rows, 1);
    std::swap(current, next);
  }

  queue.copy(current + columns, result.data(), result.size()).wait();
  for (double *memory : {current, next, upward, downward}) sycl::free(memory, queue);
  double error = 0;
  for (std::size_t at = 0; at < start.size(); ++at) error = std::fmax(error, std::fabs(result[at] - decay * start[at]));
  return error;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  sycl::queue queue(device_of_this_rank(), sycl::property::queue::in_order());
  std::cout << "Rank " << rank << " uses " << queue.get_device().get_info<sycl::info::device::name>() << '\n';

  double error = simulate(queue, rank, ranks);
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) std::cout << "After " << steps << " steps on " << ranks << " ranks the error is " << error << '\n';
  MPI_Finalize();
  return error < 1e-12 ? 0 : 1;
}
