// A kernel attribute takes effect wherever it is written.
#include "../check.hpp"

#define HEADER "attributes.hpp"
#include HEADER

namespace {

struct AfterName {
  void operator() [[sycl::reqd_work_group_size(32)]] (sycl::nd_item<1> /*item*/) const {}
};

struct AfterParameters {
  void operator()(sycl::nd_item<1> /*item*/) const noexcept [[sycl::reqd_work_group_size(32)]] {}
};

template <class Kernel> void requires_32(sycl::queue &queue, const Kernel &kernel) {
  queue.parallel_for(sycl::nd_range<1>(64, 32), kernel).wait();
  CHECK_THROWS(sycl::errc::nd_range, queue.parallel_for(sycl::nd_range<1>(64, 16), kernel));
}

template <int Half> void dependent(sycl::queue &queue) {
  requires_32(queue, [](auto /*item*/) [[sycl::reqd_work_group_size(2 * Half)]] {});
}

} // namespace

int main() {
  sycl::queue queue;
  requires_32(queue, Before<32>{});
  requires_32(queue, AfterName{});
  requires_32(queue, AfterParameters{});
  requires_32(queue, [](sycl::nd_item<1>) THIRTY_TWO_WIDE {});
  requires_32(queue, [](sycl::nd_item<1>) noexcept [[cl::reqd_work_group_size(32)]] {});
  requires_32(queue, [](sycl::nd_item<1>) [[using sycl: work_group_size_hint(8), reqd_work_group_size(32)]] -> void {});
  dependent<16>(queue);

  const auto largest = [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(SIZE_MAX)]] {};
  const auto widest = [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(UINT32_MAX)]] {};
  CHECK_THROWS(sycl::errc::kernel_not_supported, queue.parallel_for(sycl::nd_range<1>(1, 1), largest));
  CHECK_THROWS(sycl::errc::kernel_not_supported, queue.parallel_for(sycl::nd_range<1>(1, 1), widest));
  return check::status();
}
