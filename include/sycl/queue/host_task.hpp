// Host tasks, and the handle that one may take.
#pragma once

#include <sycl/device/device.hpp>

#include <exception>
#include <type_traits>

namespace sycl {

// It has no get_native members, because no back end offers its native objects.
class interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept { return detail::internals::make<device>(device_).get_backend(); }

private:
  friend detail::internals;
  explicit interop_handle(const detail::abi::Device *target) noexcept : device_(target) {}

  const detail::abi::Device *device_;
};

namespace detail {

// Describes the exception that is being handled.
inline abi::Thrown current_thrown() noexcept {
  const abi::Foreign exception = give(new std::exception_ptr(std::current_exception()));
  try {
    throw;
  } catch (const std::exception &error) {
    return {exception, error.what()};
  } catch (...) {
    return {exception, nullptr};
  }
}

template <class Task> abi::Thrown run_host_task(void *task, [[maybe_unused]] const abi::Device *target) noexcept {
  try {
    if constexpr (std::is_invocable_v<Task &, interop_handle>)
      (*static_cast<Task *>(task))(internals::make<interop_handle>(target));
    else
      (*static_cast<Task *>(task))();
    return {};
  } catch (...) {
    return current_thrown();
  }
}

template <class Callable> void set_host_task(abi::Handler *group, Callable &&callable) {
  using task = std::decay_t<Callable>;
  constexpr bool is_interop = std::is_invocable_v<task &, interop_handle>;
  abi::resycl_handler_begin_capture(group, is_interop ? abi::CaptureKind::interop_task : abi::CaptureKind::host_task);
  task *captured = new task(static_cast<Callable &&>(callable));
  check(abi::resycl_handler_set_host_task(group, {give(captured), run_host_task<task>}));
}

} // namespace detail
} // namespace sycl
