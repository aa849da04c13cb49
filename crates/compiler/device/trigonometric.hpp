// Sine, cosine and tangent. Each splits its argument into quarter turns and a rest of at most an eighth of a turn.
#pragma once

#include "coefficients.hpp"
#include "rounding.hpp"

namespace math {

enum class Ratio { sine, cosine, tangent };

template <class T> struct Angle {
  int quarters;
  T rest;

  T sine_after(unsigned more_quarters) const {
    const unsigned turned = unsigned(quarters) + more_quarters;
    const T square = rest * rest;
    const T sine = multiply_add(rest * square, sin_polynomial(square), rest);
    const T unsigned_result = pick(turned % 2 == 0, sine, multiply_add(square, cos_polynomial(square), T(1)));
    return pick((turned & 2) == 0, unsigned_result, -unsigned_result);
  }

  T ratio(Ratio which) const {
    return which == Ratio::tangent ? sine_after(0) / sine_after(1) : sine_after(which == Ratio::cosine);
  }
};

// Payne and Hanek's reduction: only 192 bits of 2 / pi matter, as earlier ones give whole turns.
inline Angle<double> reduce_large_angle(double x) {
  const auto [digits, exponent] = digits_of(x);
  const int first_word = (exponent + 62) / 64, shift = (exponent + 62) % 64;
  uint64_t words[4] = {};
#pragma unroll
  for (int first = 0; first <= 16; ++first)
#pragma unroll
    for (int i = 0; i < 4; ++i) words[i] = pick(first == first_word, two_over_pi_words[first + i], words[i]);
  const auto times_window = [&](int i) {
    return uint128_t(digits) * (words[i] << shift | words[i + 1] >> 1 >> (63 - shift));
  };
  const uint128_t turns = (times_window(0) << 64) + times_window(1) + (times_window(2) >> 64);
  const __int128 rest = __int128(turns << 2);
  const auto piece = [&](int position) { return double(int64_t(rest >> position) & ((int64_t(1) << 43) - 1)); };
  const Wide<double> quarters =
      exact_sum(double(int64_t(rest >> 86)) * 0x1p-42, piece(43) * 0x1p-85) + Wide<double>{piece(0) * 0x1p-128};
  return {int((turns + (uint128_t(1) << 125)) >> 126), (quarters * pi<double>).value() / 2};
}

SLOW_PATH double ratio_of_large_angle(double x, int which) {
  if (is_infinite(x)) return not_a_number<double>;
  const Angle<double> angle = reduce_large_angle(abs(x));
  return (x < 0 ? Angle<double>{-angle.quarters, -angle.rest} : angle).ratio(Ratio(which));
}

template <Ratio which, class T> T ratio_of_radians(T x) {
  const Whole<T> n = nearest_whole(x, 2 / pi<T>.high);
  const T rest =
      multiply_add(n.real, -pi_rest<T> / 2, residual(n.real, -pi<T>.low / 2, residual(n.real, -pi<T>.high / 2, x)));
  T result = Angle<T>{n.integer, rest}.ratio(which);
  if constexpr (which != Ratio::cosine) result = pick(x == 0, x, result);
  if (UNLIKELY(abs(x) > by_type<T>(0x1p16, 0x1p30))) result = T(ratio_of_large_angle(x, int(which)));
  return result;
}

template <class T> T sin(T x) { return ratio_of_radians<Ratio::sine>(x); }
template <class T> T cos(T x) { return ratio_of_radians<Ratio::cosine>(x); }
template <class T> T tan(T x) { return ratio_of_radians<Ratio::tangent>(x); }

template <class T> Angle<T> reduce_half_turns(T x) {
  const T within_turn = x - 2 * rint(x / 2);
  const Whole<T> n = nearest_whole(within_turn, T(2));
  const T rest = within_turn - n.real / 2;
  return {n.integer, multiply_add(rest, pi<T>.high, rest * pi<T>.low)};
}

template <class T> T sinpi(T x) {
  const T result = reduce_half_turns(x).ratio(Ratio::sine);
  return pick(result == 0, copysign(T(0), x), result);
}

// Adding zero makes a zero positive.
template <class T> T cospi(T x) { return reduce_half_turns(x).ratio(Ratio::cosine) + 0; }
template <class T> T tanpi(T x) { return sinpi(x) / cospi(x); }

} // namespace math
