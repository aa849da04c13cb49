// The calling work-item's place in its launch, read from the builtins.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/index/id.hpp>

namespace sycl::detail {

// Axis 0 is the last dimension. Each axis must be a constant, which rules out a loop.
#define RESYCL_POSITION(TYPE, NAME)                                                                                    \
  template <int Dimensions> TYPE<Dimensions> current_##NAME() noexcept {                                               \
    if constexpr (Dimensions == 1)                                                                                     \
      return {__resycl_##NAME(0)};                                                                                     \
    else if constexpr (Dimensions == 2)                                                                                \
      return {__resycl_##NAME(1), __resycl_##NAME(0)};                                                                 \
    else                                                                                                               \
      return {__resycl_##NAME(2), __resycl_##NAME(1), __resycl_##NAME(0)};                                             \
  }
RESYCL_POSITION(id, global_id)
RESYCL_POSITION(id, local_id)
RESYCL_POSITION(id, group_id)
RESYCL_POSITION(range, global_size)
RESYCL_POSITION(range, local_size)
RESYCL_POSITION(range, group_count)
#undef RESYCL_POSITION

// These serve code that does not know the launch's dimensions.
inline std::uint32_t work_group_size() noexcept {
  return static_cast<std::uint32_t>(__resycl_local_size(0) * __resycl_local_size(1) * __resycl_local_size(2));
}
inline std::uint32_t place_in_work_group() noexcept {
  return __resycl_sub_group_id() * __resycl_sub_group_size() + __resycl_lane();
}

// The number of sub-groups that hold the first `items` work-items of a work-group.
inline std::uint32_t sub_groups_holding(std::uint32_t items) noexcept {
  return (items + __resycl_sub_group_size() - 1) / __resycl_sub_group_size();
}

// How many of those work-items are in the caller's sub-group.
inline std::uint32_t lanes_among(std::uint32_t items) noexcept {
  const std::uint32_t size = __resycl_sub_group_size();
  const std::uint32_t before = __resycl_sub_group_id() * size;
  const std::uint32_t remaining = items > before ? items - before : 0;
  return remaining < size ? remaining : size;
}

} // namespace sycl::detail
