#pragma once

#include <sycl/atomic/operations.hpp>

namespace sycl {
namespace detail {

// The part of a read-modify-write order that applies to a read.
constexpr memory_order read_order(memory_order order) noexcept {
  if (order == memory_order::release) return memory_order::relaxed;
  return order == memory_order::acq_rel ? memory_order::acquire : order;
}

// What an atomic_ref offers for every type.
template <class T, memory_order Order, memory_scope Scope> class atomic_ref_base {
  static_assert(Order == memory_order::relaxed || Order == memory_order::acq_rel || Order == memory_order::seq_cst,
                "the default order of an atomic_ref is relaxed, acq_rel or seq_cst");

public:
  using value_type = T;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = read_order(Order);
  static constexpr memory_order default_write_order = Order == memory_order::acq_rel ? memory_order::release : Order;
  static constexpr memory_order default_read_modify_write_order = Order;
  static constexpr memory_scope default_scope = Scope;

  bool is_lock_free() const noexcept { return true; }

  void store(T operand, memory_order order = default_write_order, memory_scope scope = Scope) const noexcept {
    operations::store(address_, operand, order, scope);
  }
  T load(memory_order order = default_read_order, memory_scope scope = Scope) const noexcept {
    return operations::load(address_, order, scope);
  }
  operator T() const noexcept { return load(); }

  T exchange(T operand, memory_order order = Order, memory_scope scope = Scope) const noexcept {
    return operations::template update<atomic_op::exchange>(address_, operand, order, scope);
  }

#define RESYCL_COMPARE_EXCHANGE(NAME)                                                                                  \
  bool NAME(T &expected, T desired, memory_order success, memory_order failure, memory_scope scope = Scope)            \
      const noexcept {                                                                                                 \
    return operations::compare_exchange(address_, expected, desired, success, failure, scope);                         \
  }                                                                                                                    \
  bool NAME(T &expected, T desired, memory_order order = Order, memory_scope scope = Scope) const noexcept {           \
    return operations::compare_exchange(address_, expected, desired, order, read_order(order), scope);                 \
  }
  RESYCL_COMPARE_EXCHANGE(compare_exchange_weak)
  RESYCL_COMPARE_EXCHANGE(compare_exchange_strong)
#undef RESYCL_COMPARE_EXCHANGE

protected:
  using operations = atomic_operations<T>;

  explicit atomic_ref_base(T &referenced) noexcept : address_(&referenced) {}

  T *address_;
};

#define RESYCL_FETCH(NAME, OPERATION)                                                                                  \
  T NAME(T operand, memory_order order = Order, memory_scope scope = Scope) const noexcept {                           \
    return atomic_operations<T>::template update<OPERATION>(this->address_, operand, order, scope);                    \
  }
#define RESYCL_FETCH_AND_ASSIGN(NAME, OPERATION, ASSIGNMENT)                                                           \
  RESYCL_FETCH(NAME, OPERATION)                                                                                        \
  T operator ASSIGNMENT(T operand) const noexcept {                                                                    \
    return atomic_operations<T>::template updated<OPERATION>(NAME(operand), operand);                                  \
  }
#define RESYCL_INCREMENTS                                                                                              \
  T operator++(int) const noexcept { return this->fetch_add(1); }                                                      \
  T operator--(int) const noexcept { return this->fetch_sub(1); }                                                      \
  T operator++() const noexcept { return *this += 1; }                                                                 \
  T operator--() const noexcept { return *this -= 1; }

template <class T, memory_order Order, memory_scope Scope>
class arithmetic_atomic_ref : public atomic_ref_base<T, Order, Scope> {
  static_assert(std::is_arithmetic_v<T>, "an atomic_ref refers to an integer, a floating-point value or a pointer");

public:
  using difference_type = T;

  RESYCL_FETCH_AND_ASSIGN(fetch_add, atomic_operations<T>::add, +=)
  RESYCL_FETCH_AND_ASSIGN(fetch_sub, atomic_operations<T>::sub, -=)
  RESYCL_FETCH(fetch_min, atomic_operations<T>::min)
  RESYCL_FETCH(fetch_max, atomic_operations<T>::max)

protected:
  using atomic_ref_base<T, Order, Scope>::atomic_ref_base;
};

template <class T, memory_order Order, memory_scope Scope>
class integral_atomic_ref : public arithmetic_atomic_ref<T, Order, Scope> {
public:
  RESYCL_FETCH_AND_ASSIGN(fetch_and, atomic_op::bit_and, &=)
  RESYCL_FETCH_AND_ASSIGN(fetch_or, atomic_op::bit_or, |=)
  RESYCL_FETCH_AND_ASSIGN(fetch_xor, atomic_op::bit_xor, ^=)
  RESYCL_INCREMENTS

protected:
  using arithmetic_atomic_ref<T, Order, Scope>::arithmetic_atomic_ref;
};

template <class T, memory_order Order, memory_scope Scope>
class pointer_atomic_ref : public atomic_ref_base<T, Order, Scope> {
public:
  using difference_type = std::ptrdiff_t;

  T fetch_add(difference_type count, memory_order order = Order, memory_scope scope = Scope) const noexcept {
    const T bytes = reinterpret_cast<T>(static_cast<std::uintptr_t>(count) * sizeof(std::remove_pointer_t<T>));
    return atomic_operations<T>::template update<atomic_op::add>(this->address_, bytes, order, scope);
  }
  T fetch_sub(difference_type count, memory_order order = Order, memory_scope scope = Scope) const noexcept {
    return fetch_add(-count, order, scope);
  }
  T operator+=(difference_type count) const noexcept { return fetch_add(count) + count; }
  T operator-=(difference_type count) const noexcept { return fetch_sub(count) - count; }
  RESYCL_INCREMENTS

protected:
  using atomic_ref_base<T, Order, Scope>::atomic_ref_base;
};

#undef RESYCL_INCREMENTS
#undef RESYCL_FETCH_AND_ASSIGN
#undef RESYCL_FETCH

template <class T, memory_order Order, memory_scope Scope>
using atomic_ref_for =
    std::conditional_t<std::is_pointer_v<T>, pointer_atomic_ref<T, Order, Scope>,
                       std::conditional_t<std::is_integral_v<T>, integral_atomic_ref<T, Order, Scope>,
                                          arithmetic_atomic_ref<T, Order, Scope>>>;

} // namespace detail

// The compiler infers address spaces, so AddressSpace is not needed.
template <class T, memory_order DefaultOrder, memory_scope DefaultScope, access::address_space AddressSpace>
class atomic_ref : public detail::atomic_ref_for<T, DefaultOrder, DefaultScope> {
public:
  explicit atomic_ref(T &referenced) noexcept : detail::atomic_ref_for<T, DefaultOrder, DefaultScope>(referenced) {}
  atomic_ref(const atomic_ref &) noexcept = default;
  atomic_ref &operator=(const atomic_ref &) = delete;

  T operator=(T desired) const noexcept {
    this->store(desired);
    return desired;
  }
};

} // namespace sycl
