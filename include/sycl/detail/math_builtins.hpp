// The device builtins for the math functions that the C library lacks. Like those of builtins.hpp, the device compiler
// lowers each for every target, and in host code they abort.
#pragma once

#include <sycl/detail/builtins.hpp>

extern "C" {

// With OpenCL's error bounds and edge cases.
#define RESYCL_MATH_BUILTINS(SUFFIX, T)                                                                                \
  RESYCL_BUILTIN(T __resycl_sinpi_##SUFFIX(T))                                                                         \
  RESYCL_BUILTIN(T __resycl_cospi_##SUFFIX(T))                                                                         \
  RESYCL_BUILTIN(T __resycl_tanpi_##SUFFIX(T))                                                                         \
  RESYCL_BUILTIN(T __resycl_asinpi_##SUFFIX(T))                                                                        \
  RESYCL_BUILTIN(T __resycl_acospi_##SUFFIX(T))                                                                        \
  RESYCL_BUILTIN(T __resycl_atanpi_##SUFFIX(T))                                                                        \
  RESYCL_BUILTIN(T __resycl_atan2pi_##SUFFIX(T, T))                                                                    \
  RESYCL_BUILTIN(T __resycl_rsqrt_##SUFFIX(T))                                                                         \
  RESYCL_BUILTIN(T __resycl_pown_##SUFFIX(T, int))                                                                     \
  RESYCL_BUILTIN(T __resycl_powr_##SUFFIX(T, T))                                                                       \
  RESYCL_BUILTIN(T __resycl_rootn_##SUFFIX(T, int))
RESYCL_MATH_BUILTINS(f32, float)
RESYCL_MATH_BUILTINS(f64, double)
#undef RESYCL_MATH_BUILTINS

// The nearest bfloat16, with ties to even.
RESYCL_BUILTIN(float __resycl_to_bfloat16_f32(float))

// As fast as the target can, at the accuracy that it has.
RESYCL_BUILTIN(float __resycl_native_sin_f32(float))
RESYCL_BUILTIN(float __resycl_native_cos_f32(float))
RESYCL_BUILTIN(float __resycl_native_tan_f32(float))
RESYCL_BUILTIN(float __resycl_native_exp_f32(float))
RESYCL_BUILTIN(float __resycl_native_exp2_f32(float))
RESYCL_BUILTIN(float __resycl_native_exp10_f32(float))
RESYCL_BUILTIN(float __resycl_native_log_f32(float))
RESYCL_BUILTIN(float __resycl_native_log2_f32(float))
RESYCL_BUILTIN(float __resycl_native_log10_f32(float))
RESYCL_BUILTIN(float __resycl_native_sqrt_f32(float))
RESYCL_BUILTIN(float __resycl_native_rsqrt_f32(float))
RESYCL_BUILTIN(float __resycl_native_recip_f32(float))
RESYCL_BUILTIN(float __resycl_native_divide_f32(float, float))
RESYCL_BUILTIN(float __resycl_native_powr_f32(float, float))

} // extern "C"
