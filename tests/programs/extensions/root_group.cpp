// Barriers across all work-groups of a kernel.
#include "../kernel_check.hpp"

#include <algorithm>

namespace ex = sycl::ext::oneapi::experimental;

constexpr std::size_t group_size = 64;
constexpr int rounds = 21;

// In each round, every value moves to the next work-group and grows by one.
struct rotation {
  int *values;

  void operator()(sycl::nd_item<1> item) const {
    const ex::root_group<1> root = item.ext_oneapi_get_root_group();
    const std::size_t own = root.get_local_linear_id();
    values[own] = own;
    for (int round = 0; round < rounds; ++round) {
      sycl::group_barrier(root);
      const int value = values[own];
      sycl::group_barrier(ex::this_work_item::get_root_group<1>());
      values[(own + group_size) % root.get_local_linear_range()] = value + 1;
    }
  }
  auto get(ex::properties_tag) const { return ex::properties{ex::use_root_sync}; }
};

void check_rotated(check::shared_vector<int> &values) {
  for (std::size_t i = 0; i < values.size(); ++i)
    CHECK_EQ(values[(i + rounds * group_size) % values.size()], i + rounds);
  std::fill(values.begin(), values.end(), 0);
}

int main() {
  sycl::queue queue, other(queue.get_context(), queue.get_device());
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<rotation, sycl::bundle_state::executable>(queue.get_context()).get_kernel<rotation>();
  const auto most_groups = [&](std::size_t size, std::size_t local_bytes) {
    return kernel.ext_oneapi_get_info<ex::info::kernel_queue_specific::max_num_work_groups>(queue, sycl::range(size),
                                                                                            local_bytes);
  };
  const std::size_t groups = most_groups(group_size, 0), items = groups * group_size;
  CHECK(groups >= 1 && most_groups(group_size, 1u << 31) == 0);
  CHECK_THROWS(sycl::errc::invalid, most_groups(0, 0));

  auto first = check::shared<int>(queue, items), second = check::shared<int>(queue, items);
  const sycl::nd_range<1> size(items, group_size);
  queue.parallel_for(size, rotation{first.data()});
  other.parallel_for(size, rotation{second.data()}).wait();
  queue.wait();
  check_rotated(first);
  check_rotated(second);

  ex::command_graph graph(queue);
  graph.add([&](sycl::handler &group) { group.parallel_for(size, rotation{first.data()}); });
  const auto executable = graph.finalize();
  queue.ext_oneapi_graph(executable);
  queue.ext_oneapi_graph(executable).wait();
  check_rotated(first);

  const sycl::nd_range<1> too_many(items + group_size, group_size);
  CHECK_THROWS(sycl::errc::nd_range, queue.parallel_for(too_many, rotation{first.data()}));
  // The barrier needs no property.
  CHECK_THROWS(sycl::errc::nd_range, queue.parallel_for(sycl::nd_range<1>(1u << 30, 1), [](sycl::nd_item<1> item) {
    sycl::group_barrier(item.ext_oneapi_get_root_group());
  }));
  return check::status();
}
