#pragma once

#include <sycl/group/async_copy.hpp>
#include <sycl/group/h_item.hpp>
#include <sycl/group/sub_group.hpp>

namespace sycl {

// A group holds its position, because a program may store one and examine it elsewhere.
template <int Dimensions> class group : public detail::work_group_operations {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;
  explicit group(detail::internal) noexcept
      : id_(detail::current_group_id<Dimensions>()), size_(detail::current_local_size<Dimensions>()),
        count_(detail::current_group_count<Dimensions>()) {}

  id_type get_group_id() const noexcept { return id_; }
  std::size_t get_group_id(int dimension) const noexcept { return id_[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  std::size_t get_group_linear_id() const noexcept { return detail::linearize(id_, count_); }
  range_type get_group_range() const noexcept { return count_; }
  std::size_t get_group_range(int dimension) const noexcept { return count_[dimension]; }
  std::size_t get_group_linear_range() const noexcept { return count_.size(); }

  id_type get_local_id() const noexcept { return detail::current_local_id<Dimensions>(); }
  std::size_t get_local_id(int dimension) const noexcept { return get_local_id()[dimension]; }
  std::size_t get_local_linear_id() const noexcept { return detail::linearize(get_local_id(), size_); }
  range_type get_local_range() const noexcept { return size_; }
  std::size_t get_local_range(int dimension) const noexcept { return size_[dimension]; }
  std::size_t get_local_linear_range() const noexcept { return size_.size(); }
  range_type get_max_local_range() const noexcept { return size_; }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // From SYCL 1.2.1.
  id_type get_id() const noexcept { return id_; }
  std::size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return count_ * size_; }
  std::size_t get_global_range(int dimension) const noexcept { return count_[dimension] * size_[dimension]; }

  template <class Function> void parallel_for_work_item(const Function &function) const noexcept {
    in_each_work_item([&] { function(work_item(get_local_id(), size_)); });
  }

  template <class Function>
  void parallel_for_work_item(range_type logical_range, const Function &function) const noexcept {
    in_each_work_item([&] { for_logical_ids<0>(id_type(), logical_range, function); });
  }

  friend bool operator==(const group &lhs, const group &rhs) noexcept {
    return lhs.id_ == rhs.id_ && lhs.size_ == rhs.size_ && lhs.count_ == rhs.count_;
  }
  friend bool operator!=(const group &lhs, const group &rhs) noexcept { return !(lhs == rhs); }

private:
  template <class Body> static void in_each_work_item(const Body &body) noexcept {
    __resycl_group_barrier();
    detail::in_work_item_scope(body);
    __resycl_group_barrier();
  }

  // Calls `function` for each logical id that equals the physical one modulo the group's size.
  template <int Dimension, class Function>
  void for_logical_ids(id_type logical, const range_type &logical_range, const Function &function) const noexcept {
    if constexpr (Dimension == Dimensions) {
      function(work_item(logical, logical_range));
    } else {
      std::size_t &index = logical[Dimension];
      for (index = get_local_id(Dimension); index < logical_range[Dimension]; index += size_[Dimension])
        for_logical_ids<Dimension + 1>(logical, logical_range, function);
    }
  }

  h_item<Dimensions> work_item(const id_type &logical, const range_type &logical_range) const noexcept {
    constexpr detail::internal internal;
    return {internal,
            {internal, detail::current_global_id<Dimensions>(), get_global_range()},
            {internal, get_local_id(), size_},
            {internal, logical, logical_range}};
  }

  id_type id_;
  range_type size_;
  range_type count_;
};

namespace detail {
// The base of the groups that hold part of a sub-group. Their `partial_` functions are found by their argument.
struct partial_group_tag {};
template <class T>
inline constexpr bool is_partial_group = std::is_convertible_v<std::add_pointer_t<T>, const partial_group_tag *>;
} // namespace detail

template <class T> struct is_group : std::bool_constant<detail::is_partial_group<T>> {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <> struct is_group<sub_group> : std::true_type {};
template <class T> inline constexpr bool is_group_v = is_group<T>::value;

namespace detail {
template <class T> inline constexpr bool is_standard_group = std::is_same_v<T, sub_group>;
template <int Dimensions> inline constexpr bool is_standard_group<group<Dimensions>> = true;
// A root group has only a barrier.
template <class Group>
using if_group = std::enable_if_t<is_standard_group<std::decay_t<Group>> || is_partial_group<Group>, int>;
template <class Group> inline constexpr bool is_sub_group = std::is_same_v<std::decay_t<Group>, sub_group>;
template <class Group> using if_sub_group = std::enable_if_t<is_sub_group<Group>, int>;
template <class Group> using if_partial_group = std::enable_if_t<is_partial_group<Group>, int>;
} // namespace detail

template <class Group, detail::if_group<Group> = 0>
void group_barrier([[maybe_unused]] Group g, memory_scope scope = Group::fence_scope) noexcept {
  if (scope > Group::fence_scope) atomic_fence(memory_order::release, scope);
  if constexpr (detail::is_partial_group<Group>)
    partial_barrier(g);
  else if constexpr (detail::is_sub_group<Group>)
    __resycl_sub_group_barrier();
  else
    __resycl_group_barrier();
  if (scope > Group::fence_scope) atomic_fence(memory_order::acquire, scope);
}

} // namespace sycl
