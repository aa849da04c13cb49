// A view of chosen elements of a vec.
#pragma once

#include <sycl/vector/vector_interface.hpp>

namespace sycl::detail {

// Element is constant in a view of a constant vec.
template <class Element, int... Positions>
class swizzle_view
    : public vector_interface<swizzle_view<Element, Positions...>, std::remove_const_t<Element>, sizeof...(Positions)> {
  static constexpr int count = sizeof...(Positions);
  using T = std::remove_const_t<Element>;
  using value = vec<T, count>;

  static constexpr int position(int index) {
    constexpr int positions[] = {Positions...};
    return positions[index];
  }

  // A view of three elements has no padding, so its last element stands in.
  template <int... Indices> constexpr auto view() const {
    return swizzle_view<Element, position(Indices < count ? Indices : count - 1)...>(elements_);
  }

  explicit constexpr swizzle_view(Element *elements) : elements_(elements) {}

  // The source is evaluated first, since it may view the same vec.
  constexpr const swizzle_view &assign(value source) const {
    static_assert(is_writeable, "a swizzle that is constant or repeats an element cannot be written");
    int index = 0;
    ((elements_[Positions] = source[index++]), ...);
    return *this;
  }

  Element *elements_;

  template <class, int> friend class sycl::vec;
  template <class, int...> friend class swizzle_view;
  friend vector_interface<swizzle_view, T, count>;

public:
  // The sum and the union of the positions' bits differ if one repeats.
  static constexpr bool is_writeable =
      !std::is_const_v<Element> && ((1 << Positions) + ...) == ((1 << Positions) | ...);

  swizzle_view(const swizzle_view &) = default;

  constexpr operator value() const { return value(elements_[Positions]...); }
  constexpr Element &operator[](int index) const { return elements_[position(index)]; }

  constexpr const swizzle_view &operator=(const swizzle_view &source) const { return assign(source); }

  template <class Source = value, std::enable_if_t<is_writeable && elementwise::accepts<value, Source>(), int> = 0>
  constexpr const swizzle_view &operator=(const Source &source) const {
    return assign(elementwise::to_value<value>(source));
  }

  template <class Address> void load(std::size_t offset, Address address) const {
    value loaded;
    loaded.load(offset, address);
    assign(loaded);
  }
};

} // namespace sycl::detail
