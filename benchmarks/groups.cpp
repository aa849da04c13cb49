// Kernels whose work-items work together: through barriers, sub-groups and atomics.
#include "harness.hpp"
#include "workloads/tree_reduction.hpp"

#include <numeric>

using namespace workloads;

constexpr std::size_t block = 256;

sycl::nd_range<1> in_blocks(std::size_t count) { return {count, block}; }

// A prefix sum within each block of `Width` values.
template <template <class> class Array, std::size_t Width> struct scan {
  sycl::queue &queue;
  std::size_t count;
  Array<int> values{queue, random_values<int>(count, 1, -100, 100)};
  Array<int> sums{queue, count};

  bool correct() const {
    return matches(sums.read(), 0,
                   [in = values.read()](std::size_t i) { return std::accumulate(&in[i - i % Width], &in[i] + 1, 0); });
  }
};

template <template <class> class Array> struct local_scan : scan<Array, block> {
  void run() {
    this->queue.submit([&](sycl::handler &commands) {
      sycl::local_accessor<int> partial(block, commands);
      commands.parallel_for(in_blocks(this->count), [=, in = this->values.input(commands),
                                                     out = this->sums.output(commands)](sycl::nd_item<1> item) {
        const int own = item.get_local_id(0), width = item.get_local_range(0);
        partial[own] = in[item.get_global_id(0)];
        for (int distance = 1; distance < width; distance *= 2) {
          sycl::group_barrier(item.get_group());
          const int earlier = own >= distance ? partial[own - distance] : 0;
          sycl::group_barrier(item.get_group());
          partial[own] += earlier;
        }
        out[item.get_global_id(0)] = partial[own];
      });
    });
  }
};

template <template <class> class Array> struct group_scan : scan<Array, block> {
  void run() {
    this->queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(in_blocks(this->count), [in = this->values.input(commands),
                                                     out = this->sums.output(commands)](sycl::nd_item<1> item) {
        const std::size_t i = item.get_global_id(0);
        out[i] = sycl::inclusive_scan_over_group(item.get_group(), in[i], sycl::plus<>());
      });
    });
  }
};

template <template <class> class Array> struct shuffle_scan : scan<Array, 16> {
  void run() {
    this->queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(in_blocks(this->count),
                            [in = this->values.input(commands), out = this->sums.output(commands)](
                                sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
                              const sycl::sub_group lanes = item.get_sub_group();
                              int sum = in[item.get_global_id(0)];
                              for (unsigned distance = 1; distance < 16; distance *= 2) {
                                const int earlier = sycl::shift_group_right(lanes, sum, distance);
                                if (lanes.get_local_linear_id() >= distance) sum += earlier;
                              }
                              out[item.get_global_id(0)] = sum;
                            });
    });
  }
};

// One work-group for each row, with two group reductions.
template <template <class> class Array> struct softmax {
  static constexpr int width = 1000;

  sycl::queue &queue;
  std::size_t rows;
  Array<float> scores{queue, random_values<float>(rows * width, 1, -5, 5)};
  Array<float> shares{queue, rows * width};

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(in_blocks(rows * block), [in = scores.input(commands), out = shares.output(commands),
                                                      n = width](sycl::nd_item<1> item) {
        const int start = item.get_group(0) * n, own = item.get_local_id(0), step = item.get_local_range(0);
        float most = -1e30f, sum = 0;
        for (int i = own; i < n; i += step) most = sycl::fmax(most, in[start + i]);
        most = sycl::reduce_over_group(item.get_group(), most, sycl::maximum<>());
        for (int i = own; i < n; i += step) sum += sycl::exp(in[start + i] - most);
        sum = sycl::reduce_over_group(item.get_group(), sum, sycl::plus<>());
        for (int i = own; i < n; i += step) out[start + i] = sycl::exp(in[start + i] - most) / sum;
      });
    });
  }

  bool correct() const {
    return matches(shares.read(), 1e-6, [in = scores.read()](std::size_t i) {
      double sum = 0;
      for (std::size_t column = 0; column < width; ++column) sum += std::exp(in[i - i % width + column]);
      return std::exp(in[i]) / sum;
    });
  }
};

// A bitonic network sorts each block.
template <template <class> class Array> struct block_sort {
  sycl::queue &queue;
  std::size_t count;
  Array<int> values{queue, random_values<int>(count, 1, 0, 1e6)};
  Array<int> sorted{queue, count};

  void run() {
    queue.submit([&](sycl::handler &commands) {
      sycl::local_accessor<int> keys(block, commands);
      commands.parallel_for(in_blocks(count),
                            [=, in = values.input(commands), out = sorted.output(commands)](sycl::nd_item<1> item) {
                              const unsigned own = item.get_local_id(0);
                              keys[own] = in[item.get_global_id(0)];
                              for (unsigned run = 2; run <= item.get_local_range(0); run *= 2)
                                for (unsigned distance = run / 2; distance > 0; distance /= 2) {
                                  sycl::group_barrier(item.get_group());
                                  const unsigned other = own ^ distance;
                                  if (other < own) continue;
                                  const int low = keys[own], high = keys[other];
                                  if ((low > high) == ((own & run) == 0)) {
                                    keys[own] = high;
                                    keys[other] = low;
                                  }
                                }
                              sycl::group_barrier(item.get_group());
                              out[item.get_global_id(0)] = keys[own];
                            });
    });
  }

  bool correct() const {
    auto expected = values.read();
    for (auto start = expected.begin(); start != expected.end(); start += block) std::sort(start, start + block);
    return sorted.read() == expected;
  }
};

template <sycl::memory_scope Scope> void add(unsigned &counter, unsigned amount) {
  constexpr auto space = Scope == sycl::memory_scope::device ? sycl::access::address_space::global_space
                                                             : sycl::access::address_space::local_space;
  sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, Scope, space>(counter).fetch_add(amount);
}

// Each run adds to the counts of the last.
template <template <class> class Array> struct histogram {
  sycl::queue &queue;
  std::size_t count;
  Array<std::uint8_t> values{queue, random_values<std::uint8_t>(count, 1, 0, block)};
  Array<unsigned> bins{queue, std::vector<unsigned>(block)};
  unsigned runs = 0;

  bool correct() const {
    std::vector<unsigned> expected(block);
    for (const std::uint8_t value : values.read()) expected[value] += runs;
    return bins.read() == expected;
  }
};

template <template <class> class Array> struct global_histogram : histogram<Array> {
  void run() {
    ++this->runs;
    this->queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(this->count, [in = this->values.input(commands), out = this->bins.in_place(commands)](
                                             std::size_t i) { add<sycl::memory_scope::device>(out[in[i]], 1); });
    });
  }
};

template <template <class> class Array> struct local_histogram : histogram<Array> {
  void run() {
    ++this->runs;
    this->queue.submit([&](sycl::handler &commands) {
      sycl::local_accessor<unsigned> counts(block, commands);
      commands.parallel_for(in_blocks(64 * block),
                            [=, in = this->values.input(commands), out = this->bins.in_place(commands),
                             n = this->count](sycl::nd_item<1> item) {
                              const std::size_t own = item.get_local_id(0);
                              counts[own] = 0;
                              sycl::group_barrier(item.get_group());
                              for (std::size_t i = item.get_global_id(0); i < n; i += item.get_global_range(0))
                                add<sycl::memory_scope::work_group>(counts[in[i]], 1);
                              sycl::group_barrier(item.get_group());
                              add<sycl::memory_scope::device>(out[own], counts[own]);
                            });
    });
  }
};

int main() {
  return harness::measure_variants<tree_reduction>("Tree reduction", 1 << 16, 1 << 23) |
         harness::measure_variants<local_scan>("Scan in local memory", 1 << 15, 1 << 22) |
         harness::measure_variants<group_scan>("Group scan", 1 << 15, 1 << 22) |
         harness::measure_variants<shuffle_scan>("Scan by shuffles", 1 << 16, 1 << 23) |
         harness::measure_variants<softmax>("Softmax", 64, 4096) |
         harness::measure_variants<block_sort>("Bitonic sort", 1 << 12, 1 << 19) |
         harness::measure_variants<global_histogram>("Histogram, global atomics", 1 << 14, 1 << 21) |
         harness::measure_variants<local_histogram>("Histogram, local atomics", 1 << 17, 1 << 24);
}
