// What buffer, host and local accessors share: subscripts, iterators and sizes.
#pragma once

#include <sycl/memory/binding.hpp>
#include <sycl/memory/multi_ptr.hpp>
#include <sycl/memory/region_iterator.hpp>

namespace sycl::detail {

// Stands for a parameter or result of a member that this accessor does not have. That is cheaper than a template.
template <int Distinct> class unavailable {
  unavailable(unavailable *, unavailable *);
};

template <bool Available, class T, int Distinct = 0>
using available_if = std::conditional_t<Available, T, unavailable<Distinct>>;

// A zero-dimensional accessor is a one-dimensional one to at most one element.
template <int Dimensions> inline constexpr int stored_dimensions = Dimensions == 0 ? 1 : Dimensions;

template <class T, access_mode Mode> using accessor_value_t = std::conditional_t<Mode == access_mode::read, const T, T>;

// What a subscript gives.
template <class T, access_mode Mode, access::address_space Space>
using subscript_result_t =
    std::conditional_t<Mode == access_mode::atomic, atomic<T, Space>, accessor_value_t<T, Mode> &>;

template <class Result> struct refer_to {
  template <class Element> static Result element(Element *address) { return *address; }
};

template <class T, access::address_space Space> struct refer_to<atomic<T, Space>> {
  static atomic<T, Space> element(T *address) { return multi_ptr<T, Space>(address); }
};

// An accessor after the first Given of its subscripts.
template <class Element, class Result, int Dimensions, int Given> class partial_subscript {
public:
  partial_subscript(Element *first, const range<Dimensions> &extent, std::size_t linear)
      : first_(first), extent_(extent), linear_(linear) {}

  decltype(auto) operator[](std::size_t index) const {
    const std::size_t linear = linear_ * extent_[Given] + index;
    if constexpr (Given + 1 == Dimensions)
      return refer_to<Result>::element(first_ + linear);
    else
      return partial_subscript<Element, Result, Dimensions, Given + 1>(first_, extent_, linear);
  }

private:
  Element *first_;
  range<Dimensions> extent_;
  std::size_t linear_;
};

// Neither this nor a class between it and Derived has a default constructor, which would make `accessor = {}`
// ambiguous.
template <class Derived, class Binding, class T, int Dimensions, access_mode Mode, access::address_space Space>
class element_access : public bound_object<Derived, Binding> {
  static_assert(Dimensions >= 0 && Dimensions <= 3, "an accessor has zero to three dimensions");

  using base = bound_object<Derived, Binding>;
  using result = subscript_result_t<T, Mode, Space>;

  // As in DPC++, only local accessors have pointers for iterators: programs name kernels after the two types.
  static constexpr bool is_contiguous = Binding::is_contiguous;
  static constexpr bool is_assignable =
      Dimensions == 0 && !std::is_const_v<accessor_value_t<T, Mode>> && Mode != access_mode::atomic;

protected:
  using range_type = range<stored_dimensions<Dimensions>>;
  using id_type = id<stored_dimensions<Dimensions>>;

public:
  using value_type = accessor_value_t<T, Mode>;
  using reference = value_type &;
  using const_reference = const T &;
  using iterator =
      std::conditional_t<is_contiguous, value_type *, region_iterator<value_type, stored_dimensions<Dimensions>>>;
  using const_iterator =
      std::conditional_t<is_contiguous, const T *, region_iterator<const T, stored_dimensions<Dimensions>>>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  void swap(Derived &other) { std::swap(static_cast<Derived &>(*this), other); }

  size_type size() const noexcept { return size_.size(); }
  size_type byte_size() const noexcept { return size() * sizeof(T); }
  size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(T); }
  size_type get_count() const noexcept { return size(); }
  size_type get_size() const noexcept { return byte_size(); }
  bool empty() const noexcept { return size() == 0; }
  range_type get_range() const { return size_; }

  operator available_if<Dimensions == 0, result>() const { return refer_to<result>::element(first()); }

  const Derived &operator=(const available_if<is_assignable, value_type> &value) const {
    *first() = value;
    return static_cast<const Derived &>(*this);
  }
  const Derived &operator=(available_if<is_assignable, value_type> &&value) const {
    *first() = std::move(value);
    return static_cast<const Derived &>(*this);
  }

  result operator[](available_if<(Dimensions > 0), id_type> index) const {
    return refer_to<result>::element(first() + linearize(index, extent_));
  }

  // An item<1> would otherwise convert both to an id and to a number.
  template <bool WithOffset> result operator[](const item<stored_dimensions<Dimensions>, WithOffset> &index) const {
    return (*this)[index.get_id()];
  }

  std::conditional_t<Dimensions <= 1, result, partial_subscript<value_type, result, Dimensions, 1>>
  operator[](available_if<(Dimensions > 0), std::size_t, 1> index) const {
    if constexpr (Dimensions == 1)
      return refer_to<result>::element(first() + index);
    else
      return {first(), extent_, index};
  }

  iterator begin() const noexcept {
    if constexpr (is_contiguous)
      return first();
    else
      return {first(), size_, extent_};
  }
  iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

protected:
  template <class, class, class, int, access_mode, access::address_space> friend class element_access;

  template <class... Arguments>
  element_access(const range_type &size, const range_type &extent, Arguments &&...binding)
      : base(internal(), binding...), size_(size), extent_(extent) {}

  template <class Other, class OtherT, access_mode OtherMode>
  element_access(internal, const element_access<Other, Binding, OtherT, Dimensions, OtherMode, Space> &other)
      : element_access(other.size_, other.extent_, other.handle_) {}

  value_type *first() const noexcept { return static_cast<value_type *>(this->handle_.first()); }

  range_type size_;
  range_type extent_; // of the whole allocation
};

} // namespace sycl::detail
