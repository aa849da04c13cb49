// The atomic class of SYCL 1.2.1.
#pragma once

#include <sycl/atomic/atomic_ref.hpp>

namespace sycl {

#define RESYCL_LEGACY_UPDATES(DEFINE)                                                                                  \
  DEFINE(exchange)                                                                                                     \
  DEFINE(fetch_add)                                                                                                    \
  DEFINE(fetch_sub) DEFINE(fetch_and) DEFINE(fetch_or) DEFINE(fetch_xor) DEFINE(fetch_min) DEFINE(fetch_max)

template <class T, access::address_space AddressSpace> class atomic {
public:
  template <class PointerT, access::decorated IsDecorated>
  atomic(multi_ptr<PointerT, AddressSpace, IsDecorated> pointer) : address_(reinterpret_cast<T *>(pointer.get())) {
    static_assert(sizeof(PointerT) == sizeof(T), "an atomic's pointer must lead to a value of the same size");
  }

  void store(T operand, memory_order order = memory_order::relaxed) { reference().store(operand, order); }
  T load(memory_order order = memory_order::relaxed) const { return reference().load(order); }
  bool compare_exchange_strong(T &expected, T desired, memory_order success = memory_order::relaxed,
                               memory_order failure = memory_order::relaxed) {
    return reference().compare_exchange_strong(expected, desired, success, failure);
  }

#define RESYCL_MEMBER(NAME)                                                                                            \
  T NAME(T operand, memory_order order = memory_order::relaxed) { return reference().NAME(operand, order); }
  RESYCL_LEGACY_UPDATES(RESYCL_MEMBER)
#undef RESYCL_MEMBER

private:
  auto reference() const {
    constexpr bool local = AddressSpace == access::address_space::local_space;
    return atomic_ref<T, memory_order::relaxed, local ? memory_scope::work_group : memory_scope::device>(*address_);
  }

  T *address_;
};

template <class T, access::address_space AddressSpace>
void atomic_store(atomic<T, AddressSpace> object, T operand, memory_order order = memory_order::relaxed) {
  object.store(operand, order);
}

template <class T, access::address_space AddressSpace>
T atomic_load(atomic<T, AddressSpace> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <class T, access::address_space AddressSpace>
bool atomic_compare_exchange_strong(atomic<T, AddressSpace> object, T &expected, T desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

#define RESYCL_FUNCTION(NAME)                                                                                          \
  template <class T, access::address_space AddressSpace>                                                               \
  T atomic_##NAME(atomic<T, AddressSpace> object, T operand, memory_order order = memory_order::relaxed) {             \
    return object.NAME(operand, order);                                                                                \
  }
RESYCL_LEGACY_UPDATES(RESYCL_FUNCTION)
#undef RESYCL_FUNCTION
#undef RESYCL_LEGACY_UPDATES

} // namespace sycl
