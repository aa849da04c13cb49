// xy(), wzyx(), bgra() and the like. Only a program that defines SYCL_SIMPLE_SWIZZLES pays for their number.
#pragma once

#include <sycl/vector/vector_interface.hpp>

namespace sycl::detail {

#define RESYCL_SWIZZLE(NAME, ...)                                                                                      \
  constexpr auto NAME() { return static_cast<Derived *>(this)->template swizzle<__VA_ARGS__>(); }                      \
  constexpr auto NAME() const { return static_cast<const Derived *>(this)->template swizzle<__VA_ARGS__>(); }

// Each macro adds one letter, from the alphabet A B C D, to the name so far. WITH_C and WITH_D keep or drop the names
// that use the last two letters.
#define RESYCL_KEEP(...) __VA_ARGS__
#define RESYCL_DROP(...)

#define RESYCL_FOURTH_LETTER(A, B, C, D, WITH_C, WITH_D, NAME, ...)                                                    \
  RESYCL_SWIZZLE(NAME, __VA_ARGS__)                                                                                    \
  RESYCL_SWIZZLE(NAME##A, __VA_ARGS__, 0)                                                                              \
  RESYCL_SWIZZLE(NAME##B, __VA_ARGS__, 1)                                                                              \
  WITH_C(RESYCL_SWIZZLE(NAME##C, __VA_ARGS__, 2))                                                                      \
  WITH_D(RESYCL_SWIZZLE(NAME##D, __VA_ARGS__, 3))

#define RESYCL_THIRD_LETTER(A, B, C, D, WITH_C, WITH_D, NAME, ...)                                                     \
  RESYCL_SWIZZLE(NAME, __VA_ARGS__)                                                                                    \
  RESYCL_FOURTH_LETTER(A, B, C, D, WITH_C, WITH_D, NAME##A, __VA_ARGS__, 0)                                            \
  RESYCL_FOURTH_LETTER(A, B, C, D, WITH_C, WITH_D, NAME##B, __VA_ARGS__, 1)                                            \
  WITH_C(RESYCL_FOURTH_LETTER(A, B, C, D, WITH_C, WITH_D, NAME##C, __VA_ARGS__, 2))                                    \
  WITH_D(RESYCL_FOURTH_LETTER(A, B, C, D, WITH_C, WITH_D, NAME##D, __VA_ARGS__, 3))

#define RESYCL_SECOND_LETTER(A, B, C, D, WITH_C, WITH_D, NAME, POSITION)                                               \
  RESYCL_THIRD_LETTER(A, B, C, D, WITH_C, WITH_D, NAME##A, POSITION, 0)                                                \
  RESYCL_THIRD_LETTER(A, B, C, D, WITH_C, WITH_D, NAME##B, POSITION, 1)                                                \
  WITH_C(RESYCL_THIRD_LETTER(A, B, C, D, WITH_C, WITH_D, NAME##C, POSITION, 2))                                        \
  WITH_D(RESYCL_THIRD_LETTER(A, B, C, D, WITH_C, WITH_D, NAME##D, POSITION, 3))

#define RESYCL_ALL_SWIZZLES(A, B, C, D, WITH_C, WITH_D)                                                                \
  RESYCL_SECOND_LETTER(A, B, C, D, WITH_C, WITH_D, A, 0)                                                               \
  RESYCL_SECOND_LETTER(A, B, C, D, WITH_C, WITH_D, B, 1)                                                               \
  WITH_C(RESYCL_SECOND_LETTER(A, B, C, D, WITH_C, WITH_D, C, 2))                                                       \
  WITH_D(RESYCL_SECOND_LETTER(A, B, C, D, WITH_C, WITH_D, D, 3))

template <class Derived> class simple_swizzles<Derived, 2> {
public:
  RESYCL_ALL_SWIZZLES(x, y, z, w, RESYCL_DROP, RESYCL_DROP)
};

template <class Derived> class simple_swizzles<Derived, 3> {
public:
  RESYCL_ALL_SWIZZLES(x, y, z, w, RESYCL_KEEP, RESYCL_DROP)
};

template <class Derived> class simple_swizzles<Derived, 4> {
public:
  RESYCL_ALL_SWIZZLES(x, y, z, w, RESYCL_KEEP, RESYCL_KEEP)
  RESYCL_ALL_SWIZZLES(r, g, b, a, RESYCL_KEEP, RESYCL_KEEP)
};

#undef RESYCL_SWIZZLE
#undef RESYCL_KEEP
#undef RESYCL_DROP
#undef RESYCL_FOURTH_LETTER
#undef RESYCL_THIRD_LETTER
#undef RESYCL_SECOND_LETTER
#undef RESYCL_ALL_SWIZZLES

} // namespace sycl::detail
