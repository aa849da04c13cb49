// Contexts: devices of one platform that share allocations and device globals.
#pragma once

#include <sycl/device/platform.hpp>
#include <sycl/error/async_handler.hpp>
#include <sycl/property/property_list.hpp>

namespace sycl {

class context : public detail::reference_type<context, detail::context_handle> {
public:
  explicit context(const property_list &properties = {}) : context(device(), properties) {}
  explicit context(async_handler on_errors, const property_list &properties = {})
      : context(device(), on_errors, properties) {}

  explicit context(const device &member, const property_list &properties = {}) {
    create(detail::list_of(&member, 1), {}, properties);
  }
  explicit context(const device &member, async_handler on_errors, const property_list &properties = {}) {
    create(detail::list_of(&member, 1), detail::give(on_errors), properties);
  }

  explicit context(const platform &owner, const property_list &properties = {})
      : context(owner.get_devices(), properties) {}
  explicit context(const platform &owner, async_handler on_errors, const property_list &properties = {})
      : context(owner.get_devices(), on_errors, properties) {}

  explicit context(const std::vector<device> &members, const property_list &properties = {}) {
    create(detail::list_of(members), {}, properties);
  }
  explicit context(const std::vector<device> &members, async_handler on_errors, const property_list &properties = {}) {
    create(detail::list_of(members), detail::give(on_errors), properties);
  }

  backend get_backend() const noexcept { return get_platform().get_backend(); }
  platform get_platform() const { return detail::internals::make<platform>(resycl_context_platform(handle_.get())); }
  std::vector<device> get_devices() const {
    return detail::answer(resycl_context_devices(handle_.get())).as<std::vector<device>>();
  }

  template <class Param> detail::info_result<Param, detail::context_query> get_info() const {
    if constexpr (Param::query == detail::context_query::platform) {
      return get_platform();
    } else if constexpr (Param::query == detail::context_query::devices) {
      return get_devices();
    } else {
      // Capabilities are listed from the weakest, and each implies the weaker ones.
      typename Param::return_type shortest;
      for (const device &member : get_devices())
        if (auto list = member.get_info<typename Param::device_param>();
            shortest.empty() || list.size() < shortest.size())
          shortest = list;
      return shortest;
    }
  }
  template <class Param> detail::info_result<Param, detail::backend_query> get_backend_info() const;

  template <class Property> bool has_property() const noexcept {
    return detail::has_property<Property>(*resycl_context_properties(handle_.get()));
  }
  template <class Property> Property get_property() const {
    return detail::get_property<Property>(*resycl_context_properties(handle_.get()));
  }

private:
  friend detail::internals;
  explicit context(detail::context_handle &&handle) noexcept
      : reference_type(static_cast<detail::context_handle &&>(handle)) {}

  void create(detail::abi::List<const detail::abi::Device *> members, detail::abi::AsyncHandler on_errors,
              const property_list &properties) {
    detail::check(resycl_context_create(members, on_errors, properties.values(), handle_.out()));
  }
};

inline context platform::khr_get_default_context() const {
  return detail::internals::make<context>(detail::context_handle(resycl_default_context(handle_)));
}
inline context platform::ext_oneapi_get_default_context() const { return khr_get_default_context(); }

} // namespace sycl

template <> struct std::hash<sycl::context> : sycl::detail::reference_hash<sycl::context> {};
