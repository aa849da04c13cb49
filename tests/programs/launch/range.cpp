// Each id of a range is visited once, whichever argument the kernel takes.
#include "../kernel_check.hpp"

struct wrapped {
  std::size_t value;
  wrapped(sycl::item<1> item) : value(item.get_linear_id()) {}
};

int main() {
  sycl::queue queue(sycl::property::queue::in_order{});
  constexpr std::size_t count = 3 * 5 * 37;
  auto storage = check::shared<int>(queue, count);
  int *visits = storage.data();

  queue.parallel_for(count, [=](sycl::id<1> i) { visits[i] += 1; });
  queue.parallel_for(count, [=](sycl::item<1, false> i) { visits[i] += 2; });
  queue.parallel_for(count, [=](int i) { visits[i] += 4; });
  queue.parallel_for(count, [=](wrapped i) { visits[i.value] += 8; });
  queue.parallel_for(sycl::range(15, 37), [=](auto i) { visits[i[0] * i.get_range(1) + i[1]] += 16; });
  queue.parallel_for(sycl::range(3, 5, 37),
                     [=](sycl::id<3> i, sycl::kernel_handler) { visits[(i[0] * 5 + i[1]) * 37 + i[2]] += 32; });
  queue.parallel_for(sycl::range(4, 0), [=](sycl::id<2>) { visits[0] = -1; });

  check::in_kernel(queue, [&](auto expect) {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(sycl::range(15, 37), sycl::id(100, 200), [=](sycl::item<2> i) {
        expect(i.get_offset() == sycl::id(100, 200));
        expect(i.get_linear_id() == (i[0] - 100) * 37 + i[1] - 200);
        visits[i.get_linear_id()] += 64;
      });
    });
  });
  for (const int sum : storage) CHECK_EQ(sum, 127);
  return check::status();
}
