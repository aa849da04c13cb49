// sycl::bit_cast, and the integer types that hold another type's bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#if __cplusplus >= 202002L
#include <bit>
#endif

namespace sycl {

#ifdef __cpp_lib_bit_cast
using std::bit_cast;
#else
template <
    class To, class From,
    std::enable_if_t<
        sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> && std::is_trivially_copyable_v<From>, int> = 0>
constexpr To bit_cast(const From &from) noexcept {
  return __builtin_bit_cast(To, from);
}
#endif

namespace detail {

template <std::size_t Size>
using signed_of_size_t = std::conditional_t<
    Size == 1, std::int8_t,
    std::conditional_t<Size == 2, std::int16_t, std::conditional_t<Size == 4, std::int32_t, std::int64_t>>>;

template <class T> using bits_t = std::make_unsigned_t<signed_of_size_t<sizeof(T)>>;

template <class T> constexpr bool top_bit(T value) noexcept {
  return __builtin_bit_cast(signed_of_size_t<sizeof(T)>, value) < 0;
}

// The floating-point number that lies `steps` representable values further from zero.
template <class Float> constexpr Float step_from_zero(Float value, int steps) noexcept {
  return __builtin_bit_cast(Float, static_cast<bits_t<Float>>(__builtin_bit_cast(bits_t<Float>, value) + steps));
}

} // namespace detail
} // namespace sycl
