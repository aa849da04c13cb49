// sycl_ext_oneapi_kernel_properties, and the properties that other extensions give to a launch.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/queue/command_group.hpp>

#include <array>
#include <utility>

#define SYCL_EXT_ONEAPI_KERNEL_PROPERTIES 1
#define SYCL_EXT_ONEAPI_WORK_GROUP_SCRATCH_MEMORY 1

namespace sycl::ext::oneapi::experimental {

struct properties_tag {};

#define RESYCL_KERNEL_PROPERTY(NAME, T, PACK)                                                                          \
  struct NAME##_key : sycl::detail::property_key<sycl::detail::property_rank::NAME> {                                  \
    template <T PACK Values> using value_t = property_value<NAME##_key, std::integral_constant<T, Values> PACK>;       \
  };                                                                                                                   \
  template <T PACK Values> inline constexpr NAME##_key::value_t<Values PACK> NAME;
#define RESYCL_SIZES_PROPERTY(NAME)                                                                                    \
  RESYCL_KERNEL_PROPERTY(NAME, std::size_t, ...)                                                                       \
  template <std::size_t... Sizes> struct property_value<NAME##_key, std::integral_constant<std::size_t, Sizes>...> {   \
    using key_t = NAME##_key;                                                                                          \
    constexpr std::size_t operator[](int dimension) const { return std::array{Sizes...}[dimension]; }                  \
  };
RESYCL_SIZES_PROPERTY(work_group_size)
RESYCL_SIZES_PROPERTY(work_group_size_hint)
RESYCL_SIZES_PROPERTY(max_work_group_size)
RESYCL_KERNEL_PROPERTY(max_linear_work_group_size, std::size_t, )
RESYCL_KERNEL_PROPERTY(sub_group_size, std::uint32_t, )
RESYCL_KERNEL_PROPERTY(device_has, aspect, ...)
#undef RESYCL_SIZES_PROPERTY
#undef RESYCL_KERNEL_PROPERTY

template <aspect... Aspects> struct property_value<device_has_key, std::integral_constant<aspect, Aspects>...> {
  using key_t = device_has_key;
  static constexpr std::array<aspect, sizeof...(Aspects)> value{Aspects...};
};

struct use_root_sync_key : sycl::detail::property_key<sycl::detail::property_rank::use_root_sync> {
  using value_t = property_value<use_root_sync_key>;
};
inline constexpr use_root_sync_key::value_t use_root_sync;

struct work_group_scratch_size
    : sycl::detail::run_time_property<work_group_scratch_size, sycl::detail::property_rank::work_group_scratch_size> {
  constexpr work_group_scratch_size(std::size_t bytes) noexcept : size(bytes) {}
  std::size_t size;
};
using work_group_scratch_size_key = work_group_scratch_size;

inline void *get_work_group_scratch_memory() noexcept { return __resycl_local_memory(); }

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

// Stands in for a kernel's name on its way to `launch`.
template <class Name, class Properties> struct named_with;

template <class Name> struct given_properties {
  using name = Name;
  using type = experimental::empty_properties_t;
};
template <class Name, class Properties> struct given_properties<named_with<Name, Properties>> {
  using name = Name;
  using type = Properties;
};

template <class Function>
using embedded_list = std::decay_t<decltype(std::declval<Function &>().get(experimental::properties_tag()))>;
template <class Function, class = void> inline constexpr bool embeds_properties = false;
template <class Function>
inline constexpr bool
    embeds_properties<Function, std::enable_if_t<experimental::is_property_list_v<embedded_list<Function>>>> = true;

template <class Name> inline constexpr bool is_named_with_properties = false;
template <class Name, class Properties>
inline constexpr bool is_named_with_properties<named_with<Name, Properties>> = true;

// What a property does in the kernel, and what it does at the launch.
template <class Value> struct kernel_property {
  static void annotate() {}
  static void apply(handler &, const abi::LaunchSize &) {}
};

// A kernel has the attributes of the functions that it calls.
#ifdef __RESYCL_FRONTEND__
#define RESYCL_ANNOTATE(...) [[clang::annotate(__VA_ARGS__)]]
#else
#define RESYCL_ANNOTATE(...)
#endif
#define RESYCL_ATTRIBUTE_PROPERTY(NAME, T, ATTRIBUTE)                                                                  \
  template <T... Values>                                                                                               \
  struct kernel_property<experimental::property_value<experimental::NAME##_key, std::integral_constant<T, Values>...>> \
      : kernel_property<void> {                                                                                        \
    RESYCL_ANNOTATE("resycl." ATTRIBUTE, 0, static_cast<std::size_t>(Values)...) static void annotate() {}             \
  };
RESYCL_ATTRIBUTE_PROPERTY(work_group_size, std::size_t, "reqd_work_group_size")
RESYCL_ATTRIBUTE_PROPERTY(work_group_size_hint, std::size_t, "work_group_size_hint")
RESYCL_ATTRIBUTE_PROPERTY(sub_group_size, std::uint32_t, "reqd_sub_group_size")
RESYCL_ATTRIBUTE_PROPERTY(device_has, aspect, "device_has")
#undef RESYCL_ATTRIBUTE_PROPERTY
#undef RESYCL_ANNOTATE

template <std::size_t... Limits>
struct kernel_property<
    experimental::property_value<experimental::max_work_group_size_key, std::integral_constant<std::size_t, Limits>...>>
    : kernel_property<void> {
  static void apply(handler &, const abi::LaunchSize &size) {
    bool fits = size.dimensions == sizeof...(Limits);
    std::size_t axis = sizeof...(Limits);
    for (const std::size_t limit : {Limits...}) fits &= size.local_size[--axis] <= limit;
    if (!fits) throw_error(errc::nd_range, "the work-group does not fit the kernel's property max_work_group_size");
  }
};

template <std::size_t Limit>
struct kernel_property<experimental::property_value<experimental::max_linear_work_group_size_key,
                                                    std::integral_constant<std::size_t, Limit>>>
    : kernel_property<void> {
  static void apply(handler &, const abi::LaunchSize &size) {
    if (size.local_size[0] * size.local_size[1] * size.local_size[2] > Limit)
      throw_error(errc::nd_range, "the work-group exceeds the kernel's property max_linear_work_group_size");
  }
};

template <> struct kernel_property<experimental::use_root_sync_key::value_t> : kernel_property<void> {
  static void apply(handler &commands, const abi::LaunchSize &) {
    abi::resycl_handler_require_root_sync(command_group(commands));
  }
};

template <class Properties>
void apply_run_time_properties([[maybe_unused]] handler &commands, [[maybe_unused]] const Properties &list) {
  using scratch = experimental::work_group_scratch_size;
  if constexpr (Properties::template has_property<scratch>()) {
    std::size_t offset;
    check(resycl_handler_local_memory(command_group(commands), list.template get_property<scratch>().size, 1, &offset));
    if (offset != 0)
      throw_error(errc::feature_not_supported, "a kernel cannot have both work_group_scratch_size and local accessors");
  }
}

template <class Launch, class... Values> struct annotated_launch : Launch {
  void operator()() const {
    (kernel_property<Values>::annotate(), ...);
    Launch::operator()();
  }
};

template <class Launch, class... Given, class... Embedded>
annotated_launch<Launch, Given..., Embedded...>
annotate_launch([[maybe_unused]] handler &commands, [[maybe_unused]] const abi::LaunchSize &size, const Launch &launch,
                experimental::properties<property_set<Given...>> *,
                experimental::properties<property_set<Embedded...>> *) {
  (kernel_property<Given>::apply(commands, size), ...);
  (kernel_property<Embedded>::apply(commands, size), ...);
  return {launch};
}

// Applies the properties that came with Name and those of the function object, and returns the launch to use.
template <class Name, class Launch>
auto with_properties(handler &commands, const abi::LaunchSize &size, const Launch &launch) {
  using function = decltype(Launch::function);
  typename given_properties<Name>::type *given = nullptr;
  if constexpr (embeds_properties<function>) {
    // The extension does not ask `get` to be const.
    auto embedded = const_cast<function &>(launch.function).get(experimental::properties_tag());
    detail::apply_run_time_properties(commands, embedded);
    return detail::annotate_launch(commands, size, launch, given, &embedded);
  } else {
    return detail::annotate_launch(commands, size, launch, given,
                                   static_cast<experimental::empty_properties_t *>(nullptr));
  }
}

} // namespace sycl::detail
