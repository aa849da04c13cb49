#include <sycl/sycl.hpp>

void square(sycl::queue &queue, sycl::buffer<sycl::float4> &values, sycl::half offset) {
  queue.submit([&](sycl::handler &commands) {
    const sycl::accessor all(values, commands);
    commands.parallel_for(values.get_range(), [=](sycl::id<1> at) { all[at] = all[at] * all[at] + float(offset); });
  });
}
