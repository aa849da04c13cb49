// group_local_memory and sub_group_mask.
#include "../kernel_check.hpp"

namespace oneapi = sycl::ext::oneapi;

int main() {
  sycl::queue queue;
  check::in_kernel(queue, [&](auto expect) {
    queue.parallel_for(sycl::nd_range<1>(256, 64), [=](sycl::nd_item<1> item) {
      const auto g = item.get_group();
      const unsigned own = item.get_local_id(0);
      auto &zeroed = *oneapi::group_local_memory<unsigned[64]>(g);
      auto &number = *oneapi::group_local_memory<std::size_t>(g, g[0]);
      auto &first = *oneapi::group_local_memory_for_overwrite<unsigned[64]>(g);
      auto &second = *oneapi::group_local_memory_for_overwrite<unsigned[64]>(g);
      first[own] = own;
      second[own] = own + 100;
      sycl::group_barrier(g);
      expect(zeroed[own] == 0 && number == g[0]);
      expect(first[63 - own] == 63 - own && second[63 - own] == 163 - own);
      expect(sycl::reduce_over_group(g, own, oneapi::plus<>()) == 2016);
    });
  });

  check::in_kernel(queue, [&](auto expect) {
    queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      const sycl::sub_group g = item.get_sub_group();
      const unsigned size = g.get_local_linear_range();
      oneapi::sub_group_mask odd = oneapi::group_ballot(g, g.get_local_linear_id() % 2 == 1);
      expect(odd.size() == size && odd.count() == size / 2 && odd.find_low() == 1 && odd.find_high() == size - 1);
      expect((odd | odd >> 1).all() && (odd & ~odd).none() && (odd << 1).count() == size / 2 - 1);
      odd[0] = true;
      odd.insert_bits(std::uint8_t{0b1001}, 4);
      std::uint8_t low;
      odd.extract_bits(low);
      expect(low == 0b1001'1011);
      expect(oneapi::sub_group_mask().find_low() == size);
    });
  });
  return check::status();
}
