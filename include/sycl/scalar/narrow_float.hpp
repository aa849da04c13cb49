// What the 16-bit floating-point classes share. They compare, and mix with wider types, by converting to float.
#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <limits>
#include <type_traits>

namespace sycl::detail {

// The built-in type in which a scalar is computed.
template <class T> using widened_t = std::conditional_t<std::is_class_v<T>, float, T>;

namespace narrow {

// Float has the four binary arithmetic operators.
template <class Float> class narrow_float {
  constexpr Float &self() noexcept { return static_cast<Float &>(*this); }

public:
  constexpr Float &operator+=(Float other) noexcept { return self() = self() + other; }
  constexpr Float &operator-=(Float other) noexcept { return self() = self() - other; }
  constexpr Float &operator*=(Float other) noexcept { return self() = self() * other; }
  constexpr Float &operator/=(Float other) noexcept { return self() = self() / other; }
  constexpr Float &operator++() noexcept { return *this += 1.0f; }
  constexpr Float &operator--() noexcept { return *this -= 1.0f; }

  constexpr Float operator++(int) noexcept {
    const Float old = self();
    ++*this;
    return old;
  }

  constexpr Float operator--(int) noexcept {
    const Float old = self();
    --*this;
    return old;
  }

  constexpr Float operator+() const noexcept { return static_cast<const Float &>(*this); }
  constexpr Float operator-() const noexcept { return -static_cast<float>(static_cast<const Float &>(*this)); }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &output, const Float &value) {
    return output << static_cast<float>(value);
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &input, Float &value) {
    float wide = 0;
    input >> wide;
    value = wide;
    return input;
  }
};

// std::numeric_limits for an IEEE 754 format of 16 bits, `Digits - 1` of which hold the fraction.
template <class Float, int Digits> class limits : public std::numeric_limits<float> {
  static constexpr int fraction_bits = Digits - 1;
  static constexpr int bias = (1 << (14 - fraction_bits)) - 1;
  static constexpr int infinity_bits = (2 * bias + 1) << fraction_bits;
  static constexpr double decimal_digits_per_bit = 0.30102999566398120;

  static constexpr Float from_bits(int bits) noexcept {
    return __builtin_bit_cast(Float, static_cast<unsigned short>(bits));
  }

public:
  static constexpr int digits = Digits;
  static constexpr int digits10 = static_cast<int>(fraction_bits * decimal_digits_per_bit);
  static constexpr int max_digits10 = static_cast<int>(digits * decimal_digits_per_bit) + 2;
  static constexpr int min_exponent = 2 - bias;
  static constexpr int max_exponent = bias + 1;
  static constexpr int min_exponent10 = static_cast<int>((min_exponent - 1) * decimal_digits_per_bit);
  static constexpr int max_exponent10 = static_cast<int>(max_exponent * decimal_digits_per_bit);

  static constexpr Float min() noexcept { return from_bits(1 << fraction_bits); }
  static constexpr Float max() noexcept { return from_bits(infinity_bits - 1); }
  static constexpr Float lowest() noexcept { return -max(); }
  static constexpr Float epsilon() noexcept { return from_bits((bias - fraction_bits) << fraction_bits); }
  static constexpr Float round_error() noexcept { return 0.5f; }
  static constexpr Float infinity() noexcept { return from_bits(infinity_bits); }
  static constexpr Float quiet_NaN() noexcept { return from_bits(infinity_bits | 1 << (fraction_bits - 1)); }
  static constexpr Float signaling_NaN() noexcept { return from_bits(infinity_bits | 1 << (fraction_bits - 2)); }
  static constexpr Float denorm_min() noexcept { return from_bits(1); }
};

template <class Float> struct hash {
  std::size_t operator()(Float value) const noexcept { return std::hash<widened_t<Float>>()(value); }
};

} // namespace narrow
} // namespace sycl::detail
