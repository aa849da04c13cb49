// A GPU's native objects, and the extensions that come from its driver. The driver's own calls are looked up by name.
#include "../check.hpp"

#include <dlfcn.h>

namespace {

constexpr sycl::backend cuda = sycl::backend::ext_oneapi_cuda, hip = sycl::backend::ext_oneapi_hip;
constexpr std::size_t count = 1000;

// Enqueues the driver's fill of `count` words.
template <sycl::backend Backend, class Memory>
void fill_natively(Memory to, int value, sycl::backend_return_t<Backend, sycl::queue> stream) {
  void *driver = nullptr;
  for (const char *name : {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"})
    if (!driver) driver = dlopen(Backend == cuda ? "libcuda.so.1" : name, RTLD_LAZY | RTLD_NOLOAD);
  void *fill = dlsym(driver, Backend == cuda ? "cuMemsetD32Async" : "hipMemsetD32Async");
  CHECK_EQ(reinterpret_cast<int (*)(Memory, int, std::size_t, void *)>(fill)(to, value, count, stream), 0);
}

template <sycl::backend Backend> void native_work_in_a_host_task(sycl::queue &queue) {
  sycl::buffer<int> buffer(count);
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor data(buffer, group, sycl::write_only);
    group.host_task([=](sycl::interop_handle handle) {
      CHECK(handle.get_native_device<Backend>() == sycl::get_native<Backend>(queue.get_device()));
      CHECK_THROWS(sycl::errc::invalid, handle.get_native_mem<Backend>(sycl::accessor<int>()));
      fill_natively<Backend>(handle.get_native_mem<Backend>(data), 5, handle.get_native_queue<Backend>());
    });
  });
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor data(buffer, group);
    group.parallel_for(count, [=](std::size_t i) { data[i] += 1; });
  });
  CHECK_EQ(sycl::host_accessor(buffer)[count - 1], 6);
}

template <sycl::backend Backend> void objects_in_both_directions(sycl::queue &queue) {
  CHECK(sycl::make_device<Backend>(sycl::get_native<Backend>(queue.get_device())) == queue.get_device());
  CHECK_THROWS(sycl::errc::invalid, sycl::make_device<Backend>(1000));

  const auto stream = sycl::get_native<Backend>(queue);
  sycl::queue made = sycl::make_queue<Backend>(stream, queue.get_context());
  CHECK(made.is_in_order() && made.get_device() == queue.get_device() && sycl::get_native<Backend>(made) == stream);

  int *data = sycl::malloc_shared<int>(count, queue);
  fill_natively<Backend>(data, 2, stream);
  queue.wait();
  CHECK_EQ(data[count - 1], 2);

  const sycl::event doubled = made.parallel_for(count, [=](std::size_t i) { data[i] *= 2; });
  sycl::make_event<Backend>(sycl::get_native<Backend>(doubled), queue.get_context()).wait();
  CHECK_EQ(data[count - 1], 4);
  doubled.wait();
  CHECK(sycl::get_native<Backend>(doubled));
  sycl::free(data, queue);
}

template <sycl::backend Backend> void check_backend(sycl::queue &queue) {
  if (queue.get_backend() != Backend) {
    CHECK_THROWS(sycl::errc::backend_mismatch, sycl::get_native<Backend>(queue));
    CHECK_THROWS(sycl::errc::backend_mismatch, sycl::make_queue<Backend>(nullptr, queue.get_context()));
    return;
  }
  native_work_in_a_host_task<Backend>(queue);
  objects_in_both_directions<Backend>(queue);
}

void extensions(sycl::device device) {
  namespace priority = sycl::ext::oneapi::property::queue;
  CHECK_THROWS(sycl::errc::invalid, sycl::queue(device, {priority::priority_low(), priority::priority_high()}));
  CHECK(!device.ext_oneapi_can_access_peer(device));

  if (device.has(sycl::aspect::ext_intel_memory_bus_width))
    CHECK_EQ(device.get_info<sycl::ext::intel::info::device::memory_bus_width>() % 8, 0);
  CHECK_THROWS(sycl::errc::feature_not_supported, device.get_info<sycl::ext::intel::info::device::gpu_slices>());

  using free_memory = sycl::ext::intel::info::device::free_memory;
  if (device.has(sycl::aspect::ext_intel_free_memory))
    CHECK(device.get_info<free_memory>() - 1 < device.get_info<sycl::info::device::global_mem_size>());
  else
    CHECK_THROWS(sycl::errc::feature_not_supported, device.get_info<free_memory>());
}

} // namespace

int main() {
  sycl::queue queue{sycl::ext::oneapi::property::queue::priority_high()};
  check_backend<cuda>(queue);
  check_backend<hip>(queue);
  extensions(queue.get_device());
  return check::status();
}
