// Work-group scope runs once and its variables are shared. Work-item scope and private_memory are each work-item's own.
#include "../kernel_check.hpp"

constexpr int groups = 6, size = 40;
const sycl::range<1> group_range(groups), group_size(size);

void check_side_effects(sycl::queue &queue) {
  auto counts = check::shared<int>(queue, groups + 1);
  auto tickets = check::shared<int>(queue, groups * size);
  queue
      .submit([&](sycl::handler &commands) {
        commands.parallel_for_work_group(
            group_range, group_size, [counts = counts.data(), tickets = tickets.data()](auto g) {
              for (int i = 0; i < 3; ++i) ++counts[g[0]];
              if (g.leader()) counts[g[0]] += 10;
              const int ticket =
                  sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(counts[groups])++;
              g.parallel_for_work_item([&](sycl::h_item<1> item) { ++tickets[ticket * size + item.get_local_id(0)]; });
            });
      })
      .wait();
  for (int g = 0; g < groups; ++g) CHECK_EQ(counts[g], 13);
  CHECK_EQ(counts[groups], groups);
  for (const int times : tickets) CHECK_EQ(times, 1);
}

void check_variables(sycl::queue &queue) {
  check::in_kernel(queue, [&](auto expect) {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for_work_group(group_range, group_size, [=](sycl::group<1> g) {
        int values[size];
        int written = 0, through_pointer = 0, through_closure = 0;
        int *pointer = &through_pointer;
        const auto set = [&](int value) { through_closure = value; };
        sycl::private_memory<int> kept(g);

        g.parallel_for_work_item([&](sycl::h_item<1> item) {
          const int own = item.get_local_id(0);
          int table[8] = {};
          table[own % 8] = own;
          values[own] = table[(own + 8 * g[0]) % 8];
          kept(item) = item.get_global_id(0);
          if (own == 17) written = 1;
          if (own == 33) *pointer = 2;
          if (own == 39) set(3);
        });

        int sum = 0;
        for (const int value : values) sum += value;
        for (int round = 0; round < 2; ++round) {
          written += 10;
          g.parallel_for_work_item([&](sycl::h_item<1> item) {
            const int own = item.get_local_id(0);
            expect(sum == size * (size - 1) / 2 && values[size - 1 - own] == size - 1 - own);
            expect(written == 11 + 10 * round && through_pointer == 2 && through_closure == 3);
            expect(kept(item) == static_cast<int>(g[0]) * size + own);
          });
        }
      });
    });
  });
}

// The logical range is larger than the group in one dimension, and differs between groups in the other.
template <class... GroupSize> void check_logical_ranges(sycl::queue &queue, GroupSize... physical) {
  constexpr std::size_t columns = 100;
  auto visits = check::shared<int>(queue, groups * groups * columns);
  queue
      .submit([&](sycl::handler &commands) {
        commands.parallel_for_work_group(
            sycl::range<2>(groups, 1), physical..., [visits = visits.data()](sycl::group<2> g) {
              g.parallel_for_work_item({g[0], columns}, [&](sycl::h_item<2> item) {
                const bool consistent =
                    item.get_logical_local_id() % g.get_local_range() == item.get_physical_local_id();
                visits[g[0] * groups * columns + item.get_local().get_linear_id()] += consistent;
              });
            });
      })
      .wait();
  for (std::size_t i = 0; i < visits.size(); ++i) CHECK_EQ(visits[i], i / columns % groups < i / columns / groups);
}

void check_default_size(sycl::queue &queue) {
  check::in_kernel(queue, [&](check::expectation expect) {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for_work_group(sycl::range<1>(groups), [=](sycl::group<1> g) {
        g.parallel_for_work_item([&](sycl::h_item<1> item) { expect(item.get_global_id(0) == g[0]); });
      });
    });
  });
}

int main() {
  sycl::queue queue;
  check_side_effects(queue);
  check_variables(queue);
  check_logical_ranges(queue, sycl::range(3, 7));
  check_logical_ranges(queue);
  check_default_size(queue);
  return check::status();
}
