// The prices of European call options: a kernel that is mostly math functions.
#include "harness.hpp"
#include "workloads/device_array.hpp"

using namespace workloads;

struct black_scholes {
  sycl::queue &queue;
  std::size_t count;
  device_array<float> spots{queue, random_values<float>(count, 1, 5, 30)};
  device_array<float> strikes{queue, random_values<float>(count, 2, 1, 100)};
  device_array<float> years{queue, random_values<float>(count, 3, 0.25, 10)};
  device_array<float> prices{queue, count};

  template <class Real> static Real price(Real spot, Real strike, Real time) {
    const Real rate = 0.02, volatility = 0.3, root_half = 0.70710678118654752;
    const auto normal = [=](Real x) { return (1 + sycl::erf(x * root_half)) / 2; };
    const Real spread = volatility * sycl::sqrt(time);
    const Real distance = (sycl::log(spot / strike) + (rate + volatility * volatility / 2) * time) / spread;
    return spot * normal(distance) - strike * sycl::exp(-rate * time) * normal(distance - spread);
  }

  void run() {
    queue.parallel_for(count, [spot = spots.data(), strike = strikes.data(), time = years.data(),
                               out = prices.data()](sycl::id<1> i) { out[i] = price(spot[i], strike[i], time[i]); });
  }

  bool correct() const {
    const auto spot = spots.read(), strike = strikes.read(), time = years.read(), out = prices.read();
    for (std::size_t i = 0; i < count; i += sample_step(count))
      if (!near(out[i], price<double>(spot[i], strike[i], time[i]), 1e-3)) return false;
    return true;
  }
};

int main() { return harness::measure<black_scholes>("Black-Scholes, 2^22", 1 << 22); }
