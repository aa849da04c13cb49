// What the two programs here share. They time small commands, where the runtime's own work shows.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdio>

namespace launches {

constexpr int batch_size = 1000, threads = 256, graph_kernels = 100;
constexpr std::size_t allocation_bytes = 1 << 20;

// A pipeline uploads each piece, spends about as long computing on it, and downloads it.
constexpr int pieces = 16, piece_floats = 4 << 20, piece_steps = 2000;

// Prints the median seconds for one of `count` steps, in batches that end with `wait`. A step is `units` commands.
template <class Step, class Wait> void measure(const char *label, int count, Step step, Wait wait, int units = 1) {
  using clock = std::chrono::steady_clock;
  std::array<double, 21> seconds;
  for (int batch = -2; batch < static_cast<int>(seconds.size()); ++batch) {
    const auto start = clock::now();
    for (int i = 0; i < count; ++i) step();
    wait();
    if (batch >= 0) seconds[batch] = std::chrono::duration<double>(clock::now() - start).count() / count / units;
  }
  std::sort(seconds.begin(), seconds.end());
  std::printf("%s\t%.3g\n", label, seconds[seconds.size() / 2]);
}

} // namespace launches
