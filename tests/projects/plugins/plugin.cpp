// Built several times with different values of VALUE, so that all of its kernels are spelled alike.
#include <sycl/sycl.hpp>

static sycl::ext::oneapi::experimental::device_global<int> calls;

namespace {
struct Add {
  int *cell;
  void operator()() const { *cell += 10 * VALUE; }
};
} // namespace

// 11 * VALUE, plus 1000 for each call since the plugin was loaded.
extern "C" int ENTRY() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  int *cell = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *cell = VALUE + 1000 * ++calls.get(); });
  queue.single_task(Add{cell}).wait();
  const int result = *cell;
  sycl::free(cell, queue);
  return result;
}
