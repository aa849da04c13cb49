// What the runtime asks of a driver with two GPUs.
#include "../../programs/check.hpp"
#include "mock_driver.hpp"

#include <vector>

namespace {

constexpr sycl::backend cuda = sycl::backend::ext_oneapi_cuda;
using in_order = sycl::property::queue::in_order;

mock::stream &stream_of(const sycl::queue &queue) {
  return *reinterpret_cast<mock::stream *>(sycl::get_native<cuda>(queue));
}

void launch(sycl::queue &queue) {
  queue.single_task([] {});
}

void in_order_launches_make_no_events() {
  sycl::queue queue{in_order()};
  for (int i = 0; i < 100; ++i) launch(queue);
  queue.wait();
  CHECK_EQ(stream_of(queue).operations, 100);
  CHECK_EQ(mock_calls("cuEventRecord"), 0);
}

void freed_memory_is_reused_and_given_up_when_needed() {
  const sycl::queue queue;
  const int allocations = mock_calls("cuMemAlloc_v2");
  for (int i = 0; i < 10; ++i) sycl::free(sycl::malloc_device(1 << 20, queue), queue);
  CHECK_EQ(mock_calls("cuMemAlloc_v2"), allocations + 1);

  void *everything = sycl::malloc_device(mock::memory_bytes, queue);
  CHECK(everything);
  CHECK_EQ(queue.get_device().get_info<sycl::ext::intel::info::device::free_memory>(), 0);
  CHECK(!sycl::malloc_device(1, queue));
  sycl::buffer<char> buffer(1);
  CHECK_THROWS(sycl::errc::memory_allocation, sycl::queue().fill(sycl::accessor(buffer), 'x'));
  sycl::free(everything, queue);
}

void pinned_copies_leave_the_stream_of_an_out_of_order_queue() {
  constexpr std::size_t bytes = 1 << 20;
  sycl::queue unordered, ordered{in_order()};
  void *pinned = sycl::malloc_host(bytes, ordered), *device = sycl::malloc_device(bytes, ordered);
  for (sycl::queue *queue : {&unordered, &ordered}) {
    queue->memcpy(device, pinned, bytes);
    queue->memcpy(pinned, device, bytes);
    queue->ext_oneapi_submit_barrier();
  }
  CHECK_EQ(stream_of(unordered).operations, 0);
  CHECK_EQ(stream_of(unordered).followed_events, 2);
  CHECK_EQ(stream_of(ordered).operations, 2);

  const int waits = mock_calls("cuStreamSynchronize");
  unordered.wait();
  CHECK_EQ(mock_calls("cuStreamSynchronize"), waits + 3);
  sycl::free(pinned, ordered);
  sycl::free(device, ordered);
}

void two_gpus_share_work(const sycl::device &first, const sycl::device &second) {
  CHECK(first.get_info<sycl::ext::intel::info::device::uuid>() !=
        second.get_info<sycl::ext::intel::info::device::uuid>());
  sycl::queue queues[] = {sycl::queue(first), sycl::queue(second)};
  for (int i = 0; i < 4; ++i) launch(queues[i % 2]);

  std::vector<int> result(100);
  sycl::buffer<int> buffer(result.size());
  queues[0].fill(sycl::accessor(buffer), 7);
  queues[1].copy(sycl::accessor(buffer, sycl::read_only), result.data()).wait();
  CHECK(result == std::vector<int>(100, 7));

  const int followed = stream_of(queues[1]).followed_events;
  queues[1].single_task(queues[0].single_task([] {}), [] {});
  CHECK_EQ(stream_of(queues[1]).followed_events, followed + 1);

  const sycl::queue made = sycl::make_queue<cuda>(sycl::get_native<cuda>(queues[1]), queues[1].get_context());
  CHECK(made.get_device() == second);
  CHECK_THROWS(sycl::errc::invalid, sycl::make_queue<cuda>(sycl::get_native<cuda>(made), sycl::context(first)));
  CHECK(sycl::make_context<cuda>(sycl::get_native<cuda>(sycl::context(second))).get_devices()[0] == second);
}

// Only the first can access the second.
void peers(sycl::device first, sycl::device second) {
  CHECK(first.ext_oneapi_can_access_peer(second) && !second.ext_oneapi_can_access_peer(first));
  CHECK(!first.ext_oneapi_can_access_peer(second, sycl::ext::oneapi::peer_access::atomics_supported));
  CHECK_THROWS(sycl::errc::invalid, second.ext_oneapi_enable_peer_access(first));
  first.ext_oneapi_enable_peer_access(second);
  CHECK_THROWS(sycl::errc::invalid, first.ext_oneapi_enable_peer_access(second));
  first.ext_oneapi_disable_peer_access(second);
  CHECK_THROWS(sycl::errc::invalid, first.ext_oneapi_disable_peer_access(second));
}

void native_work_is_waited_for() {
  sycl::queue queue{sycl::ext::oneapi::property::queue::priority_high()};
  CHECK_EQ(stream_of(queue).priority, -5);
  queue.wait();
  CHECK_EQ(stream_of(queue).waits, 1);

  int waits_in_task = 0;
  const auto task = [&](sycl::interop_handle handle) {
    waits_in_task = reinterpret_cast<mock::stream *>(handle.get_native_queue<cuda>())->waits;
  };
  queue.submit([&](sycl::handler &group) { group.host_task(task); }).wait();
  CHECK_EQ(stream_of(queue).waits, waits_in_task + 1);
}

void a_users_stream_is_left_alone_once_its_work_is_complete() {
  mock::stream own{0, 0};
  sycl::queue queue = sycl::make_queue<cuda>(reinterpret_cast<CUstream_st *>(&own), sycl::context());
  launch(queue);
  queue.wait();
  sycl::free(sycl::malloc_device(1, queue), queue);
  CHECK(own.operations == 1 && own.waits == 1);
}

// Made before the driver starts, so destroyed after the driver's own exit handler would have run.
const struct launches_when_destroyed {
  ~launches_when_destroyed() {
    sycl::queue queue;
    launch(queue);
    queue.wait();
  }
} late_user;

} // namespace

int main() {
  const std::vector<sycl::device> gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
  CHECK_EQ(mock_calls("cuDevicePrimaryCtxRetain"), 0);
  in_order_launches_make_no_events();
  freed_memory_is_reused_and_given_up_when_needed();
  pinned_copies_leave_the_stream_of_an_out_of_order_queue();
  two_gpus_share_work(gpus.at(0), gpus.at(1));
  peers(gpus[0], gpus[1]);
  native_work_is_waited_for();
  a_users_stream_is_left_alone_once_its_work_is_complete();
  return check::status();
}
