// What a command group may capture, and the misuse that submit refuses.
#include "../check.hpp"

#include <memory>

using sycl::errc;

int main() {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  sycl::accessor placeholder(buffer);
  const auto increment = [=] { ++placeholder[0]; };
  queue.fill(placeholder, 0);

  int expected = 0;
  for (const sycl::device &device : sycl::device::get_devices()) {
    sycl::queue(device).submit([&](sycl::handler &group) {
      group.require(placeholder);
      group.require(placeholder);
      group.single_task(increment);
    });
    ++expected;
  }
  sycl::backend seen{};
  queue.submit([&](sycl::handler &group) {
    sycl::accessor data(buffer, group, sycl::read_write_host_task);
    group.host_task([=, &seen, step = std::make_unique<int>(10)](sycl::interop_handle handle) mutable {
      seen = handle.get_backend();
      data[0] += *step;
    });
  });
  expected += 10;

  CHECK_THROWS(errc::kernel_argument, queue.single_task(increment));
  CHECK_THROWS(errc::invalid, queue.submit([&](sycl::handler &group) {
    group.require(placeholder);
    group.single_task(increment);
    group.host_task([] {});
  }));
  CHECK_THROWS(errc::kernel_argument, queue.submit([&](sycl::handler &group) {
    sycl::local_accessor<int> local(4, group);
    group.parallel_for(4, [=](sycl::id<1> index) { local[index] = 0; });
  }));
  CHECK_THROWS(errc::nd_range, queue.parallel_for(sycl::nd_range<1>(10, 4), [](sycl::nd_item<1>) {}));
  CHECK_THROWS(errc::event, queue.submit([&](sycl::handler &group) {
    group.require(placeholder);
    group.single_task(increment);
    throw sycl::exception(errc::event);
  }));

  // None of the refused groups has left a trace.
  queue.submit([&](sycl::handler &group) { group.require(placeholder); }, queue).wait();
  CHECK_EQ(sycl::host_accessor(buffer)[0], expected);
  CHECK(seen == queue.get_backend());
  return check::status();
}
