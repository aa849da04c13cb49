#pragma once

#include <sycl/ext/oneapi/forward.hpp>
#include <sycl/group/group.hpp>
#include <sycl/index/nd_range.hpp>

namespace sycl {

template <int Dimensions> class nd_item : public detail::work_group_operations {
public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;
  nd_item(detail::internal, const id<Dimensions> &offset) noexcept : offset_(offset) {}

  id<Dimensions> get_global_id() const noexcept { return detail::current_global_id<Dimensions>() + offset_; }
  std::size_t get_global_id(int dimension) const noexcept { return get_global_id()[dimension]; }
  std::size_t get_global_linear_id() const noexcept {
    return detail::linearize(detail::current_global_id<Dimensions>(), get_global_range());
  }
  range<Dimensions> get_global_range() const noexcept { return detail::current_global_size<Dimensions>(); }
  std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[dimension]; }

  id<Dimensions> get_local_id() const noexcept { return detail::current_local_id<Dimensions>(); }
  std::size_t get_local_id(int dimension) const noexcept { return get_local_id()[dimension]; }
  std::size_t get_local_linear_id() const noexcept { return detail::linearize(get_local_id(), get_local_range()); }
  range<Dimensions> get_local_range() const noexcept { return detail::current_local_size<Dimensions>(); }
  std::size_t get_local_range(int dimension) const noexcept { return get_local_range()[dimension]; }

  group<Dimensions> get_group() const noexcept { return group<Dimensions>(detail::internal{}); }
  std::size_t get_group(int dimension) const noexcept { return detail::current_group_id<Dimensions>()[dimension]; }
  std::size_t get_group_linear_id() const noexcept { return get_group().get_group_linear_id(); }
  range<Dimensions> get_group_range() const noexcept { return detail::current_group_count<Dimensions>(); }
  std::size_t get_group_range(int dimension) const noexcept { return get_group_range()[dimension]; }
  sub_group get_sub_group() const noexcept { return sub_group(detail::internal{}); }
  detail::experimental::root_group<Dimensions> ext_oneapi_get_root_group() const noexcept;

  id<Dimensions> get_offset() const noexcept { return offset_; }
  nd_range<Dimensions> get_nd_range() const noexcept { return {get_global_range(), get_local_range(), offset_}; }

  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept { __resycl_group_barrier(); }

  // A work-item sees no nd_item but its own.
  friend bool operator==(const nd_item &, const nd_item &) noexcept { return true; }
  friend bool operator!=(const nd_item &, const nd_item &) noexcept { return false; }

private:
  id<Dimensions> offset_;
};

} // namespace sycl
