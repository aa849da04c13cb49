// Memory orders and scopes, and fences.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/forward.hpp>

namespace sycl {

// The builtins take the values of these enumerators.
enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope { work_item, sub_group, work_group, device, system };

inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

inline void atomic_fence(memory_order order, memory_scope scope) noexcept {
  if (__resycl_is_device())
    __resycl_fence(static_cast<std::uint32_t>(order), static_cast<std::uint32_t>(scope));
  else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

} // namespace sycl
