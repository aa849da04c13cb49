// The functions that SYCL adds to C's keep their error bounds and special cases.
#include "measure.hpp"

#ifdef SYCL_LANGUAGE_VERSION
#define BUILTIN(name, ...) sycl::name(__VA_ARGS__)
#define NATIVE(name, ...) sycl::native::name(__VA_ARGS__)
#else
#define DECLARE(name, ...)                                                                                             \
  extern "C" float __resycl_##name##_f32(float, ##__VA_ARGS__);                                                        \
  extern "C" double __resycl_##name##_f64(double, ##__VA_ARGS__)
DECLARE(sinpi);
DECLARE(cospi);
DECLARE(tanpi);
DECLARE(asinpi);
DECLARE(acospi);
DECLARE(atanpi);
DECLARE(rsqrt);
DECLARE(pown, int);
DECLARE(rootn, int);
extern "C" float __resycl_atan2pi_f32(float, float), __resycl_powr_f32(float, float);
extern "C" double __resycl_atan2pi_f64(double, double), __resycl_powr_f64(double, double);
#define BUILTIN(name, ...) (sizeof(T) == 4 ? __resycl_##name##_f32(__VA_ARGS__) : __resycl_##name##_f64(__VA_ARGS__))
#endif

template <class T> int small_int(T x) { return x > T(-2e9) && x < T(2e9) ? int(x) : 7; }

long double sine_of_half_turns(long double x) {
  const long double nearest = rintl(x), sine = sinl((x - nearest) * M_PIl);
  return sine == 0 ? copysignl(0, x) : fmodl(nearest, 2) == 0 ? sine : -sine;
}

long double cosine_of_half_turns(long double x) { return sine_of_half_turns(0.5L - fmodl(fabsl(x), 2)) + 0; }

long double power_of_positive(long double x, long double y) {
  return std::isnan(y * logl(x)) ? NAN : powl(fabsl(x), y);
}

long double root(long double x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  const long double magnitude = powl(fabsl(x), 1.0L / n);
  return n % 2 != 0 ? copysignl(magnitude, x) : magnitude;
}

template <class T> void accurate() {
  MEASURE("sinpi", 4, 100, BUILTIN(sinpi, x), sine_of_half_turns(x));
  MEASURE("cospi", 4, 100, BUILTIN(cospi, x), cosine_of_half_turns(x));
  MEASURE("tanpi", 6, 100, BUILTIN(tanpi, x), sine_of_half_turns(x) / cosine_of_half_turns(x));
  MEASURE("asinpi", 5, 1, BUILTIN(asinpi, x), asinl(x) / M_PIl);
  MEASURE("acospi", 5, 1, BUILTIN(acospi, x), acosl(x) / M_PIl);
  MEASURE("atanpi", 5, 4, BUILTIN(atanpi, x), atanl(x) / M_PIl);
  MEASURE("atan2pi", 6, 4, BUILTIN(atan2pi, x, y), atan2l(x, y) / M_PIl);
  MEASURE("rsqrt", 2, 100, BUILTIN(rsqrt, x), 1 / sqrtl(x));
  MEASURE("powr", 16, 100, BUILTIN(powr, x, y), power_of_positive(x, y));
  MEASURE("pown", 16, 100, BUILTIN(pown, x, small_int(y)), powl(x, small_int(T(y))));
  MEASURE("rootn", 16, 100, BUILTIN(rootn, x, small_int(y)), root(x, small_int(T(y))));
}

// SYCL leaves their accuracy open. These bounds are those of the half_precision functions.
void approximate() {
#ifdef NATIVE
  using T = float;
  std::vector<Pair<T>> inputs;
  for (int i = 0; i < samples; ++i) inputs.push_back({T(random_between(0.01, 1.5)), T(random_between(0.01, 3))});
#define APPROXIMATE(name, reference, ...) MEASURE_ON(inputs, #name, 8192, NATIVE(name, __VA_ARGS__), reference, 1)
  APPROXIMATE(sin, sinl(x), x);
  APPROXIMATE(cos, cosl(x), x);
  APPROXIMATE(tan, tanl(x), x);
  APPROXIMATE(exp, expl(x), x);
  APPROXIMATE(exp2, exp2l(x), x);
  APPROXIMATE(exp10, exp10l(x), x);
  APPROXIMATE(log, logl(x), x);
  APPROXIMATE(log2, log2l(x), x);
  APPROXIMATE(log10, log10l(x), x);
  APPROXIMATE(sqrt, sqrtl(x), x);
  APPROXIMATE(rsqrt, 1 / sqrtl(x), x);
  APPROXIMATE(recip, 1 / x, x);
  APPROXIMATE(divide, x / y, x, y);
  APPROXIMATE(powr, powl(x, y), x, y);
#endif
}

int main() {
  accurate<float>();
  accurate<double>();
  approximate();
  return failures != 0;
}
