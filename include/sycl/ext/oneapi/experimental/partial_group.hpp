// Some of the work-items of a sub-group, and the primitives that the standard's group algorithms call for them.
#pragma once

#include <sycl/group/exchange.hpp>

namespace sycl::detail {

// The members of a contiguous group are consecutive lanes, so finding one takes no search.
template <bool IsContiguous> class partial_group : public partial_group_tag {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  partial_group(internal, std::uint64_t lanes, std::uint32_t size, std::uint32_t index, std::uint32_t count) noexcept
      : lanes_(lanes), size_(size), index_(index), count_(count) {}
  partial_group(internal, std::uint64_t lanes, std::uint32_t index = 0, std::uint32_t count = 1) noexcept
      : partial_group(internal{}, lanes, __builtin_popcountll(lanes), index, count) {}

  id<1> get_group_id() const noexcept { return index_; }
  id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  range<1> get_group_range() const noexcept { return count_; }
  range<1> get_local_range() const noexcept { return size_; }
  std::uint32_t get_group_linear_id() const noexcept { return index_; }
  std::uint32_t get_local_linear_id() const noexcept {
    return IsContiguous ? __resycl_lane() % size_ : members_below(__resycl_lane());
  }
  std::uint32_t get_group_linear_range() const noexcept { return count_; }
  std::uint32_t get_local_linear_range() const noexcept { return size_; }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

private:
  std::uint32_t members_below(std::uint32_t lane) const noexcept {
    return __builtin_popcountll(lanes_ & ((std::uint64_t{1} << lane) - 1));
  }

  std::uint32_t lane_of(std::uint32_t member) const noexcept {
    if constexpr (IsContiguous) return index_ * size_ + member;
    std::uint32_t lane = 0;
    for (std::uint32_t step = __resycl_sub_group_size() / 2; step != 0; step /= 2)
      if (members_below(lane + step) <= member) lane += step;
    return lane;
  }

  friend void partial_barrier(const partial_group &g) noexcept { __resycl_barrier_among(g.lanes_); }

  friend bool partial_any(const partial_group &g, bool predicate) noexcept {
    return (__resycl_ballot_among(g.lanes_, predicate) & g.lanes_) != 0;
  }

  // A work-item that names no member keeps its own value.
  template <class T> friend T partial_select(const partial_group &g, T value, std::uint32_t member) noexcept {
    const std::uint32_t lane = member < g.size_ ? g.lane_of(member) : __resycl_lane();
    std::uint32_t words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
    for (std::uint32_t &word : words) word = __resycl_shuffle_32_among(g.lanes_, word, lane);
    __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
    return value;
  }

  template <class T, class Operation> friend T partial_scan(const partial_group &g, T x, Operation operation) {
    const std::uint32_t own = g.get_local_linear_id();
    for (std::uint32_t distance = 1; distance < g.size_; distance *= 2) {
      const T earlier = partial_select(g, x, own - distance);
      if (own >= distance) overwrite(x, static_cast<T>(operation(earlier, x)));
    }
    return x;
  }

  template <class T, class Operation>
  friend T partial_exclusive_scan(const partial_group &g, T x, T init, Operation operation) {
    const T previous = partial_select(g, partial_scan(g, x, operation), g.get_local_linear_id() - 1);
    return g.leader() ? init : static_cast<T>(operation(init, previous));
  }

  // Of the first `count` members' values.
  template <class T, class Operation>
  friend T partial_reduce(const partial_group &g, T x, std::uint32_t count, Operation operation) {
    return partial_select(g, partial_scan(g, x, operation), count - 1);
  }

  std::uint64_t lanes_;
  std::uint32_t size_, index_, count_;
};

} // namespace sycl::detail

namespace sycl {

template <class Group, class T, detail::if_partial_group<Group> = 0>
T select_from_group(Group g, T x, typename Group::id_type remote_local_id) noexcept {
  return partial_select(g, x, static_cast<std::uint32_t>(remote_local_id[0]));
}
template <class Group, class T, detail::if_partial_group<Group> = 0>
T shift_group_left(Group g, T x, typename Group::linear_id_type delta = 1) noexcept {
  return partial_select(g, x, g.get_local_linear_id() + delta);
}
template <class Group, class T, detail::if_partial_group<Group> = 0>
T shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1) noexcept {
  return partial_select(g, x, g.get_local_linear_id() - delta);
}
template <class Group, class T, detail::if_partial_group<Group> = 0>
T permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask) noexcept {
  return partial_select(g, x, g.get_local_linear_id() ^ mask);
}

} // namespace sycl
