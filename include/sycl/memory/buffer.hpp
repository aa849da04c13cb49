// An array that the runtime moves between the host and devices.
#pragma once

#include <sycl/memory/accessor.hpp>
#include <sycl/memory/buffer_storage.hpp>
#include <sycl/memory/host_accessor.hpp>
#include <sycl/memory/properties.hpp>
#include <sycl/memory/span.hpp>

namespace sycl {
namespace detail {

template <class Iterator> using iterator_value_t = typename std::iterator_traits<Iterator>::value_type;

template <class Allocator> using if_allocator = decltype(std::declval<Allocator &>().allocate(1));

} // namespace detail

template <class T, int Dimensions, class AllocatorT>
class buffer : public detail::reference_type<buffer<T, Dimensions, AllocatorT>, detail::buffer_handle> {
  using base = detail::reference_type<buffer, detail::buffer_handle>;
  using element = std::remove_const_t<T>;
  // Otherwise a property in its place would be deduced as the allocator.
  using given_allocator = detail::non_deduced_t<AllocatorT>;

  template <class Element> using if_element = std::enable_if_t<std::is_same_v<const Element, const T>, int>;
  template <class Container>
  using if_container = std::enable_if_t<Dimensions == 1 && detail::is_contiguous_of<Container, const T>, int>;

  template <class Element, int OtherDimensions>
  using reinterpreted = buffer<Element, OtherDimensions, detail::rebound_t<AllocatorT, std::remove_const_t<Element>>>;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using allocator_type = AllocatorT;

  buffer(const range<Dimensions> &extent, given_allocator allocator, const property_list &properties = {})
      : buffer(detail::host_memory(), extent, allocator, properties) {}
  buffer(const range<Dimensions> &extent, const property_list &properties = {})
      : buffer(detail::host_memory(), extent, AllocatorT(), properties) {}

  buffer(T *data, const range<Dimensions> &extent, given_allocator allocator, const property_list &properties = {})
      : buffer(detail::host_memory{data, detail::user_data<T>}, extent, allocator, properties) {}
  buffer(T *data, const range<Dimensions> &extent, const property_list &properties = {})
      : buffer(detail::host_memory{data, detail::user_data<T>}, extent, AllocatorT(), properties) {}

  // Templates, so that they do not redeclare the two above when T is const.
  template <class = void>
  buffer(const T *data, const range<Dimensions> &extent, given_allocator allocator,
         const property_list &properties = {})
      : buffer(detail::host_memory{data, detail::user_data<const T>}, extent, allocator, properties) {}
  template <class = void>
  buffer(const T *data, const range<Dimensions> &extent, const property_list &properties = {})
      : buffer(data, extent, AllocatorT(), properties) {}

  template <class Container, if_container<Container> = 0>
  buffer(Container &container, given_allocator allocator, const property_list &properties = {})
      : buffer(std::data(container), range<1>(std::size(container)), allocator, properties) {}
  template <class Container, if_container<Container> = 0>
  buffer(Container &container, const property_list &properties = {})
      : buffer(std::data(container), range<1>(std::size(container)), properties) {}

  // For a std::shared_ptr or std::unique_ptr, to one element or to an array.
  template <class Pointer, if_element<detail::owned_element_t<Pointer>> = 0>
  buffer(Pointer data, const range<Dimensions> &extent, given_allocator allocator, const property_list &properties = {})
      : buffer(data ? detail::share_memory(std::move(data)) : detail::host_memory(), extent, allocator, properties) {}
  template <class Pointer, if_element<detail::owned_element_t<Pointer>> = 0>
  buffer(Pointer data, const range<Dimensions> &extent, const property_list &properties = {})
      : buffer(std::move(data), extent, AllocatorT(), properties) {}

  template <class InputIterator, class = detail::iterator_value_t<InputIterator>>
  buffer(InputIterator first, InputIterator last, given_allocator allocator, const property_list &properties = {})
      : buffer(detail::copy_elements<element>(allocator, first, last), allocator, properties) {}
  template <class InputIterator, class = detail::iterator_value_t<InputIterator>>
  buffer(InputIterator first, InputIterator last, const property_list &properties = {})
      : buffer(first, last, AllocatorT(), properties) {}

  buffer(buffer &parent, const id<Dimensions> &origin, const range<Dimensions> &extent)
      : extent_(extent), allocator_(parent.allocator_) {
    const detail::abi::Region region = detail::make_region(sizeof(T), parent.extent_, extent, origin);
    detail::check(detail::abi::resycl_buffer_create_part(parent.handle_.get(), &region, this->handle_.out()));
  }

  range<Dimensions> get_range() const { return extent_; }
  std::size_t size() const noexcept { return extent_.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return allocator_; }
  bool is_sub_buffer() const { return detail::abi::resycl_buffer_is_part(this->handle_.get()); }

  template <class Property> bool has_property() const noexcept {
    return detail::has_property<Property>(*detail::abi::resycl_buffer_properties(this->handle_.get()));
  }
  template <class Property> Property get_property() const {
    return detail::get_property<Property>(*detail::abi::resycl_buffer_properties(this->handle_.get()));
  }

  template <access_mode Mode = detail::default_access_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group) {
    return {*this, group};
  }
  template <access_mode Mode = detail::default_access_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group, range<Dimensions> size, id<Dimensions> offset = {}) {
    return {*this, group, size, offset};
  }
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access() { return {*this}; }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(range<Dimensions> size, id<Dimensions> offset = {}) {
    return {*this, size, offset};
  }
  template <class... Arguments> auto get_access(Arguments &&...arguments) { return accessor(*this, arguments...); }
  template <class... Arguments> auto get_host_access(Arguments &&...arguments) {
    return host_accessor(*this, arguments...);
  }

  template <class Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    detail::abi::resycl_buffer_set_final_data(this->handle_.get(), detail::final_data<element>(std::move(destination)));
  }
  void set_write_back(bool enabled = true) { detail::abi::resycl_buffer_set_write_back(this->handle_.get(), enabled); }

  template <class ReinterpretT, int ReinterpretDim>
  reinterpreted<ReinterpretT, ReinterpretDim> reinterpret(range<ReinterpretDim> extent) const {
    if (extent.size() * sizeof(ReinterpretT) != byte_size())
      detail::throw_error(errc::invalid, "buffer::reinterpret: the new type and range must cover the same bytes");
    return {this->handle_, extent, allocator_};
  }
  template <class ReinterpretT, int ReinterpretDim = Dimensions>
  reinterpreted<ReinterpretT, ReinterpretDim> reinterpret() const {
    static_assert(ReinterpretDim == 1 || (ReinterpretDim == Dimensions && sizeof(ReinterpretT) == sizeof(T)),
                  "buffer::reinterpret needs a range for these dimensions and this element size");
    if constexpr (ReinterpretDim == 1)
      return reinterpret<ReinterpretT>(range<1>(byte_size() / sizeof(ReinterpretT)));
    else
      return reinterpret<ReinterpretT>(extent_);
  }

private:
  template <class, int, class> friend class buffer;

  buffer(detail::host_memory host, const range<Dimensions> &extent, const given_allocator &allocator,
         const property_list &properties)
      : extent_(extent), allocator_(allocator) {
    // With the default allocator, the runtime allocates host memory only if it needs any.
    if constexpr (!std::is_same_v<AllocatorT, buffer_allocator<element>>) {
      if (!host.start && !host.owner.object)
        host = detail::allocate_memory<element>(allocator, detail::saturating_size(extent));
    }
    this->handle_ = detail::create_buffer(detail::saturating_size(extent), sizeof(T), alignof(T), host, properties);
  }

  buffer(const detail::copied_elements &copy, const given_allocator &allocator, const property_list &properties)
      : buffer(copy.memory, range<1>(copy.count), allocator, properties) {}

  template <class Handle, class OtherAllocator,
            std::enable_if_t<std::is_same_v<Handle, detail::buffer_handle>, int> = 0>
  buffer(Handle handle, const range<Dimensions> &extent, const OtherAllocator &allocator)
      : base(std::move(handle)), extent_(extent), allocator_(detail::rebind_allocator<AllocatorT>(allocator)) {}

  range<Dimensions> extent_;
  AllocatorT allocator_;
};

template <class InputIterator, class Allocator, class = detail::if_allocator<Allocator>>
buffer(InputIterator, InputIterator, Allocator, const property_list & = {})
    -> buffer<detail::iterator_value_t<InputIterator>, 1, Allocator>;
template <class InputIterator>
buffer(InputIterator, InputIterator, const property_list & = {}) -> buffer<detail::iterator_value_t<InputIterator>, 1>;

template <class T, int Dimensions, class Allocator, class = detail::if_allocator<Allocator>>
buffer(const T *, const range<Dimensions> &, Allocator, const property_list & = {}) -> buffer<T, Dimensions, Allocator>;
template <class T, int Dimensions>
buffer(const T *, const range<Dimensions> &, const property_list & = {}) -> buffer<T, Dimensions>;

template <class Pointer, int Dimensions, class Allocator, class = detail::if_allocator<Allocator>>
buffer(Pointer, const range<Dimensions> &, Allocator, const property_list & = {})
    -> buffer<detail::owned_element_t<Pointer>, Dimensions, Allocator>;
template <class Pointer, int Dimensions>
buffer(Pointer, const range<Dimensions> &, const property_list & = {})
    -> buffer<detail::owned_element_t<Pointer>, Dimensions>;

template <class Container, class Allocator, class = detail::if_allocator<Allocator>>
buffer(Container &, Allocator, const property_list & = {})
    -> buffer<std::remove_const_t<detail::container_element_t<Container>>, 1, Allocator>;
template <class Container>
buffer(Container &, const property_list & = {})
    -> buffer<std::remove_const_t<detail::container_element_t<Container>>, 1>;

} // namespace sycl

template <class T, int Dimensions, class Allocator>
struct std::hash<sycl::buffer<T, Dimensions, Allocator>>
    : sycl::detail::reference_hash<sycl::buffer<T, Dimensions, Allocator>> {};
