// Kernels that compute more than they move.
#pragma once

#include "harness.hpp"

namespace twins {

template <bool Tiled> struct product {
  static constexpr const char *label = Tiled ? "Tiled matrix product, 2048" : "Plain matrix product, 2048";
  static constexpr int side = 2048, tile = 16, count = side * side;
  std::vector<float> host_a = random_values<float>(count, 1, -1, 1), host_b = random_values<float>(count, 2, -1, 1);
  array<float> a{host_a}, b{host_b}, c{count};

  bool correct() const {
    const auto is_right = [&, got = c.read()](int i) {
      double sum = 0;
      for (int k = 0; k < side; ++k) sum += host_a[i / side * side + k] * host_b[k * side + i % side];
      return near(got[i], sum, 1e-3);
    };
    return holds_for_samples(count, is_right, 2000);
  }
};

struct alignas(16) body {
  float x, y, z, mass;
};

// Each work-group stages `tile` bodies at a time in local memory.
struct gravity {
  static constexpr const char *label = "Tiled N-body, 65536";
  static constexpr int count = 65536, tile = 256;
  static constexpr float softening = 0.01f;
  std::vector<body> host_bodies = scattered();
  array<body> bodies{host_bodies}, pulls{count};

  static std::vector<body> scattered() {
    const auto values = random_values<float>(std::size_t{4} * count, 3);
    std::vector<body> result;
    for (std::size_t i = 0; i < values.size(); i += 4)
      result.push_back({values[i], values[i + 1], values[i + 2], values[i + 3] / count});
    return result;
  }

  bool correct() const {
    const auto is_right = [&, got = pulls.read()](int i) {
      double x = 0, y = 0, z = 0;
      for (const body &other : host_bodies) {
        const double dx = other.x - host_bodies[i].x, dy = other.y - host_bodies[i].y, dz = other.z - host_bodies[i].z;
        const double squared = dx * dx + dy * dy + dz * dz + softening,
                     pull = other.mass / (squared * std::sqrt(squared));
        x += dx * pull, y += dy * pull, z += dz * pull;
      }
      return near(got[i].x, x, 1e-3) && near(got[i].y, y, 1e-3) && near(got[i].z, z, 1e-3);
    };
    return holds_for_samples(count, is_right, 100);
  }
};

#ifdef __CUDACC__
#define TWINS_EVERYWHERE __host__ __device__
#else
#define TWINS_EVERYWHERE
#endif

struct mandelbrot {
  static constexpr const char *label = "Mandelbrot, 4096²";
  static constexpr int side = 4096, count = side * side, limit = 256;
  array<int> steps{count};

  TWINS_EVERYWHERE static int steps_at(int column, int row, int side, int limit) {
    const float scale = 3.0f / static_cast<float>(side);
    const float real = static_cast<float>(column) * scale - 2, imaginary = static_cast<float>(row) * scale - 1.5f;
    float x = 0, y = 0;
    int step = 0;
    for (; step < limit && x * x + y * y <= 4; ++step) {
      const float next = x * x - y * y + real;
      y = 2 * x * y + imaginary;
      x = next;
    }
    return step;
  }

  // Rounding decides the fate of a few points on the boundary.
  bool correct() const {
    int differences = 0;
    return holds_for_samples(count, [&, got = steps.read()](int i) {
      differences += got[i] != steps_at(i % side, i / side, side, limit);
      return differences < 200;
    });
  }
};

// Each work-item counts how many of its random points fall inside a quarter circle.
struct monte_carlo {
  static constexpr const char *label = "Monte Carlo, 2^20 x 256 draws";
  static constexpr int count = 1 << 20, draws = 256;
  array<int> hits{count};

  TWINS_EVERYWHERE static int hits_of(std::uint64_t state, int draws) {
    int inside = 0;
    for (int draw = 0; draw < draws; ++draw) {
      std::uint64_t bits = state += 0x9e3779b97f4a7c15;
      bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
      bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
      const auto x = static_cast<std::uint32_t>(bits >> 49), y = static_cast<std::uint32_t>(bits >> 16) & 0x7fff;
      inside += x * x + y * y < 1u << 30;
    }
    return inside;
  }

  bool correct() const {
    return holds_for_samples(count, [got = hits.read()](int i) { return got[i] == hits_of(i, draws); });
  }
};

} // namespace twins
