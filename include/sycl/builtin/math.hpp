// The math functions with one result. Half is computed in float.
#pragma once

#include <sycl/builtin/overloads.hpp>
#include <sycl/builtin/scalar_math.hpp>

namespace sycl {

// KIND is the macro for the function's parameters. The device compiler lowers the C library's names on every target.
#define RESYCL_C_MATH(KIND, NAME) RESYCL_FLOAT_##KIND(NAME, __builtin_##NAME##f, __builtin_##NAME, __builtin_##NAME##f)
#define RESYCL_OWN_MATH(KIND, NAME)                                                                                    \
  RESYCL_FLOAT_##KIND(NAME, detail::math::NAME<float>, detail::math::NAME<double>, detail::math::NAME<float>)

RESYCL_C_MATH(UNARY, acos)
RESYCL_C_MATH(UNARY, acosh)
RESYCL_C_MATH(UNARY, asin)
RESYCL_C_MATH(UNARY, asinh)
RESYCL_C_MATH(UNARY, atan)
RESYCL_C_MATH(UNARY, atanh)
RESYCL_C_MATH(UNARY, cbrt)
RESYCL_C_MATH(UNARY, ceil)
RESYCL_C_MATH(UNARY, cos)
RESYCL_C_MATH(UNARY, cosh)
RESYCL_C_MATH(UNARY, erf)
RESYCL_C_MATH(UNARY, erfc)
RESYCL_C_MATH(UNARY, exp)
RESYCL_C_MATH(UNARY, exp2)
RESYCL_C_MATH(UNARY, exp10)
RESYCL_C_MATH(UNARY, expm1)
RESYCL_C_MATH(UNARY, fabs)
RESYCL_C_MATH(UNARY, floor)
RESYCL_C_MATH(UNARY, lgamma)
RESYCL_C_MATH(UNARY, log)
RESYCL_C_MATH(UNARY, log2)
RESYCL_C_MATH(UNARY, log10)
RESYCL_C_MATH(UNARY, log1p)
RESYCL_C_MATH(UNARY, logb)
RESYCL_C_MATH(UNARY, rint)
RESYCL_C_MATH(UNARY, round)
RESYCL_C_MATH(UNARY, sin)
RESYCL_C_MATH(UNARY, sinh)
RESYCL_C_MATH(UNARY, sqrt)
RESYCL_C_MATH(UNARY, tan)
RESYCL_C_MATH(UNARY, tanh)
RESYCL_C_MATH(UNARY, tgamma)
RESYCL_C_MATH(UNARY, trunc)

RESYCL_C_MATH(BINARY, atan2)
RESYCL_C_MATH(BINARY, copysign)
RESYCL_C_MATH(BINARY, fdim)
RESYCL_C_MATH(BINARY, fmax)
RESYCL_C_MATH(BINARY, fmin)
RESYCL_C_MATH(BINARY, fmod)
RESYCL_C_MATH(BINARY, hypot)
RESYCL_C_MATH(BINARY, pow)
RESYCL_C_MATH(BINARY, remainder)
RESYCL_C_MATH(AND_INT, ldexp)

RESYCL_OWN_MATH(UNARY, acospi)
RESYCL_OWN_MATH(UNARY, asinpi)
RESYCL_OWN_MATH(UNARY, atanpi)
RESYCL_OWN_MATH(UNARY, cospi)
RESYCL_OWN_MATH(UNARY, sinpi)
RESYCL_OWN_MATH(UNARY, tanpi)
RESYCL_OWN_MATH(UNARY, rsqrt)
RESYCL_OWN_MATH(BINARY, atan2pi)
RESYCL_OWN_MATH(BINARY, maxmag)
RESYCL_OWN_MATH(BINARY, minmag)
RESYCL_OWN_MATH(BINARY, powr)
RESYCL_OWN_MATH(AND_INT, pown)
RESYCL_OWN_MATH(AND_INT, rootn)
RESYCL_OWN_MATH(TERNARY, mad)

#undef RESYCL_C_MATH
#undef RESYCL_OWN_MATH

RESYCL_FLOAT_BINARY(nextafter, __builtin_nextafterf, __builtin_nextafter, detail::math::half_nextafter)
RESYCL_FLOAT_TERNARY(fma, __builtin_fmaf, __builtin_fma, detail::math::half_fma)

RESYCL_SCALAR_SECOND(fmax, if_floats)
RESYCL_SCALAR_SECOND(fmin, if_floats)

#define RESYCL_ONE_EXPONENT(NAME)                                                                                      \
  template <class X, detail::if_floats<detail::element_t<X>> = 0> detail::value_t<X> NAME(X x, int n) noexcept {       \
    return sycl::NAME(x, detail::with_element_t<X, int>(n));                                                           \
  }
RESYCL_ONE_EXPONENT(ldexp)
RESYCL_ONE_EXPONENT(pown) // DPC++ has this one too.
#undef RESYCL_ONE_EXPONENT

template <class = void> int ilogb(float x) noexcept { return __builtin_ilogbf(x); }
template <class = void> int ilogb(double x) noexcept { return __builtin_ilogb(x); }
template <class = void> int ilogb(half x) noexcept { return __builtin_ilogbf(x); }
RESYCL_ELEMENTWISE(ilogb, if_floats)

template <class = void> half nan(unsigned short code) noexcept { return detail::math::nan<half>(code); }
template <class = void> float nan(unsigned code) noexcept { return detail::math::nan<float>(code); }
template <class = void> double nan(unsigned long code) noexcept { return detail::math::nan<double>(code); }
template <class = void> double nan(unsigned long long code) noexcept { return detail::math::nan<double>(code); }
RESYCL_ELEMENTWISE(nan, if_integers)

} // namespace sycl
