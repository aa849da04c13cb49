// Runs a function on the device over seeded inputs, and measures its error against a long double reference.
//
// Without -fsycl the function runs in a plain loop, which is how the compiler's own tests reach every CPU level.
// Set MATH_SAMPLES to use more inputs and print each function's worst error.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <vector>

#ifdef SYCL_LANGUAGE_VERSION
#include <sycl/sycl.hpp>
#endif

inline int failures = 0;
inline const char *const requested_samples = std::getenv("MATH_SAMPLES");
inline const int samples = requested_samples ? std::strtol(requested_samples, nullptr, 10) : 2000;

template <class Input, class Function> auto on_device(const std::vector<Input> &inputs, Function function) {
  using Output = decltype(function(inputs[0]));
  std::vector<Output> outputs(inputs.size());
#ifdef SYCL_LANGUAGE_VERSION
  static sycl::queue queue{sycl::property::queue::in_order{}};
  Input *from = sycl::malloc_device<Input>(inputs.size(), queue);
  Output *to = sycl::malloc_device<Output>(inputs.size(), queue);
  queue.memcpy(from, inputs.data(), inputs.size() * sizeof(Input));
  queue.parallel_for(sycl::range<1>(inputs.size()), [=](sycl::id<1> i) { to[i] = function(from[i]); });
  queue.memcpy(outputs.data(), to, inputs.size() * sizeof(Output)).wait();
  sycl::free(from, queue);
  sycl::free(to, queue);
#else
  for (std::size_t i = 0; i < inputs.size(); ++i) outputs[i] = function(inputs[i]);
#endif
  return outputs;
}

inline std::uint64_t random_bits() {
  static std::uint64_t state = 1;
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

inline long double random_between(long double low, long double high) {
  return low + (high - low) * (random_bits() * 0x1p-64L);
}

// Of either sign, with an exponent spread evenly over this range.
inline long double random_scale(int lowest, int highest) {
  return ldexpl(random_between(1, 2) * (random_bits() % 2 ? 1 : -1), int(random_between(lowest, highest)));
}

// Mixes the range where a function is interesting, the neighbourhood of 1, and all magnitudes.
template <class T> T random_input(long double range) {
  using Limits = std::numeric_limits<T>;
  switch (random_bits() % 8) {
  case 0:
    return random_scale(Limits::min_exponent - Limits::digits, Limits::max_exponent);
  case 1:
    return random_scale(-32, 32);
  case 2:
    return 1 + random_scale(-Limits::digits, 0);
  case 3:
    return random_between(-2, 2);
  default:
    return random_between(-range, range);
  }
}

template <class T> std::vector<T> special_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {Limits::quiet_NaN()};
  for (T value : {T(0), Limits::denorm_min(), Limits::min(), T(0.25), T(0.5), T(1), T(1.5), T(2), T(2.5), T(3), T(10),
                  T(M_PI_2), T(M_PI), 1 / Limits::epsilon() + 1, Limits::max(), Limits::infinity()})
    values.insert(values.end(), {value, -value});
  return values;
}

// In units of the last place of a T as large as `scale`. A wrong NaN or sign of zero is an infinite error.
template <class T> long double error_in_ulps(T actual, long double expected, long double scale) {
  using Limits = std::numeric_limits<T>;
  if (actual != actual || expected != expected) return actual != actual && expected != expected ? 0 : HUGE_VALL;
  if (actual == 0 && expected == 0) return std::signbit(actual) == std::signbit(expected) ? 0 : HUGE_VALL;
  if (std::isinf(actual) && actual == T(expected)) return 0;
  const int exponent = ilogbl(fminl(fmaxl(fabsl(scale), Limits::min()), Limits::max()));
  const long double finite = std::isinf(actual) ? copysignl(ldexpl(1, Limits::max_exponent), actual) : actual;
  return ldexpl(fabsl(finite - expected), Limits::digits - 1 - exponent);
}

// Keeps a function's worst error, and reports it at the end of its scope.
class Tally {
public:
  Tally(const char *name, std::size_t type_size, double bound) : name_(name), bits_(type_size * 8), bound_(bound) {}

  void add(long double error, long double x, long double y, long double actual, long double expected) {
    if (error > worst_.error) worst_ = {error, x, y, actual, expected};
  }

  ~Tally() {
    // The reference is itself rounded.
    const bool failed = worst_.error > bound_ + 0.002;
    failures += failed;
    if (failed || requested_samples)
      std::printf("%s%s %d: %.2Lf ulp at (%.17Lg, %.17Lg): %.17Lg against %.17Lg\n", failed ? "FAILED " : "", name_,
                  bits_, worst_.error, worst_.x, worst_.y, worst_.actual, worst_.expected);
  }

private:
  const char *name_;
  int bits_;
  double bound_;
  struct {
    long double error, x, y, actual, expected;
  } worst_ = {};
};

template <class T> struct Pair {
  T x, y;
};

// Every pair of special values, and then random ones.
template <class T> std::vector<Pair<T>> input_pairs(long double x_range, long double y_range) {
  std::vector<Pair<T>> inputs;
  for (T x : special_values<T>())
    for (T y : special_values<T>()) inputs.push_back({x, y});
  for (int i = 0; i < samples; ++i) inputs.push_back({random_input<T>(x_range), random_input<T>(y_range)});
  return inputs;
}

using Reference = long double (*)(long double x, long double y);

// Errors count against the result's own size, or against `least_scale` where the result is smaller.
template <class T>
void compare(const char *name, double bound, const std::vector<Pair<T>> &inputs, const std::vector<T> &outputs,
             Reference reference, long double least_scale = 0) {
  Tally tally(name, sizeof(T), bound);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const long double expected = reference(inputs[i].x, inputs[i].y);
    tally.add(error_in_ulps(outputs[i], expected, fmaxl(fabsl(expected), least_scale)), inputs[i].x, inputs[i].y,
              outputs[i], expected);
  }
}

// Both expressions are in x and y: of type T on the device, and long double in the reference.
#define MEASURE_ON(inputs, name, bound, on_the_device, reference, ...)                                                 \
  {                                                                                                                    \
    const std::vector<Pair<T>> pairs = inputs;                                                                         \
    const auto outputs = on_device(pairs, [](Pair<T> pair) -> T {                                                      \
      [[maybe_unused]] const T x = pair.x, y = pair.y;                                                                 \
      return on_the_device;                                                                                            \
    });                                                                                                                \
    compare(                                                                                                           \
        name, bound, pairs, outputs,                                                                                   \
        []([[maybe_unused]] long double x, [[maybe_unused]] long double y) -> long double { return reference; },       \
        ##__VA_ARGS__);                                                                                                \
  }
#define MEASURE(name, bound, range, ...) MEASURE_ON(input_pairs<T>(range, range), name, bound, __VA_ARGS__)
