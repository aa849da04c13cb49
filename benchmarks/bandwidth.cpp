// The machine's memory bandwidth: the large kernels of streaming.cpp as plain threads, with stores that bypass the
// caches. No kernel runs, so every compiler should give the same times.
#include "harness.hpp"

#include <emmintrin.h>
#include <thread>

using namespace workloads;

// `count` is a multiple of a cache line's doubles.
template <int Inputs> struct by_hand {
  static constexpr std::size_t line = 8;

  sycl::queue &queue;
  std::size_t count;
  device_array<double> result{queue, count};
  device_array<double> first{queue, random_values<double>(count, 1)};
  device_array<double> second{queue, random_values<double>(count, 2)};

  // A CPU's device memory is the host's.
  void run_lines(std::size_t start, std::size_t end) const {
    double *a = result.data();
    const double *b = first.data(), *c = second.data();
    for (std::size_t i = start * line; i < end * line; i += 2)
      _mm_stream_pd(a + i, Inputs == 1 ? _mm_load_pd(b + i) : _mm_load_pd(b + i) + 0.4 * _mm_load_pd(c + i));
    _mm_sfence();
  }

  void run() {
    const std::size_t cores = queue.get_device().get_info<sycl::info::device::max_compute_units>(),
                      lines = count / line;
    std::vector<std::thread> threads;
    for (std::size_t core = 1; core < cores; ++core)
      threads.emplace_back([=] { run_lines(lines * core / cores, lines * (core + 1) / cores); });
    run_lines(0, lines / cores);
    for (std::thread &thread : threads) thread.join();
  }

  bool correct() const {
    return matches(result.read(), 1e-14,
                   [b = first.read(), c = second.read()](std::size_t i) { return b[i] + 0.4 * (Inputs - 1) * c[i]; });
  }
};

int main() {
  if (!sycl::device().is_cpu()) return 0;
  return harness::measure<by_hand<2>>("Triad by hand", 1 << 24) | harness::measure<by_hand<1>>("Copy by hand", 1 << 24);
}
