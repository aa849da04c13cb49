// flags: -std=c++20
// Device globals start with their initial values, which are never folded into kernels.
#include "../check.hpp"

using namespace sycl::ext::oneapi::experimental;

struct point {
  constexpr point(int x = 7, int y = 8) : x(x), y(y) {}
  int x, y;
};

constinit device_global<int> scalar{3};
device_global<int[2][2]> grid{1, 2, 3, 4};
device_global<point> origin, corner{5, 6};
device_global<const float> factor{1.5f};
constexpr device_global<const int> fixed{9};
device_global<long> copied{fixed};
device_global<char[1 << 26]> large;

int main() {
  sycl::queue queue(sycl::property::queue::in_order{});
  float *result = sycl::malloc_shared<float>(1, queue);
  const auto sum = [&] {
    queue.single_task([=] {
      *result = factor * (scalar + grid[1][0] + origin.get().y + corner.get().x + fixed + copied + large[12345]);
    });
    queue.wait();
    return *result;
  };
  CHECK_EQ(sum(), 1.5f * 37);
  const float two = 2;
  queue.memcpy(factor, &two);
  CHECK_EQ(sum(), 2.0f * 37);
  sycl::free(result, queue);
  return check::status();
}
