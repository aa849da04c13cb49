// A host task that stays unfinished until the test lets it go.
#pragma once

#include <sycl/sycl.hpp>

#include <future>

class gate {
public:
  explicit gate(sycl::queue &queue) {
    event = queue.submit(
        [&](sycl::handler &group) { group.host_task([opened = opening_.get_future()] { opened.wait(); }); });
  }
  void open() { opening_.set_value(); }

  sycl::event event;

private:
  std::promise<void> opening_;
};

inline sycl::info::event_command_status status_of(const sycl::event &event) {
  return event.get_info<sycl::info::event::command_execution_status>();
}

inline bool is_held_back(const sycl::event &event) {
  return status_of(event) == sycl::info::event_command_status::submitted;
}

inline bool is_complete(const sycl::event &event) {
  return status_of(event) == sycl::info::event_command_status::complete;
}
