#pragma once

#include <sycl/index/coordinates.hpp>

namespace sycl {

template <int Dimensions> class range : public detail::coordinates<range<Dimensions>, Dimensions> {
  using base = detail::coordinates<range, Dimensions>;

public:
  constexpr range() noexcept : base() {}
  template <int N = Dimensions, std::enable_if_t<N == 1, int> = 0>
  constexpr range(std::size_t dim0) noexcept : base(dim0) {}
  template <int N = Dimensions, std::enable_if_t<N == 2, int> = 0>
  constexpr range(std::size_t dim0, std::size_t dim1) noexcept : base(dim0, dim1) {}
  template <int N = Dimensions, std::enable_if_t<N == 3, int> = 0>
  constexpr range(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept : base(dim0, dim1, dim2) {}

  constexpr std::size_t size() const noexcept {
    std::size_t product = this->values_[0];
    if constexpr (Dimensions > 1) product *= this->values_[1];
    if constexpr (Dimensions > 2) product *= this->values_[2];
    return product;
  }
};

range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

} // namespace sycl
