// A CUDA kernel that works on memory from SYCL.
__global__ void scale(float *values, float factor) { values[threadIdx.x] *= factor; }

bool scale_with_cuda(float *values, int count, float factor) {
  scale<<<1, count>>>(values, factor);
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}
