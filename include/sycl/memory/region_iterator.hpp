// The iterator of a buffer's accessor, whose rows need not be adjacent.
#pragma once

#include <sycl/index/id.hpp>

#include <iterator>

namespace sycl::detail {

template <class Element, int Dimensions> class region_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<Element>;
  using difference_type = std::ptrdiff_t;
  using pointer = Element *;
  using reference = Element &;

  region_iterator() = default;
  region_iterator(Element *first, const range<Dimensions> &size, const range<Dimensions> &extent)
      : first_(first), size_(size), extent_(extent) {}
  template <class Mutable, std::enable_if_t<std::is_same_v<const Mutable, Element>, int> = 0>
  region_iterator(const region_iterator<Mutable, Dimensions> &other)
      : first_(other.first_), size_(other.size_), extent_(other.extent_), position_(other.position_) {}

  pointer operator->() const {
    if constexpr (Dimensions == 1) return first_ + position_;
    const auto position = static_cast<std::size_t>(position_);
    // An accessor to a whole buffer need not divide.
    return first_ + (size_ == extent_ ? position : linearize(delinearize(position, size_), extent_));
  }
  reference operator*() const { return *operator->(); }
  reference operator[](difference_type count) const { return *(*this + count); }

  region_iterator &operator+=(difference_type count) {
    position_ += count;
    return *this;
  }
  region_iterator &operator-=(difference_type count) { return *this += -count; }
  region_iterator &operator++() { return *this += 1; }
  region_iterator &operator--() { return *this -= 1; }
  region_iterator operator++(int) { return ++*this - 1; }
  region_iterator operator--(int) { return --*this + 1; }

  friend region_iterator operator+(region_iterator iterator, difference_type count) { return iterator += count; }
  friend region_iterator operator+(difference_type count, region_iterator iterator) { return iterator += count; }
  friend region_iterator operator-(region_iterator iterator, difference_type count) { return iterator -= count; }
  friend difference_type operator-(const region_iterator &left, const region_iterator &right) {
    return left.position_ - right.position_;
  }

  friend bool operator==(const region_iterator &left, const region_iterator &right) { return left - right == 0; }
  friend bool operator!=(const region_iterator &left, const region_iterator &right) { return left - right != 0; }
  friend bool operator<(const region_iterator &left, const region_iterator &right) { return left - right < 0; }
  friend bool operator>(const region_iterator &left, const region_iterator &right) { return left - right > 0; }
  friend bool operator<=(const region_iterator &left, const region_iterator &right) { return left - right <= 0; }
  friend bool operator>=(const region_iterator &left, const region_iterator &right) { return left - right >= 0; }

private:
  template <class, int> friend class region_iterator;

  Element *first_ = nullptr;
  range<Dimensions> size_;
  range<Dimensions> extent_;
  difference_type position_ = 0;
};

} // namespace sycl::detail
