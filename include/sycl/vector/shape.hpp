// The traits that let one template serve vec, its swizzles, marray and the classes derived from them.
// Each of those stands for a *value*: itself, or for a swizzle the vec that it evaluates to.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/scalar/bit_cast.hpp>

#include <type_traits>
#include <utility>

namespace sycl::detail {

// The base of all three classes. Through it, argument-dependent lookup finds the operators of this namespace. Unlike
// hidden friends, they cost nothing when a class is instantiated.
namespace elementwise {
template <class Value> struct stands_for {};
} // namespace elementwise

template <class Value> Value *find_value(const elementwise::stands_for<Value> *);
void *find_value(...);

// Void for any other type.
template <class T> struct value_of {
  using type = std::remove_pointer_t<decltype(detail::find_value(static_cast<T *>(nullptr)))>;
};
template <class T> using value_t = typename value_of<T>::type;

template <class Value> struct shape {};

template <class T, int Count> struct shape<vec<T, Count>> {
  using element = T;
  using mask_element = signed_of_size_t<sizeof(T)>;
  static constexpr mask_element truth = -1;
  static constexpr int count = Count;
  template <class Element> using with = vec<Element, Count>;
};

template <class T, std::size_t Count> struct shape<marray<T, Count>> {
  using element = T;
  using mask_element = bool;
  static constexpr mask_element truth = true;
  static constexpr int count = Count;
  template <class Element> using with = marray<Element, Count>;
};

// These fail to substitute for a scalar.
template <class T> using shape_t = shape<value_t<T>>;
template <class T> using element_t = typename shape_t<T>::element;
template <class T, class Element> using with_element_t = typename shape_t<T>::template with<Element>;
// The result of a comparison.
template <class T> using mask_t = with_element_t<T, typename shape_t<T>::mask_element>;

template <class T> inline constexpr int count_v = shape_t<T>::count;
template <class T> inline constexpr bool is_non_scalar_v = !std::is_void_v<value_t<T>>;

template <class T> constexpr auto to_mask_element(bool condition) noexcept {
  return condition ? shape_t<T>::truth : typename shape_t<T>::mask_element{};
}

// How many elements an argument gives to a constructor of Value. One of the wrong type gives too many.
template <class Value, class Piece> constexpr long piece_size() {
  using element = typename shape<Value>::element;
  if constexpr (std::is_convertible_v<const Piece &, element>) {
    return 1;
  } else if constexpr (is_non_scalar_v<Piece>) {
    if (std::is_same_v<element_t<Piece>, element>) return count_v<Piece>;
  }
  return shape<Value>::count + 1L;
}

template <class Value, class... Pieces>
inline constexpr bool pieces_fill_v = (piece_size<Value, Pieces>() + ... + 0) == shape<Value>::count;

template <class Value, class... Pieces>
using if_one_piece_per_element =
    std::enable_if_t<sizeof...(Pieces) == shape<Value>::count && pieces_fill_v<Value, Pieces...>, int>;

template <class Value, class... Pieces>
using if_larger_pieces =
    std::enable_if_t<sizeof...(Pieces) != shape<Value>::count && pieces_fill_v<Value, Pieces...>, long>;

template <class Element, class... Pieces> constexpr void concatenate(Element *next, const Pieces &...pieces) {
  const auto append = [&next](const auto &piece) {
    if constexpr (std::is_convertible_v<decltype(piece), Element>) {
      *next++ = static_cast<Element>(piece);
    } else {
      for (int i = 0; i < count_v<std::decay_t<decltype(piece)>>; ++i) *next++ = piece[i];
    }
  };
  (append(pieces), ...);
}

// A single element converts to its type by a function that may not be a template, so a longer value converts to this.
struct not_a_scalar {};
template <class Value>
using scalar_conversion_t = std::conditional_t<shape<Value>::count == 1, typename shape<Value>::element, not_a_scalar>;

} // namespace sycl::detail
