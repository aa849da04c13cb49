// Images. No device has aspect::image, so each is a buffer of bytes that host code and host tasks can access.
#pragma once

#include <sycl/memory/buffer.hpp>

namespace sycl {

using image_format = detail::abi::ImageFormat;
using addressing_mode = detail::abi::AddressingMode;
using filtering_mode = detail::abi::FilteringMode;
using coordinate_normalization_mode = detail::abi::CoordinateNormalizationMode;
using image_sampler = detail::abi::ImageSampler;

namespace detail {

template <class Derived, class DataT, int Dimensions, access_mode Mode, target Target> class image_access;
template <class Derived, class DataT, int Dimensions, target Target> class sampled_access;

template <int Dimensions> using image_pitch = available_if<(Dimensions > 1), range<stored_dimensions<Dimensions - 1>>>;

template <int Dimensions> abi::PixelLayout dense_layout(image_format format, const range<Dimensions> &size) {
  abi::PixelLayout layout{format, Dimensions, {1, 1, 1}, {abi::resycl_pixel_bytes(format), 0, 0}};
  for (int i = 0; i < Dimensions; ++i) layout.size[i] = size[i];
  for (int i = 1; i < Dimensions; ++i) layout.stride[i] = saturating_product(layout.stride[i - 1], size[i - 1]);
  return layout;
}

template <int Dimensions>
abi::PixelLayout pitched_layout(image_format format, const range<Dimensions> &size,
                                const image_pitch<Dimensions> &pitch) {
  abi::PixelLayout layout = dense_layout(format, size);
  for (int i = 1; i < Dimensions; ++i) {
    layout.stride[i] = pitch[i - 1];
    if (layout.stride[i] < saturating_product(layout.stride[i - 1], size[i - 1]))
      throw_error(errc::invalid, "an image's pitch is smaller than the row or slice that it must hold");
  }
  return layout;
}

// Bytes is the buffer that holds the pixels.
template <class Derived, int Dimensions, class Bytes> class image_base {
public:
  range<Dimensions> get_range() const {
    range<Dimensions> size;
    for (int i = 0; i < Dimensions; ++i) size[i] = layout_.size[i];
    return size;
  }

  image_pitch<Dimensions> get_pitch() const {
    image_pitch<Dimensions> pitch;
    for (int i = 1; i < Dimensions; ++i) pitch[i - 1] = layout_.stride[i];
    return pitch;
  }

  std::size_t size() const noexcept { return get_range().size(); }
  std::size_t byte_size() const noexcept { return bytes_.size(); }

  template <class Property> bool has_property() const noexcept { return bytes_.template has_property<Property>(); }
  template <class Property> Property get_property() const { return bytes_.template get_property<Property>(); }

  friend bool operator==(const Derived &left, const Derived &right) noexcept { return left.bytes_ == right.bytes_; }
  friend bool operator!=(const Derived &left, const Derived &right) noexcept { return !(left == right); }

protected:
  template <class, class, int, access_mode, target> friend class image_access;
  friend struct image_hash;

  template <class Pointer>
  image_base(Pointer pixels, const abi::PixelLayout &layout, const typename Bytes::allocator_type &allocator,
             const property_list &properties)
      : bytes_(pixels, saturating_product(layout.stride[Dimensions - 1], layout.size[Dimensions - 1]), allocator,
               properties),
        layout_(layout) {}

  Bytes bytes_;
  abi::PixelLayout layout_;
};

struct image_hash {
  template <class Image> std::size_t operator()(const Image &image) const noexcept {
    return std::hash<decltype(image.bytes_)>()(image.bytes_);
  }
};

} // namespace detail

template <int Dimensions, class AllocatorT>
class unsampled_image
    : public detail::image_base<unsampled_image<Dimensions, AllocatorT>, Dimensions, buffer<std::byte, 1, AllocatorT>> {
  using base = detail::image_base<unsampled_image, Dimensions, buffer<std::byte, 1, AllocatorT>>;
  using given_allocator = detail::non_deduced_t<AllocatorT>;

public:
  // Each source of pixels, with and without a pitch and an allocator.
#define RESYCL_CONSTRUCTORS(PIXELS, ...)                                                                               \
  unsampled_image(__VA_ARGS__, const property_list &properties = {})                                                   \
      : base(PIXELS, detail::dense_layout(format, size), AllocatorT(), properties) {}                                  \
  unsampled_image(__VA_ARGS__, given_allocator allocator, const property_list &properties = {})                        \
      : base(PIXELS, detail::dense_layout(format, size), allocator, properties) {}                                     \
  unsampled_image(__VA_ARGS__, const detail::image_pitch<Dimensions> &pitch, const property_list &properties = {})     \
      : base(PIXELS, detail::pitched_layout(format, size, pitch), AllocatorT(), properties) {}                         \
  unsampled_image(__VA_ARGS__, const detail::image_pitch<Dimensions> &pitch, given_allocator allocator,                \
                  const property_list &properties = {})                                                                \
      : base(PIXELS, detail::pitched_layout(format, size, pitch), allocator, properties) {}
  RESYCL_CONSTRUCTORS(nullptr, image_format format, const range<Dimensions> &size)
  RESYCL_CONSTRUCTORS(static_cast<std::byte *>(pixels), void *pixels, image_format format,
                      const range<Dimensions> &size)
  RESYCL_CONSTRUCTORS(std::static_pointer_cast<std::byte>(pixels), std::shared_ptr<void> &pixels, image_format format,
                      const range<Dimensions> &size)
#undef RESYCL_CONSTRUCTORS

  AllocatorT get_allocator() const { return this->bytes_.get_allocator(); }

  template <class DataT, access_mode Mode = detail::default_access_mode<DataT>,
            image_target Target = image_target::device>
  unsampled_image_accessor<DataT, Dimensions, Mode, Target> get_access(handler &group,
                                                                       const property_list &properties = {}) {
    return {*this, group, properties};
  }
  template <class DataT, access_mode Mode = detail::default_access_mode<DataT>>
  host_unsampled_image_accessor<DataT, Dimensions, Mode> get_host_access(const property_list &properties = {}) {
    return {*this, properties};
  }

  template <class Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    // A pointer of any type receives the bytes themselves.
    if constexpr (std::is_pointer_v<Destination>)
      this->bytes_.set_final_data(static_cast<void *>(destination));
    else
      this->bytes_.set_final_data(std::move(destination));
  }
  void set_write_back(bool enabled = true) { this->bytes_.set_write_back(enabled); }
};

template <int Dimensions, class AllocatorT>
class sampled_image : public detail::image_base<sampled_image<Dimensions, AllocatorT>, Dimensions,
                                                buffer<const std::byte, 1, AllocatorT>> {
  using base = detail::image_base<sampled_image, Dimensions, buffer<const std::byte, 1, AllocatorT>>;

public:
#define RESYCL_CONSTRUCTORS(PIXELS, SOURCE)                                                                            \
  sampled_image(SOURCE, image_format format, image_sampler sampler, const range<Dimensions> &size,                     \
                const property_list &properties = {})                                                                  \
      : base(PIXELS, detail::dense_layout(format, size), AllocatorT(), properties), sampler_(sampler) {}               \
  sampled_image(SOURCE, image_format format, image_sampler sampler, const range<Dimensions> &size,                     \
                const detail::image_pitch<Dimensions> &pitch, const property_list &properties = {})                    \
      : base(PIXELS, detail::pitched_layout(format, size, pitch), AllocatorT(), properties), sampler_(sampler) {}
  RESYCL_CONSTRUCTORS(static_cast<const std::byte *>(pixels), const void *pixels)
  RESYCL_CONSTRUCTORS(std::static_pointer_cast<const std::byte>(pixels), std::shared_ptr<const void> &pixels)
#undef RESYCL_CONSTRUCTORS

  template <class DataT, image_target Target = image_target::device>
  sampled_image_accessor<DataT, Dimensions, Target> get_access(handler &group, const property_list &properties = {}) {
    return {*this, group, properties};
  }
  template <class DataT>
  host_sampled_image_accessor<DataT, Dimensions> get_host_access(const property_list &properties = {}) {
    return {*this, properties};
  }

private:
  template <class, class, int, target> friend class detail::sampled_access;

  image_sampler sampler_;
};

} // namespace sycl

template <int Dimensions, class Allocator>
struct std::hash<sycl::unsampled_image<Dimensions, Allocator>> : sycl::detail::image_hash {};
template <int Dimensions, class Allocator>
struct std::hash<sycl::sampled_image<Dimensions, Allocator>> : sycl::detail::image_hash {};
