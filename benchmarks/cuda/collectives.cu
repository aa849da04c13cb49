#include "collectives.hpp"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>

using namespace twins;

// More than CUB needs, which it checks.
constexpr std::size_t workspace_bytes = 1 << 20;
void *const workspace = allocate(workspace_bytes);

void run_sum(const sum &p) {
  std::size_t bytes = workspace_bytes;
  check(cub::DeviceReduce::Sum(workspace, bytes, p.in.data(), p.total.data(), p.count));
}

struct product_at {
  const double *x, *y;
  __device__ double operator()(int i) const { return x[i] * y[i]; }
};

void run_dot(const dot &p) {
  std::size_t bytes = workspace_bytes;
  check(cub::DeviceReduce::TransformReduce(workspace, bytes, thrust::counting_iterator<int>(0), p.total.data(), p.count,
                                           cuda::std::plus<>(), product_at{p.x.data(), p.y.data()}, 0.0));
}

__global__ void __launch_bounds__(group_size) softmax_kernel(const float *__restrict__ in, float *__restrict__ out) {
  using reduce = cub::BlockReduce<float, group_size>;
  __shared__ reduce::TempStorage storage;
  __shared__ float row_largest, scale;
  const int first = blockIdx.x * softmax::columns + threadIdx.x;
  float values[softmax::each], largest = -INFINITY, total = 0;
  for (int j = 0; j < softmax::each; ++j) {
    values[j] = in[first + j * group_size];
    largest = fmaxf(largest, values[j]);
  }
  largest = reduce(storage).Reduce(largest, cuda::maximum<>());
  if (threadIdx.x == 0) row_largest = largest;
  __syncthreads();
  for (float &value : values) {
    value = expf(value - row_largest);
    total += value;
  }
  total = reduce(storage).Sum(total);
  if (threadIdx.x == 0) scale = 1 / total;
  __syncthreads();
  for (int j = 0; j < softmax::each; ++j) out[first + j * group_size] = values[j] * scale;
}

void run_softmax(const softmax &p) { softmax_kernel<<<p.rows, group_size>>>(p.in.data(), p.out.data()); }

__global__ void __launch_bounds__(group_size) scan_kernel(const int *__restrict__ in, int *__restrict__ out) {
  using block_scan = cub::BlockScan<int, group_size, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ block_scan::TempStorage storage;
  const int i = blockIdx.x * group_size + threadIdx.x;
  int value = in[i];
  block_scan(storage).InclusiveSum(value, value);
  out[i] = value;
}

void run_scan(const scan &p) { scan_kernel<<<p.count / group_size, group_size>>>(p.in.data(), p.out.data()); }

int main() {
  measure<sum>(run_sum);
  measure<dot>(run_dot);
  measure<softmax>(run_softmax);
  measure<scan>(run_scan);
}
