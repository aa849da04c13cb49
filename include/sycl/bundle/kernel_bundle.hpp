// Kernel bundles.
#pragma once

#include <sycl/bundle/kernel.hpp>
#include <sycl/bundle/specialization.hpp>

namespace sycl {

template <bundle_state State> class kernel_bundle {
  template <bundle_state Needed, bundle_state Actual> using only_if = std::enable_if_t<Needed == Actual, int>;

public:
  using device_image_iterator = const device_image<State> *;

  kernel_bundle() = delete;

  bool empty() const noexcept { return begin() == end(); }
  backend get_backend() const noexcept { return get_context().get_backend(); }
  context get_context() const noexcept { return detail::context_of(handle_); }
  std::vector<device> get_devices() const noexcept {
    return detail::answer(resycl_bundle_devices(handle_.get())).as<std::vector<device>>();
  }

  bool has_kernel(const kernel_id &id) const noexcept {
    return resycl_bundle_has_kernel(handle_.get(), detail::internals::raw(id));
  }
  bool has_kernel(const kernel_id &id, const device &target) const noexcept {
    return has_kernel(id) && detail::is_compatible(id, target);
  }
  template <class KernelName> bool has_kernel() const noexcept { return has_kernel(detail::id_of<KernelName>()); }
  template <class KernelName> bool has_kernel(const device &target) const noexcept {
    return has_kernel(detail::id_of<KernelName>(), target);
  }

  std::vector<kernel_id> get_kernel_ids() const {
    std::vector<kernel_id> ids;
    for (const auto &image : *this) ids.push_back(detail::internals::make<kernel_id>(detail::internals::raw(image)));
    return ids;
  }

  template <bundle_state S = State, only_if<bundle_state::executable, S> = 0>
  kernel get_kernel(const kernel_id &id) const {
    if (!has_kernel(id)) detail::throw_error(errc::invalid, "get_kernel: the bundle does not contain this kernel");
    return detail::internals::make<kernel>(handle_, id);
  }
  template <class KernelName, bundle_state S = State, only_if<bundle_state::executable, S> = 0>
  kernel get_kernel() const {
    return get_kernel(detail::id_of<KernelName>());
  }

  bool contains_specialization_constants() const noexcept {
    return resycl_bundle_uses_constant(handle_.get(), nullptr);
  }
  // Their values are passed with each launch.
  bool native_specialization_constant() const noexcept { return false; }
  template <auto &SpecName> bool has_specialization_constant() const noexcept {
    return resycl_bundle_uses_constant(handle_.get(), &SpecName);
  }

  template <auto &SpecName, bundle_state S = State, only_if<bundle_state::input, S> = 0>
  void set_specialization_constant(detail::constant_type<SpecName> value) {
    resycl_bundle_set_constant(handle_.get(), &SpecName,
                               {&reinterpret_cast<const std::uint8_t &>(value), sizeof value});
  }
  template <auto &SpecName> detail::constant_type<SpecName> get_specialization_constant() const {
    auto value = detail::default_value<SpecName>();
    resycl_bundle_get_constant(handle_.get(), &SpecName, __builtin_addressof(value));
    return value;
  }

  // An image is nothing but its kernel's id.
  device_image_iterator begin() const {
    return reinterpret_cast<device_image_iterator>(resycl_bundle_kernels(handle_.get()));
  }
  device_image_iterator end() const { return begin() + resycl_bundle_size(handle_.get()); }

  friend bool operator==(const kernel_bundle &left, const kernel_bundle &right) noexcept {
    return resycl_bundle_equals(left.handle_.get(), right.handle_.get());
  }
  friend bool operator!=(const kernel_bundle &left, const kernel_bundle &right) noexcept { return !(left == right); }

private:
  friend detail::internals;
  explicit kernel_bundle(const detail::bundle_handle &bundle) noexcept : handle_(bundle) {}

  detail::bundle_handle handle_;
};

inline kernel_bundle<bundle_state::executable> kernel::get_kernel_bundle() const {
  return detail::internals::make<kernel_bundle<bundle_state::executable>>(handle_);
}

} // namespace sycl

template <sycl::bundle_state State> struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State> &bundle) const noexcept {
    std::size_t result = hash<sycl::context>()(bundle.get_context());
    for (const auto &image : bundle) result = result * 31 + hash<sycl::device_image<State>>()(image);
    return result;
  }
};
