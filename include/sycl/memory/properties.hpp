// The properties of buffers, images and accessors.
#pragma once

#include <sycl/property/property_list.hpp>

#include <mutex>

namespace sycl {
namespace detail {

template <abi::PropertyId Id> class mutex_property : public property_base<Id> {
public:
  mutex_property(std::mutex &mutex) : mutex_(&mutex) {}
  std::mutex *get_mutex_ptr() const { return mutex_; }

  void store(abi::Properties &properties) const noexcept { properties.mutex = mutex_; }
  template <class Property> static Property load(const abi::Properties &properties) {
    return Property(*static_cast<std::mutex *>(properties.mutex));
  }

private:
  std::mutex *mutex_;
};

template <abi::PropertyId Id, class Context = context> class context_property : public property_base<Id> {
public:
  context_property(const Context &bound) : context_(context_handle::share(internals::raw(bound))) {}
  Context get_context() const { return internals::make<Context>(context_handle(context_)); }

  void store(abi::Properties &properties) const noexcept { properties.context = context_.get(); }
  template <class Property> static Property load(const abi::Properties &properties) {
    return Property(internals::make<Context>(context_handle::share(properties.context)));
  }

private:
  context_handle context_;
};

} // namespace detail

namespace property {

namespace buffer {
struct use_host_ptr : detail::property_base<detail::abi::PropertyId::use_host_ptr> {};
struct use_mutex : detail::mutex_property<detail::abi::PropertyId::use_mutex> {
  using mutex_property::mutex_property;
};
struct context_bound : detail::context_property<detail::abi::PropertyId::context_bound> {
  using context_property::context_property;
};
} // namespace buffer

namespace image {
struct use_host_ptr : detail::property_base<detail::abi::PropertyId::image_use_host_ptr> {};
struct use_mutex : detail::mutex_property<detail::abi::PropertyId::image_use_mutex> {
  using mutex_property::mutex_property;
};
struct context_bound : detail::context_property<detail::abi::PropertyId::image_context_bound> {
  using context_property::context_property;
};
} // namespace image

struct no_init : detail::property_base<detail::abi::PropertyId::no_init> {};

} // namespace property

inline constexpr property::no_init no_init{};

#define RESYCL_MEMORY_PROPERTY(NAME)                                                                                   \
  template <class T, int Dimensions, class Allocator>                                                                  \
  struct is_property_of<property::buffer::NAME, buffer<T, Dimensions, Allocator>> : std::true_type {};                 \
  template <int Dimensions, class Allocator>                                                                           \
  struct is_property_of<property::image::NAME, unsampled_image<Dimensions, Allocator>> : std::true_type {};            \
  template <int Dimensions, class Allocator>                                                                           \
  struct is_property_of<property::image::NAME, sampled_image<Dimensions, Allocator>> : std::true_type {};
RESYCL_MEMORY_PROPERTY(use_host_ptr)
RESYCL_MEMORY_PROPERTY(use_mutex)
RESYCL_MEMORY_PROPERTY(context_bound)
#undef RESYCL_MEMORY_PROPERTY

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
struct is_property_of<property::no_init, accessor<T, Dimensions, Mode, Target, IsPlaceholder>>
    : std::bool_constant<Target != target::local> {};
template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_accessor<T, Dimensions, Mode>> : std::true_type {};
template <class T, int Dimensions, access_mode Mode, image_target Target>
struct is_property_of<property::no_init, unsampled_image_accessor<T, Dimensions, Mode, Target>> : std::true_type {};
template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_unsampled_image_accessor<T, Dimensions, Mode>> : std::true_type {};

} // namespace sycl
