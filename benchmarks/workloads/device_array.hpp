// Device memory, and the seeded values that the workloads put in it.
#pragma once

#include <sycl/sycl.hpp>

#include <cmath>
#include <cstdint>
#include <vector>

namespace workloads {

template <class T> class device_array {
public:
  device_array(sycl::queue &queue, std::size_t count)
      : queue_(queue), count_(count), data_(sycl::malloc_device<T>(count, queue)) {}
  device_array(sycl::queue &queue, const std::vector<T> &values) : device_array(queue, values.size()) {
    queue.copy(values.data(), data_, count_).wait();
  }
  device_array(const device_array &) = delete;
  device_array &operator=(const device_array &) = delete;
  ~device_array() { sycl::free(data_, queue_); }

  T *data() const { return data_; }
  std::size_t size() const { return count_; }

  std::vector<T> read() const {
    std::vector<T> values(count_);
    queue_.wait();
    queue_.copy(data_, values.data(), count_).wait();
    return values;
  }

private:
  sycl::queue &queue_;
  std::size_t count_;
  T *data_;
};

// Values from `low` up to, but not including, `high`.
template <class T>
std::vector<T> random_values(std::size_t count, std::uint32_t seed, double low = 0, double high = 1) {
  std::vector<T> values(count);
  for (T &value : values) {
    seed = seed * 1664525 + 1013904223;
    value = static_cast<T>(low + (high - low) * (seed >> 8) / (1 << 24));
  }
  return values;
}

// Where each result is costly to check, a large problem is sampled. An odd step visits every column of a grid.
inline std::size_t sample_step(std::size_t results) { return (results < 5000 ? 1 : results / 2000) | 1; }

inline bool near(double actual, double expected, double tolerance) { return std::fabs(actual - expected) <= tolerance; }

} // namespace workloads
