// Device code with no kernel. It and lens.cpp need each other.
#include "optics.hpp"

#include <cmath>

device_global<int[2]> hits;

float optics::lens_power(float x) { return std::cos(x); }

Spectrum optics::disperse(Spectrum light, Ray ray) {
  for (double &band : light.band) band += count_bounce(ray.bounces);
  sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(hits[1])++;
  return light;
}
