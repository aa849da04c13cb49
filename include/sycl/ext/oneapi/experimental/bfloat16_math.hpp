// sycl_ext_oneapi_bfloat16_math_functions, computed in float.
#pragma once

#include <sycl/builtin/math.hpp>
#include <sycl/builtin/relational.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>

#define SYCL_EXT_ONEAPI_BFLOAT16_MATH_FUNCTIONS 1

namespace sycl::detail {
template <class... Ts> using if_bfloat16s = std::enable_if_t<all_same_v<ext::oneapi::bfloat16, Ts...>, int>;
}

namespace sycl::ext::oneapi::experimental {

#define RESYCL_BFLOAT16_MATH(RESULT, NAME, FOR_FLOAT)                                                                  \
  template <class X, class... Rest, sycl::detail::if_bfloat16s<X, Rest...> = 0>                                        \
  auto NAME(X x, Rest... rest) noexcept -> decltype(RESULT(FOR_FLOAT(float{x}, float{rest}...))) {                     \
    return FOR_FLOAT(float{x}, float{rest}...);                                                                        \
  }                                                                                                                    \
  RESYCL_ELEMENTWISE(NAME, if_bfloat16s)
#define RESYCL_ROUNDED_MATH(NAME) RESYCL_BFLOAT16_MATH(bfloat16, NAME, sycl::NAME)

RESYCL_BFLOAT16_MATH(bool, isnan, sycl::isnan)
RESYCL_BFLOAT16_MATH(bfloat16, fma, sycl::detail::math::narrow_fma)
RESYCL_ROUNDED_MATH(ceil)
RESYCL_ROUNDED_MATH(cos)
RESYCL_ROUNDED_MATH(exp)
RESYCL_ROUNDED_MATH(exp2)
RESYCL_ROUNDED_MATH(exp10)
RESYCL_ROUNDED_MATH(fabs)
RESYCL_ROUNDED_MATH(floor)
RESYCL_ROUNDED_MATH(fmax)
RESYCL_ROUNDED_MATH(fmin)
RESYCL_ROUNDED_MATH(log)
RESYCL_ROUNDED_MATH(log2)
RESYCL_ROUNDED_MATH(log10)
RESYCL_ROUNDED_MATH(rint)
RESYCL_ROUNDED_MATH(rsqrt)
RESYCL_ROUNDED_MATH(sin)
RESYCL_ROUNDED_MATH(sqrt)
RESYCL_ROUNDED_MATH(trunc)

#undef RESYCL_BFLOAT16_MATH
#undef RESYCL_ROUNDED_MATH

} // namespace sycl::ext::oneapi::experimental
