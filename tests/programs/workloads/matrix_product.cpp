#include "../../../benchmarks/workloads/matrix_product.hpp"

#include "../check.hpp"

int main() {
  sycl::queue queue;
  for (const std::size_t size : {16, 48, 160}) {
    workloads::matrix_product<> workload{queue, size};
    workload.run();
    CHECK(workload.correct());
  }
  return check::status();
}
