// The Mandelbrot set: a loop that neighbouring work-items leave at different times.
#pragma once

#include "device_array.hpp"

namespace workloads {

template <template <class> class Array = device_array> struct mandelbrot {
  sycl::queue &queue;
  std::size_t side;
  Array<int> image{queue, side * side};

  static int escape_time(int row, int column, float step) {
    const float real = column * step - 2, imaginary = row * step - 1.5f;
    float x = 0, y = 0;
    int time = 0;
    for (; time < 256 && x * x + y * y <= 4; ++time) {
      const float next_x = x * x - y * y + real;
      y = 2 * x * y + imaginary;
      x = next_x;
    }
    return time;
  }

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(sycl::range<2>(side, side),
                            [out = image.output(commands), step = 3.0f / side](sycl::item<2> pixel) {
                              out[pixel.get_linear_id()] = escape_time(pixel[0], pixel[1], step);
                            });
    });
  }

  // A device may fuse multiplications and additions, which changes a few pixels at the edge of the set.
  bool correct() const {
    const auto out = image.read();
    std::size_t compared = 0, different = 0;
    for (std::size_t i = 0; i < out.size(); i += sample_step(out.size()), ++compared)
      different += out[i] != escape_time(i / side, i % side, 3.0f / side);
    return different <= compared / 100;
  }
};

} // namespace workloads
