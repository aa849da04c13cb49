// The fast, less accurate math functions of sycl::native and sycl::half_precision.
#pragma once

#include <sycl/builtin/math.hpp>

namespace sycl {
namespace native {

// PARAMETERS and ARGUMENTS are lists in parentheses.
#define RESYCL_NATIVE(NAME, PARAMETERS, ARGUMENTS, ON_HOST)                                                            \
  template <class = void> float NAME PARAMETERS noexcept {                                                             \
    if (__resycl_is_device()) return __resycl_native_##NAME##_f32 ARGUMENTS;                                           \
    return ON_HOST;                                                                                                    \
  }                                                                                                                    \
  RESYCL_ELEMENTWISE(NAME, if_singles)
#define RESYCL_NATIVE_UNARY(NAME) RESYCL_NATIVE(NAME, (float x), (x), sycl::NAME(x))

RESYCL_NATIVE_UNARY(cos)
RESYCL_NATIVE_UNARY(exp)
RESYCL_NATIVE_UNARY(exp2)
RESYCL_NATIVE_UNARY(exp10)
RESYCL_NATIVE_UNARY(log)
RESYCL_NATIVE_UNARY(log2)
RESYCL_NATIVE_UNARY(log10)
RESYCL_NATIVE_UNARY(rsqrt)
RESYCL_NATIVE_UNARY(sin)
RESYCL_NATIVE_UNARY(sqrt)
RESYCL_NATIVE_UNARY(tan)
RESYCL_NATIVE(recip, (float x), (x), 1 / x)
RESYCL_NATIVE(divide, (float x, float y), (x, y), x / y)
RESYCL_NATIVE(powr, (float x, float y), (x, y), sycl::powr(x, y))

#undef RESYCL_NATIVE
#undef RESYCL_NATIVE_UNARY

} // namespace native

// These promise 8192 ulp. A GPU's own logarithms and trigonometry miss that near their roots.
namespace half_precision {

using native::divide, native::exp, native::exp10, native::exp2, native::recip, native::rsqrt, native::sqrt;

#define RESYCL_ACCURATE_UNARY(NAME)                                                                                    \
  template <class = void> float NAME(float x) noexcept { return sycl::NAME(x); }                                       \
  RESYCL_ELEMENTWISE(NAME, if_singles)
RESYCL_ACCURATE_UNARY(cos)
RESYCL_ACCURATE_UNARY(log)
RESYCL_ACCURATE_UNARY(log2)
RESYCL_ACCURATE_UNARY(log10)
RESYCL_ACCURATE_UNARY(sin)
RESYCL_ACCURATE_UNARY(tan)
#undef RESYCL_ACCURATE_UNARY

template <class = void> float powr(float x, float y) noexcept { return sycl::powr(x, y); }
RESYCL_ELEMENTWISE(powr, if_singles)

} // namespace half_precision
} // namespace sycl
