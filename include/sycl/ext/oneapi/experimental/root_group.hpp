// sycl_ext_oneapi_root_group: all work-items of a kernel, and a barrier across them.
#pragma once

#include <sycl/atomic/atomic_ref.hpp>
#include <sycl/bundle/kernel.hpp>
#include <sycl/ext/oneapi/device_global.hpp>
#include <sycl/ext/oneapi/kernel_properties.hpp>
#include <sycl/group/nd_item.hpp>

#define SYCL_EXT_ONEAPI_ROOT_GROUP 1

// The runtime knows this symbol. It runs all work-groups of a kernel that uses it at the same time, and binds it to a
// word of the kernel's stream, whose low 31 bits are zero between barriers.
extern "C" {
inline sycl::ext::oneapi::experimental::device_global<std::uint32_t> __resycl_root_barrier;
}

namespace sycl {
namespace ext::oneapi::experimental {

namespace info::kernel_queue_specific {
struct max_num_work_groups {
  using return_type = std::size_t;
};
} // namespace info::kernel_queue_specific

template <int Dimensions> class root_group {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;

  explicit root_group(sycl::detail::internal) noexcept {}

  id_type get_group_id() const noexcept { return {}; }
  id_type get_local_id() const noexcept { return sycl::detail::current_global_id<Dimensions>(); }
  range_type get_group_range() const noexcept { return range_type() + 1; }
  range_type get_local_range() const noexcept { return sycl::detail::current_global_size<Dimensions>(); }
  range_type get_max_local_range() const noexcept { return get_local_range(); }
  std::size_t get_group_linear_id() const noexcept { return 0; }
  std::size_t get_local_linear_id() const noexcept {
    return sycl::detail::linearize(get_local_id(), get_local_range());
  }
  std::size_t get_group_linear_range() const noexcept { return 1; }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }
};

namespace this_work_item {
template <int Dimensions> root_group<Dimensions> get_root_group() noexcept {
  return root_group<Dimensions>(sycl::detail::internal{});
}
} // namespace this_work_item
namespace this_kernel {
using this_work_item::get_root_group;
}

} // namespace ext::oneapi::experimental

template <int Dimensions> struct is_group<ext::oneapi::experimental::root_group<Dimensions>> : std::true_type {};

template <int Dimensions>
ext::oneapi::experimental::root_group<Dimensions> nd_item<Dimensions>::ext_oneapi_get_root_group() const noexcept {
  return ext::oneapi::experimental::this_work_item::get_root_group<Dimensions>();
}

// The work-groups' leaders add up to exactly the word's top bit, so the last to arrive flips it.
template <int Dimensions>
void group_barrier(ext::oneapi::experimental::root_group<Dimensions>,
                   memory_scope scope = memory_scope::device) noexcept {
  constexpr std::uint32_t top_bit = 0x80000000;
  const group<Dimensions> own(detail::internal{});
  __resycl_group_barrier();
  if (own.leader()) {
    const atomic_ref<std::uint32_t, memory_order::relaxed, memory_scope::device, access::address_space::global_space>
        arrivals(__resycl_root_barrier.get());
    const auto others = static_cast<std::uint32_t>(own.get_group_linear_range() - 1);
    const memory_scope reach = scope > memory_scope::device ? scope : memory_scope::device;
    atomic_fence(memory_order::release, reach);
    const std::uint32_t before = arrivals.fetch_add(own.get_group_linear_id() == 0 ? top_bit - others : 1);
    while (((arrivals.load() ^ before) & top_bit) == 0) {
    }
    atomic_fence(memory_order::acquire, reach);
  }
  __resycl_group_barrier();
}

template <class Param, class Queue, int Dimensions>
typename Param::return_type kernel::ext_oneapi_get_info(const Queue &target, const range<Dimensions> &local,
                                                        std::size_t local_bytes) const {
  static_assert(std::is_same_v<Param, ext::oneapi::experimental::info::kernel_queue_specific::max_num_work_groups>);
  std::uint64_t groups;
  detail::check(resycl_kernel_resident_groups(detail::internals::raw(id_), detail::internals::raw(target.get_device()),
                                              local.size(), local_bytes, &groups));
  return groups;
}

} // namespace sycl
