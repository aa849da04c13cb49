// sycl_ext_oneapi_properties: lists whose type says which properties they hold.
#pragma once

#include <sycl/ext/oneapi/forward.hpp>

#include <type_traits>

#define SYCL_EXT_ONEAPI_PROPERTIES 1

namespace sycl::detail {

// Lists are sorted by this, so that the order of their arguments does not change their type.
enum class property_rank {
  device_image_scope,
  host_access,
  init_mode,
  implement_in_csr,
  work_group_size,
  work_group_size_hint,
  max_work_group_size,
  max_linear_work_group_size,
  sub_group_size,
  device_has,
  use_root_sync,
  work_group_scratch_size,
  data_placement,
  contiguous_memory,
  full_group,
  alignment,
};

struct any_property_key {};
template <property_rank Rank> struct property_key : any_property_key {
  static constexpr property_rank rank = Rank;
};

// A property with a value that is known only at run time is its own key.
struct any_run_time_property {};
template <class Property, property_rank Rank> struct run_time_property : property_key<Rank>, any_run_time_property {
  using key_t = Property;
};
template <class Key> inline constexpr bool is_run_time_property = std::is_base_of_v<any_run_time_property, Key>;

template <class Value, bool = is_run_time_property<Value>> struct property_storage {
  template <class... Given> constexpr property_storage(const Given &...) noexcept {}
};
template <class Value> struct property_storage<Value, true> {
  template <class... Rest> constexpr property_storage(const Value &given, const Rest &...) : stored(given) {}
  template <class Other, class... Rest>
  constexpr property_storage(const Other &, const Rest &...rest) : property_storage(rest...) {}
  Value stored;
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

template <class Value> struct is_property_value : std::bool_constant<sycl::detail::is_run_time_property<Value>> {};
template <class Key, class... Parameters>
struct is_property_value<property_value<Key, Parameters...>> : is_property_key<Key> {};

template <class Value, class Object> struct is_property_value_of : std::false_type {};
template <class Key, class... Parameters, class Object>
struct is_property_value_of<property_value<Key, Parameters...>, Object> : is_property_key_of<Key, Object> {};

template <class... Values>
class properties<sycl::detail::property_set<Values...>> : sycl::detail::property_storage<Values>... {
  template <class Given> static constexpr bool holds = (std::is_same_v<Given, Values> || ...);

public:
  template <class... Given, std::enable_if_t<(holds<Given> && ...), int> = 0>
  constexpr properties([[maybe_unused]] Given... given) : sycl::detail::property_storage<Values>(given...)... {}

  template <class Key> static constexpr bool has_property() {
    return (std::is_same_v<Key, typename Values::key_t> || ...);
  }

  template <class Key, std::enable_if_t<sycl::detail::is_run_time_property<Key>, int> = 0>
  constexpr Key get_property() const {
    static_assert(has_property<Key>(), "the list does not hold this property");
    return static_cast<const sycl::detail::property_storage<Key> &>(*this).stored;
  }
  template <class Key, std::enable_if_t<!sycl::detail::is_run_time_property<Key>, int> = 0>
  static constexpr auto get_property() {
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
