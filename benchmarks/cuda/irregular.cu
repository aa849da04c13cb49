#include "irregular.hpp"

using namespace twins;

__global__ void histogram_kernel(int count, const int *__restrict__ in, int *__restrict__ counts) {
  __shared__ int own[histogram::bins];
  const int bin = threadIdx.x, stride = gridDim.x * blockDim.x;
  own[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) atomicAdd(&own[in[i]], 1);
  __syncthreads();
  atomicAdd(&counts[bin], own[bin]);
}

void run_histogram(const histogram &p) {
  fill_bytes(p.counts.data(), 0, p.counts.bytes());
  histogram_kernel<<<p.groups, group_size>>>(p.count, p.in.data(), p.counts.data());
}

constexpr int lanes = sparse_product::lanes;

__global__ void sparse_product_kernel(const int *__restrict__ starts, const int *__restrict__ columns,
                                      const float *__restrict__ values, const float *__restrict__ x,
                                      float *__restrict__ y) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = i / lanes, lane = i % lanes;
  float sum = 0;
  for (int j = starts[row] + lane; j < starts[row + 1]; j += lanes) sum += values[j] * x[columns[j]];
  for (int distance = lanes / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (lane == 0) y[row] = sum;
}

void run_sparse_product(const sparse_product &p) {
  sparse_product_kernel<<<p.rows * lanes / group_size, group_size>>>(p.starts.data(), p.columns.data(), p.values.data(),
                                                                     p.x.data(), p.y.data());
}

__global__ void search_kernel(int count, int length, const float *__restrict__ table, const float *__restrict__ keys,
                              int *__restrict__ places) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float key = keys[i];
  int low = 0, high = length;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (table[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  places[i] = low;
}

void run_search(const search &p) {
  search_kernel<<<blocks_for(p.count, group_size), group_size>>>(p.count, p.length, p.table.data(), p.keys.data(),
                                                                 p.places.data());
}

__global__ void bitonic_step_kernel(int run, int distance, int *keys) {
  const int pair = blockIdx.x * blockDim.x + threadIdx.x, i = 2 * pair - (pair & (distance - 1));
  const int low = min(keys[i], keys[i + distance]), high = max(keys[i], keys[i + distance]);
  const bool rises = (i & run) == 0;
  keys[i] = rises ? low : high;
  keys[i + distance] = rises ? high : low;
}

void run_bitonic_sort(const bitonic_sort &p) {
  for (int run = 2; run <= p.count; run *= 2)
    for (int distance = run / 2; distance > 0; distance /= 2)
      bitonic_step_kernel<<<p.pairs / group_size, group_size>>>(run, distance, p.keys.data());
}

int main() {
  measure<histogram>(run_histogram);
  measure<sparse_product>(run_sparse_product);
  measure<search>(run_search);
  measure<bitonic_sort>(run_bitonic_sort);
}
