#include "optics.hpp"

#include <cmath>

static device_global<int> bias;

int main() {
  constexpr int count = 100;
  sycl::queue queue{sycl::property::queue::in_order{}};
  const float refraction = 1.5F;
  const int own_bias = 1000;
  queue.memcpy(index_of_refraction, &refraction);
  queue.copy(&own_bias, bias);
  int wrong = run_own_kernel(queue) != 10;

  double *results = sycl::malloc_shared<double>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) {
    const Ray ray = optics::refract({static_cast<float>(i[0]), 0.5F, 2});
    results[i] = ray.x + ray.y + optics::disperse({{1, 2, 3, 4, 5}}, ray).band[4] + bias.get();
  });
  int counted[2] = {};
  queue.memcpy(counted, hits).wait();
  wrong += counted[0] != 0 || counted[1] != count;
  for (int i = 0; i < count; ++i) wrong += std::fabs(results[i] - (i * 1.5 + std::cos(0.5) + 5 + 13 + 1000)) > 1e-4;
  sycl::free(results, queue);
  return wrong;
}
