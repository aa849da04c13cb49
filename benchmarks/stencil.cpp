// A five-point stencil over the inside of a square grid.
#include "harness.hpp"
#include "workloads/device_array.hpp"

using namespace workloads;

struct stencil {
  sycl::queue &queue;
  std::size_t side;
  device_array<float> before{queue, random_values<float>(side * side, 1)};
  device_array<float> after{queue, side * side};

  static float smoothed(const float *in, std::size_t i, std::size_t side) {
    return 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
  }

  void run() {
    queue.parallel_for(sycl::range<2>(side - 2, side - 2),
                       [in = before.data(), out = after.data(), n = side](sycl::id<2> at) {
                         const std::size_t i = (at[0] + 1) * n + at[1] + 1;
                         out[i] = smoothed(in, i, n);
                       });
  }

  bool correct() const {
    const auto in = before.read(), out = after.read();
    for (std::size_t y = 1; y + 1 < side; ++y)
      for (std::size_t i = y * side + 1; i + 1 < (y + 1) * side; ++i)
        if (!near(out[i], smoothed(in.data(), i, side), 1e-6)) return false;
    return true;
  }
};

int main() { return harness::measure<stencil>("2D stencil, 4094²", 4096); }
