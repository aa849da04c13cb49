#include "../../../benchmarks/workloads/nbody.hpp"

#include "../check.hpp"

int main() {
  sycl::queue queue;
  for (const std::size_t size : {1, 17, 500}) {
    workloads::nbody<> workload{queue, size};
    workload.run();
    CHECK(workload.correct());
  }
  return check::status();
}
