// The member functions that vec and its swizzles share.
#pragma once

#include <sycl/vector/operators.hpp>
#include <sycl/vector/rounding.hpp>

#include <utility>

namespace sycl::detail {

constexpr bool is_vector_size(int count) { return (count >= 1 && count <= 4) || count == 8 || count == 16; }
constexpr int padded_size(int count) { return count == 3 ? 4 : count; }

// Empty unless simple_swizzles.hpp specializes it.
template <class Derived, int Count> class simple_swizzles {};

// Derived has operator[], and view<Positions...>(), which makes a swizzle and also accepts the padding's position.
template <class Derived, class T, int Count>
class vector_interface : public elementwise::stands_for<vec<T, Count>>, public simple_swizzles<Derived, Count> {
  constexpr Derived &self() { return static_cast<Derived &>(*this); }
  constexpr const Derived &self() const { return static_cast<const Derived &>(*this); }

  template <int... Positions>
  using if_valid =
      std::enable_if_t<is_vector_size(sizeof...(Positions)) && ((Positions >= 0 && Positions < Count) && ...), int>;

  static constexpr int half_count = padded_size(Count) / 2;

  template <int First, int Stride, class Self, int... Steps>
  static constexpr auto every(Self &whole, std::integer_sequence<int, Steps...>) {
    return whole.template view<(First + Stride * Steps)...>();
  }

public:
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return Count; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * padded_size(Count); }
  static constexpr std::size_t get_count() noexcept { return size(); }
  static constexpr std::size_t get_size() noexcept { return byte_size(); }

  constexpr operator scalar_conversion_t<vec<T, Count>>() const { return self()[0]; }

  template <class To, std::enable_if_t<Count == 1 && (std::is_arithmetic_v<To> || std::is_enum_v<To>), int> = 0,
            class = decltype(static_cast<To>(std::declval<T>()))>
  explicit constexpr operator To() const {
    return static_cast<To>(self()[0]);
  }

  template <class To, rounding_mode Mode = rounding_mode::automatic> vec<To, Count> convert() const {
    const vec<T, Count> source = self();
    vec<To, Count> result{};
    for (int i = 0; i < Count; ++i) result[i] = convert_element<To, Mode>(source[i]);
    return result;
  }

  template <class As> constexpr As as() const {
    static_assert(sizeof(As) == byte_size(), "vec::as needs a type of the same size in bytes");
    return __builtin_bit_cast(As, elementwise::to_value<vec<T, Count>>(self()));
  }

  void store(std::size_t offset, T *address) const {
    for (int i = 0; i < Count; ++i) address[offset * Count + i] = self()[i];
  }

  template <access::address_space Space, access::decorated Decorated>
  void store(std::size_t offset, multi_ptr<T, Space, Decorated> address) const {
    store(offset, address.get());
  }

  template <int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder>
  void store(std::size_t offset, const accessor<T, Dimensions, Mode, Target, Placeholder> &memory) const {
    store(offset, memory.get_pointer());
  }

  template <int... Positions, if_valid<Positions...> = 0> constexpr auto swizzle() {
    return self().template view<Positions...>();
  }

  template <int... Positions, if_valid<Positions...> = 0> constexpr auto swizzle() const {
    return self().template view<Positions...>();
  }

// Declares NAME for constant and mutable objects whose size N is AVAILABLE.
#define RESYCL_PART(NAME, AVAILABLE, ...)                                                                              \
  template <int N = Count, std::enable_if_t<(AVAILABLE), int> = 0> constexpr decltype(auto) NAME() {                   \
    return __VA_ARGS__;                                                                                                \
  }                                                                                                                    \
  template <int N = Count, std::enable_if_t<(AVAILABLE), int> = 0> constexpr decltype(auto) NAME() const {             \
    return __VA_ARGS__;                                                                                                \
  }
#define RESYCL_HALF(NAME, FIRST, STRIDE)                                                                               \
  RESYCL_PART(NAME, N > 1, every<FIRST, STRIDE>(self(), std::make_integer_sequence<int, half_count>()))
#define RESYCL_ELEMENT(NAME, POSITION, AVAILABLE) RESYCL_PART(NAME, N > POSITION && AVAILABLE, self()[POSITION])
#define RESYCL_NUMBERED_ELEMENT(DIGIT) RESYCL_ELEMENT(s##DIGIT, 0x##DIGIT, true)

  RESYCL_HALF(lo, 0, 1)
  RESYCL_HALF(hi, half_count, 1)
  RESYCL_HALF(even, 0, 2)
  RESYCL_HALF(odd, 1, 2)

  RESYCL_ELEMENT(x, 0, N <= 4)
  RESYCL_ELEMENT(y, 1, N <= 4)
  RESYCL_ELEMENT(z, 2, N <= 4)
  RESYCL_ELEMENT(w, 3, N <= 4)
  RESYCL_ELEMENT(r, 0, N == 4)
  RESYCL_ELEMENT(g, 1, N == 4)
  RESYCL_ELEMENT(b, 2, N == 4)
  RESYCL_ELEMENT(a, 3, N == 4)

  RESYCL_NUMBERED_ELEMENT(0)
  RESYCL_NUMBERED_ELEMENT(1)
  RESYCL_NUMBERED_ELEMENT(2)
  RESYCL_NUMBERED_ELEMENT(3)
  RESYCL_NUMBERED_ELEMENT(4)
  RESYCL_NUMBERED_ELEMENT(5)
  RESYCL_NUMBERED_ELEMENT(6)
  RESYCL_NUMBERED_ELEMENT(7)
  RESYCL_NUMBERED_ELEMENT(8)
  RESYCL_NUMBERED_ELEMENT(9)
  RESYCL_NUMBERED_ELEMENT(A)
  RESYCL_NUMBERED_ELEMENT(B)
  RESYCL_NUMBERED_ELEMENT(C)
  RESYCL_NUMBERED_ELEMENT(D)
  RESYCL_NUMBERED_ELEMENT(E)
  RESYCL_NUMBERED_ELEMENT(F)

#undef RESYCL_PART
#undef RESYCL_HALF
#undef RESYCL_ELEMENT
#undef RESYCL_NUMBERED_ELEMENT
};

} // namespace sycl::detail
