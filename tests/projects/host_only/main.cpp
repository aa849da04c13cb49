// A file with no kernel, which any C++ compiler can build. Like programs written for DPC++, it relies on
// <sycl/sycl.hpp> for standard headers.
#include <sycl/sycl.hpp>

void square(sycl::queue &queue, sycl::buffer<sycl::float4> &values, sycl::half offset);

int main() {
  sycl::queue queue(sycl::default_selector_v, sycl::property::queue::in_order());
  std::vector<sycl::float4> values(2, sycl::float4(1, 2, 3, 4));
  {
    sycl::buffer buffer(values);
    square(queue, buffer, 0.5F);
    queue.submit([&](sycl::handler &commands) {
      const sycl::accessor all(buffer, commands, sycl::read_write_host_task);
      commands.host_task([=] { all[1] = sycl::sqrt(all[1] - 0.5F); });
    });
  }
  assert(queue.is_in_order());
  std::ostringstream text;
  text << std::setprecision(3) << values[0].w() << ' ' << values[1].z() << ' ' << CHAR_BIT;
  std::cout << text.str() << '\n';
  return text.str() == "16.5 3 8" ? 0 : 1;
}
