// Names that DPC++ declares outside any extension.
#include "../kernel_check.hpp"

static_assert(sycl::id(0, 0) == 0 && !(sycl::id(0, 1) == 0));

int main() {
  sycl::buffer<int> filled(1);
  filled.get_host_access()[0] = 7;
  const sycl::accessor deduced = filled.get_host_access();
  CHECK_EQ(deduced[0], 7);

  sycl::queue queue;
  CHECK_EQ(queue.get_device().get_info<sycl::info::device::reference_count>(), 1);
  check::in_kernel(queue, [&](auto expect) {
    queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      const unsigned lane = item.get_sub_group().get_local_linear_id();
      const unsigned above = __spirv_GroupNonUniformShuffleDown(__spv::Scope::Subgroup, lane, 1);
      const unsigned below = __spirv_GroupNonUniformShuffleUp(__spv::Scope::Subgroup, lane, 1);
      expect(lane % 2 == 0 ? above == lane + 1 : below == lane - 1);
      expect(__spirv_GroupNonUniformShuffle(__spv::Scope::Subgroup, lane * 0.5, 3) == 1.5);
      expect(__spirv_GroupNonUniformShuffleXor(__spv::Scope::Subgroup, lane, 2) == (lane ^ 2));
    });
  });
  return check::status();
}
