// Commands as free functions, 2D copies and fills, and the small extensions of queues and devices.
#include "../kernel_check.hpp"
#include "../queue/gate.hpp"

#include <thread>

namespace ex = sycl::ext::oneapi::experimental;
namespace khr = sycl::khr;

void free_functions(sycl::queue &queue) {
  auto memory = check::shared<int>(queue, 18);
  int *const first = memory.data(), *const second = first + 8, *const sums = first + 16;
  ex::fill(queue, first, 2, 8);
  ex::barrier(queue);
  const sycl::event scaled = ex::submit_with_event(queue, [&](sycl::handler &group) {
    ex::parallel_for(group, sycl::range(8), [=](sycl::id<1> i) { first[i] *= i; });
  });
  ex::partial_barrier(queue, {scaled});
  khr::copy(queue, first, second, 8);
  khr::command_barrier(queue);
  khr::launch_reduce(queue, 8, [=](sycl::id<1> i, auto &sum) { sum += second[i]; }, sycl::reduction(sums, std::plus()));
  khr::launch_grouped(queue, {2, 2}, {1, 2}, [=](sycl::nd_item<2> item) {
    if (item.get_global_linear_id() == 3) sums[1] = item.get_group_range(0);
  });
  queue.wait();
  CHECK(sums[0] == 56 && sums[1] == 2);

  const sycl::event before = ex::submit_profiling_tag(queue);
  ex::single_task(queue, [=] { *sums = 1; });
  const sycl::event after = ex::submit_profiling_tag(queue);
  using end = sycl::info::event_profiling::command_end;
  CHECK(after.get_profiling_info<end>() > before.get_profiling_info<end>() && *sums == 1);
}

void rows(sycl::queue &queue) {
  struct colour {
    char red, green, blue;
  };
  constexpr int pitch = 7, width = 5, count = 11;
  auto filled = check::shared<colour>(queue, pitch * 12), copied = check::shared<colour>(queue, 6 * 12);
  const sycl::event fill = queue.ext_oneapi_fill2d(filled.data(), pitch, colour{1, 2, 3}, width, count);
  queue.ext_oneapi_copy2d(filled.data(), pitch, copied.data(), 6, width, count, fill).wait();
  for (int i = 0; i < pitch * 12; ++i) CHECK_EQ(filled[i].blue, i % pitch < width && i / pitch < count ? 3 : 0);
  for (int i = 0; i < 6 * 12; ++i) CHECK_EQ(copied[i].green, i % 6 < width && i / 6 < count ? 2 : 0);

  auto bytes = check::shared<char>(queue, 8);
  char host[4] = {};
  queue.ext_oneapi_memcpy2d(host, 2, bytes.data(), 4, 2, 2, queue.ext_oneapi_memset2d(&bytes[1], 4, 9, 2, 2)).wait();
  CHECK(host[0] == 0 && host[1] == 9 && host[2] == 0 && host[3] == 9);
  queue.ext_oneapi_memset2d(nullptr, 4, 0, 0, 5).wait();
  CHECK_THROWS(sycl::errc::invalid, queue.ext_oneapi_memset2d(bytes.data(), 2, 0, 3, 1));
  CHECK_THROWS(sycl::errc::invalid, queue.ext_oneapi_memcpy2d(host, 2, nullptr, 2, 2, 1));
}

void emptiness(sycl::queue &queue) {
  CHECK(queue.khr_empty());
  gate held(queue);
  queue.single_task(held.event, [] {});
  queue.khr_flush();
  CHECK(!queue.ext_oneapi_empty());
  held.open();
  while (!queue.khr_empty()) std::this_thread::yield();
}

void devices(sycl::queue &queue) {
  const sycl::device device = queue.get_device();
  CHECK_EQ(device.get_info<sycl::ext::oneapi::info::device::num_compute_units>(),
           device.get_info<sycl::info::device::max_compute_units>());
  CHECK(device.get_info<khr::info::device::max_work_group_range<3>>()[0] > 65535);
  CHECK(ex::get_composite_devices().empty() && !device.has(sycl::aspect::ext_oneapi_is_component));
  CHECK_THROWS(sycl::errc::invalid, device.get_info<ex::info::device::composite_device>());
  const sycl::device last = sycl::device::get_devices().back();
  ex::this_thread::set_current_device(last);
  CHECK(ex::this_thread::get_current_device() == last);
  std::thread([] { CHECK(ex::this_thread::get_current_device() == sycl::device()); }).join();

  using hint = sycl::ext::intel::property::queue::no_immediate_command_list;
  CHECK(sycl::queue(device, {hint()}).has_property<hint>());
}

int main() {
  sycl::queue queue;
  for (auto test : {free_functions, rows, emptiness, devices}) test(queue);
  return check::status();
}
