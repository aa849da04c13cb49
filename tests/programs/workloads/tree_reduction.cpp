#include "../../../benchmarks/workloads/tree_reduction.hpp"

#include "../check.hpp"

int main() {
  sycl::queue queue;
  for (const std::size_t size : {1, 256, 100'003}) {
    workloads::tree_reduction<> workload{queue, size};
    workload.run();
    CHECK(workload.correct());
  }
  return check::status();
}
