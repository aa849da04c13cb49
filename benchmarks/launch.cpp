// The cost of submitting a kernel that does almost nothing.
#include "harness.hpp"
#include "workloads/device_array.hpp"

using namespace workloads;

template <bool WaitForEach> struct launches {
  sycl::queue &queue;
  std::size_t count;
  device_array<unsigned> counter{queue, std::vector<unsigned>{0}};
  unsigned submitted = 0;

  void run() {
    for (std::size_t i = 0; i < count; ++i, ++submitted) {
      queue.single_task([ran = counter.data()] { ++*ran; });
      if (WaitForEach) queue.wait();
    }
  }

  bool correct() const { return counter.read()[0] == submitted; }
};

int main() {
  constexpr std::size_t count = 1000;
  return harness::measure<launches<true>>("One launch, waited for", count, count) |
         harness::measure<launches<false>>("One launch, streamed", count, count);
}
