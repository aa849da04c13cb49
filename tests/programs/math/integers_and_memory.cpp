// 128-bit arithmetic, 16-bit floats, and the parts of <cstdlib> and <cstring> that kernels may call.
#include "measure.hpp"

#include <cstring>

using Unsigned = unsigned __int128;

// The condition, in `input`, holds on the device for every input.
#define HOLDS(inputs, ...)                                                                                             \
  {                                                                                                                    \
    Tally tally(#__VA_ARGS__, sizeof(inputs[0]), 0);                                                                   \
    int index = 0;                                                                                                     \
    for (int held : on_device(inputs, [](auto input) -> int { return __VA_ARGS__; }))                                  \
      tally.add(!held, index++, 0, held, 1);                                                                           \
  }

Unsigned random_wide() { return (Unsigned(random_bits()) << 64 | random_bits()) >> random_bits() % 128; }

long double to_real(Unsigned x) { return std::uint64_t(x >> 64) * 0x1p64L + std::uint64_t(x); }

template <class T> bool divides(T a, T b) {
  const T quotient = a / b, rest = a % b;
  const auto size = [](T x) { return x < 0 ? -Unsigned(x) : Unsigned(x); };
  return quotient * b + rest == a && size(rest) < size(b) && (rest == 0 || (rest < 0) == (a < 0));
}

void wide_integers() {
  std::vector<Pair<Unsigned>> pairs = {{~Unsigned(0), 1}, {~Unsigned(0), ~Unsigned(0)}, {0, 5}};
  for (int i = 0; i < samples; ++i) pairs.push_back({random_wide(), random_wide() | 1});
  HOLDS(pairs, divides(input.x, input.y));
  HOLDS(pairs, divides<__int128>(-(input.x >> 1), input.y) && divides<__int128>(input.x >> 1, -input.y));
  HOLDS(pairs, std::div(-int(input.x % 1000), 7).rem == -int(input.x % 1000 % 7));
  HOLDS(pairs, std::ldiv(long(input.x >> 65), 7).quot == long(input.x >> 65) / 7);
  HOLDS(pairs, std::abs(-int(input.x % 1000)) == std::labs(long(input.x % 1000)));
}

template <class T> void wide_conversions() {
  std::vector<Unsigned> integers;
  for (int i = 0; i < samples; ++i) integers.push_back(random_wide() >> 2);
  const auto reals = on_device(integers, [](Unsigned x) { return Pair<T>{T(x), T(-__int128(x))}; });
  const auto back =
      on_device(reals, [](Pair<T> real) { return Pair<Unsigned>{Unsigned(real.x), Unsigned(-__int128(real.y))}; });
  Tally tally("128-bit conversions", sizeof(T), 0.5);
  for (int i = 0; i < samples; ++i) {
    const long double exact = to_real(integers[i]);
    const bool returns = to_real(back[i].x) == reals[i].x && back[i].y == back[i].x;
    tally.add(returns ? error_in_ulps(reals[i].x, exact, exact) : HUGE_VALL, exact, 0, reals[i].x, exact);
  }
}

long double nearest_half(long double x) {
  const long double unit = ldexpl(1, ilogbl(fminl(fmaxl(fabsl(x), 0x1p-14L), 0x1p15L)) - 10),
                    nearest = rintl(x / unit) * unit;
  return fabsl(nearest) > 65504 ? x * HUGE_VALL : nearest;
}

template <class T> void half_precision() { MEASURE("rounding to half", 0, 70000, _Float16(x), nearest_half(x)); }

void memory() {
  struct Text {
    char letters[16];
    std::size_t length;
  };
  std::vector<Text> texts;
  for (std::size_t length = 1; length < 15; ++length) {
    texts.push_back({"abcdefghijklmn\xff", length});
    texts.back().letters[length] = 0;
  }
  HOLDS(texts, std::strlen(input.letters) == input.length);
  HOLDS(texts, std::memchr(input.letters, 'd', input.length) == (input.length > 3 ? input.letters + 3 : nullptr));
  HOLDS(texts, (std::memcmp(input.letters, "abc\xff____________", input.length) < 0) == (input.length > 3));
  HOLDS(texts, (std::strcmp(input.letters, "abc") > 0) == (input.length > 3));
  HOLDS(texts, (std::strncmp(input.letters, "abcx", input.length) == 0) == (input.length <= 3));
  HOLDS(texts, std::memmove(input.letters + 1, input.letters, input.length) &&
                   input.letters[input.length] == char('a' + input.length - 1));
  HOLDS(texts, std::memset(input.letters, 'z', input.length) && input.letters[input.length - 1] == 'z' &&
                   input.letters[input.length] == 0);
  HOLDS(texts, std::memcpy(input.letters, "ABCDEFGHIJKLMNO", input.length) &&
                   input.letters[input.length - 1] == char('A' + input.length - 1));
}

int main() {
  wide_integers();
  wide_conversions<float>();
  wide_conversions<double>();
  half_precision<float>();
  half_precision<double>();
  memory();
  return failures != 0;
}
