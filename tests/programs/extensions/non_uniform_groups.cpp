// Group algorithms on parts of a sub-group, while the other work-items do something else.
#include "../kernel_check.hpp"

#include <numeric>

namespace ex = sycl::ext::oneapi::experimental;

// `ones` has a hundred elements.
template <class Group> void use(Group g, const int *ones, check::expectation expect) {
  const unsigned own = g.get_local_linear_id(), size = g.get_local_linear_range();
  const sycl::plus<> plus;
  sycl::group_barrier(g);
  expect(sycl::reduce_over_group(g, own, plus) == size * (size - 1) / 2);
  expect(sycl::exclusive_scan_over_group(g, 2.0, 5.0, plus) == 5 + 2 * own);
  expect(sycl::inclusive_scan_over_group(g, 1u, plus) == own + 1);
  expect(sycl::group_broadcast(g, own, size - 1) == size - 1);
  expect(sycl::select_from_group(g, own, size - 1 - own) == size - 1 - own);
  expect(sycl::shift_group_left(g, own) == own + 1 || own + 1 == size);
  expect(sycl::any_of_group(g, g.leader()) && sycl::all_of_group(g, own < size));
  expect(sycl::joint_reduce(g, ones, ones + 100, plus) == 100 && sycl::joint_reduce(g, ones, ones + 2, plus) == 2);
}

int main() {
  sycl::queue queue;
  if (!queue.get_device().has(sycl::aspect::ext_oneapi_ballot_group)) return 0;
  auto memory = check::shared<int>(queue, 100, 1), places = check::shared<int>(queue, 129);
  const int *const ones = memory.data();
  const bool has_tangles = queue.get_device().has(sycl::aspect::ext_oneapi_tangle_group);

  check::in_kernel(queue, [&](auto expect) {
    queue.parallel_for(sycl::nd_range<1>(128, 64), [=, places = places.data()](sycl::nd_item<1> item) {
      const sycl::sub_group all = item.get_sub_group();
      const unsigned lane = all.get_local_linear_id(), thirds = (all.get_local_linear_range() + 2) / 3;
      const auto part = ex::get_ballot_group(all, lane % 3 == 0);
      if (lane % 3 == 0) {
        expect(part.get_group_id() == 1 && part.get_local_id() == lane / 3 && part.get_local_range()[0] == thirds);
        if (has_tangles) expect(ex::get_tangle_group(all).get_local_range()[0] == thirds);
      } else {
        use(part, ones, expect);
      }
      const auto four = ex::get_fixed_size_group<4>(all);
      expect(four.get_group_id() == lane / 4 && four.get_local_id() == lane % 4);
      if (lane / 4 % 2 == 1) use(four, ones, expect);

      // The odd work-items take places with one atomic for each group.
      if (lane % 2 == 1) {
        const ex::opportunistic_group g = ex::this_kernel::get_opportunistic_group();
        sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> taken(places[128]);
        const int first = g.leader() ? taken.fetch_add(g.get_local_linear_range()) : 0;
        places[sycl::group_broadcast(g, first) + g.get_local_linear_id()] = item.get_global_id(0);
      }
    });
  });
  CHECK_EQ(places[128], 64);
  CHECK_EQ(std::accumulate(&places[0], &places[64], 0), 64 * 64);
  return check::status();
}
