// What accessors, streams and launches ask of a handler. None of it needs the complete class.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/error/exception.hpp>

#include <cstddef>
#include <cstdint>

namespace sycl::detail {

// The first member of a handler.
struct command_group_state {
  abi::Handler *runtime;
};

inline abi::Handler *command_group(handler &group) noexcept {
  return reinterpret_cast<command_group_state &>(group).runtime;
}

// Makes the kernel the group's command.
template <class Launch>
void set_kernel(handler &group, const abi::KernelRecord *record, const abi::LaunchSize &size, const Launch &launch) {
  abi::Handler *runtime = command_group(group);
  if constexpr (__is_trivially_copyable(Launch)) {
    check(abi::resycl_handler_set_kernel(runtime, record, &size, {&launch, sizeof launch}));
  } else {
    // Each accessor in the copy asks the runtime for its memory on this device.
    abi::resycl_handler_begin_capture(runtime, abi::CaptureKind::kernel);
    const Launch captured(launch);
    check(abi::resycl_handler_set_kernel(runtime, record, &size, {&captured, sizeof captured}));
  }
}

// Device memory for the group's kernel, aligned to 256 bytes.
inline void *scratch_memory(handler &group, std::size_t bytes) {
  void *memory;
  check(abi::resycl_handler_scratch(command_group(group), bytes, &memory));
  return memory;
}

// A word of device memory that is zero when the group's kernel starts. The kernel must leave it zero.
inline std::uint32_t *scratch_counter(handler &group) {
  std::uint32_t *counter;
  check(abi::resycl_handler_counter(command_group(group), &counter));
  return counter;
}

} // namespace sycl::detail
