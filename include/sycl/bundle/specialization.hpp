// Specialization constants, and the object through which a kernel reads them.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/forward.hpp>

#include <type_traits>

namespace sycl {

// The runtime names a constant by this object's address, and reads the default value from its bytes.
template <class T> class specialization_id {
public:
  using value_type = T;

  template <class... Args, std::enable_if_t<std::is_constructible_v<T, Args...>, int> = 0>
  explicit constexpr specialization_id(Args &&...args) : default_value_(static_cast<Args &&>(args)...) {}

  specialization_id(const specialization_id &) = delete;
  specialization_id(specialization_id &&) = delete;
  specialization_id &operator=(const specialization_id &) = delete;
  specialization_id &operator=(specialization_id &&) = delete;

private:
  T default_value_;
};

namespace detail {

template <auto &SpecName> using constant_type = typename std::remove_reference_t<decltype(SpecName)>::value_type;

template <auto &SpecName> const constant_type<SpecName> &default_value() noexcept {
  return reinterpret_cast<const constant_type<SpecName> &>(SpecName);
}

constexpr kernel_handler make_kernel_handler() noexcept;

} // namespace detail

class kernel_handler {
public:
  template <auto &SpecName> detail::constant_type<SpecName> get_specialization_constant() const {
    return *static_cast<const detail::constant_type<SpecName> *>(__resycl_specialization_constant(&SpecName));
  }

private:
  friend constexpr kernel_handler detail::make_kernel_handler() noexcept;
  constexpr kernel_handler() noexcept {}
};

constexpr kernel_handler detail::make_kernel_handler() noexcept { return {}; }

} // namespace sycl
