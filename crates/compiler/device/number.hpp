// The formats of float and double, and what the target can do with them.
//
// The CPU target runs this library's functions in SIMD lanes. So common paths have no tables and no branches: both
// sides of a choice are computed, and `pick` takes one.
#pragma once

#include "avx512.hpp"

#include <stdint.h>

// Stays a call, so it must take and return scalars.
#define SLOW_PATH [[gnu::noinline, gnu::const]] static
#define UNLIKELY(condition) __builtin_expect(condition, false)

namespace math {

#if defined(__x86_64__) && !defined(__FMA__)
constexpr bool has_fma_and_rounding = false;
#else
constexpr bool has_fma_and_rounding = true;
#endif

#if defined(__AVX512F__) || defined(__AMDGCN__)
constexpr bool has_ldexp = true;
#else
constexpr bool has_ldexp = false;
#endif

using uint128_t = unsigned __int128;

template <class T> constexpr bool is_float = sizeof(T) == sizeof(float);
template <class T> constexpr T by_type(double for_float, double for_double) {
  return T(is_float<T> ? for_float : for_double);
}

template <class T> using Bits = unsigned _BitInt(sizeof(T) * 8);
template <class T> constexpr int fraction_bits = is_float<T> ? 23 : 52;
template <class T> constexpr int exponent_bias = is_float<T> ? 127 : 1023;
template <class T> constexpr T epsilon = by_type<T>(0x1p-23, 0x1p-52);
template <class T> constexpr T smallest_normal = by_type<T>(0x1p-126, 0x1p-1022);
template <class T> constexpr T infinity = T(__builtin_inf());
template <class T> constexpr T not_a_number = T(__builtin_nan(""));

template <class T> constexpr Bits<T> to_bits(T x) { return __builtin_bit_cast(Bits<T>, x); }
template <class T> constexpr T from_bits(Bits<T> bits) { return __builtin_bit_cast(T, bits); }

template <class T> T pick(bool condition, T then, T otherwise) { return condition ? then : otherwise; }
template <class T> T abs(T x) { return __builtin_elementwise_abs(x); }
template <class T> T sqrt(T x) { return __builtin_elementwise_sqrt(x); }
template <class T> T copysign(T x, T sign) { return __builtin_elementwise_copysign(x, sign); }
template <class T> bool is_nan(T x) { return x != x; }
template <class T> bool is_infinite(T x) { return abs(x) == infinity<T>; }
template <class T> bool is_finite(T x) { return abs(x) < infinity<T>; }
template <class T> bool is_finite_nonzero(T x) { return is_finite(x) & (x != 0); }
template <class T> bool has_sign_bit(T x) { return __builtin_signbit(x); }

// These three keep a NaN in x.
template <class T> T at_most(T x, T limit) { return pick(x > limit, limit, x); }
template <class T> T at_least(T x, T limit) { return pick(x < limit, limit, x); }
template <class T> T clamp(T x, T low, T high) { return at_most(at_least(x, low), high); }

// a * b + c, with one rounding or two.
template <class T> T multiply_add(T a, T b, T c) {
  if constexpr (has_fma_and_rounding) return __builtin_elementwise_fma(a, b, c);
  return a * b + c;
}

// The constant term comes first. A long polynomial runs as two chains, to halve its latency.
template <class T, int count> [[gnu::always_inline]] inline T polynomial(T x, const T (&terms)[count]) {
  const auto chain = [&](T step, int first, int stride) __attribute__((always_inline)) {
    int index = first + (count - 1 - first) / stride * stride;
    T sum = terms[index];
#pragma unroll
    while ((index -= stride) >= first) sum = multiply_add(sum, step, terms[index]);
    return sum;
  };
  if constexpr (count < 10)
    return chain(x, 0, 1);
  else
    return multiply_add(multiply_add(multiply_add(chain(x * x, 3, 2), x, chain(x * x, 2, 2)), x, terms[1]), x,
                        terms[0]);
}

// A small whole number in both forms.
template <class T> struct Whole {
  T real;
  int integer;
};

// The whole number nearest to a * b, if that is below 2^22 for float or 2^31 for double. Adding a large number rounds
// away the fraction and leaves the integer in the low bits.
template <class T> Whole<T> nearest_whole(T a, T b) {
  constexpr T shifter = T(1.5) / epsilon<T>;
  const T shifted = multiply_add(a, b, shifter);
  return {shifted - shifter, int(uint32_t(to_bits(shifted) - to_bits(shifter)))};
}

// For the exponent of a normal number.
template <class T> T power_of_two(int exponent) {
  return from_bits<T>(Bits<T>(unsigned(exponent) + exponent_bias<T>) << fraction_bits<T>);
}

// x * 2^exponent with one rounding, for x near 1 and an exponent of up to nearly twice the normal range.
template <class T> T scale(T x, int exponent) {
  if constexpr (has_ldexp) return is_float<T> ? __builtin_ldexpf(x, exponent) : T(__builtin_ldexp(x, exponent));
  const int half = exponent >> 1;
  return x * power_of_two<T>(half) * power_of_two<T>(exponent - half);
}

// significand * 2^exponent.
template <class T> struct Scaled {
  T significand;
  int exponent;

  T value() const { return scale(significand, exponent); }
};

// For a positive, finite x. The significand is at least `lowest`, which is from 1/2 to 1, and less than twice that.
template <class T> Scaled<T> decompose(T x, T lowest) {
  const bool is_subnormal = x < smallest_normal<T>;
  const Bits<T> offset = to_bits(pick(is_subnormal, x / epsilon<T>, x)) - to_bits(lowest);
  const int high_word = int(uint32_t(offset >> (sizeof(T) * 8 - 32)));
  const int exponent = (high_word >> (fraction_bits<T> % 32)) - pick(is_subnormal, fraction_bits<T>, 0);
  return {from_bits<T>((offset & ((Bits<T>(1) << fraction_bits<T>)-1)) + to_bits(lowest)), exponent};
}

} // namespace math
