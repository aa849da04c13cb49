// any_of, all_of and none_of.
#pragma once

#include <sycl/group/butterfly.hpp>

namespace sycl {

template <class Group, detail::if_group<Group> = 0> bool any_of_group(Group g, bool predicate) noexcept {
  if constexpr (detail::is_partial_group<Group>) return partial_any(g, predicate);
  const bool in_sub_group = __resycl_ballot(predicate) != 0;
  if constexpr (detail::is_sub_group<Group>)
    return in_sub_group;
  else
    return detail::combine_offers<std::uint32_t>(in_sub_group, __resycl_lane() == 0,
                                                 detail::sub_groups_holding(detail::size_of(g)), bit_or<>()) != 0;
}
template <class Group, detail::if_group<Group> = 0> bool all_of_group(Group g, bool predicate) noexcept {
  return !sycl::any_of_group(g, !predicate);
}
template <class Group, detail::if_group<Group> = 0> bool none_of_group(Group g, bool predicate) noexcept {
  return !sycl::any_of_group(g, predicate);
}

template <class Group, class T, class Predicate, detail::if_group<Group> = 0>
bool any_of_group(Group g, T x, Predicate predicate) {
  return sycl::any_of_group(g, static_cast<bool>(predicate(x)));
}
template <class Group, class T, class Predicate, detail::if_group<Group> = 0>
bool all_of_group(Group g, T x, Predicate predicate) {
  return sycl::all_of_group(g, static_cast<bool>(predicate(x)));
}
template <class Group, class T, class Predicate, detail::if_group<Group> = 0>
bool none_of_group(Group g, T x, Predicate predicate) {
  return !sycl::any_of_group(g, x, predicate);
}

template <class Group, class Pointer, class Predicate, detail::if_group<Group> = 0>
bool joint_any_of(Group g, Pointer first, Pointer last, Predicate predicate) {
  sycl::group_barrier(g);
  bool found = false;
  for (std::ptrdiff_t i = detail::place_in(g); i < last - first; i += detail::size_of(g))
    found |= static_cast<bool>(predicate(first[i]));
  return sycl::any_of_group(g, found);
}
template <class Group, class Pointer, class Predicate, detail::if_group<Group> = 0>
bool joint_all_of(Group g, Pointer first, Pointer last, Predicate predicate) {
  return !sycl::joint_any_of(g, first, last, [&](auto &&value) { return !predicate(value); });
}
template <class Group, class Pointer, class Predicate, detail::if_group<Group> = 0>
bool joint_none_of(Group g, Pointer first, Pointer last, Predicate predicate) {
  return !sycl::joint_any_of(g, first, last, predicate);
}

} // namespace sycl
