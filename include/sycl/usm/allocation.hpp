// Allocating unified shared memory, and asking about pointers. Without a type T, a count is in bytes.
#pragma once

#include <sycl/queue/queue.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl {

namespace usm {
enum class alloc {
  host = static_cast<int>(detail::abi::MemoryKind::host),
  device = static_cast<int>(detail::abi::MemoryKind::device),
  shared = static_cast<int>(detail::abi::MemoryKind::shared),
  unknown,
};
} // namespace usm

namespace detail {

inline void *allocate_usm(const abi::Context *owner, const abi::Device *target, usm::alloc kind,
                          const abi::UsmRequest &request) {
  void *memory = nullptr;
  if (kind != usm::alloc::unknown)
    check(abi::resycl_usm_allocate(owner, target, static_cast<abi::MemoryKind>(kind), &request, &memory));
  return memory;
}

inline void *allocate_usm(const queue &owner, usm::alloc kind, const abi::UsmRequest &request) {
  const abi::Queue *runtime = internals::raw(owner);
  return allocate_usm(abi::resycl_queue_context(runtime), abi::resycl_queue_device(runtime), kind, request);
}

template <class T> inline constexpr std::size_t usm_size = sizeof(T);
template <> inline constexpr std::size_t usm_size<void> = 1;
template <class T> inline constexpr std::size_t usm_align = alignof(T);
template <> inline constexpr std::size_t usm_align<void> = 1;

} // namespace detail

template <class T = void>
T *aligned_alloc(std::size_t alignment, std::size_t count, const device &target, const context &owner, usm::alloc kind,
                 const property_list & = {}) {
  return static_cast<T *>(detail::allocate_usm(detail::internals::raw(owner), detail::internals::raw(target), kind,
                                               {count, detail::usm_size<T>, detail::usm_align<T>, alignment}));
}
template <class T = void>
T *aligned_alloc(std::size_t alignment, std::size_t count, const queue &owner, usm::alloc kind,
                 const property_list & = {}) {
  return static_cast<T *>(
      detail::allocate_usm(owner, kind, {count, detail::usm_size<T>, detail::usm_align<T>, alignment}));
}
template <class T = void>
T *malloc(std::size_t count, const device &target, const context &owner, usm::alloc kind, const property_list & = {}) {
  return sycl::aligned_alloc<T>(0, count, target, owner, kind);
}
template <class T = void>
T *malloc(std::size_t count, const queue &owner, usm::alloc kind, const property_list & = {}) {
  return sycl::aligned_alloc<T>(0, count, owner, kind);
}

#define RESYCL_USM_FUNCTIONS(KIND)                                                                                     \
  template <class T = void>                                                                                            \
  T *aligned_alloc_##KIND(std::size_t alignment, std::size_t count, const device &target, const context &owner,        \
                          const property_list & = {}) {                                                                \
    return sycl::aligned_alloc<T>(alignment, count, target, owner, usm::alloc::KIND);                                  \
  }                                                                                                                    \
  template <class T = void>                                                                                            \
  T *aligned_alloc_##KIND(std::size_t alignment, std::size_t count, const queue &owner, const property_list & = {}) {  \
    return sycl::aligned_alloc<T>(alignment, count, owner, usm::alloc::KIND);                                          \
  }                                                                                                                    \
  template <class T = void>                                                                                            \
  T *malloc_##KIND(std::size_t count, const device &target, const context &owner, const property_list & = {}) {        \
    return sycl::aligned_alloc<T>(0, count, target, owner, usm::alloc::KIND);                                          \
  }                                                                                                                    \
  template <class T = void> T *malloc_##KIND(std::size_t count, const queue &owner, const property_list & = {}) {      \
    return sycl::aligned_alloc<T>(0, count, owner, usm::alloc::KIND);                                                  \
  }
RESYCL_USM_FUNCTIONS(device)
RESYCL_USM_FUNCTIONS(host)
RESYCL_USM_FUNCTIONS(shared)
#undef RESYCL_USM_FUNCTIONS

template <class T = void>
T *aligned_alloc_host(std::size_t alignment, std::size_t count, const context &owner, const property_list & = {}) {
  return static_cast<T *>(detail::allocate_usm(detail::internals::raw(owner), nullptr, usm::alloc::host,
                                               {count, detail::usm_size<T>, detail::usm_align<T>, alignment}));
}
template <class T = void> T *malloc_host(std::size_t count, const context &owner, const property_list & = {}) {
  return sycl::aligned_alloc_host<T>(0, count, owner);
}

inline void free(void *memory, const context &) { detail::check(detail::abi::resycl_usm_free(memory)); }
inline void free(void *memory, const queue &) { detail::check(detail::abi::resycl_usm_free(memory)); }

inline usm::alloc get_pointer_type(const void *pointer, const context &owner) {
  detail::abi::PointerOrigin origin;
  if (!resycl_usm_find(detail::internals::raw(owner), pointer, &origin)) return usm::alloc::unknown;
  return static_cast<usm::alloc>(origin.kind);
}

inline device get_pointer_device(const void *pointer, const context &owner) {
  detail::abi::PointerOrigin origin;
  if (!resycl_usm_find(detail::internals::raw(owner), pointer, &origin))
    detail::throw_error(errc::invalid, "get_pointer_device: the pointer is in no USM allocation of the context");
  return detail::internals::make<device>(origin.device);
}

} // namespace sycl
