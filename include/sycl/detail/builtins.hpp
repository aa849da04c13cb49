// The target-neutral device builtins: all that the headers know of a device. The device compiler lowers each for
// every target. In host code they abort, except __resycl_is_device.
//
// An axis is 0, 1 or 2, and axis 0 varies fastest, so it is SYCL's last dimension. An axis that a launch does not use
// has the size 1 and the id 0. Arguments marked "constant" must be so once everything is inlined into the kernel.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __RESYCL_FRONTEND__
#define RESYCL_BUILTIN(...) __VA_ARGS__ noexcept;
// Without this, passing padding or an unset variable would let LLVM delete the call.
#define RESYCL_MAYBE_UNINITIALISED __attribute__((maybe_undef))
#else
#define RESYCL_MAYBE_UNINITIALISED
#define RESYCL_BUILTIN(...)                                                                                            \
  inline __VA_ARGS__ noexcept { __builtin_abort(); }
#endif

namespace sycl::detail {

// Signed and unsigned integers share the other operations. The fp_ ones take the bits of a float or a double.
enum class atomic_op : std::uint32_t {
  exchange,
  add,
  sub,
  bit_and,
  bit_or,
  bit_xor,
  signed_min,
  signed_max,
  unsigned_min,
  unsigned_max,
  fp_add,
  fp_sub,
  fp_min,
  fp_max,
};

enum class memory_kind : std::uint32_t { global_memory, local_memory, private_memory };

} // namespace sycl::detail

extern "C" {

// Must be the whole condition of an `if`, perhaps negated: the other branch is dropped before device code is checked.
#ifdef __RESYCL_FRONTEND__
bool __resycl_is_device() noexcept;
#else
inline bool __resycl_is_device() noexcept { return false; }
#endif

// In every kernel. Ids start at 0: the headers add any offset.
RESYCL_BUILTIN(std::size_t __resycl_global_id(std::uint32_t /*constant axis*/))
RESYCL_BUILTIN(std::size_t __resycl_global_size(std::uint32_t /*constant axis*/))
// Counts as a constant. Lets an algorithm choose between a few long-running work-groups and many short ones.
RESYCL_BUILTIN(bool __resycl_device_is_cpu())
RESYCL_BUILTIN(sycl::detail::memory_kind __resycl_memory_kind(const void *))

// In nd-range kernels only.
RESYCL_BUILTIN(std::size_t __resycl_local_id(std::uint32_t /*constant axis*/))
RESYCL_BUILTIN(std::size_t __resycl_local_size(std::uint32_t /*constant axis*/))
RESYCL_BUILTIN(std::size_t __resycl_group_id(std::uint32_t /*constant axis*/))
RESYCL_BUILTIN(std::size_t __resycl_group_count(std::uint32_t /*constant axis*/))

// Both barriers are also acquire-release fences for their group.
RESYCL_BUILTIN(void __resycl_group_barrier())
RESYCL_BUILTIN(void __resycl_sub_group_barrier())

// A sub-group is a run of consecutive linear local ids, and the last one of a work-group may be short.
RESYCL_BUILTIN(std::uint32_t __resycl_sub_group_size()) // of a full one; constant after lowering
RESYCL_BUILTIN(std::uint32_t __resycl_sub_group_id())
RESYCL_BUILTIN(std::uint32_t __resycl_lane())
// The whole sub-group calls these together. A lane that does not exist gives an unspecified value, and a clear bit.
RESYCL_BUILTIN(std::uint32_t __resycl_shuffle_32(RESYCL_MAYBE_UNINITIALISED std::uint32_t /*value*/,
                                                 std::uint32_t /*from lane*/))
RESYCL_BUILTIN(std::uint64_t __resycl_shuffle_64(RESYCL_MAYBE_UNINITIALISED std::uint64_t /*value*/,
                                                 std::uint32_t /*from lane*/))
RESYCL_BUILTIN(std::uint64_t __resycl_ballot(bool))
// Only the lanes of a mask call these together. A ballot may have bits of other lanes too.
RESYCL_BUILTIN(std::uint32_t __resycl_shuffle_32_among(std::uint64_t /*mask*/,
                                                       RESYCL_MAYBE_UNINITIALISED std::uint32_t /*value*/,
                                                       std::uint32_t /*from lane*/))
RESYCL_BUILTIN(std::uint64_t __resycl_ballot_among(std::uint64_t /*mask*/, bool))
RESYCL_BUILTIN(void __resycl_barrier_among(std::uint64_t /*mask*/))
// The mask of the lanes that happen to make this call together.
RESYCL_BUILTIN(std::uint64_t __resycl_active_lanes())

// The memory of the launch's local accessors, aligned to 128 bytes.
RESYCL_BUILTIN(void *__resycl_local_memory())
// Local memory that belongs to one call site, counted after inlining.
RESYCL_BUILTIN(void *__resycl_static_local(std::size_t /*constant size*/, std::size_t /*constant alignment*/))
// Local memory that all call sites of a kernel share, so each use ends with a barrier.
RESYCL_BUILTIN(void *__resycl_group_scratch(std::size_t /*constant size*/, std::size_t /*constant alignment*/))

// Markers, which preparation removes. A kernel that calls the first is hierarchical: its code runs once for each
// work-group and its variables are shared, except between a begin and an end. `captures` is a variable that nothing
// else reads, and that leads to every outer variable which the scope uses.
RESYCL_BUILTIN(void __resycl_hierarchical_kernel())
RESYCL_BUILTIN(void __resycl_begin_work_item_scope(const void * /*captures*/))
RESYCL_BUILTIN(void __resycl_end_work_item_scope())
// Keeps a variable of the work-group scope private.
RESYCL_BUILTIN(void __resycl_work_item_variable(const void *))

// `order` is 0 to 4 for relaxed, acquire, release, acq_rel and seq_cst. `scope` is 0 to 4 for work_item, sub_group,
// work_group, device and system. One that is not constant counts as the strongest.
RESYCL_BUILTIN(void __resycl_fence(std::uint32_t /*order*/, std::uint32_t /*scope*/))

#define RESYCL_ATOMIC_BUILTINS(BITS, T)                                                                                \
  RESYCL_BUILTIN(T __resycl_atomic_load_##BITS(const void *, std::uint32_t /*order*/, std::uint32_t /*scope*/))        \
  RESYCL_BUILTIN(void __resycl_atomic_store_##BITS(void *, T, std::uint32_t /*order*/, std::uint32_t /*scope*/))       \
  /* These two return the old value. The exchange never fails spuriously. */                                           \
  RESYCL_BUILTIN(T __resycl_atomic_update_##BITS(void *, sycl::detail::atomic_op /*constant*/, T,                      \
                                                 std::uint32_t /*order*/, std::uint32_t /*scope*/))                    \
  RESYCL_BUILTIN(T __resycl_atomic_compare_exchange_##BITS(void *, T /*expected*/, T /*desired*/,                      \
                                                           std::uint32_t /*success order*/,                            \
                                                           std::uint32_t /*failure order*/, std::uint32_t /*scope*/))
RESYCL_ATOMIC_BUILTINS(32, std::uint32_t)
RESYCL_ATOMIC_BUILTINS(64, std::uint64_t)
#undef RESYCL_ATOMIC_BUILTINS

// The launch's value for a specialization_id, whose address must be written as the argument itself.
RESYCL_BUILTIN(const void *__resycl_specialization_constant(const void *))

} // extern "C"
