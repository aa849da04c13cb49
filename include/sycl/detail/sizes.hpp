// Sizes that may overflow. Nothing can be as large as SIZE_MAX, so the runtime reports it like any other excess.
#pragma once

#include <sycl/index/range.hpp>

#include <cstdint>

namespace sycl::detail {

inline std::size_t saturating_product(std::size_t left, std::size_t right) noexcept {
  std::size_t product;
  return __builtin_mul_overflow(left, right, &product) ? SIZE_MAX : product;
}

template <int Dimensions> std::size_t saturating_size(const range<Dimensions> &extent) noexcept {
  std::size_t size = 1;
  for (int dimension = 0; dimension < Dimensions; ++dimension) size = saturating_product(size, extent[dimension]);
  return size;
}

} // namespace sycl::detail
