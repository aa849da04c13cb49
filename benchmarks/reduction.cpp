// A sum with sycl::reduction.
#include "harness.hpp"
#include "workloads/device_array.hpp"

using namespace workloads;

struct sum {
  sycl::queue &queue;
  std::size_t count;
  device_array<float> values{queue, random_values<float>(count, 1)};
  device_array<float> total{queue, 1};

  void run() {
    queue.parallel_for(
        sycl::range<1>(count),
        sycl::reduction(total.data(), sycl::plus<>(), sycl::property::reduction::initialize_to_identity()),
        [in = values.data()](sycl::id<1> i, auto &partial) { partial += in[i]; });
  }

  bool correct() const {
    double expected = 0;
    for (const float value : values.read()) expected += value;
    return near(total.read()[0], expected, 1e-3 * expected);
  }
};

int main() { return harness::measure<sum>("`sycl::reduction`, 2^24 floats", 1 << 24); }
