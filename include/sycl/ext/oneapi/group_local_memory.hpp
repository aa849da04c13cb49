// sycl_ext_oneapi_local_memory: variables in local memory that a kernel declares for itself.
#pragma once

#include <sycl/group/group.hpp>
#include <sycl/memory/multi_ptr.hpp>

#include <new>

#define SYCL_EXT_ONEAPI_LOCAL_MEMORY 1

namespace sycl {
namespace detail {

template <class T, class Group> T *declare_local_variable() {
  static_assert(is_standard_group<Group> && !is_sub_group<Group>, "local memory belongs to a work-group");
  static_assert(std::is_trivially_destructible_v<T>, "a variable in local memory must be trivially destructible");
  return static_cast<T *>(__resycl_static_local(sizeof(T), alignof(T)));
}

} // namespace detail

namespace ext::oneapi {

template <class T, class Group, class... Arguments>
multi_ptr<T, access::address_space::local_space> group_local_memory(Group g, Arguments &&...arguments) {
  T *const variable = sycl::detail::declare_local_variable<T, Group>();
  if (g.leader()) ::new (static_cast<void *>(variable)) T{static_cast<Arguments &&>(arguments)...};
  sycl::group_barrier(g);
  return variable;
}

template <class T, class Group>
multi_ptr<T, access::address_space::local_space> group_local_memory_for_overwrite([[maybe_unused]] Group g) {
  T *const variable = sycl::detail::declare_local_variable<T, Group>();
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (g.leader()) ::new (static_cast<void *>(variable)) T;
    sycl::group_barrier(g);
  }
  return variable;
}

} // namespace ext::oneapi
} // namespace sycl
