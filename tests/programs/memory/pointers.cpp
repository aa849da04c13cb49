// multi_ptr and span.
#include "../check.hpp"

#include <vector>

using space = sycl::access::address_space;
using decorated = sycl::access::decorated;

// One bit for each address space that accepts the pointer.
int spaces_of(int *pointer) {
  return (sycl::address_space_cast<space::global_space, decorated::no>(pointer) != nullptr) |
         (sycl::address_space_cast<space::local_space, decorated::yes>(pointer) != nullptr) << 1 |
         (sycl::make_ptr<int, space::private_space>(pointer) != nullptr) << 2;
}

void in_a_kernel() {
  std::vector<int> results(6, 7);
  {
    sycl::buffer buffer(results);
    sycl::queue().submit([&](sycl::handler &group) {
      sycl::accessor global(buffer, group);
      sycl::local_accessor<int> local(2, group);
      group.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) {
        int own[3] = {1, 2, 3};
        sycl::multi_ptr cursor(global);
        *cursor++ = spaces_of(&global[0]);
        *cursor++ = spaces_of(&local[1]);
        *cursor++ = spaces_of(own);

        sycl::raw_generic_ptr<int> generic;
        generic = sycl::decorated_local_ptr<int>(local) + 1;
        *generic = 9;
        const sycl::raw_local_ptr<void> erased = static_cast<sycl::raw_local_ptr<int>>(generic);
        cursor[0] = *static_cast<sycl::raw_local_ptr<const int>>(erased);
        cursor[1] = static_cast<int>(cursor - global.get_pointer()) + (global.get_pointer() < cursor);
        for (int value : sycl::span(own).last<2>()) cursor[2] += value;
      });
    });
  }
  CHECK(results == std::vector{1, 2, 4, 9, 4, 12});
}

void spans() {
  std::vector<short> values{1, 2, 3, 4};
  const sycl::span dynamic(values);
  const sycl::span<const short, 4> fixed(dynamic);
  static_assert(decltype(fixed.subspan<1>())::extent == 3 && sizeof fixed == sizeof(short *));
  CHECK(fixed.subspan<1, 2>().back() == 3 && dynamic.subspan(2).front() == 3 && *dynamic.first(2).rbegin() == 2);
  CHECK_EQ(sycl::as_writable_bytes(sycl::span(values.begin() + 1, values.end())).size(), 6);
}

static_assert(std::is_convertible_v<int *, sycl::ext::intel::device_ptr<int>>);
static_assert(std::is_constructible_v<sycl::raw_global_ptr<int>, sycl::ext::intel::raw_host_ptr<int>>);
static_assert(std::is_constructible_v<sycl::ext::intel::raw_device_ptr<int>, sycl::accessor<int>>);
static_assert(!std::is_constructible_v<sycl::ext::intel::raw_host_ptr<int>, sycl::accessor<int>>);
static_assert(!std::is_convertible_v<int *, sycl::raw_global_ptr<int>>);
static_assert(!std::is_convertible_v<sycl::raw_generic_ptr<int>, sycl::raw_global_ptr<int>>);
static_assert(!std::is_constructible_v<sycl::raw_global_ptr<int>, sycl::accessor<const int>>);
static_assert(!std::is_constructible_v<sycl::raw_global_ptr<int>, sycl::local_accessor<int>>);
static_assert(!std::is_convertible_v<sycl::span<int>, sycl::span<int, 2>>);

int main() {
  in_a_kernel();
  spans();
  return check::status();
}
