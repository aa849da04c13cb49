// Kernels that touch each element once: memory bandwidth is their limit at the large size.
#include "harness.hpp"

#include <numeric>

using namespace workloads;

template <template <class> class Array> struct triad {
  sycl::queue &queue;
  std::size_t count;
  Array<double> result{queue, count};
  Array<double> first{queue, random_values<double>(count, 1)};
  Array<double> second{queue, random_values<double>(count, 2)};

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(count, [a = result.output(commands), b = first.input(commands),
                                    c = second.input(commands)](sycl::id<1> i) { a[i] = b[i] + 0.4 * c[i]; });
    });
  }

  bool correct() const {
    return matches(result.read(), 1e-14,
                   [b = first.read(), c = second.read()](std::size_t i) { return b[i] + 0.4 * c[i]; });
  }
};

// In the style of a CUDA port: an `int` index and a bounds check.
template <template <class> class Array> struct guarded_copy {
  static constexpr std::size_t block = 256;

  sycl::queue &queue;
  std::size_t count;
  Array<float> from{queue, random_values<float>(count, 1)};
  Array<float> to{queue, count};

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(
          sycl::nd_range<1>(round_up(count, block), block),
          [in = from.input(commands), out = to.output(commands), n = int(count)](sycl::nd_item<1> item) {
            const int i = item.get_group(0) * item.get_local_range(0) + item.get_local_id(0);
            if (i < n) out[i] = in[i];
          });
    });
  }

  bool correct() const { return to.read() == from.read(); }
};

template <template <class> class Array> struct grey_pixels {
  sycl::queue &queue;
  std::size_t count;
  Array<std::uint8_t> colours{queue, random_values<std::uint8_t>(3 * count, 1, 0, 256)};
  Array<std::uint8_t> greys{queue, count};

  template <class Colours> static std::uint8_t grey(const Colours &in, std::size_t i) {
    return (77 * in[3 * i] + 150 * in[3 * i + 1] + 29 * in[3 * i + 2]) >> 8;
  }

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(
          count, [in = colours.input(commands), out = greys.output(commands)](std::size_t i) { out[i] = grey(in, i); });
    });
  }

  bool correct() const {
    return matches(greys.read(), 0, [in = colours.read()](std::size_t i) { return grey(in, i); });
  }
};

template <template <class> class Array> struct dot_product {
  sycl::queue &queue;
  std::size_t count;
  Array<double> first{queue, random_values<double>(count, 1)};
  Array<double> second{queue, random_values<double>(count, 2)};
  Array<double> total{queue, 1};

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(
          sycl::range<1>(count), sum_into(total, commands),
          [a = first.input(commands), b = second.input(commands)](sycl::id<1> i, auto &sum) { sum += a[i] * b[i]; });
    });
  }

  bool correct() const {
    const auto a = first.read(), b = second.read();
    return near(total.read()[0], std::inner_product(a.begin(), a.end(), b.begin(), 0.0), 1e-9 * count);
  }
};

int main() {
  return harness::measure_variants<triad>("Triad", 1 << 15, 1 << 24) |
         harness::measure_variants<guarded_copy>("Guarded copy", 100'003, (1 << 25) - 3) |
         harness::measure_variants<grey_pixels>("RGB to grey", 1 << 17, 1 << 24) |
         harness::measure_variants<dot_product>("Dot product", 1 << 16, 1 << 24);
}
