// How work-items pass values to each other: by shuffles within a sub-group, and through local memory between them.
#pragma once

#include <sycl/group/group.hpp>

#include <utility>

namespace sycl {
namespace detail {

template <class Group> std::uint32_t size_of(const Group &g) noexcept {
  return static_cast<std::uint32_t>(g.get_local_linear_range());
}
template <class Group> std::uint32_t place_in(const Group &g) noexcept {
  return static_cast<std::uint32_t>(g.get_local_linear_id());
}

template <class Pointer> using pointee_of = std::decay_t<decltype(*std::declval<Pointer>())>;

// Copies bytes, so T need not be assignable.
template <class T> void overwrite(T &destination, const T &source) noexcept {
  __builtin_memcpy(static_cast<void *>(&destination), static_cast<const void *>(&source), sizeof(T));
}

template <class T> T shuffle(T value, std::uint32_t lane) noexcept {
  using word = std::conditional_t<sizeof(T) % 8 == 0, std::uint64_t, std::uint32_t>;
  word words[(sizeof(T) + sizeof(word) - 1) / sizeof(word)] = {};
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
  lane &= __resycl_sub_group_size() - 1;
  for (word &each : words) {
    if constexpr (sizeof(word) == 8)
      each = __resycl_shuffle_64(each, lane);
    else
      each = __resycl_shuffle_32(each, lane);
  }
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

// Each use must end with a work-group barrier.
template <class T> T *group_scratch() noexcept {
  return static_cast<T *>(__resycl_group_scratch(sizeof(T), alignof(T)));
}
template <class T> T *scratch_for_each_sub_group() noexcept {
  // The largest work-groups have 8192 work-items on the CPU and 1024 elsewhere, in sub-groups of at least 8.
  return static_cast<T *>(__resycl_group_scratch(sizeof(T) * (__resycl_device_is_cpu() ? 1024 : 128), alignof(T)));
}

// Each sub-group offers the `partial` of the one work-item in it for which `offers` is true. Returns the combination,
// in order, of the first `count` offers, which may differ between sub-groups; or `partial` if `count` is 0.
template <class T, class Operation>
T combine_sub_groups(T partial, bool offers, std::uint32_t count, Operation operation) noexcept {
  const std::uint32_t own = __resycl_sub_group_id();
  T result = partial;
  const auto take = [&](std::uint32_t place, const T &offer) {
    overwrite<T>(result, place == 0 ? offer : static_cast<T>(operation(result, offer)));
  };
  if constexpr (sizeof(T) <= 32) {
    T *const offered = scratch_for_each_sub_group<T>();
    if (offers) overwrite(offered[own], partial);
    __resycl_group_barrier();
    for (std::uint32_t place = 0; place < count; ++place) take(place, offered[place]);
    __resycl_group_barrier();
  } else {
    // A slot for each sub-group would take too much local memory, so they take turns.
    T *const offered = group_scratch<T>();
    for (std::uint32_t turn = 0; turn < sub_groups_holding(work_group_size()); ++turn) {
      if (offers && own == turn) overwrite(*offered, partial);
      __resycl_group_barrier();
      if (turn < count) take(turn, *offered);
      __resycl_group_barrier();
    }
  }
  return result;
}

} // namespace detail

template <class Group, class T, detail::if_group<Group> = 0>
T group_broadcast(Group g, T x, typename Group::linear_id_type local_linear_id = 0) noexcept {
  if constexpr (detail::is_partial_group<Group>) {
    return partial_select(g, x, local_linear_id);
  } else if constexpr (detail::is_sub_group<Group>) {
    return detail::shuffle(x, local_linear_id);
  } else {
    T *const slot = detail::group_scratch<T>();
    if (g.get_local_linear_id() == local_linear_id) detail::overwrite(*slot, x);
    __resycl_group_barrier();
    detail::overwrite(x, *slot);
    __resycl_group_barrier();
    return x;
  }
}

template <class Group, class T, detail::if_group<Group> = 0>
T group_broadcast(Group g, T x, typename Group::id_type local_id) noexcept {
  return sycl::group_broadcast(
      g, x, static_cast<typename Group::linear_id_type>(detail::linearize(local_id, g.get_local_range())));
}

template <class Group, class T, detail::if_sub_group<Group> = 0>
T select_from_group(Group, T x, typename Group::id_type remote_local_id) noexcept {
  return detail::shuffle(x, static_cast<std::uint32_t>(remote_local_id[0]));
}

// A work-item whose source lies outside the sub-group keeps its own value, as programs ported from CUDA expect.
template <class Group, class T, detail::if_sub_group<Group> = 0>
T shift_group_left(Group, T x, typename Group::linear_id_type delta = 1) noexcept {
  const std::uint32_t lane = __resycl_lane();
  return detail::shuffle(x, lane + delta < __resycl_sub_group_size() ? lane + delta : lane);
}

template <class Group, class T, detail::if_sub_group<Group> = 0>
T shift_group_right(Group, T x, typename Group::linear_id_type delta = 1) noexcept {
  const std::uint32_t lane = __resycl_lane();
  return detail::shuffle(x, lane >= delta ? lane - delta : lane);
}

template <class Group, class T, detail::if_sub_group<Group> = 0>
T permute_group_by_xor(Group, T x, typename Group::linear_id_type mask) noexcept {
  return detail::shuffle(x, __resycl_lane() ^ mask);
}

} // namespace sycl
