// What a kernel sees of a reduction.
#pragma once

#include <sycl/group/exchange.hpp>
#include <sycl/group/known_identity.hpp>

namespace sycl {
namespace detail {

// A reduction's operation, extended to partial results that no value has been combined into yet.
template <class T, class Operation, bool HasIdentity> struct combiner {
  using partial = T;

  Operation operation;
  T identity;

  partial start() const { return identity; }
  static partial of(const T &value) { return value; }
  static const T *value_of(const partial &result) { return &result; }
  // Calling a copy allows an operator() that is not const.
  partial operator()(const partial &x, const partial &y) const { return static_cast<T>(Operation(operation)(x, y)); }
};

template <class T, class Operation> struct combiner<T, Operation, false> {
  struct partial {
    // Bytes, because T need not have a default constructor.
    alignas(T) unsigned char bytes[sizeof(T)];
    bool present;
  };

  Operation operation;

  partial start() const { return {}; }
  static partial of(const T &value) {
    partial result{{}, true};
    __builtin_memcpy(result.bytes, static_cast<const void *>(&value), sizeof(T));
    return result;
  }
  static const T *value_of(const partial &result) {
    return result.present ? reinterpret_cast<const T *>(result.bytes) : nullptr;
  }
  partial operator()(const partial &x, const partial &y) const {
    if (!x.present) return y;
    if (!y.present) return x;
    return of(static_cast<T>(Operation(operation)(*value_of(x), *value_of(y))));
  }
};

} // namespace detail

// Refers to a work-item's own partial results.
template <class T, class BinaryOperation, int Dimensions, bool HasIdentity> class reducer {
  using combiner_type = detail::combiner<T, BinaryOperation, HasIdentity>;
  using partial_type = typename combiner_type::partial;
  using operation = detail::operation;

  static constexpr bool performs(operation which) {
    return Dimensions == 0 && detail::operation_of<BinaryOperation> == which;
  }
  static constexpr bool integral = std::is_integral_v<detail::scalar_of<T>>;
  static constexpr bool counts = performs(operation::plus) && std::is_integral_v<T> && !std::is_same_v<T, bool>;

public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  reducer(const combiner_type &combiner, partial_type *partials) noexcept : combiner_(combiner), partials_(partials) {}
  reducer(const reducer &) = delete;
  reducer &operator=(const reducer &) = delete;

#define RESYCL_ONLY_IF(...) template <bool Available = (__VA_ARGS__), std::enable_if_t<Available, int> = 0>
  RESYCL_ONLY_IF(Dimensions == 0) reducer &combine(const T &value) {
    *partials_ = combiner_(*partials_, combiner_type::of(value));
    return *this;
  }
  RESYCL_ONLY_IF(Dimensions > 0) reducer<T, BinaryOperation, 0, HasIdentity> operator[](std::size_t index) {
    return {combiner_, partials_ + index};
  }
  RESYCL_ONLY_IF(HasIdentity) T identity() const { return combiner_.identity; }

  // These are members so that they also apply to the temporary that operator[] returns.
  RESYCL_ONLY_IF(performs(operation::plus)) reducer &operator+=(const T &value) { return combine(value); }
  RESYCL_ONLY_IF(performs(operation::multiplies)) reducer &operator*=(const T &value) { return combine(value); }
  RESYCL_ONLY_IF(performs(operation::bit_and) && integral) reducer &operator&=(const T &value) {
    return combine(value);
  }
  RESYCL_ONLY_IF(performs(operation::bit_or) && integral) reducer &operator|=(const T &value) { return combine(value); }
  RESYCL_ONLY_IF(performs(operation::bit_xor) && integral) reducer &operator^=(const T &value) {
    return combine(value);
  }
  RESYCL_ONLY_IF(counts) reducer &operator++() { return combine(1); }
  RESYCL_ONLY_IF(counts) void operator++(int) { combine(1); }
#undef RESYCL_ONLY_IF

private:
  const combiner_type &combiner_;
  partial_type *partials_;
};

} // namespace sycl
