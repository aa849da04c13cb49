// The operators of vec, its swizzles and marray. Each exists wherever the element type has it.
#pragma once

#include <sycl/vector/shape.hpp>

namespace sycl::detail {

template <class Element, int... Positions> class swizzle_view;

namespace elementwise {

template <class Value, class Operand> constexpr bool accepts() {
  if constexpr (std::is_void_v<Value>) {
    return false;
  } else {
    return std::is_convertible_v<const Operand &, element_t<Value>> || std::is_convertible_v<const Operand &, Value>;
  }
}

// The value in which two operands meet. Single elements of different types have none, and so meet as scalars.
template <class Left, class Right, bool ToLeft = accepts<value_t<Left>, Right>(),
          bool ToRight = accepts<value_t<Right>, Left>()>
using common_t = std::enable_if_t<ToLeft != ToRight || (ToLeft && std::is_same_v<value_t<Left>, value_t<Right>>),
                                  value_t<std::conditional_t<ToLeft, Left, Right>>>;

// Evaluates a swizzle, repeats a scalar, or copies a value. Only a whole copy tells the optimiser of a vec's alignment,
// which lets a GPU read it with one load.
template <class Value, class Operand> constexpr Value to_value(const Operand &operand) {
  if constexpr (std::is_base_of_v<Value, Operand>) {
    return static_cast<const Value &>(operand);
  } else if constexpr (std::is_convertible_v<const Operand &, element_t<Value>>) {
    return Value(static_cast<element_t<Value>>(operand));
  } else {
    return static_cast<Value>(operand);
  }
}

// What a compound assignment writes to.
template <class T, int Count> constexpr vec<T, Count> &destination(vec<T, Count> &value) { return value; }
template <class T, std::size_t Count> constexpr marray<T, Count> &destination(marray<T, Count> &value) { return value; }
template <class T, int... Positions, std::enable_if_t<swizzle_view<T, Positions...>::is_writeable, int> = 0>
constexpr const swizzle_view<T, Positions...> &destination(const swizzle_view<T, Positions...> &view) {
  return view;
}

template <class Operand> using destination_t = decltype(elementwise::destination(std::declval<Operand &>()));
template <class Operand> using destination_value_t = value_t<std::remove_reference_t<destination_t<Operand>>>;
template <class Value> element_t<Value> &any_element();

// RESULT is the type returned, and FINISH makes one of its elements.
#define RESYCL_BINARY_OPERATOR(OP, RESULT, FINISH)                                                                     \
  template <class Left, class Right, class Value = common_t<Left, Right>,                                              \
            class = decltype(any_element<Value>() OP any_element<Value>())>                                            \
  constexpr RESULT operator OP(const Left &left, const Right &right) {                                                 \
    const Value first = to_value<Value>(left);                                                                         \
    const Value second = to_value<Value>(right);                                                                       \
    RESULT result{};                                                                                                   \
    for (int i = 0; i < count_v<Value>; ++i) result[i] = FINISH(first[i] OP second[i]);                                \
    return result;                                                                                                     \
  }

#define RESYCL_ARITHMETIC_OPERATOR(OP)                                                                                 \
  RESYCL_BINARY_OPERATOR(OP, Value, static_cast<element_t<Value>>)                                                     \
  template <class Left, class Right = destination_value_t<Left>,                                                       \
            std::enable_if_t<accepts<destination_value_t<Left>, Right>(), int> = 0,                                    \
            class Value = destination_value_t<Left>, class = decltype(any_element<Value>() OP any_element<Value>())>   \
  constexpr destination_t<Left> operator OP## = (Left && left, const Right &right) {                                   \
    return destination(left) = to_value<Value>(left) OP to_value<Value>(right);                                        \
  }

#define RESYCL_MASK_OPERATOR(OP) RESYCL_BINARY_OPERATOR(OP, mask_t<Value>, to_mask_element<Value>)

#define RESYCL_UNARY_OPERATOR(OP, RESULT, FINISH)                                                                      \
  template <class Operand, class Value = value_t<Operand>, class = decltype(OP any_element<Value>())>                  \
  constexpr RESULT operator OP(const Operand &operand) {                                                               \
    const Value value = to_value<Value>(operand);                                                                      \
    RESULT result{};                                                                                                   \
    for (int i = 0; i < count_v<Value>; ++i) result[i] = FINISH(OP value[i]);                                          \
    return result;                                                                                                     \
  }

#define RESYCL_STEP_OPERATOR(OP)                                                                                       \
  template <class Operand, class Value = destination_value_t<Operand>, class = decltype(OP any_element<Value>())>      \
  constexpr destination_t<Operand> operator OP(Operand &&operand) {                                                    \
    for (int i = 0; i < count_v<Value>; ++i) OP operand[i];                                                            \
    return operand;                                                                                                    \
  }                                                                                                                    \
  template <class Operand, class Value = destination_value_t<Operand>, class = decltype(OP any_element<Value>())>      \
  constexpr Value operator OP(Operand &&operand, int) {                                                                \
    const Value old = to_value<Value>(operand);                                                                        \
    OP operand;                                                                                                        \
    return old;                                                                                                        \
  }

RESYCL_ARITHMETIC_OPERATOR(+)
RESYCL_ARITHMETIC_OPERATOR(-)
RESYCL_ARITHMETIC_OPERATOR(*)
RESYCL_ARITHMETIC_OPERATOR(/)
RESYCL_ARITHMETIC_OPERATOR(%)
RESYCL_ARITHMETIC_OPERATOR(&)
RESYCL_ARITHMETIC_OPERATOR(|)
RESYCL_ARITHMETIC_OPERATOR(^)
RESYCL_ARITHMETIC_OPERATOR(<<)
RESYCL_ARITHMETIC_OPERATOR(>>)

RESYCL_MASK_OPERATOR(&&)
RESYCL_MASK_OPERATOR(||)
RESYCL_MASK_OPERATOR(==)
RESYCL_MASK_OPERATOR(!=)
RESYCL_MASK_OPERATOR(<)
RESYCL_MASK_OPERATOR(>)
RESYCL_MASK_OPERATOR(<=)
RESYCL_MASK_OPERATOR(>=)

RESYCL_UNARY_OPERATOR(+, Value, static_cast<element_t<Value>>)
RESYCL_UNARY_OPERATOR(-, Value, static_cast<element_t<Value>>)
RESYCL_UNARY_OPERATOR(~, Value, static_cast<element_t<Value>>)
RESYCL_UNARY_OPERATOR(!, mask_t<Value>, to_mask_element<Value>)

RESYCL_STEP_OPERATOR(++)
RESYCL_STEP_OPERATOR(--)

#undef RESYCL_BINARY_OPERATOR
#undef RESYCL_ARITHMETIC_OPERATOR
#undef RESYCL_MASK_OPERATOR
#undef RESYCL_UNARY_OPERATOR
#undef RESYCL_STEP_OPERATOR

} // namespace elementwise
} // namespace sycl::detail
