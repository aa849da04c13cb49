#include "../../../benchmarks/workloads/mandelbrot.hpp"

#include "../check.hpp"

int main() {
  sycl::queue queue;
  for (const std::size_t size : {3, 37, 200}) {
    workloads::mandelbrot<> workload{queue, size};
    workload.run();
    CHECK(workload.correct());
  }
  return check::status();
}
