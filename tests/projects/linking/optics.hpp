#pragma once
#include <sycl/sycl.hpp>

// Each target passes these in its own way: in registers, packed, or in memory.
struct Ray {
  float x, y;
  int bounces;
};
struct Spectrum {
  double band[5];
};

using sycl::ext::oneapi::experimental::device_global;
SYCL_EXTERNAL extern device_global<const float> index_of_refraction;
SYCL_EXTERNAL extern device_global<int[2]> hits;

namespace optics {
SYCL_EXTERNAL Ray refract(Ray ray);
SYCL_EXTERNAL Spectrum disperse(Spectrum light, Ray ray);
extern "C" SYCL_EXTERNAL float lens_power(float x);
extern SYCL_EXTERNAL int count_bounce(int bounces);
} // namespace optics

int run_own_kernel(sycl::queue &queue);
