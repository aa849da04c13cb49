// Prefix sums over a group.
#pragma once

#include <sycl/group/butterfly.hpp>

namespace sycl {
namespace detail {

// The inclusive scan of the caller's sub-group.
template <class T, class Operation> T scan_lanes(T x, Operation operation) {
  for (std::uint32_t distance = 1; distance < __resycl_sub_group_size(); distance *= 2) {
    const T earlier = shuffle(x, __resycl_lane() >= distance ? __resycl_lane() - distance : __resycl_lane());
    if (__resycl_lane() >= distance) x = static_cast<T>(operation(earlier, x));
  }
  return x;
}

// Combines the totals of the sub-groups before the caller's, all of which are full. The first gets nothing of use.
template <class T, class Operation> T earlier_sub_groups(T scanned, Operation operation) {
  return combine_offers(scanned, __resycl_lane() == __resycl_sub_group_size() - 1, __resycl_sub_group_id(), operation);
}

template <class T, class Operation> constexpr T scan_identity() {
  static_assert(has_known_identity_v<Operation, T>,
                "this operation has no known identity for this type: give the exclusive scan an initial value");
  return known_identity_v<Operation, T>;
}

} // namespace detail

template <class Group, class T, class BinaryOperation, detail::if_group<Group> = 0>
T inclusive_scan_over_group([[maybe_unused]] Group g, T x, BinaryOperation operation) {
  if constexpr (detail::is_partial_group<Group>) return partial_scan(g, x, operation);
  const T scanned = detail::scan_lanes(x, operation);
  if constexpr (!detail::is_sub_group<Group>) {
    const T earlier = detail::earlier_sub_groups(scanned, operation);
    if (__resycl_sub_group_id() != 0) return static_cast<T>(operation(earlier, scanned));
  }
  return scanned;
}

template <class Group, class V, class BinaryOperation, class T, detail::if_group<Group> = 0>
T inclusive_scan_over_group(Group g, V x, BinaryOperation operation, T init) {
  return static_cast<T>(operation(init, sycl::inclusive_scan_over_group(g, static_cast<T>(x), operation)));
}

template <class Group, class V, class T, class BinaryOperation, detail::if_group<Group> = 0>
T exclusive_scan_over_group([[maybe_unused]] Group g, V x, T init, BinaryOperation operation) {
  if constexpr (detail::is_partial_group<Group>) return partial_exclusive_scan(g, static_cast<T>(x), init, operation);
  const T scanned = detail::scan_lanes(static_cast<T>(x), operation);
  const T previous = detail::shuffle(scanned, __resycl_lane() - 1);
  if constexpr (!detail::is_sub_group<Group>) {
    const T earlier = detail::earlier_sub_groups(scanned, operation);
    if (__resycl_sub_group_id() != 0) init = static_cast<T>(operation(init, earlier));
  }
  return __resycl_lane() == 0 ? init : static_cast<T>(operation(init, previous));
}

template <class Group, class T, class BinaryOperation, detail::if_group<Group> = 0>
T exclusive_scan_over_group(Group g, T x, BinaryOperation operation) {
  return sycl::exclusive_scan_over_group(g, x, detail::scan_identity<T, BinaryOperation>(), operation);
}

namespace detail {

// Scans the range one group-sized tile at a time, carrying the total forward.
template <bool Inclusive, class Group, class Input, class Output, class T, class Operation>
Output scan_range(Group g, Input first, Input last, Output result, T carry, Operation operation) {
  sycl::group_barrier(g);
  const std::ptrdiff_t length = last - first;
  for (std::ptrdiff_t tile = 0; tile < length; tile += size_of(g)) {
    const std::ptrdiff_t i = tile + place_in(g);
    // A work-item past the end affects only others past the end.
    const T x = i < length ? static_cast<T>(first[i]) : carry;
    const T before = sycl::exclusive_scan_over_group(g, x, carry, operation);
    const T after = i < length ? static_cast<T>(operation(before, x)) : before;
    if (i < length) result[i] = static_cast<pointee_of<Output>>(Inclusive ? after : before);
    carry = sycl::group_broadcast(g, after, static_cast<typename Group::linear_id_type>(size_of(g) - 1));
  }
  sycl::group_barrier(g);
  return result + length;
}

} // namespace detail

template <class Group, class InPtr, class OutPtr, class T, class BinaryOperation, detail::if_group<Group> = 0>
OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, T init, BinaryOperation operation) {
  return detail::scan_range<false>(g, first, last, result, init, operation);
}

template <class Group, class InPtr, class OutPtr, class BinaryOperation, detail::if_group<Group> = 0>
OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, BinaryOperation operation) {
  const auto identity = detail::scan_identity<detail::pointee_of<OutPtr>, BinaryOperation>();
  return detail::scan_range<false>(g, first, last, result, identity, operation);
}

template <class Group, class InPtr, class OutPtr, class BinaryOperation, class T, detail::if_group<Group> = 0>
OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, BinaryOperation operation, T init) {
  return detail::scan_range<true>(g, first, last, result, init, operation);
}

template <class Group, class InPtr, class OutPtr, class BinaryOperation, detail::if_group<Group> = 0>
OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, BinaryOperation operation) {
  if (first == last) return result;
  // The first value stands in for an identity. Writing it last lets the scan work in place.
  sycl::group_barrier(g);
  const auto head = static_cast<detail::pointee_of<OutPtr>>(*first);
  const OutPtr end = detail::scan_range<true>(g, first + 1, last, result + 1, head, operation);
  if (g.leader()) *result = head;
  sycl::group_barrier(g);
  return end;
}

} // namespace sycl
