// Platforms: the devices of one back end.
#pragma once

#include <sycl/device/device.hpp>

#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_EXT_ONEAPI_DEFAULT_CONTEXT 1

namespace sycl {

class platform : public detail::reference_type<platform, const detail::abi::Platform *> {
public:
  platform() : platform(device().get_platform()) {}
  template <class DeviceSelector, detail::if_device_selector<DeviceSelector> = 0>
  explicit platform(const DeviceSelector &selector) : platform(device(selector).get_platform()) {}

  backend get_backend() const noexcept { return static_cast<backend>(resycl_platform_backend(handle_)); }

  std::vector<device> get_devices(info::device_type type = info::device_type::all) const {
    detail::answer devices;
    detail::list_devices(handle_, type, devices);
    return devices.as<std::vector<device>>();
  }

  template <class Param> detail::info_result<Param, detail::platform_query> get_info() const {
    return detail::answer(resycl_platform_info(handle_, Param::query)).as<typename Param::return_type>();
  }
  template <class Param> detail::info_result<Param, detail::backend_query> get_backend_info() const;

  bool has(aspect wanted) const {
    for (const device &member : get_devices())
      if (!member.has(wanted)) return false;
    return true;
  }
  bool has_extension(const std::string &extension) const {
    return detail::contains(get_info<info::platform::extensions>(), extension);
  }

  inline context khr_get_default_context() const;
  inline context ext_oneapi_get_default_context() const;

  std::vector<device> ext_oneapi_get_composite_devices() const { return {}; }

  static std::vector<platform> get_platforms() {
    detail::answer platforms;
    detail::check(detail::abi::resycl_platforms(platforms.out()));
    return platforms.as<std::vector<platform>>();
  }

private:
  friend detail::internals;
  explicit platform(const detail::abi::Platform *raw) noexcept { handle_ = raw; }
};

inline platform device::get_platform() const {
  return detail::internals::make<platform>(resycl_device_platform(handle_));
}

} // namespace sycl

template <> struct std::hash<sycl::platform> : sycl::detail::reference_hash<sycl::platform> {};
