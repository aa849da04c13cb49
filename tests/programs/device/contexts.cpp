// Contexts know their devices, and only copies are equal.
#include "../check.hpp"

int main() {
  const sycl::device device;
  const sycl::platform platform = device.get_platform();
  const sycl::async_handler ignore = [](sycl::exception_list) {};
  const std::vector<sycl::device> one{device};

  for (const sycl::context &context : {sycl::context(), sycl::context(ignore), sycl::context(device, ignore),
                                       sycl::context(std::vector<sycl::device>{device, device})}) {
    CHECK(context.get_devices() == one && context.get_info<sycl::info::context::devices>() == one);
    CHECK(context.get_info<sycl::info::context::platform>() == platform);
    CHECK(context.get_backend() == device.get_backend());
    CHECK(context == sycl::context(context) && context != sycl::context(device));
    CHECK(context.get_info<sycl::info::context::atomic_fence_scope_capabilities>() ==
          device.get_info<sycl::info::device::atomic_fence_scope_capabilities>());
  }

  CHECK(sycl::context(platform).get_devices() == platform.get_devices());
  CHECK(platform.khr_get_default_context() == platform.ext_oneapi_get_default_context());
  CHECK(platform.khr_get_default_context().get_devices() == platform.get_devices());
  CHECK_THROWS(sycl::errc::invalid, sycl::context(std::vector<sycl::device>(), ignore));
  return check::status();
}
