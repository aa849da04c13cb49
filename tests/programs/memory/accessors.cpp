// Buffer accessors in kernels, in host tasks and on the host.
#include "../check.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

using mode = sycl::access_mode;
using ints = std::vector<int>;

ints counting(std::size_t size) {
  ints values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

void ranged(sycl::queue &queue) {
  ints values = counting(3 * 4 * 5);
  int seen[4];
  {
    sycl::buffer buffer(values.data(), sycl::range(3, 4, 5));
    sycl::buffer results(seen);
    queue.submit([&](sycl::handler &group) {
      sycl::accessor box(buffer, group, {2, 2, 3}, {1, 2, 1}, sycl::read_write);
      sycl::accessor result(results, group, sycl::write_only, {sycl::no_init});
      CHECK(result.has_property<sycl::property::no_init>() && !box.has_property<sycl::property::no_init>());
      CHECK(box.get_offset() == sycl::id(1, 2, 1) && box.byte_size() == 12 * sizeof(int));
      group.single_task([=] {
        result[0] = box[1][0][2];
        result[1] = box[{0, 1, 0}];
        result[2] = box.get_multi_ptr<sycl::access::decorated::no>()[31];
        result[3] = *box.crbegin();
        for (int &value : box) value = -1;
      });
    });
  }
  CHECK(ints(seen, seen + 4) == ints{53, 36, 31, 58});
  for (int i = 0; i < 60; ++i) CHECK_EQ(values[i], i / 20 >= 1 && i / 5 % 4 >= 2 && i % 5 >= 1 && i % 5 <= 3 ? -1 : i);
}

void placeholder_and_zero_dimensions(sycl::queue &queue) {
  ints values = counting(8);
  sycl::buffer buffer(values);
  sycl::buffer<int> total(1);
  const sycl::accessor tail(buffer, sycl::range(3), sycl::id(5));
  CHECK(tail.is_placeholder());
  for (int round = 0; round < 2; ++round) {
    queue.submit([&](sycl::handler &group) {
      group.require(tail);
      group.parallel_for(3, [=](sycl::item<1> item) { tail[item] *= 2; });
    });
  }
  queue.submit([&](sycl::handler &group) {
    group.require(tail);
    const sycl::accessor<const int> constant = tail;
    const sycl::accessor<int, 0> sum(total, group);
    const sycl::accessor<int> unused;
    group.single_task([=] {
      sum = unused.empty();
      for (int value : constant) sum = sum + value;
    });
  });
  CHECK_EQ(static_cast<int>(sycl::host_accessor<int, 0>(total)), 1 + 4 * (5 + 6 + 7));
}

void on_the_host(sycl::queue &queue) {
  ints values = counting(6);
  sycl::buffer buffer(values.data(), sycl::range(2, 3));
  sycl::host_accessor columns(buffer, sycl::range(2, 2), sycl::id(0, 1));
  queue.submit([&](sycl::handler &group) {
    sycl::accessor all(buffer, group, sycl::read_write_host_task);
    group.host_task([=] { all[0][1] += 100; });
  });
  std::sort(columns.begin(), columns.end(), std::greater());
  CHECK_EQ(columns.get_pointer()[1], 5);
  columns = {};
  const auto all = buffer.get_host_access(sycl::read_only);
  CHECK(ints(all.begin(), all.end()) == ints{0, 105, 4, 3, 2, 1});
}

void deprecated(sycl::queue &queue) {
  ints values = counting(64);
  sycl::buffer buffer(values);
  sycl::buffer<int> total(1);
  total.get_access<mode::discard_write>()[0] = 0;
  queue.submit([&](sycl::handler &group) {
    const auto constant = buffer.get_access<mode::read, sycl::target::constant_buffer>(group, 32, 32);
    const auto sum = total.get_access<mode::atomic>(group);
    group.parallel_for(32, [=](sycl::id<1> i) { sum[0].fetch_add(constant[i] - constant.get_pointer()[32]); });
  });
  CHECK_EQ(total.get_access<mode::read>()[0], 31 * 32 / 2);
}

void errors_and_identity() {
  sycl::buffer<int, 2> buffer(sycl::range(2, 2));
  CHECK_THROWS(sycl::errc::invalid, sycl::accessor(buffer, sycl::range(1, 3)));
  CHECK_THROWS(sycl::errc::invalid, sycl::host_accessor(buffer, sycl::range(1, 1), sycl::id(2, 0)));
  CHECK_THROWS(sycl::errc::invalid, sycl::host_accessor(buffer, sycl::read_only, sycl::no_init));

  sycl::accessor first(buffer), second(buffer);
  const sycl::accessor copy = first;
  const std::hash<sycl::accessor<int, 2>> hash;
  CHECK(copy == first && hash(copy) == hash(first) && first != second);
  first.swap(second);
  CHECK(copy == second && copy != first);
}

static_assert(!std::is_convertible_v<sycl::accessor<const int>, sycl::accessor<int>>);
static_assert(!std::is_convertible_v<sycl::accessor<int>, int>);
static_assert(!std::is_assignable_v<const sycl::accessor<int, 0, mode::read>, int>);

int main() {
  sycl::queue queue;
  ranged(queue);
  placeholder_and_zero_dimensions(queue);
  on_the_host(queue);
  deprecated(queue);
  errors_and_identity();
  return check::status();
}
