// Adds STEP to a device global when it is loaded, on each call, and when it is unloaded.
#include <sycl/sycl.hpp>

#include <cstdio>

static sycl::ext::oneapi::experimental::device_global<int[100000]> totals;

extern "C" int add_step() {
  sycl::queue queue(sycl::property::queue::in_order{});
  queue.parallel_for(100000, [](sycl::id<1> index) { totals[index] += STEP; });
  int last;
  queue.copy(totals, &last, 1, 99999).wait();
  return last;
}

static struct lifetime {
  lifetime() { add_step(); }
  ~lifetime() { std::printf("end %d\n", add_step()); }
} lifetime;
