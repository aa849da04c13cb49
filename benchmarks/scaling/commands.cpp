// `commands pending N` holds N commands back and then lets them run. `commands launches N` launches from eight threads.
#include <sycl/sycl.hpp>

#include <atomic>
#include <string>
#include <thread>
#include <vector>

namespace {

bool run_pending(int count) {
  sycl::queue queue;
  int total = 0;
  {
    sycl::buffer<int> buffer(&total, 1);
    const sycl::host_accessor gate(buffer);
    for (int index = 0; index < count; ++index) {
      queue.submit([&](sycl::handler &commands) {
        const sycl::accessor cell(buffer, commands);
        commands.single_task([=] { ++cell[0]; });
      });
    }
  }
  return total == count;
}

bool run_launches(int count) {
  constexpr int thread_count = 8;
  sycl::queue shared(sycl::property::queue::in_order{});
  int *total = sycl::malloc_shared<int>(1, shared);
  *total = 0;
  std::vector<std::thread> threads(thread_count);
  for (std::thread &thread : threads) {
    thread = std::thread([&] {
      for (int index = 0; index < count / thread_count; ++index) shared.single_task([=] { ++*total; });
    });
  }
  for (std::thread &thread : threads) thread.join();
  shared.wait();
  return *total == count;
}

} // namespace

int main(int /*count*/, char **arguments) {
  const int count = std::stoi(arguments[2]);
  return (std::string(arguments[1]) == "pending" ? run_pending(count) : run_launches(count)) ? 0 : 1;
}
