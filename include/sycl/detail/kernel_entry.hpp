// How a function object becomes a kernel: the headers' contract with the device compiler.
#pragma once

#include <sycl/detail/abi.h>

#include <cstddef>
#include <cstdint>
#include <typeinfo>

#ifndef SYCL_EXTERNAL
#define SYCL_EXTERNAL
#endif

#ifdef __RESYCL_TARGET_PASS__
#define RESYCL_DEVICE_ROOT [[clang::sycl_external]]
#else
#define RESYCL_DEVICE_ROOT
#endif

namespace sycl::detail {

enum class kernel_kind : std::uint32_t { single_task, range, nd_range };

// Its address is the id of the kernel called Name.
template <class Name> [[gnu::visibility("hidden")]] inline char kernel_name_tag;

template <class Name, class Launch> struct kernel_key {};
template <class Type> struct type_key {};

template <class Launch> void kernel_entry(const Launch &launch) { launch(); }

// Never run. If this needs the host, the kernel captures something that cannot be copied to a device.
template <class Launch> void kernel_copy_probe(const Launch &launch) { [[maybe_unused]] const Launch copy(launch); }

#ifdef __RESYCL_FRONTEND__
// The compiler replaces each call with the address of the kernel's record.
extern "C" const abi::KernelRecord *__resycl_kernel(void (*entry)(), void (*copy_probe)(), const char *key,
                                                    const char *name, const char *function_object, const void *name_tag,
                                                    kernel_kind kind, std::size_t size, std::size_t alignment) noexcept;
#else
// Another compiler builds the host code. The driver defines this symbol as the record of the file's device code.
#ifndef __RESYCL_HOST_UNIT__
#define __RESYCL_HOST_UNIT__ kernels_must_be_compiled_by_resycl_with_fsycl
#endif
extern "C" const abi::UnitRecord __RESYCL_HOST_UNIT__;
#endif

// The kernel that copies a Launch to the device and calls it, with no arguments, for each work-item.
// Function is the user's function object, and Name is the user's kernel name or else Function.
template <kernel_kind Kind, class Name, class Function, class Launch>
RESYCL_DEVICE_ROOT const abi::KernelRecord *kernel_record() noexcept {
  using key = kernel_key<Name, Launch>;
#ifdef __RESYCL_FRONTEND__
  return __resycl_kernel(reinterpret_cast<void (*)()>(&kernel_entry<Launch>),
                         reinterpret_cast<void (*)()>(&kernel_copy_probe<Launch>),
                         __builtin_sycl_unique_stable_name(key), __builtin_sycl_unique_stable_name(type_key<Name>),
                         __builtin_sycl_unique_stable_name(type_key<Function>), &kernel_name_tag<Name>, Kind,
                         sizeof(Launch), alignof(Launch));
#else
  // Null if the file has no such kernel with this size, which a launch reports.
  return abi::resycl_find_kernel(&__RESYCL_HOST_UNIT__, typeid(key).name(), sizeof(Launch));
#endif
}

} // namespace sycl::detail
