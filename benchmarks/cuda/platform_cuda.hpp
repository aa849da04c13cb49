// The harness on CUDA's default stream.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

namespace twins {

using half = __half;

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

inline void *allocate(std::size_t bytes) {
  void *memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return memory;
}
inline void release(void *memory) { check(cudaFree(memory)); }
inline void fill_bytes(void *to, int byte, std::size_t bytes) { check(cudaMemsetAsync(to, byte, bytes)); }
inline void copy_bytes(void *to, const void *from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}
inline void wait() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

} // namespace twins
