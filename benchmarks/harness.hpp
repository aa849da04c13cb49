// Times a workload: an aggregate of a queue and a size, whose `run()` submits kernels and whose `correct()` checks
// them. `cargo xtask bench` reads the lines that this prints.
#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace harness {

// Prints the best time of a run, divided by `units`. Returns the exit status.
template <class Workload> int measure(const char *label, std::size_t size, std::size_t units = 1) {
  using clock = std::chrono::steady_clock;
  sycl::queue queue(sycl::property::queue::in_order{});
  Workload workload{queue, size};
  const auto timed_run = [&] {
    const auto start = clock::now();
    workload.run();
    queue.wait();
    return std::chrono::duration<double>(clock::now() - start).count();
  };

  timed_run(); // compiles the kernels
  double best = timed_run();
  const auto deadline = clock::now() + std::chrono::milliseconds(300);
  while (clock::now() < deadline) best = std::min(best, timed_run());

  if (!workload.correct()) {
    std::fprintf(stderr, "%s: wrong result\n", label);
    return 1;
  }
  std::printf("%s\t%.9g\n", label, best / units);
  return 0;
}

} // namespace harness
