#include "optics.hpp"

device_global<const float> index_of_refraction;
// main.cpp has another variable of this name.
static device_global<int> bias;

Ray optics::refract(Ray ray) {
  return {ray.x * index_of_refraction.get(), lens_power(ray.y), ray.bounces + bias.get()};
}

int optics::count_bounce(int bounces) { return bounces + 1; }

int run_own_kernel(sycl::queue &queue) {
  queue.single_task([] { bias = 10; }).wait();
  int value = 0;
  queue.copy(bias, &value).wait();
  return value;
}
