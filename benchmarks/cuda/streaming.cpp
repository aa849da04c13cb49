#include "streaming.hpp"

using namespace twins;

template <class T> void run_scaled_sum(const scaled_sum<T> &p) {
  queue().parallel_for(
      p.count, [x = p.x.data(), y = p.y.data(), z = p.z.data()](sycl::id<1> i) { z[i] = T(0.4) * x[i] + y[i]; });
}

void run_activation(const activation &p) {
  queue().parallel_for(p.count, [in = p.in.data(), out = p.out.data()](sycl::id<1> i) {
    const float x = in[i];
    out[i] = x / (1 + sycl::exp(-x));
  });
}

void run_grey(const grey &p) {
  queue().parallel_for(p.count, [rgb = p.rgb.data(), out = p.out.data()](std::size_t i) {
    out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
  });
}

float normal(float x) { return 0.5f + 0.5f * sycl::erf(x * 0.70710678f); }

void run_options(const options &p) {
  const float *spot = p.spot.data(), *strike = p.strike.data(), *years = p.years.data();
  float *call = p.call.data(), *put = p.put.data();
  const float rate = p.rate, volatility = p.volatility;
  queue().parallel_for(p.count, [=](sycl::id<1> i) {
    const float s = spot[i], k = strike[i], t = years[i], spread = volatility * sycl::sqrt(t);
    const float d = (sycl::log(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
    const float discounted = k * sycl::exp(-rate * t), price = s * normal(d) - discounted * normal(d - spread);
    call[i] = price;
    put[i] = price - s + discounted;
  });
}

int main() {
  measure<scaled_sum<double>>(run_scaled_sum<double>);
  measure<scaled_sum<float>>(run_scaled_sum<float>);
  measure<activation>(run_activation);
  measure<grey>(run_grey);
  measure<options>(run_options);
}
