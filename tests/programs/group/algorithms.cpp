// Algorithms over the values of a group's work-items, with full and short sub-groups of each size.
#include "../kernel_check.hpp"

#include <algorithm>

// Too large for a slot for each sub-group, and not a whole number of words.
struct [[gnu::packed]] bulky {
  explicit bulky(unsigned seed) : head(seed), tail(seed + 1) {}
  bool operator==(const bulky &other) const { return head == other.head && tail == other.tail; }
  long head, middle[3] = {};
  char tail;
};

template <class Group> void check_group(Group g, check::expectation expect) {
  const unsigned own = g.get_local_linear_id(), size = g.get_local_linear_range();
  expect(sycl::group_broadcast(g, own + 7) == 7);
  expect(sycl::group_broadcast(g, bulky(own), size - 1) == bulky(size - 1));

  expect(sycl::any_of_group(g, own == size - 1));
  expect(sycl::all_of_group(g, own, [=](unsigned x) { return x < size; }));
  expect(!sycl::all_of_group(g, own != size / 2));
  expect(sycl::none_of_group(g, own == size));

  expect(sycl::reduce_over_group(g, own + 1, sycl::plus<>()) == size * (size + 1) / 2);
  expect(sycl::reduce_over_group(g, own, 0.5, sycl::maximum<>()) == sycl::fmax(size - 1.0, 0.5));
  expect(sycl::reduce_over_group(g, sycl::int2(own, -int(own)), sycl::minimum<>()).y() == 1 - int(size));

  expect(sycl::inclusive_scan_over_group(g, own + 1, sycl::plus<>()) == (own + 1) * (own + 2) / 2);
  expect(sycl::exclusive_scan_over_group(g, own + 1, sycl::plus<>()) == own * (own + 1) / 2);
  expect(sycl::exclusive_scan_over_group(g, short(1), 5L, sycl::plus<>()) == 5 + own);
  // An operation that does not commute shows the order.
  const auto first = [](const bulky &x, const bulky &) { return x; };
  expect(sycl::inclusive_scan_over_group(g, bulky(own), first) == bulky(0));
}

void check_shuffles(sycl::sub_group g, check::expectation expect) {
  const unsigned own = g.get_local_linear_id(), size = g.get_local_linear_range();
  expect(sycl::select_from_group(g, bulky(own), size - 1 - own) == bulky(size - 1 - own));
  expect(sycl::shift_group_left(g, own * 0.5, 2) == (own + 2) * 0.5 || own + 2 >= size);
  expect(sycl::shift_group_right(g, char(own)) == char(own - 1) || own == 0);
  expect(sycl::permute_group_by_xor(g, own, 5) == (own ^ 5) || (own ^ 5) >= size);
}

template <std::size_t SubGroupSize> void check_sizes(sycl::queue &queue) {
  const auto offered = queue.get_device().get_info<sycl::info::device::sub_group_sizes>();
  if (std::find(offered.begin(), offered.end(), SubGroupSize) == offered.end()) return;
  for (const sycl::range<2> size : {sycl::range(1, 1), {1, 13}, {2, 32}, {10, 10}, {4, 256}}) {
    check::in_kernel(queue, [&](auto expect) {
      queue.parallel_for(sycl::nd_range(size * 2, size),
                         [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(SubGroupSize)]] {
                           expect(item.get_sub_group().get_max_local_range()[0] == SubGroupSize);
                           check_group(item.get_group(), expect);
                           check_group(item.get_sub_group(), expect);
                           check_shuffles(item.get_sub_group(), expect);
                         });
    });
  }
}

int main() {
  sycl::queue queue;
  check_sizes<8>(queue);
  check_sizes<32>(queue);
  check_sizes<64>(queue);
  return check::status();
}
