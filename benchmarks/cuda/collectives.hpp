// Reductions and scans. Their twins use CUB.
#pragma once

#include "harness.hpp"

#include <numeric>

namespace twins {

constexpr int group_size = 256;

struct sum {
  static constexpr const char *label = "Sum, 2^26 floats";
  static constexpr int count = 1 << 26;
  std::vector<float> host_in = random_values<float>(count, 1);
  array<float> in{host_in}, total{1};

  bool correct() const {
    return near(total.read()[0], std::accumulate(host_in.begin(), host_in.end(), 0.0), 1e-5 * count);
  }
};

struct dot {
  static constexpr const char *label = "Dot product, 2^24 doubles";
  static constexpr int count = 1 << 24;
  std::vector<double> host_x = random_values<double>(count, 2), host_y = random_values<double>(count, 3);
  array<double> x{host_x}, y{host_y}, total{1};

  bool correct() const {
    return near(total.read()[0], std::inner_product(host_x.begin(), host_x.end(), host_y.begin(), 0.0), 1e-3);
  }
};

// A work-group takes a row, and keeps it in registers.
struct softmax {
  static constexpr const char *label = "Softmax, 32768 rows of 1024";
  static constexpr int rows = 32768, columns = 1024, each = columns / group_size, count = rows * columns;
  std::vector<float> host_in = random_values<float>(count, 4, -5, 5);
  array<float> in{host_in}, out{count};

  bool correct() const {
    const auto is_right = [&, got = out.read()](int i) {
      double total = 0;
      for (int j = 0; j < columns; ++j) total += std::exp(host_in[i - i % columns + j]);
      return near(got[i] * total / std::exp(host_in[i]), 1, 1e-4);
    };
    return holds_for_samples(count, is_right, 2000);
  }
};

struct scan {
  static constexpr const char *label = "Scan in groups of 256, 2^25 ints";
  static constexpr int count = 1 << 25;
  std::vector<int> host_in = random_values<int>(count, 5, 0, 100);
  array<int> in{host_in}, out{count};

  bool correct() const {
    return holds_for_samples(count, [&, got = out.read()](int i) {
      return got[i] == std::accumulate(host_in.begin() + (i - i % group_size), host_in.begin() + i + 1, 0);
    });
  }
};

} // namespace twins
