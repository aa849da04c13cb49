// Finished commands leave nothing behind, however they were chained.
#include "../check.hpp"

#include <malloc.h>

namespace {

template <class Submit> void check_flat(sycl::queue &queue, Submit submit) {
  std::size_t in_use[2];
  for (std::size_t &bytes : in_use) {
    for (int batch = 0; batch < 100; ++batch) {
      sycl::event last;
      for (int launch = 0; launch < 100; ++launch) last = submit();
      last.wait();
    }
    bytes = mallinfo2().uordblks;
  }
  queue.wait();
  // Ten thousand events take over a megabyte.
  CHECK(in_use[1] < in_use[0] + 300'000);
}

} // namespace

int main() {
  sycl::queue queue, other;
  sycl::event chain;
  check_flat(queue, [&] { return chain = queue.single_task(chain, [] {}); });

  sycl::buffer<int> buffer(1);
  check_flat(queue, [&] {
    std::swap(queue, other);
    return queue.submit([&](sycl::handler &group) {
      sycl::accessor input(buffer, group, sycl::read_only);
      group.single_task([=] { (void)input; });
    });
  });
  return check::status();
}
