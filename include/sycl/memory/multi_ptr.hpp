// Pointers that carry an address space in their type. Each is a plain pointer: the compiler infers address spaces.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/forward.hpp>
#include <sycl/memory/access.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace sycl {

template <class T> struct remove_decoration {
  using type = T;
};

template <class T> using remove_decoration_t = typename remove_decoration<T>::type;

namespace detail {

// The same type, or void, with at least the same qualifiers. A base class does not count.
template <class From, class To>
inline constexpr bool points_as =
    (std::is_void_v<To> || std::is_same_v<std::remove_cv_t<From>, std::remove_cv_t<To>>) &&
    std::is_convertible_v<From *, To *>;

constexpr bool space_contains(access::address_space outer, access::address_space inner) {
  const bool is_part_of_global = inner == access::address_space::ext_intel_global_device_space ||
                                 inner == access::address_space::ext_intel_global_host_space;
  return outer == inner || (outer == access::address_space::global_space && is_part_of_global) ||
         (outer == access::address_space::generic_space && inner != access::address_space::constant_space);
}

constexpr access::address_space space_of(target accessor_target) {
  if (accessor_target == target::local) return access::address_space::local_space;
  if (accessor_target == target::constant_buffer) return access::address_space::constant_space;
  return access::address_space::global_space;
}

// A buffer is in the device's part of global memory.
constexpr access::address_space narrowest_space_of(target accessor_target) {
  return accessor_target == target::device ? access::address_space::ext_intel_global_device_space
                                           : space_of(accessor_target);
}

constexpr bool is_kernel_target(target accessor_target) {
  return accessor_target != target::host_task && accessor_target != target::host_buffer;
}

// Only a read-only device accessor adds const to its pointer: the deprecated targets never did.
template <class T, access_mode Mode, target Target>
using accessor_pointee_t = std::conditional_t<Mode == access_mode::read && Target == target::device, const T, T>;

} // namespace detail

// One template serves every decoration and void, whose arithmetic and dereference fail only when used.
template <class ElementType, access::address_space Space, access::decorated DecorateAddress> class multi_ptr {
  template <class From, access::address_space FromSpace>
  static constexpr bool accepts = detail::points_as<From, ElementType> && detail::space_contains(Space, FromSpace);

public:
  static constexpr bool is_decorated = DecorateAddress == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = ElementType;
  using pointer = ElementType *;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  using element_type = ElementType;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType *;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) {}

  template <access::decorated Self = DecorateAddress, std::enable_if_t<Self != access::decorated::legacy, int> = 0>
  explicit multi_ptr(pointer address) : address_(address) {}

  template <access::decorated Self = DecorateAddress, std::enable_if_t<Self == access::decorated::legacy, int> = 0>
  multi_ptr(pointer address) : address_(address) {}

  // The standard's conversion operators are constructors here, since they would be ambiguous with `operator pointer`.
  // The explicit casts from the generic space go through that operator.
  template <class From, access::address_space FromSpace, access::decorated FromDecoration,
            std::enable_if_t<accepts<From, FromSpace>, int> = 0>
  multi_ptr(const multi_ptr<From, FromSpace, FromDecoration> &other) : address_(other.get()) {}

  template <class Void, std::enable_if_t<!std::is_void_v<ElementType> && std::is_void_v<Void> &&
                                             (std::is_const_v<ElementType> || !std::is_const_v<Void>),
                                         int> = 0>
  explicit multi_ptr(const multi_ptr<Void, Space, DecorateAddress> &other)
      : address_(static_cast<pointer>(other.get())) {}

  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder,
            std::enable_if_t<detail::is_kernel_target(Target) && accepts<detail::accessor_pointee_t<T, Mode, Target>,
                                                                         detail::narrowest_space_of(Target)>,
                             int> = 0>
  multi_ptr(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &source)
      : address_(source.get_pointer().get()) {}

  template <class T, int Dimensions, std::enable_if_t<accepts<T, access::address_space::local_space>, int> = 0>
  multi_ptr(const local_accessor<T, Dimensions> &source) : address_(source.get_pointer().get()) {}

  reference operator[](difference_type index) const { return address_[index]; }
  reference operator*() const { return *address_; }
  pointer operator->() const { return address_; }
  operator pointer() const { return address_; }

  pointer get() const { return address_; }
  pointer get_raw() const { return address_; }
  pointer get_decorated() const { return address_; }

  // A hint, which every device does better without.
  void prefetch(std::size_t) const {}

  friend multi_ptr &operator+=(multi_ptr &self, difference_type count) {
    self.address_ += count;
    return self;
  }
  friend multi_ptr &operator-=(multi_ptr &self, difference_type count) { return self += -count; }
  friend multi_ptr &operator++(multi_ptr &self) { return self += 1; }
  friend multi_ptr &operator--(multi_ptr &self) { return self -= 1; }
  friend multi_ptr operator++(multi_ptr &self, int) { return multi_ptr(self.address_++); }
  friend multi_ptr operator--(multi_ptr &self, int) { return multi_ptr(self.address_--); }
  friend multi_ptr operator+(const multi_ptr &self, difference_type count) { return multi_ptr(self.address_ + count); }
  friend multi_ptr operator+(difference_type count, const multi_ptr &self) { return self + count; }
  friend multi_ptr operator-(const multi_ptr &self, difference_type count) { return multi_ptr(self.address_ - count); }

  // Each pairing matches exactly, since the operands could otherwise convert in both directions.
#define RESYCL_COMPARISON(OP)                                                                                          \
  template <class T, access::address_space OtherSpace, access::decorated OtherDecoration>                              \
  friend bool operator OP(const multi_ptr &left, const multi_ptr<T, OtherSpace, OtherDecoration> &right) {             \
    return left.address_ OP right.get();                                                                               \
  }                                                                                                                    \
  friend bool operator OP(const multi_ptr &left, std::nullptr_t) { return left OP multi_ptr(); }                       \
  friend bool operator OP(std::nullptr_t, const multi_ptr &right) { return multi_ptr() OP right; }                     \
  template <class T> friend bool operator OP(const multi_ptr &left, T *right) { return left.address_ OP right; }       \
  template <class T> friend bool operator OP(T *left, const multi_ptr &right) { return left OP right.address_; }
  RESYCL_COMPARISON(==)
  RESYCL_COMPARISON(!=)
  RESYCL_COMPARISON(<)
  RESYCL_COMPARISON(>)
  RESYCL_COMPARISON(<=)
  RESYCL_COMPARISON(>=)
#undef RESYCL_COMPARISON

private:
  pointer address_ = nullptr;
};

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, Target, IsPlaceholder>)
    -> multi_ptr<std::conditional_t<Mode == access_mode::read && Target != target::local, const T, T>,
                 detail::space_of(Target), access::decorated::no>;
template <class T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>) -> multi_ptr<T, access::address_space::local_space, access::decorated::no>;

// Null if the pointer is not in Space.
template <access::address_space Space, access::decorated DecorateAddress, class ElementType>
multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(ElementType *pointer) {
  if constexpr (Space != access::address_space::generic_space) {
    constexpr detail::memory_kind kind = Space == access::address_space::local_space ? detail::memory_kind::local_memory
                                         : Space == access::address_space::private_space
                                             ? detail::memory_kind::private_memory
                                             : detail::memory_kind::global_memory;
    if (__resycl_is_device()) {
      if (__resycl_memory_kind(const_cast<const std::remove_cv_t<ElementType> *>(pointer)) != kind) return nullptr;
    }
  }
  return multi_ptr<ElementType, Space, DecorateAddress>(pointer);
}

template <class ElementType, access::address_space Space, access::decorated DecorateAddress = access::decorated::legacy>
multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType *pointer) {
  return address_space_cast<Space, DecorateAddress>(pointer);
}

#define RESYCL_POINTER_ALIASES(SPACE)                                                                                  \
  template <class ElementType, access::decorated IsDecorated = access::decorated::legacy>                              \
  using SPACE##_ptr = multi_ptr<ElementType, access::address_space::SPACE##_space, IsDecorated>;                       \
  template <class ElementType> using raw_##SPACE##_ptr = SPACE##_ptr<ElementType, access::decorated::no>;              \
  template <class ElementType> using decorated_##SPACE##_ptr = SPACE##_ptr<ElementType, access::decorated::yes>;
RESYCL_POINTER_ALIASES(global)
RESYCL_POINTER_ALIASES(local)
RESYCL_POINTER_ALIASES(private)
RESYCL_POINTER_ALIASES(generic)
#undef RESYCL_POINTER_ALIASES

template <class ElementType>
using constant_ptr = multi_ptr<ElementType, access::address_space::constant_space, access::decorated::legacy>;

} // namespace sycl
