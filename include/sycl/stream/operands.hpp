// How a stream shows SYCL's own types.
#pragma once

#include <sycl/stream/stream.hpp>

namespace sycl {
namespace detail {

template <class Values> const stream &write_list(const stream &out, const Values &values, int count) {
  for (int i = 0; i < count; ++i) {
    if (i > 0) out << ", ";
    using element = std::decay_t<decltype(values[i])>;
    if constexpr (std::is_same_v<element, char> || std::is_same_v<element, std::byte>)
      out << static_cast<int>(values[i]);
    else
      out << values[i];
  }
  return out;
}

} // namespace detail

inline const stream &operator<<(const stream &out, half value) { return out << static_cast<float>(value); }

template <class T, access::address_space Space, access::decorated Decoration>
const stream &operator<<(const stream &out, const multi_ptr<T, Space, Decoration> &pointer) {
  return out << static_cast<const volatile void *>(pointer.get());
}

template <class T, int Count> const stream &operator<<(const stream &out, const vec<T, Count> &values) {
  return detail::write_list(out, values, Count);
}

template <class T, int... Positions>
const stream &operator<<(const stream &out, const detail::swizzle_view<T, Positions...> &values) {
  return detail::write_list(out, values, sizeof...(Positions));
}

template <int Dimensions> const stream &operator<<(const stream &out, const id<Dimensions> &index) {
  return detail::write_list(out << '{', index, Dimensions) << '}';
}

template <int Dimensions> const stream &operator<<(const stream &out, const range<Dimensions> &extent) {
  return out << id<Dimensions>(extent);
}

template <int Dimensions, bool WithOffset>
const stream &operator<<(const stream &out, const item<Dimensions, WithOffset> &work_item) {
  out << "item(range: " << work_item.get_range() << ", id: " << work_item.get_id();
  if constexpr (WithOffset) out << ", offset: " << work_item.get_offset();
  return out << ')';
}

template <int Dimensions> const stream &operator<<(const stream &out, const nd_range<Dimensions> &space) {
  return out << "nd_range(global_range: " << space.get_global_range() << ", local_range: " << space.get_local_range()
             << ", offset: " << space.get_offset() << ')';
}

template <int Dimensions> const stream &operator<<(const stream &out, const nd_item<Dimensions> &work_item) {
  return out << "nd_item(global_id: " << work_item.get_global_id() << ", local_id: " << work_item.get_local_id() << ')';
}

template <int Dimensions> const stream &operator<<(const stream &out, const group<Dimensions> &work_group) {
  return out << "group(id: " << work_group.get_group_id() << ", global_range: " << work_group.get_global_range()
             << ", local_range: " << work_group.get_local_range() << ", group_range: " << work_group.get_group_range()
             << ')';
}

template <int Dimensions> const stream &operator<<(const stream &out, const h_item<Dimensions> &work_item) {
  return out << "h_item(\n  global " << work_item.get_global() << "\n  logical local " << work_item.get_logical_local()
             << "\n  physical local " << work_item.get_physical_local() << "\n)";
}

} // namespace sycl
