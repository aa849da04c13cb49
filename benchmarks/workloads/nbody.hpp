// The acceleration of each body under the gravity of all the others.
#pragma once

#include "device_array.hpp"

namespace workloads {

template <template <class> class Array = device_array> struct nbody {
  static constexpr float softening = 0.01f;

  sycl::queue &queue;
  std::size_t count;
  Array<float> bodies{queue, random_values<float>(4 * count, 3)}; // x, y, z and mass
  Array<float> accelerations{queue, 3 * count};

  template <class Real, class Bodies>
  static void accelerate(const Bodies &bodies, std::size_t count, std::size_t i, Real *result) {
    const Real x = bodies[4 * i], y = bodies[4 * i + 1], z = bodies[4 * i + 2];
    Real ax = 0, ay = 0, az = 0;
    for (std::size_t j = 0; j < count; ++j) {
      const Real dx = bodies[4 * j] - x, dy = bodies[4 * j + 1] - y, dz = bodies[4 * j + 2] - z;
      const Real inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + softening);
      const Real pull = bodies[4 * j + 3] * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    result[0] = ax;
    result[1] = ay;
    result[2] = az;
  }

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(count, [in = bodies.input(commands), out = accelerations.output(commands),
                                    n = count](std::size_t i) { accelerate(in, n, i, &out[3 * i]); });
    });
  }

  bool correct() const {
    const auto in = bodies.read(), out = accelerations.read();
    for (std::size_t i = 0; i < count; i += sample_step(count)) {
      double expected[3];
      accelerate(in.data(), count, i, expected);
      for (int axis = 0; axis < 3; ++axis)
        if (!near(out[3 * i + axis], expected[axis], 1e-4 * count)) return false;
    }
    return true;
  }
};

} // namespace workloads
