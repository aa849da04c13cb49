// sycl_ext_oneapi_enqueue_functions and sycl_ext_oneapi_profiling_tag.
#pragma once

#include <sycl/queue/free_commands.hpp>

#define SYCL_EXT_ONEAPI_ENQUEUE_FUNCTIONS 1
#define SYCL_EXT_ONEAPI_PROFILING_TAG 1

namespace sycl::ext::oneapi::experimental {

template <class Range, class Properties = empty_properties_t> class launch_config {
public:
  launch_config(Range size, Properties list = {}) : size_(size), list_(list) {}

  // Not for users.
  template <class Name, class... Rest> void launch(handler &commands, const Rest &...rest) const {
    commands.parallel_for<Name>(size_, list_, rest...);
  }

private:
  Range size_;
  Properties list_;
};

template <class Function> void submit(queue target, Function &&describe) { target.submit<Function &>(describe); }
template <class Function> event submit_with_event(queue target, Function &&describe) {
  return target.submit<Function &>(describe);
}
// No property of a submission is defined.
template <class Function> void submit(queue target, empty_properties_t, Function &&describe) {
  target.submit<Function &>(describe);
}
template <class Function> event submit_with_event(queue target, empty_properties_t, Function &&describe) {
  return target.submit<Function &>(describe);
}

// Each of the following takes a queue or a handler.

template <class Name = sycl::detail::unnamed_kernel, class Function>
void single_task(sycl::detail::command_target target, const Function &function) {
  target([&](handler &commands) { commands.single_task<Name>(function); });
}

#define RESYCL_LAUNCH(NAME, RANGE)                                                                                     \
  template <class Name = sycl::detail::unnamed_kernel, int Dimensions, class Function, class... Reductions>            \
  void NAME(sycl::detail::command_target target, RANGE<Dimensions> size, const Function &function,                     \
            const Reductions &...reductions) {                                                                         \
    target([&](handler &commands) { commands.parallel_for<Name>(size, reductions..., function); });                    \
  }                                                                                                                    \
  template <class Name = sycl::detail::unnamed_kernel, int Dimensions, class Properties, class Function,               \
            class... Reductions>                                                                                       \
  void NAME(sycl::detail::command_target target, const launch_config<RANGE<Dimensions>, Properties> &config,           \
            const Function &function, const Reductions &...reductions) {                                               \
    target([&](handler &commands) { config.template launch<Name>(commands, reductions..., function); });               \
  }
RESYCL_LAUNCH(parallel_for, range)
RESYCL_LAUNCH(nd_launch, nd_range)
#undef RESYCL_LAUNCH

using sycl::detail::free_commands::copy;
using sycl::detail::free_commands::fill;
using sycl::detail::free_commands::mem_advise;
using sycl::detail::free_commands::memcpy;
using sycl::detail::free_commands::memset;
using sycl::detail::free_commands::prefetch;

inline void barrier(sycl::detail::command_target target) { sycl::detail::free_commands::command_barrier(target); }
inline void partial_barrier(sycl::detail::command_target target, sycl::detail::event_list events) {
  sycl::detail::free_commands::event_barrier(target, events);
}

inline event submit_profiling_tag(queue target) {
  return target.submit([](handler &commands) {
    commands.ext_oneapi_barrier();
    sycl::detail::abi::resycl_handler_profile(sycl::detail::command_group(commands));
  });
}

} // namespace sycl::ext::oneapi::experimental
