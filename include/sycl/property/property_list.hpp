// Properties: their traits, and the list that constructors take.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/error/exception.hpp>

#include <cstdint>
#include <type_traits>

namespace sycl {
namespace detail {

// The base of every property. One that has a value hides `store` and `load`.
template <abi::PropertyId Id> struct property_base {
  static constexpr std::uint32_t property_bit = 1u << static_cast<std::uint32_t>(Id);

  void store(abi::Properties &) const noexcept {}
  template <class Property> static Property load(const abi::Properties &) { return Property(); }
};

template <class Property, class = void> inline constexpr std::uint32_t property_bit = 0;
template <class Property>
inline constexpr std::uint32_t property_bit<Property, std::void_t<decltype(Property::property_bit)>> =
    Property::property_bit;

template <class Property> bool has_property(const abi::Properties &properties) noexcept {
  return (properties.present & property_bit<Property>) != 0;
}

template <class Property> Property get_property(const abi::Properties &properties) {
  if (!has_property<Property>(properties))
    throw_error(errc::invalid, "get_property: the object was not constructed with this property");
  return Property::template load<Property>(properties);
}

} // namespace detail

template <class Property> struct is_property : std::bool_constant<detail::property_bit<Property> != 0> {};
template <class Property> inline constexpr bool is_property_v = is_property<Property>::value;

template <class Property, class SyclObject> struct is_property_of : std::false_type {};
template <class Property, class SyclObject>
inline constexpr bool is_property_of_v = is_property_of<Property, SyclObject>::value;

class property_list {
public:
  property_list() noexcept = default;
  template <class... Properties, std::enable_if_t<(is_property_v<Properties> && ...), int> = 0>
  property_list(Properties... properties) : values_{(detail::property_bit<Properties> | ... | 0u), nullptr, nullptr} {
    (properties.store(values_), ...);
    context_ = detail::context_handle::share(values_.context);
  }

  template <class Property> bool has_property() const noexcept { return detail::has_property<Property>(values_); }
  template <class Property> Property get_property() const { return detail::get_property<Property>(values_); }

  // Not for users: what the runtime takes.
  const detail::abi::Properties *values() const noexcept { return &values_; }

private:
  detail::abi::Properties values_{};
  detail::context_handle context_; // keeps values_.context alive
};

} // namespace sycl
