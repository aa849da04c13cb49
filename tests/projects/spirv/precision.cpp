// One kernel does math on floats and prints them, and one uses a double.
#include <sycl/sycl.hpp>

#include <limits>

int main() {
  using limits = std::numeric_limits<float>;
  sycl::queue queue{sycl::property::queue::in_order()};
  float *const values = sycl::malloc_shared<float>(4, queue);
  const float inputs[] = {1.0F, -0.0F, limits::denorm_min(), -limits::infinity()};
  queue.copy(inputs, values, 4);
  queue.single_task<class Single>([=] {
    const float sine = sycl::fmod(sycl::sin(values[0]), sycl::tgamma(values[0]));
    sycl::ext::oneapi::experimental::printf("%.3f %g %g %g %g\n", sine, values[1], values[2], values[3], 2.5);
  });
  queue.single_task<class Double>([=] { values[0] = static_cast<float>(sycl::exp(values[0] * 0.1)); });
  queue.wait_and_throw();
  return values[0] > 1.105F && values[0] < 1.106F ? 0 : 1;
}
