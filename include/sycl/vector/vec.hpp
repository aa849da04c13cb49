// sycl::vec. The elements are a plain array, so the layout and the calling convention are the same for every compiler
// and target.
#pragma once

#include <sycl/vector/swizzle.hpp>

#ifdef SYCL_SIMPLE_SWIZZLES
#include <sycl/vector/simple_swizzles.hpp>
#endif

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

template <class DataT, int NumElements>
class vec : public detail::vector_interface<vec<DataT, NumElements>, DataT, NumElements> {
  static_assert(detail::is_vector_size(NumElements), "a vec has 1, 2, 3, 4, 8 or 16 elements");

public:
  vec() = default;

  template <int N = NumElements, std::enable_if_t<(N > 1), int> = 0>
  explicit constexpr vec(const DataT &each) : elements_{} {
    for (int i = 0; i < NumElements; ++i) elements_[i] = each;
  }

  template <class... Pieces, detail::if_one_piece_per_element<vec, Pieces...> = 0>
  constexpr vec(const Pieces &...pieces) : elements_{static_cast<DataT>(pieces)...} {}

  template <class... Pieces, detail::if_larger_pieces<vec, Pieces...> = 0>
  constexpr vec(const Pieces &...pieces) : elements_{} {
    detail::concatenate(elements_, pieces...);
  }

  template <class Scalar, std::enable_if_t<std::is_convertible_v<const Scalar &, DataT>, int> = 0>
  constexpr vec &operator=(const Scalar &each) {
    return *this = vec(static_cast<DataT>(each));
  }

  // Not in the standard, but DPC++ has it, as it has the accessor forms of load and store.
  template <class Other, std::enable_if_t<!std::is_convertible_v<vec<Other, NumElements>, DataT>, int> = 0>
  vec &operator=(const vec<Other, NumElements> &other) {
    return *this = other.template convert<DataT>();
  }

  constexpr DataT &operator[](int index) { return elements_[index]; }
  constexpr const DataT &operator[](int index) const { return elements_[index]; }

  void load(std::size_t offset, const DataT *address) {
    for (int i = 0; i < NumElements; ++i) elements_[i] = address[offset * NumElements + i];
  }

  template <class Pointee, access::address_space Space, access::decorated Decorated>
  void load(std::size_t offset, multi_ptr<Pointee, Space, Decorated> address) {
    load(offset, address.get());
  }

  template <class Pointee, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder>
  void load(std::size_t offset, const accessor<Pointee, Dimensions, Mode, Target, Placeholder> &memory) {
    load(offset, memory.get_pointer());
  }

private:
  template <int... Positions> constexpr auto view() { return detail::swizzle_view<DataT, Positions...>(elements_); }
  template <int... Positions> constexpr auto view() const {
    return detail::swizzle_view<const DataT, Positions...>(elements_);
  }

  static constexpr std::size_t bytes = sizeof(DataT) * detail::padded_size(NumElements);
  static constexpr std::size_t max_alignment = 64;

  alignas(bytes < max_alignment ? bytes : max_alignment) DataT elements_[detail::padded_size(NumElements)];

  friend detail::vector_interface<vec, DataT, NumElements>;
};

template <class T, class... Rest, std::enable_if_t<(std::is_same_v<T, Rest> && ...), int> = 0>
vec(T, Rest...) -> vec<T, sizeof...(Rest) + 1>;

} // namespace sycl
