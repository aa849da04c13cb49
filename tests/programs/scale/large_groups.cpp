// A kernel that wants many registers still takes the largest work-group, and a work-group all of local memory.
#include "../check.hpp"

#include <algorithm>

constexpr int live_values = 60;

std::uint64_t churn(std::uint64_t seed, int rounds) {
  std::uint64_t values[live_values];
  for (int i = 0; i < live_values; ++i) values[i] = seed + i;
  for (int round = 0; round < rounds; ++round)
    for (int i = 0; i < live_values; ++i) values[i] = values[i] * 3 ^ values[(i + 7) % live_values];
  std::uint64_t sum = 0;
  for (int i = 0; i < live_values; ++i) sum += values[i];
  return sum;
}

void check_many_registers(sycl::queue &queue, std::size_t size, int rounds) {
  auto *sums = sycl::malloc_shared<std::uint64_t>(size, queue);
  const auto kernel = [=](sycl::nd_item<1> item) { sums[item.get_local_id(0)] = churn(item.get_local_id(0), rounds); };
  queue.parallel_for(sycl::nd_range<1>(size, size), kernel).wait();
  for (std::size_t i = 0; i < size; ++i) CHECK_EQ(sums[i], churn(i, rounds));
  sycl::free(sums, queue);
}

void check_all_local_memory(sycl::queue &queue) {
  constexpr std::size_t size = 128;
  const std::size_t count = queue.get_device().get_info<sycl::info::device::local_mem_size>() / sizeof(unsigned);
  bool *matches = sycl::malloc_shared<bool>(size, queue);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<unsigned> cells(count, handler);
    handler.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
      const std::size_t first = item.get_local_id(0);
      for (std::size_t i = first; i < count; i += size) cells[count - 1 - i] = count - 1 - i;
      sycl::group_barrier(item.get_group());
      matches[first] = true;
      for (std::size_t i = first; i < count; i += size) matches[first] &= cells[i] == i;
    });
  });
  queue.wait();
  CHECK_EQ(std::count(matches, matches + size, true), size);
  sycl::free(matches, queue);
}

void check_algorithms(sycl::queue &queue, std::size_t size) {
  bool *matches = sycl::malloc_shared<bool>(size, queue);
  queue.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
    const std::size_t own = item.get_local_id(0);
    const std::size_t sum = sycl::reduce_over_group(item.get_group(), own, sycl::plus<>());
    const std::size_t before = sycl::exclusive_scan_over_group(item.get_group(), own, sycl::plus<>());
    const bool has_last = sycl::any_of_group(item.get_group(), own == size - 1);
    matches[own] = sum == size * (size - 1) / 2 && before == own * (own - 1) / 2 && has_last;
  });
  queue.wait();
  CHECK_EQ(std::count(matches, matches + size, true), size);
  sycl::free(matches, queue);
}

int main() {
  sycl::queue queue;
  check_many_registers(queue, 32, 5);
  check_many_registers(queue, queue.get_device().get_info<sycl::info::device::max_work_group_size>(), 5);
  check_algorithms(queue, queue.get_device().get_info<sycl::info::device::max_work_group_size>());
  check_all_local_memory(queue);
  return check::status();
}
