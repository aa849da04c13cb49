// C++20's std::span, for every language version.
#pragma once

#include <array>
#include <cstddef>
#include <iterator>
#include <type_traits>

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

template <class ElementType, std::size_t Extent = dynamic_extent> class span;

namespace detail {

template <class Container>
using container_element_t = std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>;

template <class Container> inline constexpr std::size_t extent_of = dynamic_extent;
template <class T, std::size_t Size> inline constexpr std::size_t extent_of<T[Size]> = Size;
template <class T, std::size_t Size> inline constexpr std::size_t extent_of<std::array<T, Size>> = Size;
template <class T, std::size_t Size> inline constexpr std::size_t extent_of<span<T, Size>> = Size;

template <class Container>
inline constexpr std::size_t container_extent = extent_of<std::remove_cv_t<std::remove_reference_t<Container>>>;

// Whether Container is contiguous and its elements are Ts, perhaps with fewer qualifiers.
template <class Container, class T, class = void> inline constexpr bool is_contiguous_of = false;
template <class Container, class T>
inline constexpr bool is_contiguous_of<
    Container, T, std::void_t<container_element_t<Container>, decltype(std::size(std::declval<Container &>()))>> =
    std::is_convertible_v<container_element_t<Container> (*)[], T (*)[]>;

template <class Iterator> using iterator_element_t = std::remove_reference_t<decltype(*std::declval<Iterator &>())>;

template <class Iterator> constexpr auto *to_address(const Iterator &iterator) noexcept {
  if constexpr (std::is_pointer_v<Iterator>)
    return iterator;
  else
    return iterator.operator->();
}

template <std::size_t Extent> struct span_size {
  constexpr explicit span_size(std::size_t) noexcept {}
  constexpr std::size_t size() const noexcept { return Extent; }
};

template <> struct span_size<dynamic_extent> {
  constexpr explicit span_size(std::size_t size) noexcept : size_(size) {}
  constexpr std::size_t size() const noexcept { return size_; }

private:
  std::size_t size_;
};

} // namespace detail

template <class ElementType, std::size_t Extent> class span : detail::span_size<Extent> {
  using size_base = detail::span_size<Extent>;

  template <class Iterator>
  using if_iterator =
      std::enable_if_t<std::is_convertible_v<detail::iterator_element_t<Iterator> (*)[], ElementType (*)[]>, int>;

  template <class Container, std::size_t ContainerExtent>
  static constexpr bool views =
      detail::is_contiguous_of<Container, ElementType> &&
      (ContainerExtent == dynamic_extent || detail::container_extent<Container> == ContainerExtent);

public:
  using element_type = ElementType;
  using value_type = std::remove_cv_t<ElementType>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = element_type *;
  using const_pointer = const element_type *;
  using reference = element_type &;
  using const_reference = const element_type &;
  using iterator = pointer;
  using reverse_iterator = std::reverse_iterator<iterator>;

  static constexpr size_type extent = Extent;

  template <size_type Size = Extent, std::enable_if_t<Size == 0 || Size == dynamic_extent, int> = 0>
  constexpr span() noexcept : size_base(0), data_(nullptr) {}

  constexpr span(pointer first, size_type count) : size_base(count), data_(first) {}

  template <class Iterator, if_iterator<Iterator> = 0>
  constexpr span(Iterator first, size_type count) : size_base(count), data_(detail::to_address(first)) {}

  template <class Iterator, class End, if_iterator<Iterator> = 0,
            std::enable_if_t<!std::is_convertible_v<End, size_type>, int> = 0>
  constexpr span(Iterator first, End last) : span(first, static_cast<size_type>(last - first)) {}

  template <class Container, std::enable_if_t<views<Container, Extent>, int> = 0>
  constexpr span(Container &&container) : size_base(std::size(container)), data_(std::data(container)) {}

  template <class Container, std::enable_if_t<Extent != dynamic_extent && views<Container, dynamic_extent> &&
                                                  detail::container_extent<Container> == dynamic_extent,
                                              int> = 0>
  constexpr explicit span(Container &&container) : size_base(Extent), data_(std::data(container)) {}

  template <size_type Count> constexpr span<element_type, Count> first() const { return subspan<0, Count>(); }

  template <size_type Count> constexpr span<element_type, Count> last() const {
    static_assert(Count <= Extent, "the span has too few elements");
    return {end() - Count, Count};
  }

  template <size_type Offset, size_type Count = dynamic_extent> constexpr auto subspan() const {
    static_assert(Offset <= Extent && (Count == dynamic_extent || Count <= Extent - Offset),
                  "the span has too few elements");
    constexpr size_type rest = Extent == dynamic_extent ? dynamic_extent : Extent - Offset;
    return span<element_type, Count == dynamic_extent ? rest : Count>(subspan(Offset, Count));
  }

  constexpr span<element_type> first(size_type count) const { return {data_, count}; }
  constexpr span<element_type> last(size_type count) const { return {end() - count, count}; }
  constexpr span<element_type> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }

  using size_base::size;
  constexpr size_type size_bytes() const noexcept { return size() * sizeof(element_type); }
  [[nodiscard]] constexpr bool empty() const noexcept { return size() == 0; }

  constexpr reference operator[](size_type index) const { return data_[index]; }
  constexpr reference front() const { return *data_; }
  constexpr reference back() const { return data_[size() - 1]; }
  constexpr pointer data() const noexcept { return data_; }

  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size(); }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

private:
  pointer data_;
};

template <class Iterator, class EndOrSize> span(Iterator, EndOrSize) -> span<detail::iterator_element_t<Iterator>>;
template <class Container>
span(Container &&) -> span<detail::container_element_t<Container>, detail::container_extent<Container>>;

namespace detail {

template <class Byte, class T, std::size_t Extent> auto view_bytes(span<T, Extent> elements) noexcept {
  constexpr std::size_t extent = Extent == dynamic_extent ? dynamic_extent : Extent * sizeof(T);
  return span<Byte, extent>(reinterpret_cast<Byte *>(elements.data()), elements.size_bytes());
}

} // namespace detail

template <class T, std::size_t Extent> auto as_bytes(span<T, Extent> elements) noexcept {
  return detail::view_bytes<const std::byte>(elements);
}

template <class T, std::size_t Extent, std::enable_if_t<!std::is_const_v<T>, int> = 0>
auto as_writable_bytes(span<T, Extent> elements) noexcept {
  return detail::view_bytes<std::byte>(elements);
}

} // namespace sycl
