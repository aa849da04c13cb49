// Devices, and choosing one with a selector.
#pragma once

#include <sycl/device/backend.hpp>
#include <sycl/device/info.hpp>

#include <functional>

#define SYCL_EXT_ONEAPI_PEER_ACCESS 1

namespace sycl {

namespace ext::oneapi {
using peer_access = sycl::detail::abi::PeerAccess;
} // namespace ext::oneapi

inline int default_selector_v(const device &candidate);
inline int cpu_selector_v(const device &candidate);
inline int gpu_selector_v(const device &candidate);
inline int accelerator_selector_v(const device &candidate);

namespace detail {

template <class Selector>
inline constexpr bool is_device_selector_v = std::is_invocable_r_v<int, const Selector &, const device &>;
template <class Selector> using if_device_selector = std::enable_if_t<is_device_selector_v<Selector>, int>;

template <class Selector> device select_device(const Selector &selector);

// `all` stands for the default selector.
inline const abi::Device *first_device(info::device_type type) {
  const abi::Device *selected;
  check(abi::resycl_select_device(type, &selected));
  return selected;
}

// Of every platform if `platform` is null.
inline void list_devices(const abi::Platform *platform, info::device_type type, answer &devices) {
  check(abi::resycl_devices(platform, type, devices.out()));
}

} // namespace detail

class device : public detail::reference_type<device, const detail::abi::Device *> {
public:
  device() : device(detail::first_device(info::device_type::all)) {}
  template <class DeviceSelector, detail::if_device_selector<DeviceSelector> = 0>
  explicit device(const DeviceSelector &selector) : device(detail::select_device(selector)) {}

  backend get_backend() const noexcept {
    return static_cast<backend>(resycl_platform_backend(resycl_device_platform(handle_)));
  }
  inline platform get_platform() const;

  bool has(aspect wanted) const { return resycl_device_has(handle_, static_cast<std::uint32_t>(wanted)); }
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }

  template <class Param> detail::info_result<Param, detail::device_query> get_info() const {
    detail::answer found;
    detail::check(resycl_device_info(handle_, Param::query, found.out()));
    return found.as<typename Param::return_type>();
  }
  template <class Param> detail::info_result<Param, detail::backend_query> get_backend_info() const;

  bool has_extension(const std::string &extension) const {
    return detail::contains(get_info<info::device::extensions>(), extension);
  }

  template <info::partition_property Prop,
            std::enable_if_t<Prop == info::partition_property::partition_equally, int> = 0>
  std::vector<device> create_sub_devices(std::size_t) const {
    refuse_partition();
  }
  template <info::partition_property Prop,
            std::enable_if_t<Prop == info::partition_property::partition_by_counts, int> = 0>
  std::vector<device> create_sub_devices(const std::vector<std::size_t> &) const {
    refuse_partition();
  }
  template <info::partition_property Prop,
            std::enable_if_t<Prop == info::partition_property::partition_by_affinity_domain, int> = 0>
  std::vector<device> create_sub_devices(info::partition_affinity_domain) const {
    refuse_partition();
  }

  bool ext_oneapi_can_access_peer(const device &peer,
                                  ext::oneapi::peer_access access = ext::oneapi::peer_access::access_supported) const {
    bool can_access;
    detail::check(resycl_device_can_access_peer(handle_, peer.handle_, access, &can_access));
    return can_access;
  }
  void ext_oneapi_enable_peer_access(const device &peer) const {
    detail::check(resycl_device_set_peer_access(handle_, peer.handle_, true));
  }
  void ext_oneapi_disable_peer_access(const device &peer) const {
    detail::check(resycl_device_set_peer_access(handle_, peer.handle_, false));
  }

  static std::vector<device> get_devices(info::device_type type = info::device_type::all) {
    detail::answer devices;
    detail::list_devices(nullptr, type, devices);
    return devices.as<std::vector<device>>();
  }

private:
  friend detail::internals;
  explicit device(const detail::abi::Device *raw) noexcept { handle_ = raw; }

  [[noreturn]] static void refuse_partition() {
    detail::throw_error(errc::feature_not_supported, "create_sub_devices: no device can be partitioned");
  }
};

// Functions, as in DPC++, so that a program can choose between them with `?:`.
inline int default_selector_v(const device &candidate) { return candidate.is_gpu() ? 500 : 300; }
inline int cpu_selector_v(const device &candidate) { return candidate.is_cpu() ? 1000 : -1; }
inline int gpu_selector_v(const device &candidate) { return candidate.is_gpu() ? 1000 : -1; }
inline int accelerator_selector_v(const device &candidate) { return candidate.is_accelerator() ? 1000 : -1; }

template <class Selector> device detail::select_device(const Selector &selector) {
  // The runtime serves the predefined selectors, so that it opens no GPU driver for a CPU.
  if constexpr (std::is_same_v<std::decay_t<Selector>, int (*)(const device &)>) {
    if (selector == default_selector_v) return device();
    if (selector == cpu_selector_v) return internals::make<device>(first_device(info::device_type::cpu));
    if (selector == gpu_selector_v) return internals::make<device>(first_device(info::device_type::gpu));
  }
  answer devices;
  list_devices(nullptr, info::device_type::all, devices);
  int best_score = -1;
  std::size_t best = 0;
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const device candidate = devices.at<device>(index);
    if (const int score = selector(candidate); score > best_score) {
      best_score = score;
      best = index;
    }
  }
  if (best_score < 0) throw_error(abi::resycl_selection_error());
  return devices.at<device>(best);
}

} // namespace sycl

template <> struct std::hash<sycl::device> : sycl::detail::reference_hash<sycl::device> {};
