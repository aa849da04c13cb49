// Host tasks, and the handle that one may take.
#pragma once

#include <sycl/device/device.hpp>
#include <sycl/device/native.hpp>

#include <exception>
#include <type_traits>

namespace sycl {

class interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept { return detail::internals::make<device>(runtime_device()).get_backend(); }

  template <backend Backend> backend_return_t<Backend, device> get_native_device() const {
    return detail::find_native<Backend, device>(detail::abi::resycl_device_native, runtime_device());
  }
  template <backend Backend> backend_return_t<Backend, context> get_native_context() const {
    return detail::find_native<Backend, context>(detail::abi::resycl_interop_context, task_);
  }
  template <backend Backend> backend_return_t<Backend, queue> get_native_queue() const {
    return detail::find_native<Backend, queue>(detail::abi::resycl_interop_stream, task_);
  }
  template <backend Backend, class T, int Dimensions, access_mode Mode, target Target,
            access::placeholder IsPlaceholder>
  auto get_native_mem(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &data) const {
    return detail::find_native<Backend, buffer<T, Dimensions ? Dimensions : 1>>(detail::abi::resycl_interop_memory,
                                                                                task_, detail::internals::raw(data));
  }

private:
  friend detail::internals;
  explicit interop_handle(const detail::abi::Interop *task) noexcept : task_(task) {}

  const detail::abi::Device *runtime_device() const noexcept { return resycl_interop_device(task_); }

  const detail::abi::Interop *task_;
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

template <class Task> abi::Thrown run_host_task(void *task, [[maybe_unused]] const abi::Interop *interop) noexcept {
  try {
    if constexpr (std::is_invocable_v<Task &, interop_handle>)
      (*static_cast<Task *>(task))(internals::make<interop_handle>(interop));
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
