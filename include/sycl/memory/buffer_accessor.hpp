// What accessor and host_accessor share: the ways to make one from a buffer.
#pragma once

#include <sycl/memory/access.hpp>
#include <sycl/memory/element_access.hpp>

namespace sycl::detail {

// Whether an accessor converts implicitly to one with another element type or mode.
template <class From, access_mode FromMode, class To, access_mode ToMode>
inline constexpr bool accessor_converts =
    std::is_same_v<const From, const To> &&
    (FromMode == ToMode || (FromMode == access_mode::read_write && ToMode == access_mode::read));

template <class Derived, class T, int Dimensions, access_mode Mode, target Target>
class buffer_accessor : public element_access<Derived, buffer_binding, T, Dimensions, Mode, space_of(Target)> {
  static_assert(!std::is_const_v<T> || Mode == access_mode::read, "an accessor to const data needs access_mode::read");
  static_assert(Target != target::constant_buffer || Mode == access_mode::read,
                "an accessor with target::constant_buffer needs access_mode::read");
  static_assert(Target != target::image && Target != target::host_image && Target != target::image_array,
                "SYCL 2020 has no image targets: use unsampled_image_accessor or sampled_image_accessor");

  using base = element_access<Derived, buffer_binding, T, Dimensions, Mode, space_of(Target)>;
  using typename base::id_type;
  using typename base::range_type;
  using ranged = available_if<(Dimensions > 0), range_type>;
  template <class Element, class Allocator> using source = buffer<Element, stored_dimensions<Dimensions>, Allocator>;

public:
  // Each form, with and without a tag.
#define RESYCL_CONSTRUCTORS(GROUP, SIZE, OFFSET, ...)                                                                  \
  template <class Element, class Allocator>                                                                            \
  buffer_accessor(__VA_ARGS__, const property_list &properties = {})                                                   \
      : buffer_accessor(internal(), data, GROUP, SIZE, OFFSET, properties) {}                                          \
  template <class Element, class Allocator, target TagTarget>                                                          \
  buffer_accessor(__VA_ARGS__, mode_target_tag_t<Mode, TagTarget>, const property_list &properties = {})               \
      : buffer_accessor(internal(), data, GROUP, SIZE, OFFSET, properties) {                                           \
    static_assert(TagTarget == Target || TagTarget == target::device, "the tag names another target");                 \
  }
  RESYCL_CONSTRUCTORS(nullptr, whole(data.get_range()), {}, source<Element, Allocator> &data)
  RESYCL_CONSTRUCTORS(nullptr, size, {}, source<Element, Allocator> &data, ranged size)
  RESYCL_CONSTRUCTORS(nullptr, size, offset, source<Element, Allocator> &data, ranged size, id_type offset)
  RESYCL_CONSTRUCTORS(&group, whole(data.get_range()), {}, source<Element, Allocator> &data, handler &group)
  RESYCL_CONSTRUCTORS(&group, size, {}, source<Element, Allocator> &data, handler &group, ranged size)
  RESYCL_CONSTRUCTORS(&group, size, offset, source<Element, Allocator> &data, handler &group, ranged size,
                      id_type offset)
#undef RESYCL_CONSTRUCTORS

  using base::operator=;

  bool is_placeholder() const noexcept { return is_placeholder_; }
  id_type get_offset() const { return offset_; }

protected:
  template <class, class, int, access_mode, target> friend class buffer_accessor;

  explicit buffer_accessor(internal) : base(range_type(), range_type()) {}

  template <class Other, class OtherT, access_mode OtherMode>
  buffer_accessor(internal, const buffer_accessor<Other, OtherT, Dimensions, OtherMode, Target> &other)
      : base(internal(), other), offset_(other.offset_), is_placeholder_(other.is_placeholder_) {}

  // Of the buffer, whatever the accessor's offset.
  typename base::value_type *start() const noexcept { return this->first() - linearize(offset_, this->extent_); }

private:
  template <class Element, class Allocator>
  buffer_accessor(internal, source<Element, Allocator> &data, handler *group, const range_type &size,
                  const id_type &offset, const property_list &properties)
      : base(size, data.get_range(), internals::raw(data), group,
             make_region(sizeof(T), data.get_range(), size, offset), Target, Mode, properties),
        offset_(offset), is_placeholder_(!group && Target != target::host_buffer) {
    static_assert(std::is_same_v<const Element, const T>, "an accessor's element type must be its buffer's");
    static_assert(!std::is_const_v<Element> || Mode == access_mode::read,
                  "an accessor to a buffer of const data needs access_mode::read");
  }

  static range_type whole(const range_type &extent) {
    if constexpr (Dimensions == 0)
      return extent.size() != 0;
    else
      return extent;
  }

  id_type offset_;
  bool is_placeholder_ = false;
};

template <class T>
inline constexpr access_mode default_access_mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write;

} // namespace sycl::detail

// The deduction guides that match those constructors. RESULT(mode, target) names the deduced type.
#define RESYCL_ACCESSOR_GUIDE(NAME, RESULT, ...)                                                                       \
  template <class T, int Dimensions, class Allocator>                                                                  \
  NAME(buffer<T, Dimensions, Allocator> &, __VA_ARGS__ const property_list & = {})                                     \
      ->RESULT(detail::default_access_mode<T>, target::device);                                                        \
  template <class T, int Dimensions, class Allocator, access_mode Mode, target Target>                                 \
  NAME(buffer<T, Dimensions, Allocator> &, __VA_ARGS__ mode_target_tag_t<Mode, Target>, const property_list & = {})    \
      ->RESULT(Mode, Target);

#define RESYCL_ACCESSOR_GUIDES(NAME, RESULT, ...)                                                                      \
  RESYCL_ACCESSOR_GUIDE(NAME, RESULT, __VA_ARGS__)                                                                     \
  RESYCL_ACCESSOR_GUIDE(NAME, RESULT, __VA_ARGS__ detail::non_deduced_t<range<Dimensions>>, )                          \
  RESYCL_ACCESSOR_GUIDE(NAME, RESULT, __VA_ARGS__ detail::non_deduced_t<range<Dimensions>>,                            \
                        detail::non_deduced_t<id<Dimensions>>, )
