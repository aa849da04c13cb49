#include "grids.hpp"

using namespace twins;

void run_heat(const heat &p) {
  const int side = p.side;
  queue().parallel_for(sycl::range<2>(side, side), [in = p.in.data(), out = p.out.data(), n = side](sycl::id<2> at) {
    const int y = static_cast<int>(at[0]), x = static_cast<int>(at[1]), i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
      out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    else
      out[i] = in[i];
  });
}

void run_laplacian(const laplacian &p) {
  const int inner = p.side - 2;
  queue().parallel_for(
      sycl::range<3>(inner, inner, inner), [in = p.in.data(), out = p.out.data(), n = p.side](sycl::id<3> at) {
        const int z = static_cast<int>(at[0]) + 1, y = static_cast<int>(at[1]) + 1, x = static_cast<int>(at[2]) + 1;
        const int plane = n * n, i = z * plane + y * n + x;
        out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - plane] + in[i + plane] - 6 * in[i];
      });
}

void run_convolution(const convolution &p) {
  constexpr int taps = convolution::taps;
  queue().parallel_for(sycl::range<2>(p.side, p.side),
                       [in = p.in.data(), out = p.out.data(), n = p.side, mask = p.mask](sycl::id<2> at) {
                         const int y = static_cast<int>(at[0]), x = static_cast<int>(at[1]), pitch = n + taps - 1;
                         float sum = 0;
                         for (int dy = 0; dy < taps; ++dy)
                           for (int dx = 0; dx < taps; ++dx)
                             sum += mask.weights[dy][dx] * in[(y + dy) * pitch + x + dx];
                         out[y * n + x] = sum;
                       });
}

void run_transpose(const transpose &p) {
  constexpr int tile = transpose::tile, rows = transpose::rows;
  queue().submit([&](sycl::handler &commands) {
    const sycl::local_accessor<float[tile + 1]> staged(tile, commands);
    const sycl::nd_range<2> groups(sycl::range<2>(p.side / (tile / rows), p.side), {rows, tile});
    commands.parallel_for(groups, [=, in = p.in.data(), out = p.out.data(), n = p.side](sycl::nd_item<2> item) {
      const int row = static_cast<int>(item.get_local_id(0)), column = static_cast<int>(item.get_local_id(1));
      const int top = static_cast<int>(item.get_group(0)) * tile, left = static_cast<int>(item.get_group(1)) * tile;
      for (int j = 0; j < tile; j += rows) staged[row + j][column] = in[(top + row + j) * n + left + column];
      sycl::group_barrier(item.get_group());
      for (int j = 0; j < tile; j += rows) out[(left + row + j) * n + top + column] = staged[column][row + j];
    });
  });
}

int main() {
  measure<heat>(run_heat);
  measure<laplacian>(run_laplacian);
  measure<convolution>(run_convolution);
  measure<transpose>(run_transpose);
}
