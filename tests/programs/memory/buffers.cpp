// Each source of a buffer's contents, and where they go when it is destroyed.
#include "../check.hpp"

#include <iterator>
#include <list>
#include <numeric>
#include <sstream>
#include <vector>

template <class T> struct counting_allocator {
  using value_type = T;

  explicit counting_allocator(std::size_t &live) : live(&live) {}
  template <class Other> counting_allocator(const counting_allocator<Other> &other) : live(other.live) {}

  T *allocate(std::size_t count) {
    *live += count;
    return std::allocator<T>().allocate(count);
  }
  void deallocate(T *memory, std::size_t count) {
    *live -= count;
    std::allocator<T>().deallocate(memory, count);
  }

  std::size_t *live;
};

using ints = std::vector<int>;

template <class Allocator> void increment(sycl::queue &queue, sycl::buffer<int, 1, Allocator> buffer) {
  queue.submit([&](sycl::handler &group) {
    sycl::accessor values(buffer, group);
    group.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { ++values[i]; });
  });
}

template <class Buffer> ints contents(Buffer buffer) {
  const sycl::host_accessor values(buffer, sycl::read_only);
  return ints(values.begin(), values.end());
}

void sources(sycl::queue &queue) {
  ints vector{1, 2, 3};
  increment(queue, sycl::buffer(vector));
  increment(queue, sycl::buffer(vector.data(), sycl::range(2), sycl::property::buffer::use_host_ptr()));
  CHECK(vector == ints{3, 4, 4});

  const ints constant{1, 2};
  sycl::buffer from_constant(constant);
  increment(queue, from_constant);
  CHECK(contents(from_constant) == ints{2, 3} && constant == ints{1, 2});
  CHECK(contents(sycl::buffer<const int>(constant.data(), 2)) == constant);

  std::list<int> list{5, 6};
  increment(queue, sycl::buffer(list.begin(), list.end()));
  CHECK_EQ(list.front(), 5);
  std::istringstream text("7 8 9");
  CHECK(contents(sycl::buffer(std::istream_iterator<int>(text), std::istream_iterator<int>())) == ints{7, 8, 9});

  const std::shared_ptr<int[]> shared(new int[2]{10, 20});
  increment(queue, sycl::buffer(shared, sycl::range(2)));
  CHECK_EQ(shared[1], 21);
  CHECK(contents(sycl::buffer<int>(std::make_unique<int>(4), 1)) == ints{4});
  CHECK(contents(sycl::buffer<int>(0)).empty());
}

void allocator(sycl::queue &queue) {
  std::size_t live = 0;
  const ints initial{1, 2, 3};
  {
    sycl::buffer buffer(initial.begin(), initial.end(), counting_allocator<int>(live));
    CHECK_EQ(live, 3);
    CHECK(buffer.reinterpret<unsigned>().get_allocator().live == &live);
    CHECK(contents(buffer) == initial);
  }
  CHECK_EQ(live, 0);

  static std::size_t live_in_kernel = 0;
  sycl::buffer<int, 1, counting_allocator<int>> buffer(2, counting_allocator<int>(live_in_kernel));
  sycl::host_accessor(buffer, sycl::no_init)[1] = 4;
  increment(queue, buffer);
  CHECK_EQ(buffer.get_host_access()[1], 5);
}

void final_data(sycl::queue &queue) {
  ints source{1, 2};
  const auto incremented_into = [&](auto destination, bool write_back = true) {
    sycl::buffer buffer(source.begin(), source.end());
    buffer.set_final_data(destination);
    if (!write_back) buffer.set_write_back(false);
    increment(queue, buffer);
  };
  ints appended;
  incremented_into(std::back_inserter(appended));
  CHECK(appended == ints{2, 3});

  int array[2] = {};
  incremented_into(array, false);
  CHECK_EQ(array[1], 0);
  incremented_into(array);
  CHECK_EQ(array[1], 3);

  const std::shared_ptr<int[]> shared(new int[2]());
  incremented_into(std::weak_ptr(shared));
  CHECK_EQ(shared[0], 2);
  incremented_into(std::weak_ptr<int>());
  incremented_into(nullptr);
}

void views(sycl::queue &queue) {
  ints values(4 * 256);
  std::iota(values.begin(), values.end(), 0);
  {
    sycl::buffer whole(values.data(), sycl::range(4, 256));
    sycl::buffer rows(whole, sycl::id(1, 0), sycl::range(2, 256));
    CHECK(rows.is_sub_buffer() && !whole.is_sub_buffer());
    increment(queue, rows.reinterpret<int, 1>());
    CHECK_EQ(whole.reinterpret<char, 1>().size(), 4 * 256 * sizeof(int));

    CHECK_THROWS(sycl::errc::invalid, sycl::buffer(whole, sycl::id(0, 0), sycl::range(2, 2)));
    CHECK_THROWS(sycl::errc::invalid, sycl::buffer(whole, sycl::id(3, 0), sycl::range(2, 256)));
    CHECK_THROWS(sycl::errc::invalid, sycl::buffer(rows, sycl::id(0, 0), sycl::range(1, 256)));
    CHECK_THROWS(sycl::errc::invalid, whole.reinterpret<int>(sycl::range(3)));
    CHECK_THROWS(sycl::errc::invalid, whole.reinterpret<char[3], 1>());
  }
  for (int i = 0; i < 4 * 256; ++i) CHECK_EQ(values[i], i + (i >= 256 && i < 3 * 256));
}

void properties_and_identity(sycl::queue &queue) {
  namespace property = sycl::property::buffer;
  std::mutex mutex;
  sycl::buffer<int> buffer(1, {property::use_mutex(mutex), property::context_bound(queue.get_context())});
  CHECK(buffer.get_property<property::use_mutex>().get_mutex_ptr() == &mutex);
  CHECK(buffer.get_property<property::context_bound>().get_context() == queue.get_context());
  CHECK(!buffer.has_property<property::use_host_ptr>());
  CHECK_THROWS(sycl::errc::invalid, buffer.get_property<property::use_host_ptr>());

  sycl::queue other_context(sycl::context(queue.get_device()), queue.get_device());
  other_context.submit([&](sycl::handler &group) { group.fill(sycl::accessor(buffer, group), 7); });
  CHECK_EQ(sycl::host_accessor(buffer)[0], 7);

  const sycl::buffer copy = buffer;
  const std::hash<sycl::buffer<int>> hash;
  CHECK(copy == buffer && hash(copy) == hash(buffer) && copy != sycl::buffer<int>(1));
}

struct declared_copyable {
  declared_copyable(const declared_copyable &) {}
};
template <> struct sycl::is_device_copyable<declared_copyable> : std::true_type {};
static_assert(sycl::is_device_copyable_v<const std::tuple<int, std::pair<declared_copyable[2], float>>>);
static_assert(!sycl::is_device_copyable_v<std::optional<ints>>);

int main() {
  sycl::queue queue;
  sources(queue);
  allocator(queue);
  final_data(queue);
  views(queue);
  properties_and_identity(queue);
  return check::status();
}
