// Prints from every work-item, and fails an assertion in the one that the argument names.
#include <sycl/sycl.hpp>

#include <cassert>
#include <cstdio>
#include <string>

int main(int /*count*/, char **arguments) {
  const int culprit = std::stoi(arguments[1]);
  sycl::queue queue;
  try {
    queue.parallel_for(sycl::nd_range<1>(200, 100), [=](sycl::nd_item<1> item) {
      const int id = item.get_global_id(0);
      sycl::ext::oneapi::experimental::printf("item %d: %s %.2f %lx\n", id, id % 2 ? "odd" : "even", id / 4.0f,
                                              (1UL << 40) + id);
      assert(id != culprit);
      sycl::group_barrier(item.get_group());
    });
    queue.wait_and_throw();
  } catch (const sycl::exception &error) {
    std::puts(error.what());
    return 1;
  }
}
