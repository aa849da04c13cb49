#pragma once

#include <sycl/atomic/memory_model.hpp>
#include <sycl/index/item.hpp>
#include <sycl/index/position.hpp>

namespace sycl {

class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;
  explicit sub_group(detail::internal) noexcept {}

  id<1> get_group_id() const noexcept { return get_group_linear_id(); }
  id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  range<1> get_local_range() const noexcept { return get_local_linear_range(); }
  range<1> get_group_range() const noexcept { return get_group_linear_range(); }
  range<1> get_max_local_range() const noexcept { return __resycl_sub_group_size(); }

  std::uint32_t get_group_linear_id() const noexcept { return __resycl_sub_group_id(); }
  std::uint32_t get_local_linear_id() const noexcept { return __resycl_lane(); }
  std::uint32_t get_group_linear_range() const noexcept {
    return detail::sub_groups_holding(detail::work_group_size());
  }
  std::uint32_t get_local_linear_range() const noexcept { return detail::lanes_among(detail::work_group_size()); }
  bool leader() const noexcept { return __resycl_lane() == 0; }

  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __resycl_sub_group_barrier();
  }

  // A work-item sees no sub-group but its own.
  friend bool operator==(const sub_group &, const sub_group &) noexcept { return true; }
  friend bool operator!=(const sub_group &, const sub_group &) noexcept { return false; }
};

} // namespace sycl
