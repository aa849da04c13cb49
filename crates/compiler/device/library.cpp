// The routines that src/math calls, for float and double.

#include "complex.hpp"
#include "conversion.hpp"
#include "native.hpp"
#include "remainder.hpp"
#include "special.hpp"

using namespace math;

#define ROUTINE(name) __resycl_math_##name
#define BOTH_PRECISIONS(DEFINE, name) DEFINE(name, float, ROUTINE(name##_f32)) DEFINE(name, double, ROUTINE(name##_f64))
#define FLOAT_ONLY(DEFINE, name) DEFINE(name, float, ROUTINE(name##_f32))

// Applies EACH(DEFINE, name) to each name.
#define PARENTHESES ()
#define RESCAN_4(...) RESCAN(RESCAN(RESCAN(RESCAN(__VA_ARGS__))))
#define RESCAN(...) __VA_ARGS__
#define FOR_ALL(...) RESCAN_4(RESCAN_4(RESCAN_4(FOR_FIRST(__VA_ARGS__))))
#define FOR_FIRST(EACH, DEFINE, name, ...)                                                                             \
  EACH(DEFINE, name) __VA_OPT__(FOR_REST PARENTHESES(EACH, DEFINE, __VA_ARGS__))
#define FOR_REST() FOR_FIRST

#define EXPORT extern "C"
#define UNARY(name, T, symbol)                                                                                         \
  EXPORT auto symbol(T x) { return math::name(x); }
#define BINARY(name, T, symbol)                                                                                        \
  EXPORT auto symbol(T x, T y) { return math::name(x, y); }
#define WITH_INT(name, T, symbol)                                                                                      \
  EXPORT T symbol(T x, int n) { return math::name(x, n); }
#define WITH_LONG(name, T, symbol)                                                                                     \
  EXPORT T symbol(T x, long n) { return math::name(x, n); }
#define TERNARY(name, T, symbol)                                                                                       \
  EXPORT T symbol(T x, T y, T z) { return math::name(x, y, z); }
#define FROM_INTEGER(name, T, symbol)                                                                                  \
  EXPORT T symbol(uint128_t x) { return math::name<T>(x); }
#define TO_INTEGER(name, T, symbol)                                                                                    \
  EXPORT uint128_t symbol(T x) { return to_integer(x); }
#define PACKED_UNARY(name, T, symbol)                                                                                  \
  EXPORT void symbol(const Complex<T> *z, decltype(math::name(*z)) *result) { *result = math::name(*z); }
#define PACKED_BINARY(name, T, symbol)                                                                                 \
  EXPORT void symbol(const Complex<T> *z, Complex<T> *result) { *result = math::name(z[0], z[1]); }

// clang-format off
FOR_ALL(BOTH_PRECISIONS, UNARY, ceil, floor, rint, round, trunc, fraction, significand, exponent, ilogb, logb)
FOR_ALL(BOTH_PRECISIONS, UNARY, exp, exp2, exp10, expm1, log, log2, log10, log1p, cbrt, rsqrt)
FOR_ALL(BOTH_PRECISIONS, UNARY, sin, cos, tan, sinpi, cospi, tanpi, asin, acos, atan, asinpi, acospi, atanpi)
FOR_ALL(BOTH_PRECISIONS, UNARY, sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc, lgamma, tgamma, gamma_sign)
FOR_ALL(BOTH_PRECISIONS, BINARY, atan2, atan2pi, fdim, fmod, hypot, nextafter, pow, powr, quotient, remainder)
FOR_ALL(BOTH_PRECISIONS, WITH_INT, ldexp, pown, rootn)
FOR_ALL(BOTH_PRECISIONS, WITH_LONG, scalbln)
FOR_ALL(BOTH_PRECISIONS, TERNARY, fma)
FOR_ALL(BOTH_PRECISIONS, FROM_INTEGER, sitofp, uitofp)
FOR_ALL(BOTH_PRECISIONS, TO_INTEGER, fptosi, fptoui)
FOR_ALL(BOTH_PRECISIONS, PACKED_UNARY, cabs, carg, cproj, cexp, clog, csqrt, csin, ccos, ctan, csinh, ccosh, ctanh)
FOR_ALL(BOTH_PRECISIONS, PACKED_UNARY, casin, cacos, catan, casinh, cacosh, catanh)
FOR_ALL(BOTH_PRECISIONS, PACKED_BINARY, multiply, divide, cpow)
FOR_ALL(FLOAT_ONLY, UNARY, native_sin, native_cos, native_tan, native_exp, native_exp2, native_exp10)
FOR_ALL(FLOAT_ONLY, UNARY, native_log, native_log2, native_log10, native_sqrt, native_rsqrt, native_recip)
FOR_ALL(FLOAT_ONLY, UNARY, to_bfloat16)
FOR_ALL(FLOAT_ONLY, BINARY, native_divide, native_powr)
// clang-format on

EXPORT uint128_t ROUTINE(udiv_i128)(uint128_t a, uint128_t b) { return divide_unsigned(a, b).quotient; }
EXPORT uint128_t ROUTINE(urem_i128)(uint128_t a, uint128_t b) { return divide_unsigned(a, b).rest; }
EXPORT uint128_t ROUTINE(sdiv_i128)(__int128 a, __int128 b) { return divide_signed(a, b).quotient; }
EXPORT uint128_t ROUTINE(srem_i128)(__int128 a, __int128 b) { return divide_signed(a, b).rest; }
EXPORT void ROUTINE(div_i32)(const int *x, QuotientAndRest<int> *result) { *result = {x[0] / x[1], x[0] % x[1]}; }
EXPORT void ROUTINE(div_i64)(const long *x, QuotientAndRest<long> *result) { *result = {x[0] / x[1], x[0] % x[1]}; }

using Bytes = const unsigned char *;

EXPORT int ROUTINE(memcmp)(Bytes a, Bytes b, uint64_t size) {
  for (uint64_t i = 0; i < size; ++i)
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}

EXPORT Bytes ROUTINE(memchr)(Bytes bytes, int wanted, uint64_t size) {
  for (uint64_t i = 0; i < size; ++i)
    if (bytes[i] == uint8_t(wanted)) return bytes + i;
  return nullptr;
}

EXPORT uint64_t ROUTINE(strlen)(Bytes text) {
  uint64_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}

EXPORT int ROUTINE(strncmp)(Bytes a, Bytes b, uint64_t size) {
  for (uint64_t i = 0; i < size; ++i)
    if (a[i] != b[i] || a[i] == 0) return a[i] - b[i];
  return 0;
}

EXPORT int ROUTINE(strcmp)(Bytes a, Bytes b) { return ROUTINE(strncmp)(a, b, UINT64_MAX); }

#ifdef __x86_64__
// The back end calls these by name.
EXPORT float __extendhfsf2(_Float16 x) { return from_half(__builtin_bit_cast(uint16_t, x)); }
EXPORT _Float16 __truncdfhf2(double x) { return __builtin_bit_cast(_Float16, to_narrow_float(x, 10)); }
EXPORT _Float16 __truncsfhf2(float x) { return __truncdfhf2(x); }
// A bfloat is returned in the same register as a half, and the back end would convert it on the way.
EXPORT _Float16 __truncdfbf2(double x) { return __builtin_bit_cast(_Float16, to_narrow_float(x, 7)); }
EXPORT _Float16 __truncsfbf2(float x) { return __truncdfbf2(x); }
#endif
