#include "streaming.hpp"

using namespace twins;

constexpr int block = 256;

template <class T>
__global__ void scaled_sum_kernel(int count, const T *__restrict__ x, const T *__restrict__ y, T *__restrict__ z) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) z[i] = T(0.4) * x[i] + y[i];
}

template <class T> void run_scaled_sum(const scaled_sum<T> &p) {
  scaled_sum_kernel<<<blocks_for(p.count, block), block>>>(p.count, p.x.data(), p.y.data(), p.z.data());
}

__global__ void activation_kernel(int count, const __half *__restrict__ in, __half *__restrict__ out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float x = in[i];
  out[i] = x / (1 + expf(-x));
}

void run_activation(const activation &p) {
  activation_kernel<<<blocks_for(p.count, block), block>>>(p.count, p.in.data(), p.out.data());
}

__global__ void grey_kernel(int count, const std::uint8_t *__restrict__ rgb, std::uint8_t *__restrict__ out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

void run_grey(const grey &p) {
  grey_kernel<<<blocks_for(p.count, block), block>>>(p.count, p.rgb.data(), p.out.data());
}

__device__ float normal(float x) { return 0.5f + 0.5f * erff(x * 0.70710678f); }

__global__ void options_kernel(int count, const float *__restrict__ spot, const float *__restrict__ strike,
                               const float *__restrict__ years, float *__restrict__ call, float *__restrict__ put) {
  constexpr float rate = options::rate, volatility = options::volatility;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float s = spot[i], k = strike[i], t = years[i], spread = volatility * sqrtf(t);
  const float d = (logf(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
  const float discounted = k * expf(-rate * t), price = s * normal(d) - discounted * normal(d - spread);
  call[i] = price;
  put[i] = price - s + discounted;
}

void run_options(const options &p) {
  options_kernel<<<blocks_for(p.count, block), block>>>(p.count, p.spot.data(), p.strike.data(), p.years.data(),
                                                        p.call.data(), p.put.data());
}

int main() {
  measure<scaled_sum<double>>(run_scaled_sum<double>);
  measure<scaled_sum<float>>(run_scaled_sum<float>);
  measure<activation>(run_activation);
  measure<grey>(run_grey);
  measure<options>(run_options);
}
