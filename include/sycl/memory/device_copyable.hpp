// The types whose bytes may be copied between the host and a device.
#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#ifndef SYCL_DEVICE_COPYABLE
#define SYCL_DEVICE_COPYABLE 1
#endif

namespace sycl {

// The second parameter lets a program specialize the trait for a whole family of types.
template <class T, class = void> struct is_device_copyable;

template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

namespace detail {

template <class... Parts> using all_device_copyable = std::bool_constant<(is_device_copyable_v<Parts> && ...)>;

// Apart from the trait, so that a program's specializations are never ambiguous with these.
template <class T> struct has_device_copyable_parts : std::false_type {};
template <class T, std::size_t Size> struct has_device_copyable_parts<T[Size]> : all_device_copyable<T> {};
template <class T, std::size_t Size> struct has_device_copyable_parts<std::array<T, Size>> : all_device_copyable<T> {};
template <class T> struct has_device_copyable_parts<std::optional<T>> : all_device_copyable<T> {};
template <class First, class Second>
struct has_device_copyable_parts<std::pair<First, Second>> : all_device_copyable<First, Second> {};
template <class... Parts> struct has_device_copyable_parts<std::tuple<Parts...>> : all_device_copyable<Parts...> {};
template <class... Parts> struct has_device_copyable_parts<std::variant<Parts...>> : all_device_copyable<Parts...> {};

template <class T> constexpr bool is_implicitly_device_copyable() {
  if constexpr (!std::is_same_v<T, std::remove_cv_t<T>>)
    return is_device_copyable_v<std::remove_cv_t<T>>;
  else
    return std::is_trivially_copyable_v<T> || has_device_copyable_parts<T>::value;
}

} // namespace detail

template <class T, class> struct is_device_copyable : std::bool_constant<detail::is_implicitly_device_copyable<T>()> {};

} // namespace sycl
