// Kernels over two and three dimensions.
#pragma once

#include "harness.hpp"

namespace twins {

// The edges keep their values.
struct heat {
  static constexpr const char *label = "5-point stencil, 6000² floats";
  static constexpr int side = 6000, count = side * side;
  std::vector<float> host_in = random_values<float>(count, 1);
  array<float> in{host_in}, out{count};

  bool correct() const {
    return holds_for_samples(count, [&in = host_in, got = out.read()](int i) {
      const int x = i % side, y = i / side;
      if (x == 0 || y == 0 || x == side - 1 || y == side - 1) return got[i] == in[i];
      return near(got[i], 0.2 * (in[i] + in[i - 1] + in[i + 1] + in[i - side] + in[i + side]), 1e-6);
    });
  }
};

// Only the interior is written.
struct laplacian {
  static constexpr const char *label = "7-point stencil, 258³ doubles";
  static constexpr int side = 258, plane = side * side, count = plane * side;
  std::vector<double> host_in = random_values<double>(count, 2);
  array<double> in{host_in}, out{count};

  bool correct() const {
    return holds_for_samples(count, [&in = host_in, got = out.read()](int i) {
      for (const int place : {i % side, i / side % side, i / plane})
        if (place == 0 || place == side - 1) return std::isnan(got[i]);
      const double around = in[i - 1] + in[i + 1] + in[i - side] + in[i + side] + in[i - plane] + in[i + plane];
      return near(got[i], around - 6 * in[i], 1e-12);
    });
  }
};

// The input has a border, so that every output has all of its neighbours.
struct convolution {
  static constexpr const char *label = "5x5 convolution, 4096²";
  static constexpr int side = 4096, taps = 5, pitch = side + taps - 1, count = side * side;
  struct filter {
    float weights[taps][taps];
  };
  std::vector<float> host_in = random_values<float>(std::size_t{pitch} * pitch, 3);
  array<float> in{host_in}, out{count};
  filter mask;

  convolution() {
    const auto weights = random_values<float>(std::size_t{taps} * taps, 4);
    for (int i = 0; i < taps * taps; ++i) mask.weights[i / taps][i % taps] = weights[i];
  }

  bool correct() const {
    return holds_for_samples(count, [&, got = out.read()](int i) {
      double sum = 0;
      for (int dy = 0; dy < taps; ++dy)
        for (int dx = 0; dx < taps; ++dx)
          sum += mask.weights[dy][dx] * host_in[(i / side + dy) * pitch + i % side + dx];
      return near(got[i], sum, 1e-4);
    });
  }
};

// Each group of `tile` x `rows` work-items moves a square tile through local memory.
struct transpose {
  static constexpr const char *label = "Tiled transpose, 6144²";
  static constexpr int side = 6144, tile = 32, rows = 8, count = side * side;
  std::vector<float> host_in = random_values<float>(count, 5);
  array<float> in{host_in}, out{count};

  bool correct() const {
    return holds_for_samples(count,
                             [&, got = out.read()](int i) { return got[i] == host_in[i % side * side + i / side]; });
  }
};

} // namespace twins
