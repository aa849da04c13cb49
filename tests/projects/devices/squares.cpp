// Prints a sum of squares and the device's version, or the error. An argument makes it ignore SIGCHLD.
#include <sycl/sycl.hpp>

#include <csignal>
#include <cstdio>

int main(int argument_count, char **) {
  if (argument_count > 1) std::signal(SIGCHLD, SIG_IGN);
  try {
    sycl::queue queue;
    int *squares = sycl::malloc_shared<int>(100, queue);
    queue.parallel_for<class square>(100, [=](sycl::id<1> index) { squares[index] = index * index; }).wait();
    int sum = 0;
    for (int index = 0; index < 100; ++index) sum += squares[index];
    std::printf("%d on %s\n", sum, queue.get_device().get_info<sycl::info::device::version>().c_str());
    sycl::free(squares, queue);
  } catch (const sycl::exception &error) {
    std::printf("%s: %s\n", error.code().message().c_str(), error.what());
    return 1;
  }
}
