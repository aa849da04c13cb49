// sycl_khr_free_function_commands. Each command takes a queue or a handler.
#pragma once

#include <sycl/queue/free_commands.hpp>

#define SYCL_KHR_FREE_FUNCTION_COMMANDS 1

namespace sycl::khr {

template <class Function> void submit(queue target, Function &&describe) { target.submit<Function &>(describe); }
template <class Function> event submit_tracked(queue target, Function &&describe) {
  return target.submit<Function &>(describe);
}

template <class Function> void launch_task(sycl::detail::command_target target, const Function &function) {
  target([&](handler &commands) { commands.single_task(function); });
}

// A range's dimensions are not deduced, so that a number or a braced list can stand for it.
#define RESYCL_LAUNCHES(DIMENSIONS)                                                                                    \
  template <class Function, class... Reductions>                                                                       \
  void launch_reduce(sycl::detail::command_target target, range<DIMENSIONS> size, const Function &function,            \
                     const Reductions &...reductions) {                                                                \
    target([&](handler &commands) { commands.parallel_for(size, reductions..., function); });                          \
  }                                                                                                                    \
  template <class Function>                                                                                            \
  void launch(sycl::detail::command_target target, range<DIMENSIONS> size, const Function &function) {                 \
    khr::launch_reduce(target, size, function);                                                                        \
  }                                                                                                                    \
  template <class Function, class... Reductions>                                                                       \
  void launch_grouped_reduce(sycl::detail::command_target target, range<DIMENSIONS> size, range<DIMENSIONS> local,     \
                             const Function &function, const Reductions &...reductions) {                              \
    target([&](handler &commands) { commands.parallel_for(nd_range(size, local), reductions..., function); });         \
  }                                                                                                                    \
  template <class Function>                                                                                            \
  void launch_grouped(sycl::detail::command_target target, range<DIMENSIONS> size, range<DIMENSIONS> local,            \
                      const Function &function) {                                                                      \
    khr::launch_grouped_reduce(target, size, local, function);                                                         \
  }
RESYCL_LAUNCHES(1)
RESYCL_LAUNCHES(2)
RESYCL_LAUNCHES(3)
#undef RESYCL_LAUNCHES

using sycl::detail::free_commands::command_barrier;
using sycl::detail::free_commands::copy;
using sycl::detail::free_commands::event_barrier;
using sycl::detail::free_commands::fill;
using sycl::detail::free_commands::mem_advise;
using sycl::detail::free_commands::memcpy;
using sycl::detail::free_commands::memset;
using sycl::detail::free_commands::prefetch;
using sycl::detail::free_commands::update_host;

} // namespace sycl::khr
