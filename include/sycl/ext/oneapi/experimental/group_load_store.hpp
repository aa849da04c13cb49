// sycl_ext_oneapi_group_load_store: a group reads or writes one block of memory. As in DPC++, a program includes this.
#pragma once

#include <sycl/sycl.hpp>

#define SYCL_EXT_ONEAPI_GROUP_LOAD_STORE 1

namespace sycl::ext::oneapi::experimental {

enum class data_placement_enum { blocked, striped };

struct data_placement_key : sycl::detail::property_key<sycl::detail::property_rank::data_placement> {
  template <data_placement_enum Placement>
  using value_t = property_value<data_placement_key, std::integral_constant<data_placement_enum, Placement>>;
};
template <data_placement_enum Placement> inline constexpr data_placement_key::value_t<Placement> data_placement;
inline constexpr auto data_placement_blocked = data_placement<data_placement_enum::blocked>;
inline constexpr auto data_placement_striped = data_placement<data_placement_enum::striped>;

// Promises that the compiler has no need of.
struct contiguous_memory_key : sycl::detail::property_key<sycl::detail::property_rank::contiguous_memory> {
  using value_t = property_value<contiguous_memory_key>;
};
inline constexpr contiguous_memory_key::value_t contiguous_memory;
struct full_group_key : sycl::detail::property_key<sycl::detail::property_rank::full_group> {
  using value_t = property_value<full_group_key>;
};
inline constexpr full_group_key::value_t full_group;
struct alignment_key : sycl::detail::property_key<sycl::detail::property_rank::alignment> {
  template <int Bytes> using value_t = property_value<alignment_key, std::integral_constant<int, Bytes>>;
};
template <int Bytes> inline constexpr alignment_key::value_t<Bytes> alignment;

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

// A work-item's share is a span, a vec or a single value.
template <class T> struct block_share {
  static constexpr std::size_t count = 1;
  template <class Share> static Share &at(Share &share, std::size_t) { return share; }
};
template <std::size_t Count> struct indexed_share {
  static_assert(Count != dynamic_extent, "a group load or store needs a span of a fixed size");
  static constexpr std::size_t count = Count;
  template <class Share> static auto &at(Share &share, std::size_t index) { return share[index]; }
};
template <class T, std::size_t Count> struct block_share<span<T, Count>> : indexed_share<Count> {};
template <class T, int Count> struct block_share<vec<T, Count>> : indexed_share<Count> {};

// Calls `move` with each element of the share and its place in the block.
// The barriers let the group hand the block from one call to the next.
template <class Properties, class Group, class Share, class Move> void for_block(Group g, Share &share, Move move) {
  using shape = block_share<std::remove_const_t<Share>>;
  bool is_striped = false;
  if constexpr (Properties::template has_property<experimental::data_placement_key>())
    is_striped =
        Properties::template get_property<experimental::data_placement_key>() == experimental::data_placement_striped;
  const std::size_t own = g.get_local_linear_id(), size = g.get_local_linear_range();
  sycl::group_barrier(g);
  for (std::size_t index = 0; index < shape::count; ++index)
    move(shape::at(share, index), is_striped ? index * size + own : own * shape::count + index);
  sycl::group_barrier(g);
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Group, class Input, class Share, class Properties = empty_properties_t>
void group_load(Group g, Input block, Share &&share, Properties = {}) {
  sycl::detail::for_block<Properties>(g, share, [&](auto &element, std::size_t place) { element = block[place]; });
}

template <class Group, class Share, class Output, class Properties = empty_properties_t>
void group_store(Group g, const Share &share, Output block, Properties = {}) {
  sycl::detail::for_block<Properties>(g, share, [&](auto &element, std::size_t place) { block[place] = element; });
}

} // namespace sycl::ext::oneapi::experimental
