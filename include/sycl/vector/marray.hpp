// sycl::marray: an array of any length, laid out as std::array, with element-wise operators.
#pragma once

#include <sycl/vector/operators.hpp>

namespace sycl {

template <class DataT, std::size_t NumElements>
class marray : public detail::elementwise::stands_for<marray<DataT, NumElements>> {
  static_assert(NumElements > 0, "an marray has at least one element");

public:
  using value_type = DataT;
  using reference = DataT &;
  using const_reference = const DataT &;
  using iterator = DataT *;
  using const_iterator = const DataT *;

  constexpr marray() = default;

  template <std::size_t N = NumElements, std::enable_if_t<(N > 1), int> = 0>
  explicit constexpr marray(const DataT &each) {
    for (DataT &element : elements_) element = each;
  }

  template <class... Pieces, detail::if_one_piece_per_element<marray, Pieces...> = 0>
  constexpr marray(const Pieces &...pieces) : elements_{static_cast<DataT>(pieces)...} {}

  template <class... Pieces, detail::if_larger_pieces<marray, Pieces...> = 0>
  constexpr marray(const Pieces &...pieces) {
    detail::concatenate(elements_, pieces...);
  }

  template <class Scalar, std::enable_if_t<std::is_convertible_v<const Scalar &, DataT>, int> = 0>
  constexpr marray &operator=(const Scalar &each) {
    return *this = marray(static_cast<DataT>(each));
  }

  constexpr operator detail::scalar_conversion_t<marray>() const { return elements_[0]; }

  static constexpr std::size_t size() noexcept { return NumElements; }

  constexpr reference operator[](std::size_t index) { return elements_[index]; }
  constexpr const_reference operator[](std::size_t index) const { return elements_[index]; }

  constexpr iterator begin() { return elements_; }
  constexpr const_iterator begin() const { return elements_; }
  constexpr iterator end() { return elements_ + NumElements; }
  constexpr const_iterator end() const { return elements_ + NumElements; }

private:
  DataT elements_[NumElements]{};
};

template <class T, class... Rest, std::enable_if_t<(std::is_same_v<T, Rest> && ...), int> = 0>
marray(T, Rest...) -> marray<T, sizeof...(Rest) + 1>;

} // namespace sycl
