#include "grids.hpp"

using namespace twins;

const dim3 block(64, 4);

dim3 grid_for(int side, int depth = 1) { return dim3(blocks_for(side, block.x), blocks_for(side, block.y), depth); }

__global__ void heat_kernel(int n, const float *__restrict__ in, float *__restrict__ out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
  if (x >= n || y >= n) return;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  else
    out[i] = in[i];
}

void run_heat(const heat &p) { heat_kernel<<<grid_for(p.side), block>>>(p.side, p.in.data(), p.out.data()); }

__global__ void laplacian_kernel(int n, const double *__restrict__ in, double *__restrict__ out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (x >= n - 1 || y >= n - 1) return;
  const int z = blockIdx.z + 1, plane = n * n, i = z * plane + y * n + x;
  out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - plane] + in[i + plane] - 6 * in[i];
}

void run_laplacian(const laplacian &p) {
  laplacian_kernel<<<grid_for(p.side - 2, p.side - 2), block>>>(p.side, p.in.data(), p.out.data());
}

__global__ void convolution_kernel(int n, const float *__restrict__ in, float *__restrict__ out,
                                   convolution::filter mask) {
  constexpr int taps = convolution::taps;
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, pitch = n + taps - 1;
  if (x >= n || y >= n) return;
  float sum = 0;
  for (int dy = 0; dy < taps; ++dy)
    for (int dx = 0; dx < taps; ++dx) sum += mask.weights[dy][dx] * in[(y + dy) * pitch + x + dx];
  out[y * n + x] = sum;
}

void run_convolution(const convolution &p) {
  convolution_kernel<<<grid_for(p.side), block>>>(p.side, p.in.data(), p.out.data(), p.mask);
}

constexpr int tile = transpose::tile, rows = transpose::rows;

__global__ void transpose_kernel(int n, const float *__restrict__ in, float *__restrict__ out) {
  __shared__ float staged[tile][tile + 1];
  const int row = threadIdx.y, column = threadIdx.x, top = blockIdx.y * tile, left = blockIdx.x * tile;
  for (int j = 0; j < tile; j += rows) staged[row + j][column] = in[(top + row + j) * n + left + column];
  __syncthreads();
  for (int j = 0; j < tile; j += rows) out[(left + row + j) * n + top + column] = staged[column][row + j];
}

void run_transpose(const transpose &p) {
  transpose_kernel<<<dim3(p.side / tile, p.side / tile), dim3(tile, rows)>>>(p.side, p.in.data(), p.out.data());
}

int main() {
  measure<heat>(run_heat);
  measure<laplacian>(run_laplacian);
  measure<convolution>(run_convolution);
  measure<transpose>(run_transpose);
}
