// sycl_ext_oneapi_properties: lists whose type says which properties they hold. Every property that Resycl defines is
// a compile-time constant, so a list is empty at run time.
#pragma once

#include <type_traits>

#define SYCL_EXT_ONEAPI_PROPERTIES 1

namespace sycl::detail {

// Lists are sorted by this, so that the order of their arguments does not change their type.
enum class property_rank { device_image_scope, host_access, init_mode, implement_in_csr };

struct any_property_key {};
template <property_rank Rank> struct property_key : any_property_key {
  static constexpr property_rank rank = Rank;
};

template <class Parameter, class = void> struct parameter_value {};
template <class Parameter> struct parameter_value<Parameter, std::void_t<decltype(Parameter::value)>> {
  static constexpr auto value = Parameter::value;
};

template <class... Parameters> struct property_parameters {};
template <class Parameter> struct property_parameters<Parameter> : parameter_value<Parameter> {
  using value_t = Parameter;
};

template <class... Values> struct property_set {};

// Declared only, for their result types.
template <class... Left, class... Right>
property_set<Left..., Right...> operator+(property_set<Left...>, property_set<Right...>);

template <class Value, bool Keep> using set_if = std::conditional_t<Keep, property_set<Value>, property_set<>>;

template <class... Values> struct sort_properties {
  using type = property_set<>;
};
template <class Pivot, class... Values> struct sort_properties<Pivot, Values...> {
  static_assert(((Values::key_t::rank != Pivot::key_t::rank) && ...), "a list may hold each property only once");

  template <class... Sorted>
  static auto insert(property_set<Sorted...>)
      -> decltype((property_set<>() + ... + set_if<Sorted, (Sorted::key_t::rank < Pivot::key_t::rank)>()) +
                  property_set<Pivot>() +
                  (property_set<>() + ... + set_if<Sorted, (Sorted::key_t::rank > Pivot::key_t::rank)>()));
  using type = decltype(insert(typename sort_properties<Values...>::type()));
};

template <class Value> Value only_member(property_set<Value>);

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Key, class... Parameters> struct property_value : sycl::detail::property_parameters<Parameters...> {
  using key_t = Key;
};

template <class Key, class... Left, class... Right>
constexpr bool operator==(property_value<Key, Left...> left, property_value<Key, Right...> right) {
  return std::is_same_v<decltype(left), decltype(right)>;
}
template <class Key, class... Left, class... Right>
constexpr bool operator!=(property_value<Key, Left...> left, property_value<Key, Right...> right) {
  return !(left == right);
}

template <class Key> struct is_property_key : std::is_base_of<sycl::detail::any_property_key, Key> {};
template <class Key, class Object> struct is_property_key_of : std::false_type {};

template <class Value> struct is_property_value : std::false_type {};
template <class Key, class... Parameters>
struct is_property_value<property_value<Key, Parameters...>> : is_property_key<Key> {};

template <class Value, class Object> struct is_property_value_of : std::false_type {};
template <class Key, class... Parameters, class Object>
struct is_property_value_of<property_value<Key, Parameters...>, Object> : is_property_key_of<Key, Object> {};

template <class PropertyValues> class properties;

template <class... Values> class properties<sycl::detail::property_set<Values...>> {
  template <class Given> static constexpr bool holds = (std::is_same_v<Given, Values> || ...);

public:
  template <class... Given, std::enable_if_t<(holds<Given> && ...), int> = 0> constexpr properties(Given...) {}

  template <class Key> static constexpr bool has_property() {
    return (std::is_same_v<Key, typename Values::key_t> || ...);
  }

  template <class Key> static constexpr auto get_property() {
    static_assert(has_property<Key>(), "the list does not hold this property");
    return decltype(only_member((sycl::detail::property_set<>() + ... +
                                 sycl::detail::set_if<Values, std::is_same_v<Key, typename Values::key_t>>())))();
  }
};

template <class... Values, std::enable_if_t<(is_property_value<Values>::value && ...), int> = 0>
properties(Values...) -> properties<typename sycl::detail::sort_properties<Values...>::type>;

using empty_properties_t = properties<sycl::detail::property_set<>>;

template <class List> struct is_property_list : std::false_type {};
template <class Values> struct is_property_list<properties<Values>> : std::true_type {};

template <class Key> inline constexpr bool is_property_key_v = is_property_key<Key>::value;
template <class Key, class Object> inline constexpr bool is_property_key_of_v = is_property_key_of<Key, Object>::value;
template <class Value> inline constexpr bool is_property_value_v = is_property_value<Value>::value;
template <class Value, class Object>
inline constexpr bool is_property_value_of_v = is_property_value_of<Value, Object>::value;
template <class List> inline constexpr bool is_property_list_v = is_property_list<List>::value;

} // namespace sycl::ext::oneapi::experimental
