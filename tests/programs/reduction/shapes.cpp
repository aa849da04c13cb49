// A reduction visits each id once, for ranges and nd-ranges of awkward sizes.
#include "../kernel_check.hpp"

template <int Dimensions> std::size_t linear_id(sycl::item<Dimensions> item) { return item.get_linear_id(); }
template <int Dimensions> std::size_t linear_id(sycl::nd_item<Dimensions> item) { return item.get_global_linear_id(); }

template <class Extent> void check_shape(sycl::queue &queue, Extent extent, std::size_t count) {
  auto results = check::shared<std::size_t>(queue, 2, 7);
  auto visits = check::shared<int>(queue, count);
  queue
      .parallel_for(
          extent, sycl::reduction(&results[0], sycl::plus<>()),
          sycl::reduction(&results[1], sycl::maximum<>(), sycl::property::reduction::initialize_to_identity()),
          [visits = visits.data()](auto item, auto &sum, auto &largest) {
            const std::size_t i = linear_id(item);
            ++visits[i];
            sum += i;
            largest.combine(i + 1);
          })
      .wait();
  CHECK_EQ(results[0], 7 + count * (count - 1) / 2);
  CHECK_EQ(results[1], count);
  for (const int times : visits) CHECK_EQ(times, 1);
}

int main() {
  sycl::queue queue;
  for (const std::size_t count : {0, 1, 63, 64, 1000, 5'000'011}) check_shape(queue, sycl::range(count), count);
  for (const sycl::range<3> extent : {sycl::range(2, 0, 300), {50, 70, 3}, {3, 7, 1001}, {1, 9, 256}})
    check_shape(queue, extent, extent.size());
  for (const sycl::nd_range<2> extent :
       {sycl::nd_range<2>({0, 8}, {2, 8}), {{5, 3}, {1, 1}}, {{60, 70}, {6, 7}}, {{64, 64}, {16, 64}}})
    check_shape(queue, extent, extent.get_global_range().size());
  CHECK_THROWS(sycl::errc::nd_range, check_shape(queue, sycl::nd_range<2>({5, 5}, {2, 2}), 25));
  return check::status();
}
