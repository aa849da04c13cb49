// Kernel ids, and device images. Each kernel is an image of its own.
#pragma once

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/device/device.hpp>

namespace sycl {

enum class bundle_state {
  input = static_cast<int>(detail::abi::BundleState::input),
  object = static_cast<int>(detail::abi::BundleState::object),
  executable = static_cast<int>(detail::abi::BundleState::executable),
};

class kernel_id : public detail::reference_type<kernel_id, detail::abi::KernelId> {
public:
  kernel_id() = delete;

  const char *get_name() const noexcept { return detail::abi::resycl_kernel_name(handle_); }

private:
  friend detail::internals;
  explicit kernel_id(detail::abi::KernelId raw) noexcept { handle_ = raw; }
};

namespace detail {
// There may be no such kernel.
template <class KernelName> kernel_id id_of() noexcept {
  return internals::make<kernel_id>(reinterpret_cast<abi::KernelId>(&kernel_name_tag<KernelName>));
}
} // namespace detail

template <class KernelName> kernel_id get_kernel_id() {
  const kernel_id id = detail::id_of<KernelName>();
  detail::check(detail::abi::resycl_kernel_check(detail::internals::raw(id)));
  return id;
}

inline std::vector<kernel_id> get_kernel_ids() {
  return detail::answer(detail::abi::resycl_kernel_ids()).as<std::vector<kernel_id>>();
}

namespace detail {
inline bool is_compatible(const kernel_id &id, const device &target) noexcept {
  return resycl_kernel_is_compatible(internals::raw(id), internals::raw(target));
}
} // namespace detail

inline bool is_compatible(const std::vector<kernel_id> &ids, const device &target) {
  for (const kernel_id &id : ids)
    if (!detail::is_compatible(id, target)) return false;
  return true;
}

template <class KernelName> bool is_compatible(const device &target) {
  return detail::is_compatible(get_kernel_id<KernelName>(), target);
}

template <bundle_state State>
class device_image : public detail::reference_type<device_image<State>, detail::abi::KernelId> {
public:
  device_image() = delete;

  bool has_kernel(const kernel_id &id) const noexcept { return this->handle_ == detail::internals::raw(id); }
  bool has_kernel(const kernel_id &id, const device &target) const noexcept {
    return has_kernel(id) && detail::is_compatible(id, target);
  }

private:
  friend detail::internals;
  explicit device_image(detail::abi::KernelId raw) noexcept { this->handle_ = raw; }
};

} // namespace sycl

template <> struct std::hash<sycl::kernel_id> : sycl::detail::reference_hash<sycl::kernel_id> {};
template <sycl::bundle_state State>
struct std::hash<sycl::device_image<State>> : sycl::detail::reference_hash<sycl::device_image<State>> {};
