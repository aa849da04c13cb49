// Each context has its own copy of a device global, which kernels and copies share.
#include "../check.hpp"

using namespace sycl::ext::oneapi::experimental;

struct alignas(64) settings {
  int scale;
  float bias;
};

device_global<int> counter;
static device_global<int[2][3]> table;
device_global<const settings> constants;
device_global<int *> pointer;
template <class T> inline device_global<T, decltype(properties(host_access_read, device_image_scope))> tagged;

static_assert(std::is_same_v<decltype(properties(host_access_read, init_mode_reset, device_image_scope)),
                             decltype(properties(init_mode_reset, device_image_scope, host_access_read))>);
static_assert(std::is_same_v<decltype(properties{}), empty_properties_t>);
static_assert(tagged<char>.has_property<device_image_scope_key>() && !counter.has_property<host_access_key>());
static_assert(tagged<char>.get_property<host_access_key>() == host_access_read && host_access_read != host_access_none);
static_assert(is_property_key_of_v<host_access_key, decltype(counter)>);
static_assert(!std::is_copy_constructible_v<decltype(tagged<char>)>);

int increment(sycl::queue &queue) {
  int value = -1;
  queue.single_task([] { counter = counter + 1; });
  queue.copy(counter, &value).wait();
  return value;
}

int main() {
  sycl::queue queue(sycl::property::queue::in_order{});
  CHECK_EQ(increment(queue), 1);
  sycl::queue same_context(queue.get_context(), queue.get_device(), sycl::property::queue::in_order{});
  CHECK_EQ(increment(same_context), 2);
  for (int round = 0; round < 3; ++round) {
    sycl::queue fresh(sycl::context(), queue.get_device(), sycl::property::queue::in_order{});
    CHECK_EQ(increment(fresh), 1);
  }
  CHECK_EQ(increment(queue), 3);

  const settings chosen{10, 0.5f};
  const int middle[] = {4, 5};
  queue.memcpy(constants, &chosen);
  queue.copy(middle, table, 2, 2);
  queue.single_task([] { pointer = &table[1][2]; });
  queue.parallel_for(5, [](sycl::id<1> index) { table[index / 3][index % 3] *= constants.get().scale; });
  queue.single_task([] {
    *pointer.get() = reinterpret_cast<std::size_t>(&constants.get()) % 64 == 0;
    *tagged<long>.get_multi_ptr<sycl::access::decorated::no>() = table[1][0] + 1;
  });
  std::vector<int> values(6);
  long tag = 0;
  queue.copy(table, values.data());
  queue.memcpy(&tag, tagged<long>).wait();
  CHECK(values == std::vector<int>{0, 0, 40, 50, 0, 1});
  CHECK_EQ(tag, 51);

  CHECK_THROWS(sycl::errc::invalid, queue.copy(middle, table, 2, 5));
  CHECK_THROWS(sycl::errc::invalid, queue.memcpy(&tag, counter, 1, ~std::size_t(0)));
  return check::status();
}
