// Memory bandwidth: two arrays read and one written.
#include "harness.hpp"
#include "workloads/device_array.hpp"

using namespace workloads;

struct triad {
  sycl::queue &queue;
  std::size_t count;
  device_array<double> result{queue, count};
  device_array<double> first{queue, random_values<double>(count, 1)};
  device_array<double> second{queue, random_values<double>(count, 2)};

  void run() {
    queue.parallel_for(
        count, [a = result.data(), b = first.data(), c = second.data()](sycl::id<1> i) { a[i] = b[i] + 0.4 * c[i]; });
  }

  bool correct() const {
    const auto a = result.read(), b = first.read(), c = second.read();
    for (std::size_t i = 0; i < count; ++i)
      if (!near(a[i], b[i] + 0.4 * c[i], 1e-14)) return false;
    return true;
  }
};

int main() { return harness::measure<triad>("Triad, 2^25 doubles", 1 << 25); }
