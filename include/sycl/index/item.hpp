#pragma once

#include <sycl/index/id.hpp>

namespace sycl {

namespace detail {
// Selects the constructors that the standard withholds from users.
struct internal {};
} // namespace detail

template <int Dimensions, bool WithOffset> class item {
  struct already_with_offset {};

public:
  static constexpr int dimensions = Dimensions;

  item() = delete;
  // The index includes the offset.
  constexpr item(detail::internal, const id<Dimensions> &index, const range<Dimensions> &extent,
                 const id<Dimensions> &offset = {}) noexcept
      : index_(index), extent_(extent), offset_(offset) {}

  constexpr id<Dimensions> get_id() const noexcept { return index_; }
  constexpr std::size_t get_id(int dimension) const noexcept { return index_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return index_[dimension]; }
  constexpr range<Dimensions> get_range() const noexcept { return extent_; }
  constexpr std::size_t get_range(int dimension) const noexcept { return extent_[dimension]; }
  constexpr std::size_t get_linear_id() const noexcept { return detail::linearize(index_ - offset_, extent_); }

  template <bool Available = WithOffset, std::enable_if_t<Available, int> = 0>
  constexpr id<Dimensions> get_offset() const noexcept {
    return offset_;
  }
  template <bool Available = WithOffset, std::enable_if_t<Available, int> = 0>
  constexpr std::size_t get_offset(int dimension) const noexcept {
    return offset_[dimension];
  }

  constexpr operator std::conditional_t<WithOffset, already_with_offset, item<Dimensions, true>>() const noexcept {
    return {detail::internal{}, index_, extent_};
  }
  constexpr operator detail::size_if_one_dimensional<Dimensions>() const noexcept { return index_[0]; }

  friend constexpr bool operator==(const item &lhs, const item &rhs) noexcept {
    return lhs.index_ == rhs.index_ && lhs.extent_ == rhs.extent_ && lhs.offset_ == rhs.offset_;
  }
  friend constexpr bool operator!=(const item &lhs, const item &rhs) noexcept { return !(lhs == rhs); }

private:
  id<Dimensions> index_;
  range<Dimensions> extent_;
  id<Dimensions> offset_;
};

} // namespace sycl
