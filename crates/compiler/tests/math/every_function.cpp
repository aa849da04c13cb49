// Declares and calls every function that the library provides, without headers so that it compiles for any target.

using size_t = decltype(sizeof 0);

template <class T> struct Division {
  T quotient, rest;
};

// Defines a function with the same signature that calls `name`.
#define CALL(name, Result, parameters, arguments)                                                                      \
  extern "C" Result name parameters;                                                                                   \
  Result call_##name parameters { return name arguments; }
#define FOR_TYPE(Type, name, ...)                                                                                      \
  namespace for_##name {                                                                                               \
    using T = Type;                                                                                                    \
    CALL(name, __VA_ARGS__)                                                                                            \
  }
#define C(name, ...) FOR_TYPE(float, name##f, __VA_ARGS__) FOR_TYPE(double, name, __VA_ARGS__)
#define SYCL(name, ...)                                                                                                \
  FOR_TYPE(float, __resycl_##name##_f32, __VA_ARGS__) FOR_TYPE(double, __resycl_##name##_f64, __VA_ARGS__)
#define NATIVE(name, ...) FOR_TYPE(float, __resycl_native_##name##_f32, __VA_ARGS__)

#define ONE T, (T x), (x)
#define TWO T, (T x, T y), (x, y)
#define WITH(Second) T, (T x, Second y), (x, y)
#define TO(Result) Result, (T x), (x)
#define Z decltype(__builtin_complex(T(), T()))
#define COMPLEX Z, (Z z), (z)

// clang-format off
C(acos, ONE) C(acosh, ONE) C(asin, ONE) C(asinh, ONE) C(atan, ONE) C(atanh, ONE) C(cbrt, ONE) C(ceil, ONE) C(cos, ONE)
C(cosh, ONE) C(erf, ONE) C(erfc, ONE) C(exp, ONE) C(exp10, ONE) C(exp2, ONE) C(expm1, ONE) C(fabs, ONE) C(floor, ONE)
C(lgamma, ONE) C(log, ONE) C(log10, ONE) C(log1p, ONE) C(log2, ONE) C(logb, ONE) C(nearbyint, ONE) C(rint, ONE)
C(round, ONE) C(roundeven, ONE) C(sin, ONE) C(sinh, ONE) C(sqrt, ONE) C(tan, ONE) C(tanh, ONE) C(tgamma, ONE)
C(trunc, ONE) C(atan2, TWO) C(copysign, TWO) C(fdim, TWO) C(fmax, TWO) C(fmin, TWO) C(fmod, TWO) C(hypot, TWO)
C(nextafter, TWO) C(pow, TWO) C(remainder, TWO) C(ldexp, WITH(int)) C(scalbn, WITH(int)) C(scalbln, WITH(long))
C(frexp, WITH(int *)) C(modf, WITH(T *)) C(ilogb, TO(int)) C(lrint, TO(long)) C(lround, TO(long))
C(llrint, TO(long long)) C(llround, TO(long long)) C(nan, T, (const char *tag), (tag))
C(fma, T, (T x, T y, T z), (x, y, z)) C(remquo, T, (T x, T y, int *quotient), (x, y, quotient))
C(sincos, void, (T x, T *sine, T *cosine), (x, sine, cosine))
FOR_TYPE(float, lgammaf_r, WITH(int *)) FOR_TYPE(double, lgamma_r, WITH(int *))

C(cacos, COMPLEX) C(cacosh, COMPLEX) C(casin, COMPLEX) C(casinh, COMPLEX) C(catan, COMPLEX) C(catanh, COMPLEX)
C(ccos, COMPLEX) C(ccosh, COMPLEX) C(cexp, COMPLEX) C(clog, COMPLEX) C(cproj, COMPLEX) C(csin, COMPLEX)
C(csinh, COMPLEX) C(csqrt, COMPLEX) C(ctan, COMPLEX) C(ctanh, COMPLEX) C(cabs, T, (Z z), (z)) C(carg, T, (Z z), (z))
C(cpow, Z, (Z z, Z w), (z, w))

SYCL(acospi, ONE) SYCL(asinpi, ONE) SYCL(atanpi, ONE) SYCL(cospi, ONE) SYCL(sinpi, ONE) SYCL(tanpi, ONE)
SYCL(rsqrt, ONE) SYCL(atan2pi, TWO) SYCL(powr, TWO) SYCL(pown, WITH(int)) SYCL(rootn, WITH(int))
NATIVE(cos, ONE) NATIVE(exp, ONE) NATIVE(exp10, ONE) NATIVE(exp2, ONE) NATIVE(log, ONE) NATIVE(log10, ONE)
NATIVE(log2, ONE) NATIVE(recip, ONE) NATIVE(rsqrt, ONE) NATIVE(sin, ONE) NATIVE(sqrt, ONE) NATIVE(tan, ONE)
NATIVE(divide, TWO) NATIVE(powr, TWO)

FOR_TYPE(int, abs, ONE) FOR_TYPE(long, labs, ONE) FOR_TYPE(long long, llabs, ONE)
FOR_TYPE(int, div, Division<T>, (T x, T y), (x, y)) FOR_TYPE(long, ldiv, Division<T>, (T x, T y), (x, y))
FOR_TYPE(long long, lldiv, Division<T>, (T x, T y), (x, y))
CALL(memcpy, void *, (void *to, const void *from, size_t size), (to, from, size))
CALL(memmove, void *, (void *to, const void *from, size_t size), (to, from, size))
CALL(memset, void *, (void *to, int byte, size_t size), (to, byte, size))
CALL(memchr, void *, (const void *bytes, int byte, size_t size), (bytes, byte, size))
CALL(memcmp, int, (const void *a, const void *b, size_t size), (a, b, size))
CALL(bcmp, int, (const void *a, const void *b, size_t size), (a, b, size)) // NOLINT(bugprone-unsafe-functions)
CALL(strncmp, int, (const char *a, const char *b, size_t size), (a, b, size))
CALL(strcmp, int, (const char *a, const char *b), (a, b))
CALL(strlen, size_t, (const char *text), (text))
    // clang-format on

    _Complex float arithmetic(_Complex float a, _Complex float b) {
  return a * b / a;
}
_Complex double arithmetic(_Complex double a, _Complex double b) { return a * b / a; }
