// sycl_ext_oneapi_non_uniform_groups: parts of a sub-group, for group algorithms in control flow that diverges.
#pragma once

#include <sycl/ext/oneapi/experimental/partial_group.hpp>
#include <sycl/ext/oneapi/forward.hpp>

#define SYCL_EXT_ONEAPI_NON_UNIFORM_GROUPS 1

namespace sycl::ext::oneapi::experimental {

template <class ParentGroup> struct ballot_group : sycl::detail::partial_group<false> {
  using partial_group::partial_group;
};
template <std::size_t PartitionSize, class ParentGroup> struct fixed_size_group : sycl::detail::partial_group<true> {
  using partial_group::partial_group;
};
template <class ParentGroup> struct tangle_group : sycl::detail::partial_group<false> {
  using partial_group::partial_group;
};
struct opportunistic_group : sycl::detail::partial_group<false> {
  using partial_group::partial_group;
};

inline ballot_group<sycl::sub_group> get_ballot_group(sycl::sub_group, bool predicate) noexcept {
  const std::uint64_t chosen = __resycl_ballot(predicate), others = __resycl_ballot(!predicate);
  return {sycl::detail::internal{}, predicate ? chosen : others, predicate, 2};
}

template <std::size_t PartitionSize>
fixed_size_group<PartitionSize, sycl::sub_group> get_fixed_size_group(sycl::sub_group parent) noexcept {
  static_assert(PartitionSize <= 64 && __builtin_popcountll(PartitionSize) == 1,
                "the size of a fixed_size_group must be a power of two that fits a sub-group");
  constexpr std::uint32_t size = PartitionSize;
  const std::uint32_t index = __resycl_lane() / size;
  return {sycl::detail::internal{}, ~std::uint64_t{0} >> (64 - size) << index * size, size, index,
          parent.get_local_linear_range() / size};
}

inline tangle_group<sycl::sub_group> get_tangle_group(sycl::sub_group) noexcept {
  return {sycl::detail::internal{}, __resycl_active_lanes()};
}

namespace this_kernel {
inline opportunistic_group get_opportunistic_group() noexcept {
  return {sycl::detail::internal{}, __resycl_active_lanes()};
}
} // namespace this_kernel
namespace this_work_item {
using this_kernel::get_opportunistic_group;
}

template <class T> struct is_user_constructed_group : std::bool_constant<sycl::detail::is_partial_group<T>> {};
template <class T> inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;
template <class T>
struct is_fixed_topology_group : std::bool_constant<is_group_v<T> && !is_user_constructed_group_v<T>> {};
template <class T> inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

} // namespace sycl::ext::oneapi::experimental
