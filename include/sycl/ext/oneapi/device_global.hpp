// sycl_ext_oneapi_device_global: variables of which each device and context has a copy.
#pragma once

#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/memory/multi_ptr.hpp>

#include <cstddef>
#include <utility>

#define SYCL_EXT_ONEAPI_DEVICE_GLOBAL 1

namespace sycl::ext::oneapi::experimental {

enum class host_access_enum { read, write, read_write, none };
enum class init_mode_enum { reprogram, reset };

// A promise that lets other implementations save an indirection. Here any kernel may still use the variable.
struct device_image_scope_key : sycl::detail::property_key<sycl::detail::property_rank::device_image_scope> {
  using value_t = property_value<device_image_scope_key>;
};
struct host_access_key : sycl::detail::property_key<sycl::detail::property_rank::host_access> {
  template <host_access_enum Access>
  using value_t = property_value<host_access_key, std::integral_constant<host_access_enum, Access>>;
};
// These two have a meaning only on FPGAs.
struct init_mode_key : sycl::detail::property_key<sycl::detail::property_rank::init_mode> {
  template <init_mode_enum Trigger>
  using value_t = property_value<init_mode_key, std::integral_constant<init_mode_enum, Trigger>>;
};
struct implement_in_csr_key : sycl::detail::property_key<sycl::detail::property_rank::implement_in_csr> {
  template <bool Enable> using value_t = property_value<implement_in_csr_key, std::bool_constant<Enable>>;
};

inline constexpr device_image_scope_key::value_t device_image_scope;

template <host_access_enum Access> inline constexpr host_access_key::value_t<Access> host_access;
inline constexpr auto host_access_read = host_access<host_access_enum::read>;
inline constexpr auto host_access_write = host_access<host_access_enum::write>;
inline constexpr auto host_access_read_write = host_access<host_access_enum::read_write>;
inline constexpr auto host_access_none = host_access<host_access_enum::none>;

template <init_mode_enum Trigger> inline constexpr init_mode_key::value_t<Trigger> init_mode;
inline constexpr auto init_mode_reprogram = init_mode<init_mode_enum::reprogram>;
inline constexpr auto init_mode_reset = init_mode<init_mode_enum::reset>;

template <bool Enable> inline constexpr implement_in_csr_key::value_t<Enable> implement_in_csr;
inline constexpr auto implement_in_csr_on = implement_in_csr<true>;
inline constexpr auto implement_in_csr_off = implement_in_csr<false>;

template <class T, class PropertyListT = empty_properties_t> class device_global;

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

template <class... Types> inline constexpr bool is_device_global = false;
template <class T, class Properties>
inline constexpr bool is_device_global<ext::oneapi::experimental::device_global<T, Properties>> = true;

// Whether the host may copy from (`read`) or to (`write`) a device global with these properties.
template <class Properties> constexpr bool host_may(ext::oneapi::experimental::host_access_enum use) {
  using namespace ext::oneapi::experimental;
  if constexpr (Properties::template has_property<host_access_key>()) {
    constexpr host_access_enum allowed = Properties::template get_property<host_access_key>().value;
    return allowed == use || allowed == host_access_enum::read_write;
  } else {
    return true;
  }
}

template <class To, class From> constexpr void assign_elements(To &to, const From &from) {
  if constexpr (std::is_array_v<To>) {
    for (std::size_t index = 0; index < std::extent_v<To>; ++index) assign_elements(to[index], from[index]);
  } else {
    to = from;
  }
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

// The compiler knows this class by its name, and gives device code the address of the device's copy in place of the
// object's. That copy starts as the object's bytes. The host may change even a const one, so the value is mutable and
// no access is constexpr: nothing can fold the initial value into a kernel.
template <class T, class PropertyListT> class device_global {
  static_assert(std::is_trivially_destructible_v<T>, "a device_global's type must be trivially destructible");
  static_assert(is_property_list_v<PropertyListT>, "a device_global's properties must be a `properties` type");

  static constexpr bool is_copyable = !PropertyListT::template has_property<device_image_scope_key>();
  struct never;
  template <class Other>
  static constexpr bool starts_from =
      is_copyable && (std::is_convertible_v<Other, T> || std::is_same_v<const Other, const T>);
  template <class U>
  using if_has_arrow = std::enable_if_t<std::is_pointer_v<U> || std::is_class_v<U> || std::is_union_v<U>, int>;

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() noexcept : value_() {}

#ifdef __cpp_consteval
  template <class... Args,
            std::enable_if_t<sizeof...(Args) != 0 && !sycl::detail::is_device_global<std::decay_t<Args>...>, int> = 0>
  consteval explicit device_global(Args &&...args) : value_{static_cast<Args &&>(args)...} {}
#endif

  constexpr device_global(const std::conditional_t<is_copyable, device_global, never> &other) : value_() {
    sycl::detail::assign_elements(value_, other.value_);
  }
  template <class OtherT, class OtherProperties, std::enable_if_t<starts_from<OtherT>, int> = 0>
  constexpr device_global(const device_global<OtherT, OtherProperties> &other) : value_() {
    sycl::detail::assign_elements(value_, other.value_);
  }

  device_global(const device_global &&) = delete;
  device_global &operator=(const device_global &) = delete;
  device_global &operator=(const device_global &&) = delete;

  T &get() noexcept { return value_; }
  const T &get() const noexcept { return value_; }
  operator T &() noexcept { return value_; }
  operator const T &() const noexcept { return value_; }

  device_global &operator=(const T &value) noexcept {
    sycl::detail::assign_elements(get(), value);
    return *this;
  }

  template <access::decorated IsDecorated> auto get_multi_ptr() noexcept {
    return multi_ptr<T, access::address_space::global_space, IsDecorated>(__builtin_addressof(get()));
  }
  template <access::decorated IsDecorated> auto get_multi_ptr() const noexcept {
    return multi_ptr<const T, access::address_space::global_space, IsDecorated>(__builtin_addressof(get()));
  }

  template <class U = T> auto operator[](std::ptrdiff_t index) noexcept -> decltype(std::declval<U &>()[index]) {
    return get()[index];
  }
  template <class U = T>
  auto operator[](std::ptrdiff_t index) const noexcept -> decltype(std::declval<const U &>()[index]) {
    return get()[index];
  }

  template <class U = T, if_has_arrow<U> = 0> T &operator->() noexcept { return value_; }
  template <class U = T, if_has_arrow<U> = 0> const T &operator->() const noexcept { return value_; }

  template <class Key> static constexpr bool has_property() { return PropertyListT::template has_property<Key>(); }
  template <class Key> static constexpr auto get_property() { return PropertyListT::template get_property<Key>(); }

private:
  template <class, class> friend class device_global;

  mutable std::remove_const_t<T> value_;
};

template <class Key, class T, class Properties>
struct is_property_key_of<Key, device_global<T, Properties>>
    : std::disjunction<std::is_same<Key, device_image_scope_key>, std::is_same<Key, host_access_key>,
                       std::is_same<Key, init_mode_key>, std::is_same<Key, implement_in_csr_key>> {};

} // namespace sycl::ext::oneapi::experimental
