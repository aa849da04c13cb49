// What a SYCL program and its CUDA twin share: device memory, seeded inputs and the timing.
// `compare` reads the lines that this prints.
#pragma once

#ifdef __CUDACC__
#include "platform_cuda.hpp"
#else
#include "platform_sycl.hpp"
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace twins {

template <class T> class array {
public:
  explicit array(std::size_t count) : count_(count), data_(static_cast<T *>(allocate(bytes()))) {
    fill_bytes(data_, 0xff, bytes()); // so that an element that is never written is wrong
  }
  explicit array(const std::vector<T> &values) : array(values.size()) { copy_bytes(data_, values.data(), bytes()); }
  array(const array &) = delete;
  array &operator=(const array &) = delete;
  ~array() { release(data_); }

  T *data() const { return data_; }
  std::size_t bytes() const { return count_ * sizeof(T); }

  std::vector<T> read() const {
    std::vector<T> values(count_);
    copy_bytes(values.data(), data_, bytes());
    return values;
  }

private:
  std::size_t count_;
  T *data_;
};

// Values from `low` up to, but not including, `high`.
template <class T> std::vector<T> random_values(std::size_t count, std::uint32_t seed, float low = 0, float high = 1) {
  std::vector<T> values(count);
  for (T &value : values) {
    seed = seed * 1664525 + 1013904223;
    value = static_cast<T>(low + (high - low) * static_cast<float>(seed >> 9) / (1 << 23));
  }
  return values;
}

inline bool near(double actual, double expected, double tolerance) { return std::fabs(actual - expected) <= tolerance; }

// Checks the last index, and a few thousand others. An odd step visits every column of a grid.
template <class Check> bool holds_for_samples(int count, Check is_right, int samples = 20000) {
  for (int i = 0; i < count; i += (count / samples) | 1)
    if (!is_right(i)) return false;
  return is_right(count - 1);
}

constexpr int blocks_for(int count, int block) { return (count + block - 1) / block; }

// Prints the median time of `run(problem)` over batches that each end with a wait.
template <class Problem, class Run> void measure(Run run) {
  using clock = std::chrono::steady_clock;
  constexpr int runs_per_batch = 10;
  Problem problem;
  std::array<double, 9> seconds;
  for (int batch = -3; batch < static_cast<int>(seconds.size()); ++batch) {
    const auto start = clock::now();
    for (int i = 0; i < runs_per_batch; ++i) run(problem);
    wait();
    if (batch >= 0) seconds[batch] = std::chrono::duration<double>(clock::now() - start).count() / runs_per_batch;
  }
  if (!problem.correct()) {
    std::fprintf(stderr, "%s: wrong result\n", Problem::label);
    std::exit(1);
  }
  std::sort(seconds.begin(), seconds.end());
  std::printf("%s\t%.9g\n", Problem::label, seconds[seconds.size() / 2]);
}

} // namespace twins
