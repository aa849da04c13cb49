// Every work-item runs once, also where a launch exceeds a GPU's grid or ends inside a block.
#include "../check.hpp"

#include <algorithm>
#include <vector>

template <class T, class Launch> void check_visits(sycl::queue &queue, std::size_t count, Launch launch) {
  constexpr std::size_t guard = 2048;
  T *visits = sycl::malloc_device<T>(count + guard, queue);
  queue.fill(visits, T(0), count + guard);
  launch(visits);
  std::vector<T> seen(count + guard);
  queue.copy(visits, seen.data(), seen.size()).wait();
  CHECK_EQ(std::count(seen.begin(), seen.begin() + count, T(1)), count);
  CHECK_EQ(std::count(seen.begin() + count, seen.end(), T(0)), guard);
  sycl::free(visits, queue);
}

template <class T, int Dimensions> void check_range(sycl::queue &queue, sycl::range<Dimensions> range) {
  check_visits<T>(queue, range.size(), [&](T *visits) {
    queue.parallel_for(range, [=](sycl::item<Dimensions> item) { visits[item.get_linear_id()] += 1; });
  });
}

void check_groups(sycl::queue &queue, sycl::range<3> groups, sycl::range<3> local) {
  check_visits<char>(queue, (groups * local).size(), [&](char *visits) {
    queue.parallel_for(sycl::nd_range<3>(groups * local, local), [=](sycl::nd_item<3> item) {
      bool agrees = item.get_group_range() == groups && item.get_local_range() == local;
      for (int dimension = 0; dimension < 3; ++dimension)
        agrees &= item.get_global_id(dimension) ==
                  item.get_group(dimension) * local[dimension] + item.get_local_id(dimension);
      visits[item.get_global_linear_id()] += agrees;
    });
  });
}

// Ids keep their upper bits. A CPU or an emulator would take too long.
void check_beyond_32_bits(sycl::queue &queue) {
  constexpr std::size_t count = (std::size_t{1} << 32) + 5;
  auto *last = sycl::malloc_shared<std::size_t>(2, queue);
  queue.parallel_for(sycl::range<1>(count), [=](sycl::id<1> id) {
    if (id[0] >= count - 1) last[0] = id[0];
  });
  queue.parallel_for(sycl::nd_range<1>(count, 1), [=](sycl::nd_item<1> item) {
    if (item.get_group(0) >= count - 1) last[1] = item.get_group(0);
  });
  queue.wait();
  CHECK_EQ(last[0], count - 1);
  CHECK_EQ(last[1], count - 1);
  sycl::free(last, queue);
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  for (std::size_t count : {1, 3, 5, 127, 1023, 1025, 300001}) {
    check_range<char>(queue, sycl::range<1>(count));
    check_range<double>(queue, sycl::range<1>(count));
  }
  check_range<char>(queue, sycl::range<2>(70001, 3));
  check_range<char>(queue, sycl::range<2>(270001, 65));
  check_range<char>(queue, sycl::range<3>(4300001, 1, 1));
  check_range<char>(queue, sycl::range<3>(7, 301, 67));
  check_groups(queue, {70001, 1, 2}, {2, 1, 3});
  check_groups(queue, {2, 140001, 1}, {1, 3, 2});
  if (queue.get_device().is_gpu() && !check::is_emulated(queue.get_device())) check_beyond_32_bits(queue);
  return check::status();
}
