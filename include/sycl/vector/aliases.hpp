// float4, mint8 and the like.
#pragma once

#include <sycl/scalar/aliases.hpp>
#include <sycl/vector/marray.hpp>
#include <sycl/vector/vec.hpp>

namespace sycl {

#define RESYCL_SIZED_ALIASES(NAME, TEMPLATE, ELEMENT)                                                                  \
  using NAME##2 = TEMPLATE<ELEMENT, 2>;                                                                                \
  using NAME##3 = TEMPLATE<ELEMENT, 3>;                                                                                \
  using NAME##4 = TEMPLATE<ELEMENT, 4>;                                                                                \
  using NAME##8 = TEMPLATE<ELEMENT, 8>;                                                                                \
  using NAME##16 = TEMPLATE<ELEMENT, 16>;

#define RESYCL_ALIASES(NAME)                                                                                           \
  RESYCL_SIZED_ALIASES(NAME, vec, opencl::cl_##NAME)                                                                   \
  RESYCL_SIZED_ALIASES(m##NAME, marray, opencl::cl_##NAME)                                                             \
  RESYCL_SIZED_ALIASES(cl_##NAME, vec, opencl::cl_##NAME)

RESYCL_ALIASES(char)
RESYCL_ALIASES(uchar)
RESYCL_ALIASES(short)
RESYCL_ALIASES(ushort)
RESYCL_ALIASES(int)
RESYCL_ALIASES(uint)
RESYCL_ALIASES(long)
RESYCL_ALIASES(ulong)
RESYCL_ALIASES(half)
RESYCL_ALIASES(float)
RESYCL_ALIASES(double)
RESYCL_SIZED_ALIASES(mbool, marray, bool)

// SYCL 1.2.1's names, like the cl_ ones.
RESYCL_SIZED_ALIASES(schar, vec, schar)
RESYCL_SIZED_ALIASES(longlong, vec, longlong)
RESYCL_SIZED_ALIASES(ulonglong, vec, ulonglong)

#undef RESYCL_SIZED_ALIASES
#undef RESYCL_ALIASES

} // namespace sycl
