// `fault assertion` and `fault address` make a kernel fail on a GPU. Every wait must then throw, and none may hang.
#include "../../programs/check.hpp"

#include <cassert>
#include <string_view>

int main(int, char **arguments) {
  const bool asserts = std::string_view(arguments[1]) == "assertion";
  sycl::queue queue(sycl::gpu_selector_v, [](const sycl::exception_list &) {}, sycl::property::queue::in_order());
  int *memory = sycl::malloc_device<int>(1, queue), value = 0;
  {
    sycl::buffer<int> buffer(&value, 1);
    const sycl::event failed = queue.submit([&](sycl::handler &group) {
      const sycl::accessor data(buffer, group);
      group.single_task([=] {
        assert(!asserts && "planted");
        data[0] = memory[std::size_t{1} << 44];
      });
    });
    try {
      failed.wait();
      CHECK(!"the wait returned");
    } catch (const sycl::exception &error) {
      CHECK(error.code() == sycl::errc::kernel);
      std::puts(error.what());
    }
    CHECK_THROWS(sycl::errc::kernel, queue.wait());
    CHECK_THROWS(sycl::errc::kernel, queue.memset(memory, 0, sizeof(int)).wait());
    CHECK_THROWS(sycl::errc::kernel, sycl::host_accessor{buffer});
  }
  sycl::free(memory, queue);
  return check::status();
}
