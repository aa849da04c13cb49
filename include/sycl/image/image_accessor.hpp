// Access to images from the host and from host tasks. One for a kernel compiles, and throws when it is constructed.
#pragma once

#include <sycl/image/image.hpp>
#include <sycl/vector/vec.hpp>

namespace sycl {
namespace detail {

constexpr target buffer_target(image_target where) {
  return where == image_target::device ? target::device : target::host_task;
}

template <int Dimension, int Dimensions, class Coordinates> auto coordinate(const Coordinates &coordinates) {
  if constexpr (Dimension >= Dimensions)
    return 0;
  else if constexpr (Dimensions == 1)
    return coordinates;
  else
    return coordinates[Dimension];
}

template <class Derived, class DataT, int Dimensions, access_mode Mode, target Target>
class image_access : public bound_object<Derived, buffer_binding> {
  static_assert(!std::is_const_v<DataT> || Mode == access_mode::read,
                "an accessor to const data needs access_mode::read");

  using base = bound_object<Derived, buffer_binding>;

public:
  using value_type = accessor_value_t<DataT, Mode>;
  using reference = value_type &;
  using const_reference = const DataT &;

  std::size_t size() const noexcept { return layout_.size[0] * layout_.size[1] * layout_.size[2]; }

protected:
  template <class, class, int, access_mode, target> friend class image_access;

  template <class Image>
  image_access(Image &image, handler *group, const property_list &properties)
      : base(internal(), storage_of(image), group, make_region<1>(1, image.byte_size(), image.byte_size(), 0), Target,
             Mode, properties),
        layout_(image.layout_), bytes_(image.byte_size()) {}

  template <class Other, class OtherT>
  explicit image_access(const image_access<Other, OtherT, Dimensions, Mode, Target> &other)
      : base(internal(), other.handle_), layout_(other.layout_), bytes_(other.bytes_) {}

  // Calls one of the runtime's pixel functions, with the coordinates last.
  template <auto Function, class Coordinates, class... Arguments>
  auto at(const Coordinates &coordinates, const Arguments &...arguments) const noexcept {
    const abi::Pixels pixels{layout_, static_cast<std::uint8_t *>(this->handle_.first()), bytes_};
    return Function(&pixels, arguments..., coordinate<0, Dimensions>(coordinates),
                    coordinate<1, Dimensions>(coordinates), coordinate<2, Dimensions>(coordinates));
  }

  static std::remove_const_t<DataT> from_color(const abi::Color &color) noexcept {
    std::remove_const_t<DataT> value;
    for (int i = 0; i < 4; ++i) value[i] = static_cast<typename DataT::element_type>(color.channels[i]);
    return value;
  }

private:
  template <class Image> static const abi::Buffer *storage_of(const Image &image) {
    if (Target == target::device)
      throw_error(errc::feature_not_supported, "a kernel cannot access an image: the device lacks aspect::image");
    return internals::raw(image.bytes_);
  }

  abi::PixelLayout layout_;
  std::size_t bytes_;
};

template <class Derived, class DataT, int Dimensions, access_mode Mode, target Target>
class unsampled_access : public image_access<Derived, DataT, Dimensions, Mode, Target> {
public:
  template <class CoordT> DataT read(const CoordT &coordinates) const noexcept {
    static_assert(Mode != access_mode::write, "a write-only image accessor cannot read");
    if (!__resycl_is_device()) return this->from_color(this->template at<abi::resycl_pixels_read>(coordinates));
    return {};
  }

  template <class CoordT> void write(const CoordT &coordinates, const DataT &value) const {
    static_assert(Mode != access_mode::read, "a read-only image accessor cannot write");
    if (!__resycl_is_device()) {
      abi::Color color;
      for (int i = 0; i < 4; ++i) color.channels[i] = value[i];
      this->template at<abi::resycl_pixels_write>(coordinates, color);
    }
  }

protected:
  template <class... Arguments>
  explicit unsampled_access(internal, Arguments &&...arguments) : unsampled_access::image_access(arguments...) {}
};

template <class Derived, class DataT, int Dimensions, target Target>
class sampled_access : public image_access<Derived, DataT, Dimensions, access_mode::read, Target> {
  using base = image_access<Derived, DataT, Dimensions, access_mode::read, Target>;

public:
  template <class CoordT> DataT read(const CoordT &coordinates) const noexcept {
    if (!__resycl_is_device())
      return this->from_color(this->template at<abi::resycl_pixels_sample>(coordinates, sampler_));
    return {};
  }

protected:
  template <class, class, int, target> friend class sampled_access;

  template <class Image>
  sampled_access(Image &image, handler *group, const property_list &properties)
      : base(image, group, properties), sampler_(image.sampler_) {}

  template <class Other, class OtherT>
  explicit sampled_access(const sampled_access<Other, OtherT, Dimensions, Target> &other)
      : base(other), sampler_(other.sampler_) {}

private:
  image_sampler sampler_;
};

template <class From, class To> using if_same_but_const = std::enable_if_t<std::is_same_v<const From, const To>, int>;

} // namespace detail

template <class DataT, int Dimensions, access_mode AccessMode, image_target AccessTarget>
class unsampled_image_accessor
    : public detail::unsampled_access<unsampled_image_accessor<DataT, Dimensions, AccessMode, AccessTarget>, DataT,
                                      Dimensions, AccessMode, detail::buffer_target(AccessTarget)> {
public:
  template <class Allocator>
  unsampled_image_accessor(unsampled_image<Dimensions, Allocator> &image, handler &group,
                           const property_list &properties = {})
      : unsampled_image_accessor::unsampled_access(detail::internal(), image, &group, properties) {}

  template <class OtherT, detail::if_same_but_const<OtherT, DataT> = 0>
  unsampled_image_accessor(const unsampled_image_accessor<OtherT, Dimensions, AccessMode, AccessTarget> &other)
      : unsampled_image_accessor::unsampled_access(detail::internal(), other) {}
};

template <class DataT, int Dimensions, access_mode AccessMode>
class host_unsampled_image_accessor
    : public detail::unsampled_access<host_unsampled_image_accessor<DataT, Dimensions, AccessMode>, DataT, Dimensions,
                                      AccessMode, target::host_buffer> {
public:
  template <class Allocator>
  host_unsampled_image_accessor(unsampled_image<Dimensions, Allocator> &image, const property_list &properties = {})
      : host_unsampled_image_accessor::unsampled_access(detail::internal(), image, nullptr, properties) {}

  template <class OtherT, detail::if_same_but_const<OtherT, DataT> = 0>
  host_unsampled_image_accessor(const host_unsampled_image_accessor<OtherT, Dimensions, AccessMode> &other)
      : host_unsampled_image_accessor::unsampled_access(detail::internal(), other) {}
};

template <class DataT, int Dimensions, image_target AccessTarget>
class sampled_image_accessor : public detail::sampled_access<sampled_image_accessor<DataT, Dimensions, AccessTarget>,
                                                             DataT, Dimensions, detail::buffer_target(AccessTarget)> {
public:
  template <class Allocator>
  sampled_image_accessor(sampled_image<Dimensions, Allocator> &image, handler &group,
                         const property_list &properties = {})
      : sampled_image_accessor::sampled_access(image, &group, properties) {}

  template <class OtherT, detail::if_same_but_const<OtherT, DataT> = 0>
  sampled_image_accessor(const sampled_image_accessor<OtherT, Dimensions, AccessTarget> &other)
      : sampled_image_accessor::sampled_access(other) {}
};

template <class DataT, int Dimensions>
class host_sampled_image_accessor : public detail::sampled_access<host_sampled_image_accessor<DataT, Dimensions>, DataT,
                                                                  Dimensions, target::host_buffer> {
public:
  template <class Allocator>
  host_sampled_image_accessor(sampled_image<Dimensions, Allocator> &image, const property_list &properties = {})
      : host_sampled_image_accessor::sampled_access(image, nullptr, properties) {}

  template <class OtherT, detail::if_same_but_const<OtherT, DataT> = 0>
  host_sampled_image_accessor(const host_sampled_image_accessor<OtherT, Dimensions> &other)
      : host_sampled_image_accessor::sampled_access(other) {}
};

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode, sycl::image_target Target>
struct std::hash<sycl::unsampled_image_accessor<T, Dimensions, Mode, Target>>
    : sycl::detail::reference_hash<sycl::unsampled_image_accessor<T, Dimensions, Mode, Target>> {};
template <class T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_unsampled_image_accessor<T, Dimensions, Mode>>
    : sycl::detail::reference_hash<sycl::host_unsampled_image_accessor<T, Dimensions, Mode>> {};
template <class T, int Dimensions, sycl::image_target Target>
struct std::hash<sycl::sampled_image_accessor<T, Dimensions, Target>>
    : sycl::detail::reference_hash<sycl::sampled_image_accessor<T, Dimensions, Target>> {};
template <class T, int Dimensions>
struct std::hash<sycl::host_sampled_image_accessor<T, Dimensions>>
    : sycl::detail::reference_hash<sycl::host_sampled_image_accessor<T, Dimensions>> {};
