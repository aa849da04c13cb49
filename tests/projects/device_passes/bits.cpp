#include <sycl/sycl.hpp>

#include "side.hpp"

unsigned reverse_bits(unsigned value) {
#if defined(__NVPTX__) && __SYCL_CUDA_ARCH__ >= 500
  unsigned reversed = 0;
  asm("brev.b32 %0, %1; // by hand" : "=r"(reversed) : "r"(value));
  return reversed;
#elif defined(__AMDGCN__)
  __builtin_amdgcn_s_sleep(1);
  return __builtin_bitreverse32(value);
#else
  return __builtin_bitreverse32(value);
#endif
}
