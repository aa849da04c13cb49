#pragma once

#include <sycl/index/range.hpp>

namespace sycl {

template <int Dimensions> class id : public detail::coordinates<id<Dimensions>, Dimensions> {
  using base = detail::coordinates<id, Dimensions>;
  template <class T>
  using if_number = std::enable_if_t<
      Dimensions == 1 && std::is_convertible_v<T, std::size_t> && (std::is_arithmetic_v<T> || std::is_enum_v<T>), int>;
  template <class T> using if_floating = std::enable_if_t<Dimensions == 1 && std::is_floating_point_v<T>, int>;

public:
  constexpr id() noexcept : base() {}
  template <int N = Dimensions, std::enable_if_t<N == 1, int> = 0>
  constexpr id(std::size_t dim0) noexcept : base(dim0) {}
  template <int N = Dimensions, std::enable_if_t<N == 2, int> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1) noexcept : base(dim0, dim1) {}
  template <int N = Dimensions, std::enable_if_t<N == 3, int> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept : base(dim0, dim1, dim2) {}

  constexpr id(const range<Dimensions> &extent) noexcept : base() {
    for (int i = 0; i < Dimensions; ++i) this->values_[i] = extent[i];
  }
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset> &work_item) noexcept : id(work_item.get_id()) {}

  constexpr operator detail::size_if_one_dimensional<Dimensions>() const noexcept { return this->values_[0]; }

  // An id<1> and a number each convert to the other, so without these the operators would be ambiguous.
#define RESYCL_WITH_NUMBER(OP, CONDITION)                                                                              \
  template <class T, CONDITION<T> = 0> friend constexpr auto operator OP(const id &lhs, T rhs) noexcept {              \
    return lhs.values_[0] OP static_cast<decltype(lhs.values_[0] + rhs)>(rhs);                                         \
  }                                                                                                                    \
  template <class T, CONDITION<T> = 0> friend constexpr auto operator OP(T lhs, const id &rhs) noexcept {              \
    return static_cast<decltype(rhs.values_[0] + lhs)>(lhs) OP rhs.values_[0];                                         \
  }
  RESYCL_WITH_NUMBER(==, if_number)
  RESYCL_WITH_NUMBER(!=, if_number)
  RESYCL_WITH_NUMBER(+, if_floating)
  RESYCL_WITH_NUMBER(-, if_floating)
  RESYCL_WITH_NUMBER(*, if_floating)
  RESYCL_WITH_NUMBER(/, if_floating)
  RESYCL_WITH_NUMBER(<, if_floating)
  RESYCL_WITH_NUMBER(>, if_floating)
  RESYCL_WITH_NUMBER(<=, if_floating)
  RESYCL_WITH_NUMBER(>=, if_floating)
#undef RESYCL_WITH_NUMBER

  // DPC++ accepts this beyond one dimension. Like the other operators, it takes the number for each dimension.
  template <class T, std::enable_if_t<(Dimensions > 1) && std::is_integral_v<T>, bool> = true>
  friend constexpr bool operator==(const id &lhs, T rhs) noexcept {
    return lhs == id() + rhs;
  }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

namespace detail {

// The last dimension varies fastest.
template <int Dimensions>
constexpr std::size_t linearize(const id<Dimensions> &index, const range<Dimensions> &extent) noexcept {
  std::size_t linear = index[0];
  if constexpr (Dimensions > 1) linear = linear * extent[1] + index[1];
  if constexpr (Dimensions > 2) linear = linear * extent[2] + index[2];
  return linear;
}

template <int Dimensions>
constexpr id<Dimensions> delinearize(std::size_t linear, const range<Dimensions> &extent) noexcept {
  if constexpr (Dimensions == 1)
    return {linear};
  else if constexpr (Dimensions == 2)
    return {linear / extent[1], linear % extent[1]};
  else
    return {linear / extent[2] / extent[1], linear / extent[2] % extent[1], linear % extent[2]};
}

} // namespace detail
} // namespace sycl
