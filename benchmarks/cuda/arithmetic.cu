#include "arithmetic.hpp"

using namespace twins;

__global__ void plain_product_kernel(int n, const float *__restrict__ a, const float *__restrict__ b,
                                     float *__restrict__ c) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

void run_plain_product(const product<false> &p) {
  plain_product_kernel<<<dim3(p.side / 32, p.side / 8), dim3(32, 8)>>>(p.side, p.a.data(), p.b.data(), p.c.data());
}

__global__ void tiled_product_kernel(int n, const float *__restrict__ a, const float *__restrict__ b,
                                     float *__restrict__ c) {
  constexpr int tile = product<true>::tile;
  __shared__ float left[tile][tile], right[tile][tile];
  const int y = threadIdx.y, x = threadIdx.x, row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

void run_tiled_product(const product<true> &p) {
  tiled_product_kernel<<<dim3(p.side / p.tile, p.side / p.tile), dim3(p.tile, p.tile)>>>(p.side, p.a.data(), p.b.data(),
                                                                                         p.c.data());
}

__global__ void gravity_kernel(int count, const body *__restrict__ bodies, body *__restrict__ pulls) {
  constexpr int tile = gravity::tile;
  __shared__ body staged[tile];
  const int place = threadIdx.x, i = blockIdx.x * tile + place;
  const body own = bodies[i];
  body sum{};
  for (int start = 0; start < count; start += tile) {
    staged[place] = bodies[start + place];
    __syncthreads();
    for (int j = 0; j < tile; ++j) {
      const body other = staged[j];
      const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + gravity::softening);
      const float pull = other.mass * inverse * inverse * inverse;
      sum.x += dx * pull, sum.y += dy * pull, sum.z += dz * pull;
    }
    __syncthreads();
  }
  pulls[i] = sum;
}

void run_gravity(const gravity &p) {
  gravity_kernel<<<p.count / p.tile, p.tile>>>(p.count, p.bodies.data(), p.pulls.data());
}

__global__ void mandelbrot_kernel(int n, int limit, int *steps) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n && column < n) steps[row * n + column] = mandelbrot::steps_at(column, row, n, limit);
}

void run_mandelbrot(const mandelbrot &p) {
  mandelbrot_kernel<<<dim3(p.side / 16, p.side / 16), dim3(16, 16)>>>(p.side, p.limit, p.steps.data());
}

__global__ void monte_carlo_kernel(int count, int draws, int *hits) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) hits[i] = monte_carlo::hits_of(i, draws);
}

void run_monte_carlo(const monte_carlo &p) {
  monte_carlo_kernel<<<blocks_for(p.count, 256), 256>>>(p.count, p.draws, p.hits.data());
}

int main() {
  measure<product<false>>(run_plain_product);
  measure<product<true>>(run_tiled_product);
  measure<gravity>(run_gravity);
  measure<mandelbrot>(run_mandelbrot);
  measure<monte_carlo>(run_monte_carlo);
}
