// Runs one piece of test code on the host and in a kernel.
#pragma once

#include "check.hpp"

#include <vector>

namespace check {

// Calls function(i) for each i below count, on the host and then on the device, and passes each result to verify(i,
// result).
template <class Function, class Verify> void map_on_both(std::size_t count, Function function, Verify verify) {
  for (std::size_t i = 0; i < count; ++i) verify(i, function(i));

  using result = decltype(function(count));
  sycl::queue queue;
  result *results = sycl::malloc_shared<result>(count, queue);
  queue.parallel_for(sycl::range<1>(count), [=](sycl::id<1> i) { results[i] = function(i[0]); }).wait();
  for (std::size_t i = 0; i < count; ++i) verify(i, results[i]);
  sycl::free(results, queue);
}

// Checks that a kernel can make. Values that come from `opaque` are unknown to the optimiser.
class expectations {
public:
  explicit expectations(int zero) : zero_(zero) {}

  void operator()(bool condition, int line = __builtin_LINE()) {
    if (!condition && failed_line == 0) failed_line = line;
  }

  // The elements of a vec, a swizzle or an marray are exactly these.
  template <class Vector, std::size_t Count>
  void elements(const Vector &vector, const double (&expected)[Count], int line = __builtin_LINE()) {
    static_assert(Vector::size() == Count);
    for (std::size_t i = 0; i < Count; ++i) (*this)(static_cast<double>(vector[i]) == expected[i], line);
  }

  template <class T> T opaque(T value) const { return zero_ == 0 ? value : T{}; }

  int failed_line = 0;

private:
  int zero_;
};

// Calls body(expectations &) on the host and on the device.
template <class Body> void on_both(Body body, const char *file = __builtin_FILE()) {
  volatile int unknown = 0;
  const auto run = [body, zero = unknown](std::size_t) {
    expectations expect(zero);
    body(expect);
    return expect.failed_line;
  };
  const char *place = "on the host";
  map_on_both(1, run, [&](std::size_t, int line) {
    report(line == 0, file, line, place);
    place = "on the device";
  });
}

// A copy of the values that the host and kernels can read.
template <class T> class shared_array {
public:
  explicit shared_array(const std::vector<T> &values)
      : size(values.size()), data(sycl::malloc_shared<T>(size, queue_)) {
    for (std::size_t i = 0; i < size; ++i) data[i] = values[i];
  }
  shared_array(const shared_array &) = delete;
  ~shared_array() { sycl::free(data, queue_); }

private:
  sycl::queue queue_;

public:
  const std::size_t size;
  T *const data;
};

// Calls function(x, y) for every pair of the values, and passes each result to verify(x, y, result).
template <class T, class Function, class Verify>
void map_pairs_on_both(const std::vector<T> &values, Function function, Verify verify) {
  const shared_array<T> shared(values);
  const std::size_t count = shared.size;
  map_on_both(
      count * count, [=, data = shared.data](std::size_t i) { return function(data[i / count], data[i % count]); },
      [&](std::size_t i, const auto &result) { verify(values[i / count], values[i % count], result); });
}

} // namespace check
