// sycl_khr_group_interface: one interface for work-groups, sub-groups and single work-items.
#pragma once

#include <sycl/group/group.hpp>

#if __cplusplus >= 202302L && __has_include(<mdspan>)
#include <mdspan>
#endif

#define SYCL_KHR_GROUP_INTERFACE 1

namespace sycl::detail {

// The members that follow from a group's dimensions and index type. IsSingle is for a group of one work-item.
template <class Group, class Index, int Dimensions, bool IsSingle> class khr_group {
public:
  using id_type = sycl::id<Dimensions>;
  using linear_id_type = Index;
  using range_type = sycl::range<Dimensions>;
  using size_type = Index;
  static constexpr int dimensions = Dimensions;

#ifdef __cpp_lib_mdspan
private:
  template <std::size_t... Each>
  static std::extents<Index, (Each * 0 + (IsSingle ? 1 : std::dynamic_extent))...>
      extents_for(std::index_sequence<Each...>);

public:
  using extents_type = decltype(extents_for(std::make_index_sequence<Dimensions>()));

  constexpr extents_type extents() const noexcept {
    std::array<Index, Dimensions> sizes{};
    for (int dimension = 0; dimension < Dimensions; ++dimension) sizes[dimension] = extent(dimension);
    return extents_type(sizes);
  }
  constexpr Index extent([[maybe_unused]] std::size_t dimension) const noexcept {
    if constexpr (IsSingle)
      return 1;
    else
      return static_cast<const Group &>(*this).group_.get_local_range()[dimension];
  }
  static constexpr std::size_t rank() noexcept { return Dimensions; }
  static constexpr std::size_t rank_dynamic() noexcept { return extents_type::rank_dynamic(); }
  static constexpr std::size_t static_extent(std::size_t dimension) noexcept {
    return extents_type::static_extent(dimension);
  }
#endif

  friend bool operator==(const Group &left, const Group &right) noexcept {
    return left.id() == right.id() && left.range() == right.range() && left.size() == right.size();
  }
  friend bool operator!=(const Group &left, const Group &right) noexcept { return !(left == right); }
};

// The new interface over one of the standard's groups.
template <class Core>
class khr_view : public khr_group<khr_view<Core>, typename Core::linear_id_type, Core::dimensions, false> {
public:
  using core_type = Core;
  static constexpr memory_scope fence_scope = Core::fence_scope;

  khr_view(const Core &group) noexcept : group_(group) {}
  operator Core() const noexcept { return group_; }

  auto id() const noexcept { return group_.get_group_id(); }
  auto linear_id() const noexcept { return group_.get_group_linear_id(); }
  auto range() const noexcept { return group_.get_group_range(); }
  auto size() const noexcept { return group_.get_local_linear_range(); }

private:
  friend khr_group<khr_view, typename Core::linear_id_type, Core::dimensions, false>;
  Core group_;
};

} // namespace sycl::detail

namespace sycl::khr {

template <int Dimensions = 1> class work_group : public sycl::detail::khr_view<group<Dimensions>> {
public:
  work_group(const group<Dimensions> &core) noexcept : sycl::detail::khr_view<group<Dimensions>>(core) {}
};

class sub_group : public sycl::detail::khr_view<sycl::sub_group> {
public:
  using khr_view::khr_view;
  size_type max_size() const noexcept { return __resycl_sub_group_size(); }
};

template <class ParentGroup>
class member_item : public sycl::detail::khr_group<member_item<ParentGroup>, typename ParentGroup::size_type,
                                                   ParentGroup::dimensions, true> {
public:
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  member_item(sycl::detail::internal, const ParentGroup &parent) noexcept : parent_(parent) {}

  auto id() const noexcept { return parent_.get_local_id(); }
  auto linear_id() const noexcept { return parent_.get_local_linear_id(); }
  auto range() const noexcept { return parent_.get_local_range(); }
  constexpr typename ParentGroup::size_type size() const noexcept { return 1; }

private:
  typename ParentGroup::core_type parent_;
};

template <class Group, class = typename Group::core_type> member_item<Group> get_member_item(const Group &g) noexcept {
  return {sycl::detail::internal{}, g};
}

template <class Group, class = typename Group::core_type> bool leader_of(const Group &g) noexcept {
  return khr::get_member_item(g).linear_id() == 0;
}
template <class ParentGroup> bool leader_of(const member_item<ParentGroup> &) noexcept { return true; }

} // namespace sycl::khr
