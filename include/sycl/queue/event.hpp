// Events: the progress of submitted commands.
#pragma once

#include <sycl/device/device.hpp>
#include <sycl/error/async_handler.hpp>

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace sycl {
namespace detail {

using event_handle = handle<abi::Event, abi::resycl_event_retain, abi::resycl_event_release>;
enum class event_query { status };

} // namespace detail

namespace info {

using event_command_status = detail::abi::Status;

namespace event {
struct command_execution_status : detail::descriptor<event_command_status, detail::event_query::status> {};
} // namespace event

namespace event_profiling {
struct command_submit : detail::descriptor<std::uint64_t, detail::abi::Moment::submit> {};
struct command_start : detail::descriptor<std::uint64_t, detail::abi::Moment::start> {};
struct command_end : detail::descriptor<std::uint64_t, detail::abi::Moment::end> {};
} // namespace event_profiling

} // namespace info

class event : public detail::reference_type<event, detail::event_handle> {
public:
  event() : event(detail::abi::resycl_event_create()) {}

  backend get_backend() const noexcept {
    const detail::abi::Device *target = resycl_event_device(handle_.get());
    return (target ? detail::internals::make<device>(target) : device()).get_backend();
  }

  std::vector<event> get_wait_list() const {
    std::vector<event> list;
    resycl_event_wait_list(handle_.get(), &list, [](void *to, const detail::abi::Event *dependency) noexcept {
      static_cast<std::vector<event> *>(to)->push_back(event(dependency));
    });
    return list;
  }

  void wait() const { detail::check(resycl_event_wait(handle_.get())); }
  void wait_and_throw() const {
    wait();
    while (detail::deliver(resycl_event_take_errors(handle_.get()))) {
    }
  }
  static void wait(const std::vector<event> &events) {
    for (const event &each : events) each.wait();
  }
  static void wait_and_throw(const std::vector<event> &events) {
    for (const event &each : events) each.wait_and_throw();
  }

  template <class Param> detail::info_result<Param, detail::event_query> get_info() const {
    info::event_command_status status;
    detail::check(resycl_event_status(handle_.get(), &status));
    return status;
  }
  template <class Param> detail::info_result<Param, detail::abi::Moment> get_profiling_info() const {
    std::uint64_t nanoseconds;
    detail::check(resycl_event_time(handle_.get(), Param::query, &nanoseconds));
    return nanoseconds;
  }
  template <class Param> detail::info_result<Param, detail::backend_query> get_backend_info() const;

private:
  friend detail::internals;
  friend handler;
  explicit event(const detail::abi::Event *owned) noexcept { *handle_.out() = owned; }
};

namespace detail {

// A parameter that takes no event, one, a vector or a braced list of them.
class event_list {
public:
  event_list() noexcept = default;
  event_list(const event &one) noexcept : event_list(&one, 1) {}
  event_list(const std::vector<event> &events) noexcept : event_list(events.data(), events.size()) {}
  event_list(std::initializer_list<event> events) noexcept : event_list(events.begin(), events.size()) {}

  void add_to(abi::Handler *group) const noexcept {
    for (std::size_t index = 0; index < count_; ++index)
      abi::resycl_handler_depend_on(group, internals::raw(first_[index]));
  }

private:
  event_list(const event *first, std::size_t count) noexcept : first_(first), count_(count) {}

  const event *first_ = nullptr;
  std::size_t count_ = 0;
};

} // namespace detail
} // namespace sycl

template <> struct std::hash<sycl::event> : sycl::detail::reference_hash<sycl::event> {};
