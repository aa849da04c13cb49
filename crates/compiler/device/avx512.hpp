// AVX-512 instructions that LLVM has no portable name for. Each stays a call, for which the CPU target knows the vector
// form.
#pragma once

#include <stdint.h>

#ifdef __AVX512F__
#define INSTRUCTION extern "C" [[gnu::noinline, gnu::const]] inline
#define INSTRUCTIONS(T, Bits, suffix)                                                                                  \
  INSTRUCTION T __resycl_avx512_rsqrt14_##suffix(T x) {                                                                \
    asm("vrsqrt14" #suffix " %0, %0, %0" : "+v"(x));                                                                   \
    return x;                                                                                                          \
  }                                                                                                                    \
  INSTRUCTION T __resycl_avx512_getexp_##suffix(T x) {                                                                 \
    asm("vgetexp" #suffix " %0, %0, %0" : "+v"(x));                                                                    \
    return x;                                                                                                          \
  }                                                                                                                    \
  INSTRUCTION T __resycl_avx512_getmant_##suffix(T x) {                                                                \
    asm("vgetmant" #suffix " $4, %0, %0, %0" : "+v"(x));                                                               \
    return x;                                                                                                          \
  }                                                                                                                    \
  INSTRUCTION T __resycl_avx512_scalef_##suffix(T x, T exponent) {                                                     \
    asm("vscalef" #suffix " %1, %0, %0" : "+v"(x) : "v"(exponent));                                                    \
    return x;                                                                                                          \
  }                                                                                                                    \
  INSTRUCTION T __resycl_avx512_fixupimm_##suffix(T result, T x, Bits table) {                                         \
    asm("vfixupimm" #suffix " $0, %2, %1, %0" : "+v"(result) : "v"(x), "v"(__builtin_bit_cast(T, table)));             \
    return result;                                                                                                     \
  }                                                                                                                    \
  namespace math::avx512 {                                                                                             \
  /* To 14 bits. */                                                                                                    \
  inline T estimate_rsqrt(T x) { return __resycl_avx512_rsqrt14_##suffix(x); }                                         \
  inline T exponent(T x) { return __resycl_avx512_getexp_##suffix(x); }                                                \
  /* From 1 to 2. */                                                                                                   \
  inline T significand(T x) { return __resycl_avx512_getmant_##suffix(x); }                                            \
  inline T scale(T x, T exponent) { return __resycl_avx512_scalef_##suffix(x, exponent); }                             \
  /* Each hexadecimal digit of `table` says what replaces `result` for one class of x. */                              \
  inline T fix_up(T result, T x, Bits table) { return __resycl_avx512_fixupimm_##suffix(result, x, table); }           \
  }

INSTRUCTIONS(float, uint32_t, ss)
INSTRUCTIONS(double, uint64_t, sd)
#endif
