// The cost of submitting a kernel that does almost nothing.
#include "harness.hpp"

using namespace workloads;

template <template <class> class Array, bool WaitForEach> struct launches {
  sycl::queue &queue;
  std::size_t count;
  Array<unsigned> counter{queue, std::vector<unsigned>{0}};
  unsigned submitted = 0;

  void run() {
    for (std::size_t i = 0; i < count; ++i, ++submitted) {
      queue.submit(
          [&](sycl::handler &commands) { commands.single_task([ran = counter.in_place(commands)] { ++ran[0]; }); });
      if (WaitForEach) queue.wait();
    }
  }

  bool correct() const { return counter.read()[0] == submitted; }
};

int main() {
  constexpr std::size_t count = 1000;
  return harness::measure<launches<device_array, true>>("One launch, waited for, USM", count, count) |
         harness::measure<launches<device_array, false>>("One launch, streamed, USM", count, count) |
         harness::measure<launches<buffer_array, true>>("One launch, waited for, accessors", count, count) |
         harness::measure<launches<buffer_array, false>>("One launch, streamed, accessors", count, count);
}
