// Selecting devices by aspect, and SYCL 1.2.1's selector classes.
#pragma once

#include <sycl/device/device.hpp>

namespace sycl {

inline auto aspect_selector(const std::vector<aspect> &required, const std::vector<aspect> &denied = {}) {
  return [required, denied](const device &candidate) {
    for (aspect wanted : required)
      if (!candidate.has(wanted)) return -1;
    for (aspect unwanted : denied)
      if (candidate.has(unwanted)) return -1;
    return default_selector_v(candidate);
  };
}

template <class... Others, std::enable_if_t<(std::is_same_v<Others, aspect> && ...), int> = 0>
auto aspect_selector(aspect first, Others... others) {
  return aspect_selector(std::vector<aspect>{first, others...});
}

template <aspect... Required> auto aspect_selector() { return aspect_selector(std::vector<aspect>{Required...}); }

class device_selector {
public:
  virtual ~device_selector() = default;
  virtual int operator()(const device &candidate) const = 0;
  virtual device select_device() const { return detail::select_device(*this); }
};

namespace detail {
template <int (&Score)(const device &)> class selector_class : public device_selector {
public:
  int operator()(const device &candidate) const override { return Score(candidate); }
};
} // namespace detail

class default_selector : public detail::selector_class<default_selector_v> {};
class cpu_selector : public detail::selector_class<cpu_selector_v> {};
class gpu_selector : public detail::selector_class<gpu_selector_v> {};
class accelerator_selector : public detail::selector_class<accelerator_selector_v> {};

} // namespace sycl
