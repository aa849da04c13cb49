// copy, fill and update_host on accessors.
#include "../check.hpp"

#include <memory>
#include <mutex>
#include <numeric>
#include <vector>

static void boxes(sycl::queue &queue) {
  std::vector<int> cube(4 * 5 * 6), plane(8 * 8, -1), packed(24);
  std::iota(cube.begin(), cube.end(), 0);
  {
    sycl::buffer<int, 3> from(cube.data(), {4, 5, 6});
    sycl::buffer<int, 2> to(plane.data(), {8, 8});
    sycl::accessor box(from, sycl::range(2, 3, 4), sycl::id(1, 2, 1), sycl::read_only);
    queue.copy(box, packed.data());
    queue.copy(box, sycl::accessor(to, sycl::range(5, 5), sycl::id(2, 3), sycl::write_only));
    queue.fill(sycl::accessor(from, sycl::range(4, 1, 2), sycl::id(0, 4, 4)), -7);
    CHECK_THROWS(sycl::errc::invalid, queue.copy(box, sycl::accessor(to, sycl::range(4, 5), sycl::write_only)));
  }
  for (int index = 0; index < 24; ++index) {
    CHECK_EQ(packed[index], (1 + index / 12) * 30 + (2 + index / 4 % 3) * 6 + 1 + index % 4);
    CHECK_EQ(plane[(2 + index / 5) * 8 + 3 + index % 5], packed[index]);
  }
  CHECK_EQ(std::count(plane.begin(), plane.end(), -1), 64 - 24);
  for (int index = 0; index < 120; ++index) CHECK_EQ(cube[index], index % 30 >= 28 ? -7 : index);
}

static void shared_pointers(sycl::queue &queue) {
  sycl::buffer<int> buffer(3);
  std::shared_ptr<int[]> result(new int[3]);
  std::weak_ptr<int[]> watched;
  {
    sycl::host_accessor hold(buffer);
    std::shared_ptr<int[]> input(new int[3]{4, 5, 6});
    watched = input;
    queue.copy(std::move(input), sycl::accessor(buffer, sycl::write_only));
    CHECK(!watched.expired());
  }
  queue.copy(sycl::accessor(buffer, sycl::read_only), result).wait();
  CHECK(result[0] == 4 && result[2] == 6 && watched.expired());
}

static void host_memory(sycl::queue &queue) {
  int value = 1;
  {
    sycl::buffer<int> buffer(&value, 1);
    buffer.set_write_back(false);
    queue.fill(sycl::accessor(buffer), 2);
    queue.update_host(sycl::accessor(buffer, sycl::read_only)).wait();
    CHECK_EQ(value, 2);
    queue.fill(sycl::accessor(buffer), 3);
  }
  CHECK_EQ(value, 2);

  std::mutex mutex;
  sycl::buffer<int> guarded(&value, 1, sycl::property::buffer::use_mutex(mutex));
  {
    const std::lock_guard lock(mutex);
    queue.submit([&](sycl::handler &group) {
      sycl::accessor data(guarded, group);
      group.single_task([=] { data[0] *= 2; });
    });
    value = 10;
  }
  queue.wait();
  CHECK_EQ(value, 20);
}

int main() {
  sycl::queue queue;
  boxes(queue);
  shared_pointers(queue);
  host_memory(queue);
  return check::status();
}
