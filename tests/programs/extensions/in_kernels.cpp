// The Khronos group interface, work-item queries and casts, dot_acc, native math, and group loads and stores.
#include "../kernel_check.hpp"

#include <sycl/ext/oneapi/experimental/group_load_store.hpp>

#include <numeric>

namespace ex = sycl::ext::oneapi::experimental;
namespace khr = sycl::khr;
using space = sycl::access::address_space;

int main() {
  sycl::queue queue;
  auto numbers = check::shared<int>(queue, 256), moved = check::shared<int>(queue, 256);
  std::iota(numbers.begin(), numbers.end(), 0);
  int *const in = numbers.data(), *const out = moved.data();

  check::in_kernel(queue, [&](auto expect) {
    queue.parallel_for(sycl::nd_range<2>({4, 16}, {2, 8}), [=](sycl::nd_item<2> item) {
      const khr::work_group g = khr::this_group<2>();
      const khr::member_item member = khr::get_member_item(g);
      expect(g.id() == item.get_group().get_group_id() && g.range() == sycl::range(2, 2) && g.size() == 16);
      expect(member.id() == item.get_local_id() && member.size() == 1 && member.range() == sycl::range(2, 8));
      expect(khr::leader_of(g) == (khr::this_nd_item<2>().get_local_linear_id() == 0) && khr::leader_of(member));
      const khr::sub_group lanes = khr::this_sub_group();
      expect(khr::get_member_item(lanes).linear_id() == item.get_local_linear_id() % lanes.max_size());

      expect(khr::static_addrspace_cast<space::global_space>(in)[5] == 5);
      expect(khr::dynamic_addrspace_cast<space::global_space>(in).get() == in);
      expect(khr::dynamic_addrspace_cast<space::local_space>(in) == nullptr);

      expect(ex::native::tanh(in[0] * 1.0f) == 0 && sycl::fabs(ex::native::exp2(sycl::half(in[3])) - 8.0f) < 0.01f);

      using sycl::ext::oneapi::dot_acc;
      expect(dot_acc(0x01ff0203, 0x02030405, in[10]) == 10 + 2 - 3 + 8 + 15);
      expect(dot_acc(0xff000000u, -1, in[0]) == -255);
      expect(dot_acc(sycl::vec<std::int8_t, 4>(-2), sycl::vec<std::uint8_t, 4>(200), in[1]) == -1599);
    });
  });

  queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    int share[4];
    ex::group_load(item.get_group(), in, sycl::span{share}, ex::properties{ex::full_group, ex::contiguous_memory});
    ex::group_store(item.get_group(), sycl::span{share}, out, ex::properties{ex::data_placement_striped});
  });
  queue.wait();
  for (int i = 0; i < 256; ++i) CHECK_EQ(out[i], i % 64 * 4 + i / 64);
  return check::status();
}
