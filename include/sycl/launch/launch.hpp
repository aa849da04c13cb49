// The launches behind handler's members: objects that a device calls, with no arguments, for each work-item.
#pragma once

#include <sycl/launch/invoke.hpp>
#include <sycl/reduction/launch.hpp>

namespace sycl::detail {

template <class Function> struct single_task_launch {
  Function function;
  void operator()() const { detail::invoke_kernel(function); }
};

template <int Dimensions, class Function> struct range_launch {
  Function function;
  void operator()() const {
    detail::invoke_kernel(function, item_for<Dimensions, Function>(internal{}, current_global_id<Dimensions>(),
                                                                   current_global_size<Dimensions>()));
  }
};

template <int Dimensions, class Function> struct offset_range_launch {
  Function function;
  id<Dimensions> offset;
  void operator()() const {
    detail::invoke_kernel(function, item<Dimensions>(internal{}, current_global_id<Dimensions>() + offset,
                                                     current_global_size<Dimensions>(), offset));
  }
};

template <int Dimensions, class Function> struct nd_range_launch {
  Function function;
  id<Dimensions> offset;
  void operator()() const { detail::invoke_kernel(function, nd_item<Dimensions>(internal{}, offset)); }
};

template <int Dimensions, class Function> struct hierarchical_launch {
  Function function;
  void operator()() const {
    __resycl_hierarchical_kernel();
    detail::invoke_kernel(function, group<Dimensions>(internal{}));
  }
};

template <class Name, class Function> void launch_single_task(handler &commands, const Function &function) {
  detail::launch<kernel_kind::single_task, Name>(commands, {1, {1, 1, 1}, {1, 1, 1}},
                                                 single_task_launch<Function>{function});
}

// `offset` is an id or no_offset. `rest` is any reductions and then the function object.
template <class Name, int Dimensions, class Offset, class... Rest>
void launch_range(handler &commands, const range<Dimensions> &extent, const Offset &offset, const Rest &...rest) {
  if constexpr (sizeof...(Rest) > 1)
    detail::launch_reducing<Name>(commands, range_domain<Dimensions, Offset>{extent, offset, 0},
                                  std::make_index_sequence<sizeof...(Rest) - 1>(), rest...);
  else if constexpr (std::is_same_v<Offset, no_offset>)
    detail::launch<kernel_kind::range, Name>(commands, launch_size(extent), range_launch<Dimensions, Rest...>{rest...});
  else
    detail::launch<kernel_kind::range, Name>(commands, launch_size(extent),
                                             offset_range_launch<Dimensions, Rest...>{rest..., offset});
}

template <class Name, int Dimensions, class... Rest>
void launch_nd_range(handler &commands, const nd_range<Dimensions> &extent, const Rest &...rest) {
  if constexpr (sizeof...(Rest) > 1)
    detail::launch_reducing<Name>(commands, nd_range_domain<Dimensions>{extent},
                                  std::make_index_sequence<sizeof...(Rest) - 1>(), rest...);
  else
    detail::launch<kernel_kind::nd_range, Name>(commands,
                                                launch_size(extent.get_global_range(), extent.get_local_range()),
                                                nd_range_launch<Dimensions, Rest...>{rest..., extent.get_offset()});
}

template <class Name, int Dimensions, class Values, class... Rest>
void launch_range(handler &commands, const range<Dimensions> &extent, const no_offset &offset,
                  const experimental::properties<Values> &list, const Rest &...rest) {
  detail::apply_run_time_properties(commands, list);
  detail::launch_range<named_with<Name, experimental::properties<Values>>>(commands, extent, offset, rest...);
}

template <class Name, int Dimensions, class Values, class... Rest>
void launch_nd_range(handler &commands, const nd_range<Dimensions> &extent,
                     const experimental::properties<Values> &list, const Rest &...rest) {
  detail::apply_run_time_properties(commands, list);
  detail::launch_nd_range<named_with<Name, experimental::properties<Values>>>(commands, extent, rest...);
}

template <class Name, int Dimensions, class Function>
void launch_hierarchical(handler &commands, const range<Dimensions> &groups, const range<Dimensions> &group_size,
                         const Function &function) {
  detail::launch<kernel_kind::nd_range, Name>(commands, launch_size(groups * group_size, group_size),
                                              hierarchical_launch<Dimensions, Function>{function});
}

template <class Name, int Dimensions, class Function>
void launch_hierarchical(handler &commands, const range<Dimensions> &groups, const Function &function) {
  // One work-item, as in DPC++: programs take an h_item's global id for its group's.
  detail::launch_hierarchical<Name>(commands, groups, range<Dimensions>() + 1, function);
}

} // namespace sycl::detail
