// The positions that nd_item, group and sub_group report agree with each other.
#include "../kernel_check.hpp"

void check_positions(sycl::queue &queue, sycl::nd_range<3> extent) {
  auto visits = check::shared<int>(queue, extent.get_global_range().size());
  check::in_kernel(queue, [&](auto expect) {
    queue.parallel_for(extent, [=, visits = visits.data()](sycl::nd_item<3> item) {
      ++visits[item.get_global_linear_id()];
      const sycl::range<3> size = extent.get_local_range(), count = extent.get_group_range();
      const sycl::group<3> group = item.get_group();
      expect(item.get_nd_range() == extent);
      expect(item.get_global_id() == group.get_group_id() * size + item.get_local_id() + extent.get_offset());
      expect(group.get_group_range() == count && group.get_local_id() == item.get_local_id());
      expect(item.get_group_linear_id() == (group[0] * count[1] + group[1]) * count[2] + group[2]);

      const std::size_t place =
          (item.get_local_id(0) * size[1] + item.get_local_id(1)) * size[2] + item.get_local_id(2);
      expect(item.get_local_linear_id() == place && group.leader() == (place == 0));

      const sycl::sub_group sub_group = item.get_sub_group();
      const std::size_t full = sub_group.get_max_local_range()[0];
      expect(sub_group.get_group_id() == place / full && sub_group.get_local_id() == place % full);
      expect(sub_group.get_group_linear_range() == (size.size() + full - 1) / full);
      expect(sub_group.get_local_linear_range() == sycl::min(full, size.size() - place / full * full));

      expect(sycl::ext::oneapi::this_work_item::get_work_group<3>() == group);
      expect(sycl::ext::oneapi::this_work_item::get_nd_item<3>().get_local_id() == item.get_local_id());
    });
  });
  for (const int count : visits) CHECK_EQ(count, 1);
}

int main() {
  sycl::queue queue;
  check_positions(queue, {{2, 4, 128}, {1, 2, 64}});
  check_positions(queue, {{6, 10, 14}, {3, 5, 7}, {11, 12, 13}});
  CHECK_THROWS(sycl::errc::nd_range, check_positions(queue, {{1, 1, 10}, {1, 1, 4}}));
  return check::status();
}
