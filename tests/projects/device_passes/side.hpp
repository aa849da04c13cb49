#pragma once

#ifdef __SYCL_DEVICE_ONLY__
#include "device_side.hpp"
#else
constexpr int side = -1;
#endif

SYCL_EXTERNAL unsigned reverse_bits(unsigned value);
