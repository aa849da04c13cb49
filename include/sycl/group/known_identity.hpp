#pragma once

#include <sycl/group/functional.hpp>

#include <functional>
#include <limits>

namespace sycl {
namespace detail {

enum class operation { other, plus, multiplies, bit_and, bit_or, bit_xor, logical_and, logical_or, minimum, maximum };

// What a function object does. Programs written for DPC++ use the standard library's in place of SYCL's.
template <class Function> inline constexpr operation operation_of = operation::other;
template <class Function> inline constexpr operation operation_of<const Function> = operation_of<Function>;
template <class T> inline constexpr operation operation_of<minimum<T>> = operation::minimum;
template <class T> inline constexpr operation operation_of<maximum<T>> = operation::maximum;
#define RESYCL_OPERATION(NAME)                                                                                         \
  template <class T> inline constexpr operation operation_of<sycl::NAME<T>> = operation::NAME;                         \
  template <class T> inline constexpr operation operation_of<std::NAME<T>> = operation::NAME;
RESYCL_OPERATION(plus)
RESYCL_OPERATION(multiplies)
RESYCL_OPERATION(bit_and)
RESYCL_OPERATION(bit_or)
RESYCL_OPERATION(bit_xor)
RESYCL_OPERATION(logical_and)
RESYCL_OPERATION(logical_or)
#undef RESYCL_OPERATION

// The type of the elements of a vec or an marray, or else T.
template <class T, class = void> struct scalar_type {
  using type = std::remove_cv_t<T>;
};
template <class T> struct scalar_type<T, std::void_t<element_t<T>>> {
  using type = element_t<T>;
};
template <class T> using scalar_of = typename scalar_type<T>::type;

template <class Scalar> constexpr bool has_identity(operation which) {
  switch (which) {
  case operation::plus:
  case operation::multiplies:
  case operation::minimum:
  case operation::maximum:
    return std::is_arithmetic_v<Scalar> || std::is_same_v<Scalar, half>;
  case operation::bit_and:
  case operation::bit_or:
  case operation::bit_xor:
    return std::is_integral_v<Scalar>;
  case operation::logical_and:
  case operation::logical_or:
    return std::is_same_v<Scalar, bool>;
  default:
    return false;
  }
}

template <operation Which, class Scalar> constexpr Scalar scalar_identity() {
  using limits = std::numeric_limits<Scalar>;
  constexpr float infinity = std::numeric_limits<float>::infinity();
  if constexpr (Which == operation::multiplies || Which == operation::logical_and)
    return static_cast<Scalar>(1);
  else if constexpr (Which == operation::bit_and)
    return static_cast<Scalar>(-1);
  else if constexpr (Which != operation::minimum && Which != operation::maximum)
    return static_cast<Scalar>(0);
  else if constexpr (std::is_integral_v<Scalar>)
    return Which == operation::minimum ? limits::max() : limits::lowest();
  else
    return static_cast<Scalar>(Which == operation::minimum ? infinity : -infinity);
}

template <operation Which, class T, bool = has_identity<scalar_of<T>>(Which)> struct identity_of {};
template <operation Which, class T> struct identity_of<Which, T, true> {
  static constexpr std::remove_cv_t<T> value = std::remove_cv_t<T>(scalar_identity<Which, scalar_of<T>>());
};

} // namespace detail

template <class BinaryOperation, class AccumulatorT>
struct known_identity : detail::identity_of<detail::operation_of<BinaryOperation>, AccumulatorT> {};
template <class BinaryOperation, class AccumulatorT>
inline constexpr AccumulatorT known_identity_v = known_identity<BinaryOperation, AccumulatorT>::value;

template <class BinaryOperation, class AccumulatorT>
struct has_known_identity
    : std::bool_constant<detail::has_identity<detail::scalar_of<AccumulatorT>>(detail::operation_of<BinaryOperation>)> {
};
template <class BinaryOperation, class AccumulatorT>
inline constexpr bool has_known_identity_v = has_known_identity<BinaryOperation, AccumulatorT>::value;

} // namespace sycl
