// How a launch calls the user's function object, and how it is handed to the runtime.
#pragma once

#include <sycl/bundle/specialization.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/ext/oneapi/kernel_properties.hpp>
#include <sycl/group/nd_item.hpp>
#include <sycl/queue/command_group.hpp>

#include <utility>

namespace sycl::detail {

template <class Void, class Function, class... Arguments> inline constexpr bool is_callable = false;
template <class Function, class... Arguments>
inline constexpr bool is_callable<decltype(void(std::declval<const Function &>()(std::declval<Arguments>()...))),
                                  Function, Arguments...> = true;

// Trying a call instantiates the body of a generic lambda, so no call is tried once one has worked.
template <class Function, class... Arguments> constexpr bool is_kernel_taking() {
  if constexpr (is_callable<void, Function, Arguments...>)
    return true;
  else
    return is_callable<void, Function, Arguments..., kernel_handler>;
}

template <class Function, class... Arguments> void invoke_kernel(const Function &function, Arguments &&...arguments) {
  static_assert(is_kernel_taking<Function, Arguments...>(),
                "the kernel cannot be called. It must be const (not a mutable lambda), and take the launch's item, "
                "nd_item or group with the same dimensions, then `auto &` for each reduction");
  if constexpr (is_callable<void, Function, Arguments...>)
    function(static_cast<Arguments &&>(arguments)...);
  else if constexpr (is_callable<void, Function, Arguments..., kernel_handler>)
    function(static_cast<Arguments &&>(arguments)..., make_kernel_handler());
}

// What a kernel over a range is given: an item with an offset, unless it asks for one without.
template <int Dimensions, class Function, class... Reducers>
using item_for = item<Dimensions, is_kernel_taking<Function, item<Dimensions>, Reducers...>()>;

// Stands for the offset of a launch that has none.
struct no_offset {};

template <int Dimensions> abi::LaunchSize launch_size(const range<Dimensions> &global) noexcept {
  abi::LaunchSize size{Dimensions, {1, 1, 1}, {1, 1, 1}};
  for (int axis = 0; axis < Dimensions; ++axis) size.global_size[axis] = global[Dimensions - 1 - axis];
  return size;
}

// The local size of `auto_range`.
inline constexpr std::size_t automatic_size = ~std::size_t{0};

template <int Dimensions>
abi::LaunchSize launch_size(const range<Dimensions> &global, const range<Dimensions> &local) noexcept {
  abi::LaunchSize size = launch_size(global);
  for (int axis = 0; axis < Dimensions; ++axis) size.local_size[axis] = local[Dimensions - 1 - axis];
  if (size.local_size[0] == automatic_size) abi::resycl_choose_local_size(&size);
  return size;
}

template <class Name, class Function>
using kernel_name = std::conditional_t<std::is_same_v<Name, unnamed_kernel>, Function, Name>;

template <kernel_kind Kind, class Name, class Launch>
void launch(handler &commands, const abi::LaunchSize &size, const Launch &kernel) {
  using function = decltype(Launch::function);
  if constexpr (is_named_with_properties<Name> || embeds_properties<function>) {
    using name = kernel_name<typename given_properties<Name>::name, function>;
    auto annotated = detail::with_properties<Name>(commands, size, kernel);
    detail::set_kernel(commands, kernel_record<Kind, name, function, decltype(annotated)>(), size, annotated);
  } else {
    detail::set_kernel(commands, kernel_record<Kind, kernel_name<Name, function>, function, Launch>(), size, kernel);
  }
}

} // namespace sycl::detail
