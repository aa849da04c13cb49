// Atomic operations on any 4-byte or 8-byte type, in kernels and on the host.
#pragma once

#include <sycl/atomic/memory_model.hpp>

namespace sycl::detail {

template <class T> struct atomic_operations {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomic operations need a type of 4 or 8 bytes");

  static T load(const T *address, memory_order order, memory_scope scope) noexcept {
    if (!__resycl_is_device()) return value_of(__atomic_load_n(as_bits(address), __ATOMIC_SEQ_CST));
    if constexpr (sizeof(T) == 4)
      return value_of(__resycl_atomic_load_32(address, code(order), code(scope)));
    else
      return value_of(__resycl_atomic_load_64(address, code(order), code(scope)));
  }

  static void store(T *address, T value, memory_order order, memory_scope scope) noexcept {
    if (!__resycl_is_device()) return __atomic_store_n(as_bits(address), bits_of(value), __ATOMIC_SEQ_CST);
    if constexpr (sizeof(T) == 4)
      __resycl_atomic_store_32(address, bits_of(value), code(order), code(scope));
    else
      __resycl_atomic_store_64(address, bits_of(value), code(order), code(scope));
  }

  static bool compare_exchange(T *address, T &expected, T desired, memory_order success, memory_order failure,
                               memory_scope scope) noexcept {
    const bits wanted = bits_of(expected);
    bits found;
    if (!__resycl_is_device())
      found = __sync_val_compare_and_swap(as_bits(address), wanted, bits_of(desired));
    else if constexpr (sizeof(T) == 4)
      found = __resycl_atomic_compare_exchange_32(address, wanted, bits_of(desired), code(success), code(failure),
                                                  code(scope));
    else
      found = __resycl_atomic_compare_exchange_64(address, wanted, bits_of(desired), code(success), code(failure),
                                                  code(scope));
    if (found != wanted) expected = value_of(found);
    return found == wanted;
  }

  // Returns the old value.
  template <atomic_op Operation>
  static T update(T *address, T operand, memory_order order, memory_scope scope) noexcept {
    if (!__resycl_is_device()) {
      T old = load(address, order, scope);
      while (!compare_exchange(address, old, updated<Operation>(old, operand), order, order, scope)) continue;
      return old;
    }
    if constexpr (sizeof(T) == 4)
      return value_of(__resycl_atomic_update_32(address, Operation, bits_of(operand), code(order), code(scope)));
    else
      return value_of(__resycl_atomic_update_64(address, Operation, bits_of(operand), code(order), code(scope)));
  }

  // What an update stores. Integers wrap.
  template <atomic_op Operation> static T updated(T old, T operand) noexcept {
    using op = atomic_op;
    if constexpr (Operation == op::exchange)
      return operand;
    else if constexpr (Operation == op::add)
      return value_of(bits_of(old) + bits_of(operand));
    else if constexpr (Operation == op::sub)
      return value_of(bits_of(old) - bits_of(operand));
    else if constexpr (Operation == op::fp_add)
      return old + operand;
    else if constexpr (Operation == op::fp_sub)
      return old - operand;
    else if constexpr (Operation == op::bit_and)
      return old & operand;
    else if constexpr (Operation == op::bit_or)
      return old | operand;
    else if constexpr (Operation == op::bit_xor)
      return old ^ operand;
    else if constexpr (Operation == min)
      return operand < old ? operand : old;
    else
      return old < operand ? operand : old;
  }

  static constexpr bool floating = std::is_floating_point_v<T>;
  static constexpr atomic_op add = floating ? atomic_op::fp_add : atomic_op::add;
  static constexpr atomic_op sub = floating ? atomic_op::fp_sub : atomic_op::sub;
  static constexpr atomic_op min = floating              ? atomic_op::fp_min
                                   : std::is_signed_v<T> ? atomic_op::signed_min
                                                         : atomic_op::unsigned_min;
  static constexpr atomic_op max = floating              ? atomic_op::fp_max
                                   : std::is_signed_v<T> ? atomic_op::signed_max
                                                         : atomic_op::unsigned_max;

private:
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

  static bits bits_of(T value) noexcept { return __builtin_bit_cast(bits, value); }
  static T value_of(bits value) noexcept { return __builtin_bit_cast(T, value); }
  static bits *as_bits(const T *address) noexcept { return reinterpret_cast<bits *>(const_cast<T *>(address)); }
  template <class Enumeration> static std::uint32_t code(Enumeration value) noexcept {
    return static_cast<std::uint32_t>(value);
  }
};

} // namespace sycl::detail
