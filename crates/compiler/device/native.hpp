// Approximations by the hardware, for sycl::native and -ffast-math.
#pragma once

#include "power.hpp"
#include "trigonometric.hpp"

namespace math {

#ifdef __NVPTX__
inline float native_sin(float x) { return __nvvm_sin_approx_ftz_f(x); }
inline float native_cos(float x) { return __nvvm_cos_approx_ftz_f(x); }
inline float native_exp2(float x) { return __nvvm_ex2_approx_ftz_f(x); }
inline float native_log2(float x) { return __nvvm_lg2_approx_ftz_f(x); }
inline float native_sqrt(float x) { return __nvvm_sqrt_approx_ftz_f(x); }
inline float native_rsqrt(float x) { return __nvvm_rsqrt_approx_ftz_f(x); }
inline float native_recip(float x) { return __nvvm_rcp_approx_ftz_f(x); }
#elif defined(__AMDGCN__)
// The instructions count in turns.
inline float turns(float radians) { return __builtin_amdgcn_fractf(radians * (0.5f / pi<float>.high)); }
inline float native_sin(float x) { return copysign(1.0f, x) * __builtin_amdgcn_sinf(turns(abs(x))); }
inline float native_cos(float x) { return __builtin_amdgcn_cosf(turns(abs(x))); }
inline float native_exp2(float x) { return __builtin_amdgcn_exp2f(x); }
inline float native_log2(float x) { return __builtin_amdgcn_logf(x); }
inline float native_sqrt(float x) { return __builtin_amdgcn_sqrtf(x); }
inline float native_rsqrt(float x) { return __builtin_amdgcn_rsqf(x); }
inline float native_recip(float x) { return __builtin_amdgcn_rcpf(x); }
#endif

#ifdef __x86_64__
// The back end makes this an estimate and one Newton step, which has no answer for zero or infinity.
inline float estimate_rsqrt(float x) {
#pragma float_control(precise, off)
  return 1 / __builtin_sqrtf(x);
}

inline float native_rsqrt(float x) {
#ifdef __AVX512F__
  return rsqrt(x);
#else
  return pick(abs(x) < smallest_normal<float>, infinity<float>, estimate_rsqrt(at_most(x, __FLT_MAX__)));
#endif
}

// A CPU has no instructions for the rest, so it uses the ordinary functions.
inline float native_sin(float x) { return sin(x); }
inline float native_cos(float x) { return cos(x); }
inline float native_tan(float x) { return tan(x); }
inline float native_exp(float x) { return exp(x); }
inline float native_exp2(float x) { return exp2(x); }
inline float native_exp10(float x) { return exp10(x); }
inline float native_log(float x) { return log(x); }
inline float native_log2(float x) { return log2(x); }
inline float native_log10(float x) { return log10(x); }
inline float native_sqrt(float x) { return sqrt(x); }
inline float native_recip(float x) { return 1 / x; }
inline float native_divide(float x, float y) { return x / y; }
#else
inline float native_divide(float x, float y) { return x * native_recip(y); }
inline float native_tan(float x) { return native_divide(native_sin(x), native_cos(x)); }
inline float native_exp(float x) { return native_exp2(x * log2_e<float>.high); }
inline float native_exp10(float x) { return native_exp2(x * float(ln_10<double>.high * log2_e<double>.high)); }
inline float native_log(float x) { return native_log2(x) * ln_2<float>.high; }
inline float native_log10(float x) { return native_log2(x) * short_log10_2<float>.value(); }
#endif

inline float native_powr(float x, float y) { return native_exp2(y * native_log2(x)); }

} // namespace math
