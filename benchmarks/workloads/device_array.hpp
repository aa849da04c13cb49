// Arrays in USM and in buffers, with one interface, and the seeded values that the workloads put in them.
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

  const T *input(sycl::handler &) const { return data_; }
  T *output(sycl::handler &) const { return data_; }
  T *in_place(sycl::handler &) const { return data_; }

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

template <class T> class buffer_array {
public:
  buffer_array(sycl::queue &, std::size_t count) : buffer_(count) {}
  buffer_array(sycl::queue &queue, const std::vector<T> &values) : buffer_(values.size()) {
    queue.submit([&](sycl::handler &commands) { commands.copy(values.data(), output(commands)); }).wait();
  }

  sycl::buffer<T> &buffer() const { return buffer_; }
  std::size_t size() const { return buffer_.size(); }

  auto input(sycl::handler &commands) const { return sycl::accessor(buffer_, commands, sycl::read_only); }
  auto output(sycl::handler &commands) const {
    return sycl::accessor(buffer_, commands, sycl::write_only, sycl::no_init);
  }
  auto in_place(sycl::handler &commands) const { return sycl::accessor(buffer_, commands, sycl::read_write); }

  std::vector<T> read() const {
    const sycl::host_accessor values(buffer_, sycl::read_only);
    return {values.begin(), values.end()};
  }

private:
  mutable sycl::buffer<T> buffer_;
};

template <class T> auto sum_into(const device_array<T> &total, sycl::handler &) {
  return sycl::reduction(total.data(), sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
}

template <class T> auto sum_into(const buffer_array<T> &total, sycl::handler &commands) {
  return sycl::reduction(total.buffer(), commands, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
}

inline std::size_t round_up(std::size_t count, std::size_t step) { return (count + step - 1) / step * step; }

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

// Whether a sample of `results` is within `tolerance` of what `expected` gives for each index.
template <class T, class Expected> bool matches(const std::vector<T> &results, double tolerance, Expected expected) {
  for (std::size_t i = 0; i < results.size(); i += sample_step(results.size()))
    if (!near(results[i], expected(i), tolerance)) return false;
  return near(results.back(), expected(results.size() - 1), tolerance);
}

} // namespace workloads
