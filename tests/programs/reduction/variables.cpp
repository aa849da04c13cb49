// Reductions into buffers and spans, of user types, and without an identity.
#include "../kernel_check.hpp"

constexpr int count = 10'000;
const sycl::range<1> ids(count);
const sycl::property::reduction::initialize_to_identity from_identity;

struct interval {
  interval(double low, double high) : low(low), high(high) {}
  double low, high;
  double unused[3] = {}; // makes it too large for a slot for each sub-group
};

struct hull {
  interval operator()(const interval &x, const interval &y) const {
    return {sycl::fmin(x.low, y.low), sycl::fmax(x.high, y.high)};
  }
};

void check_user_type(sycl::queue &queue) {
  auto results = check::shared(queue, 3, interval(50, 60));
  queue
      .parallel_for(ids, sycl::reduction(&results[0], hull()), sycl::reduction(&results[1], hull()),
                    sycl::reduction(&results[2], interval(INFINITY, -INFINITY), hull(), from_identity),
                    [](int i, auto &some, auto & /*untouched*/, auto &all) {
                      if (i == 7777) some.combine({55, 99});
                      all.combine({i + 100.0, i + 100.0});
                    })
      .wait();
  CHECK(results[0].low == 50 && results[0].high == 99);
  CHECK(results[1].low == 50 && results[1].high == 60);
  CHECK(results[2].low == 100 && results[2].high == count + 99);
  CHECK_THROWS(sycl::errc::invalid, sycl::reduction(&results[0], hull(), from_identity));
}

template <std::size_t Bins> void check_span(sycl::queue &queue) {
  auto bins = check::shared<int>(queue, Bins, 3);
  queue
      .parallel_for(ids, sycl::reduction(sycl::span<int, Bins>(bins.data(), Bins), sycl::plus<>()),
                    [](int i, auto &histogram) { ++histogram[i % Bins]; })
      .wait();
  for (const int bin : bins) CHECK_EQ(bin, 3 + count / Bins);
}

void check_buffers(sycl::queue &queue) {
  unsigned bits = 1u << 31;
  bool all = true;
  {
    sycl::buffer<unsigned> bits_buffer(&bits, 1);
    sycl::buffer<bool, 2> all_buffer(&all, {1, 1});
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(ids, sycl::reduction(bits_buffer, commands, sycl::bit_or<>()),
                            sycl::reduction(all_buffer, commands, true, sycl::logical_and<>()),
                            [](int i, auto &seen, auto &holds) {
                              seen |= 1u << i % 8;
                              holds.combine(i != 4321);
                            });
    });
  }
  CHECK_EQ(bits, 0x8000'00ffu);
  CHECK(!all);

  sycl::buffer<int> two(2);
  CHECK_THROWS(sycl::errc::invalid,
               queue.submit([&](sycl::handler &commands) { sycl::reduction(two, commands, sycl::plus<>()); }));
}

void check_repeatable(sycl::queue &queue) {
  auto sums = check::shared<float>(queue, 8);
  for (float &sum : sums)
    queue.parallel_for(ids * 20, sycl::reduction(&sum, sycl::plus<>()),
                       [](int i, auto &total) { total += 1.0f / (i + 1); });
  queue.wait();
  CHECK_NEAR(sums[0], 12.7833, 1e-3);
  for (const float sum : sums) CHECK_EQ(sum, sums[0]);
}

int main() {
  sycl::queue queue;
  check_user_type(queue);
  check_span<5>(queue);
  check_span<250>(queue);
  check_buffers(queue);
  check_repeatable(queue);
  return check::status();
}
