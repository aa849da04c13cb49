// Local accessors are distinct, aligned, and private to each work-group.
#include "../check.hpp"

#include <cstdint>
#include <vector>

struct alignas(64) wide {
  int value;
};

static_assert(!std::is_same_v<sycl::accessor<int>::iterator, sycl::local_accessor<int>::iterator>);

int main() {
  sycl::queue queue;
  constexpr int rows = 8, columns = 4, tile_rows = 4;
  std::vector<int> results(rows * columns);
  {
    sycl::buffer buffer(results.data(), sycl::range(rows, columns));
    queue.submit([&](sycl::handler &group) {
      sycl::accessor result(buffer, group, sycl::write_only);
      sycl::local_accessor<char, 0> letter(group);
      sycl::local_accessor<wide> aligned(1, group), other(1, group);
      sycl::local_accessor<int, 2> tile({tile_rows, columns}, group);
      sycl::accessor<int, 1, sycl::access_mode::atomic, sycl::target::local> arrivals(1, group);
      CHECK(aligned != other && aligned == sycl::local_accessor(aligned));
      CHECK_EQ(tile.byte_size(), tile_rows * columns * sizeof(int));

      group.parallel_for(sycl::nd_range<2>({rows, columns}, {tile_rows, columns}), [=](sycl::nd_item<2> item) {
        if (item.get_group().leader()) {
          letter = 'a';
          aligned[0].value = static_cast<int>(reinterpret_cast<std::uintptr_t>(&aligned[0]) % alignof(wide));
          arrivals[0].store(0);
        }
        tile[item.get_local_id()] = static_cast<int>(item.get_global_linear_id());
        sycl::group_barrier(item.get_group());
        arrivals[0].fetch_add(1);
        sycl::group_barrier(item.get_group());
        const sycl::local_accessor<const int, 2> constant = tile;
        const int transposed = constant[item.get_local_id(1)][item.get_local_id(0)];
        result[item.get_global_id()] = transposed + letter + aligned[0].value + arrivals[0].load() + *tile.rbegin();
      });
    });
  }
  for (int i = 0; i < rows * columns; ++i) {
    const int first = i / 16 * 16;
    CHECK_EQ(results[i], first + i % 4 * 4 + i / 4 % 4 + 'a' + 16 + first + 15);
  }

  const auto without_work_groups = [](sycl::handler &group) {
    sycl::local_accessor<int> local(1, group);
    group.single_task([=] { (void)local.size(); });
  };
  CHECK_THROWS(sycl::errc::kernel_argument, queue.submit(without_work_groups));
  return check::status();
}
