// Obtaining, joining, compiling and linking kernel bundles.
#pragma once

#include <sycl/bundle/kernel_bundle.hpp>

namespace sycl {
namespace detail {

using kernel_list = abi::List<abi::KernelId>;

// Null `kernels` stand for all.
template <bundle_state State>
kernel_bundle<State> get_bundle(const context &owner, const std::vector<device> &devices, const kernel_list *kernels,
                                bundle_state readiness = State) {
  bundle_handle bundle;
  check(resycl_bundle_get(internals::raw(owner), list_of(devices), kernels, static_cast<abi::BundleState>(readiness),
                          bundle.out()));
  return internals::make<kernel_bundle<State>>(bundle);
}

inline bool has_bundle(const context &owner, const std::vector<device> &devices, const kernel_list *kernels) {
  bool exists;
  check(resycl_bundle_exists(internals::raw(owner), list_of(devices), kernels, &exists));
  return exists;
}

// Null `devices` stand for those that all parts have.
template <bundle_state State>
kernel_bundle<State> combine(abi::List<const abi::Bundle *> parts, const std::vector<device> *devices) {
  const auto listed = devices ? list_of(*devices) : abi::List<const abi::Device *>{};
  bundle_handle bundle;
  check(resycl_bundle_combine(parts, devices ? &listed : nullptr, static_cast<abi::BundleState>(State), bundle.out()));
  return internals::make<kernel_bundle<State>>(bundle);
}

template <class Selector, bundle_state State>
using if_image_selector = std::enable_if_t<std::is_invocable_v<Selector &, const device_image<State> &>, int>;

using input_bundle = kernel_bundle<bundle_state::input>;
using object_bundle = kernel_bundle<bundle_state::object>;
using executable_bundle = kernel_bundle<bundle_state::executable>;

} // namespace detail

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices) {
  return detail::get_bundle<State>(owner, devices, nullptr);
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices,
                                       const std::vector<kernel_id> &ids) {
  const auto kernels = detail::list_of(ids);
  return detail::get_bundle<State>(owner, devices, &kernels);
}
template <bundle_state State, class Selector, detail::if_image_selector<Selector, State> = 0>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices, Selector selector) {
  std::vector<kernel_id> ids;
  // Only the kernels that are selected get compiled.
  for (const auto &image : detail::get_bundle<State>(owner, devices, nullptr, bundle_state::input))
    if (selector(image)) ids.push_back(detail::internals::make<kernel_id>(detail::internals::raw(image)));
  return get_kernel_bundle<State>(owner, devices, ids);
}
template <class KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices) {
  return get_kernel_bundle<State>(owner, devices, {get_kernel_id<KernelName>()});
}

template <bundle_state State> kernel_bundle<State> get_kernel_bundle(const context &owner) {
  return get_kernel_bundle<State>(owner, owner.get_devices());
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<kernel_id> &ids) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), ids);
}
template <bundle_state State, class Selector, detail::if_image_selector<Selector, State> = 0>
kernel_bundle<State> get_kernel_bundle(const context &owner, Selector selector) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), selector);
}
template <class KernelName, bundle_state State> kernel_bundle<State> get_kernel_bundle(const context &owner) {
  return get_kernel_bundle<KernelName, State>(owner, owner.get_devices());
}

// Every kernel exists in every state.
template <bundle_state State> bool has_kernel_bundle(const context &owner, const std::vector<device> &devices) {
  return detail::has_bundle(owner, devices, nullptr);
}
template <bundle_state State>
bool has_kernel_bundle(const context &owner, const std::vector<device> &devices, const std::vector<kernel_id> &ids) {
  const auto kernels = detail::list_of(ids);
  return detail::has_bundle(owner, devices, &kernels);
}
template <class KernelName, bundle_state State>
bool has_kernel_bundle(const context &owner, const std::vector<device> &devices) {
  return has_kernel_bundle<State>(owner, devices, {get_kernel_id<KernelName>()});
}

template <bundle_state State> bool has_kernel_bundle(const context &owner) {
  return has_kernel_bundle<State>(owner, owner.get_devices());
}
template <bundle_state State> bool has_kernel_bundle(const context &owner, const std::vector<kernel_id> &ids) {
  return has_kernel_bundle<State>(owner, owner.get_devices(), ids);
}
template <class KernelName, bundle_state State> bool has_kernel_bundle(const context &owner) {
  return has_kernel_bundle<KernelName, State>(owner, owner.get_devices());
}

template <bundle_state State> kernel_bundle<State> join(const std::vector<kernel_bundle<State>> &bundles) {
  detail::bundle_handle joined;
  detail::check(resycl_bundle_join(detail::list_of(bundles), joined.out()));
  return detail::internals::make<kernel_bundle<State>>(joined);
}

// No property applies to these.
inline detail::object_bundle compile(const detail::input_bundle &input, const property_list & = {}) {
  return detail::combine<bundle_state::object>(detail::list_of(&input, 1), nullptr);
}
inline detail::object_bundle compile(const detail::input_bundle &input, const std::vector<device> &devices,
                                     const property_list & = {}) {
  return detail::combine<bundle_state::object>(detail::list_of(&input, 1), &devices);
}

inline detail::executable_bundle link(const detail::object_bundle &object, const property_list & = {}) {
  return detail::combine<bundle_state::executable>(detail::list_of(&object, 1), nullptr);
}
inline detail::executable_bundle link(const detail::object_bundle &object, const std::vector<device> &devices,
                                      const property_list & = {}) {
  return detail::combine<bundle_state::executable>(detail::list_of(&object, 1), &devices);
}
inline detail::executable_bundle link(const std::vector<detail::object_bundle> &objects, const property_list & = {}) {
  return detail::combine<bundle_state::executable>(detail::list_of(objects), nullptr);
}
inline detail::executable_bundle link(const std::vector<detail::object_bundle> &objects,
                                      const std::vector<device> &devices, const property_list & = {}) {
  return detail::combine<bundle_state::executable>(detail::list_of(objects), &devices);
}

inline detail::executable_bundle build(const detail::input_bundle &input, const property_list & = {}) {
  return detail::combine<bundle_state::executable>(detail::list_of(&input, 1), nullptr);
}
inline detail::executable_bundle build(const detail::input_bundle &input, const std::vector<device> &devices,
                                       const property_list & = {}) {
  return detail::combine<bundle_state::executable>(detail::list_of(&input, 1), &devices);
}

} // namespace sycl
