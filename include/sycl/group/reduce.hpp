// Reductions over a group.
#pragma once

#include <sycl/group/butterfly.hpp>

namespace sycl {
namespace detail {

// Lane 0 gets the combination of the first `count` lanes' values.
template <class T, class Operation> T reduce_lanes(T x, std::uint32_t count, Operation operation) {
  for (std::uint32_t distance = 1; distance < __resycl_sub_group_size(); distance *= 2) {
    const std::uint32_t partner = __resycl_lane() ^ distance;
    const T other = shuffle(x, partner);
    if (partner < count) overwrite(x, static_cast<T>(operation(x, other)));
  }
  return x;
}

// Each work-item gets the combination of the first `count` work-items' values. No identity is needed.
template <class Group, class T, class Operation> T reduce_first(T x, std::uint32_t count, Operation operation) {
  if constexpr (is_sub_group<Group>) {
    return shuffle(reduce_lanes(x, count, operation), 0);
  } else {
    const std::uint32_t offers = sub_groups_holding(count);
    // Shows that the result is the same for the whole group, so that a CPU computes it once.
    if (offers == 0) __builtin_unreachable();
    return combine_sub_groups(reduce_lanes(x, lanes_among(count), operation), __resycl_lane() == 0, offers, operation);
  }
}

// The range must not be empty.
template <class T, class Group, class Pointer, class Operation>
T reduce_range(Group g, Pointer first, std::ptrdiff_t length, Operation operation) {
  sycl::group_barrier(g);
  const std::ptrdiff_t size = size_of(g), place = place_in(g);
  T partial = static_cast<T>(first[place < length ? place : 0]);
  for (std::ptrdiff_t i = place + size; i < length; i += size)
    partial = static_cast<T>(operation(partial, static_cast<T>(first[i])));
  const auto count = static_cast<std::uint32_t>(length < size ? length : size);
  if constexpr (is_partial_group<Group>) return partial_reduce(g, partial, count, operation);
  return reduce_first<Group>(partial, count, operation);
}

} // namespace detail

template <class Group, class T, class BinaryOperation, detail::if_group<Group> = 0>
T reduce_over_group(Group g, T x, BinaryOperation operation) {
  if constexpr (detail::is_partial_group<Group>) return partial_reduce(g, x, detail::size_of(g), operation);
  if constexpr (detail::suits_butterfly<T, BinaryOperation>) {
    if (detail::group_suits_butterfly()) {
      x = detail::butterfly(x, __resycl_sub_group_size(), operation);
      if constexpr (detail::is_sub_group<Group>)
        return x;
      else
        return detail::combine_offers(x, __resycl_lane() == 0, detail::size_of(g) / __resycl_sub_group_size(),
                                      operation);
    }
  }
  return detail::reduce_first<Group>(x, detail::size_of(g), operation);
}

template <class Group, class V, class T, class BinaryOperation, detail::if_group<Group> = 0>
T reduce_over_group(Group g, V x, T init, BinaryOperation operation) {
  return static_cast<T>(operation(init, sycl::reduce_over_group(g, static_cast<T>(x), operation)));
}

template <class Group, class Pointer, class BinaryOperation, detail::if_group<Group> = 0>
detail::pointee_of<Pointer> joint_reduce(Group g, Pointer first, Pointer last, BinaryOperation operation) {
  using T = detail::pointee_of<Pointer>;
  if (first != last) return detail::reduce_range<T>(g, first, last - first, operation);
  if constexpr (has_known_identity_v<BinaryOperation, T>)
    return known_identity_v<BinaryOperation, T>;
  else
    return T();
}

template <class Group, class Pointer, class T, class BinaryOperation, detail::if_group<Group> = 0>
T joint_reduce(Group g, Pointer first, Pointer last, T init, BinaryOperation operation) {
  if (first == last) return init;
  return static_cast<T>(operation(init, detail::reduce_range<T>(g, first, last - first, operation)));
}

} // namespace sycl
