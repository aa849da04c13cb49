// Times a workload: an aggregate of a queue and a size, whose `run()` submits kernels and whose `correct()` checks
// them. `cargo xtask bench` reads the lines that this prints.
#pragma once

#include "workloads/device_array.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace harness {

// Prints the best time of a run, divided by `units`. Returns the exit status. If BENCHMARK_LABEL is set,
// only the labels that contain it are measured.
template <class Workload> int measure(const std::string &label, std::size_t size, std::size_t units = 1) {
  const char *wanted = std::getenv("BENCHMARK_LABEL");
  if (wanted && label.find(wanted) == std::string::npos) return 0;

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
  // A run that compiles or is interrupted must not use up the time.
  for (int runs = 1; runs < 3 || runs * best < 0.03; ++runs) best = std::min(best, timed_run());

  if (!workload.correct()) {
    std::fprintf(stderr, "%s: wrong result\n", label.c_str());
    return 1;
  }
  std::printf("%s\t%.9g\n", label.c_str(), best / units);
  return 0;
}

template <template <template <class> class> class Workload>
int measure_variants(const std::string &name, std::size_t small, std::size_t large) {
  int status = 0;
  for (const auto &[word, size] : {std::pair{"small", small}, std::pair{"large", large}}) {
    status |= measure<Workload<workloads::device_array>>(name + ", " + word + ", USM", size);
    status |= measure<Workload<workloads::buffer_array>>(name + ", " + word + ", accessors", size);
  }
  return status;
}

} // namespace harness
