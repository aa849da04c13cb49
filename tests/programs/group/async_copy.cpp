#include "../kernel_check.hpp"

#include <numeric>

int main() {
  sycl::queue queue;
  constexpr std::size_t count = 50;
  std::vector<int> values(3 * count);
  std::iota(values.begin(), values.end(), 0);
  sycl::buffer<int> input(values.begin(), values.end()), output(2 * count);

  // Gathers every third value, and scatters them to every second place.
  const auto copy = [](auto g, auto from, auto local, auto to) {
    constexpr auto yes = sycl::access::decorated::yes;
    const auto staged = local.template get_multi_ptr<yes>();
    g.async_work_group_copy(staged, from.template get_multi_ptr<yes>(), count, 3).wait();
    g.wait_for(g.async_work_group_copy(to.template get_multi_ptr<yes>(), staged, count, 2));
  };

  for (const bool hierarchical : {false, true}) {
    queue.submit([&](sycl::handler &commands) { commands.fill(sycl::accessor(output, commands), -1); });
    queue.submit([&](sycl::handler &commands) {
      sycl::accessor from(input, commands, sycl::read_only);
      sycl::accessor to(output, commands);
      sycl::local_accessor<int> local(count, commands);
      const sycl::range<2> size(3, 7);
      if (hierarchical)
        commands.parallel_for_work_group(sycl::range(1, 1), size, [=](sycl::group<2> g) { copy(g, from, local, to); });
      else
        commands.parallel_for(sycl::nd_range(size, size), [=](sycl::nd_item<2> item) { copy(item, from, local, to); });
    });
    const sycl::host_accessor result(output);
    for (std::size_t i = 0; i < count; ++i) {
      CHECK_EQ(result[2 * i], 3 * i);
      CHECK_EQ(result[2 * i + 1], -1);
    }
  }
  return check::status();
}
