// Kernels that read each element once.
#pragma once

#include "harness.hpp"

namespace twins {

// z = 0.4 x + y
template <class T> struct scaled_sum {
  static constexpr const char *label = sizeof(T) == 8 ? "Triad, 2^24 doubles" : "Triad, 2^25 floats";
  static constexpr int count = (1 << 27) / sizeof(T);
  std::vector<T> host_x = random_values<T>(count, 1), host_y = random_values<T>(count, 2);
  array<T> x{host_x}, y{host_y}, z{count};

  bool correct() const {
    return holds_for_samples(count,
                             [&, got = z.read()](int i) { return near(got[i], 0.4 * host_x[i] + host_y[i], 1e-6); });
  }
};

struct activation {
  static constexpr const char *label = "SiLU, 2^25 halves";
  static constexpr int count = 1 << 25;
  std::vector<half> host_in = random_values<half>(count, 3, -4, 4);
  array<half> in{host_in}, out{count};

  bool correct() const {
    return holds_for_samples(count, [&, got = out.read()](int i) {
      const double x = static_cast<float>(host_in[i]);
      return near(static_cast<float>(got[i]), x / (1 + std::exp(-x)), 4e-3);
    });
  }
};

struct grey {
  static constexpr const char *label = "RGB to grey, 2^25 pixels";
  static constexpr int count = 1 << 25;
  std::vector<std::uint8_t> host_rgb = random_values<std::uint8_t>(std::size_t{3} * count, 4, 0, 255);
  array<std::uint8_t> rgb{host_rgb}, out{count};

  bool correct() const {
    return holds_for_samples(count, [&, got = out.read()](std::size_t i) {
      return got[i] == (77 * host_rgb[3 * i] + 150 * host_rgb[3 * i + 1] + 29 * host_rgb[3 * i + 2]) >> 8;
    });
  }
};

struct options {
  static constexpr const char *label = "Black-Scholes, 2^24 options";
  static constexpr int count = 1 << 24;
  static constexpr float rate = 0.02f, volatility = 0.3f;
  std::vector<float> host_spot = random_values<float>(count, 5, 5, 30),
                     host_strike = random_values<float>(count, 6, 1, 100),
                     host_years = random_values<float>(count, 7, 0.25, 10);
  array<float> spot{host_spot}, strike{host_strike}, years{host_years}, call{count}, put{count};

  bool correct() const {
    return holds_for_samples(count, [&, calls = call.read(), puts = put.read()](int i) {
      const double s = host_spot[i], k = host_strike[i], t = host_years[i], spread = volatility * std::sqrt(t);
      const double d = (std::log(s / k) + (rate + 0.5 * volatility * volatility) * t) / spread;
      const auto normal = [](double x) { return 0.5 + 0.5 * std::erf(x / std::sqrt(2.0)); };
      const double discounted = k * std::exp(-rate * t), price = s * normal(d) - discounted * normal(d - spread);
      return near(calls[i], price, 1e-3) && near(puts[i], price - s + discounted, 1e-3);
    });
  }
};

} // namespace twins
