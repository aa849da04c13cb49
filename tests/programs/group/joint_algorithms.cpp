// Algorithms that a group applies to a range of memory.
#include "../kernel_check.hpp"

#include <numeric>

template <bool SubGroup> void check_length(sycl::queue &queue, std::size_t group_size, int length) {
  auto input = check::shared<int>(queue, length + 1);
  auto exclusive = check::shared<long>(queue, length + 1, -1);
  std::iota(input.begin(), input.end(), 1);

  check::in_kernel(queue, [&](auto expect) {
    int *first = input.data(), *last = first + length;
    long *sums = exclusive.data();
    queue.parallel_for(sycl::nd_range<1>(group_size, group_size), [=](sycl::nd_item<1> item) {
      const auto g = [&] {
        if constexpr (SubGroup)
          return item.get_sub_group();
        else
          return item.get_group();
      }();
      expect(sycl::joint_reduce(g, first, last, sycl::plus<>()) == length * (length + 1) / 2);
      expect(sycl::joint_reduce(g, first, last, 2.5, sycl::maximum<>()) == sycl::fmax(length * 1.0, 2.5));
      expect(sycl::joint_any_of(g, first, last, [=](int x) { return x == length; }) == (length != 0));
      expect(sycl::joint_all_of(g, first, last, [=](int x) { return x <= length; }));
      expect(sycl::joint_none_of(g, first, last, [=](int x) { return x > length; }));
      expect(sycl::joint_exclusive_scan(g, first, last, sums, 10L, sycl::plus<>()) == sums + length);
      expect(sycl::joint_inclusive_scan(g, first, last, first, sycl::plus<>()) == last);
    });
  });

  for (int i = 0; i < length; ++i) {
    CHECK_EQ(exclusive[i], 10 + i * (i + 1) / 2);
    CHECK_EQ(input[i], (i + 1) * (i + 2) / 2);
  }
  CHECK_EQ(exclusive[length], -1);
  CHECK_EQ(input[length], length + 1);
}

int main() {
  sycl::queue queue;
  for (const int length : {0, 1, 5, 100, 777}) {
    check_length<false>(queue, 100, length);
    check_length<true>(queue, 7, length);
  }
  return check::status();
}
