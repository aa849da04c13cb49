// The cost of small commands in SYCL. launches.cu does the same in CUDA.
#include "timing.hpp"

#include <sycl/sycl.hpp>

using namespace launches;

namespace {

bool time_launches(sycl::queue &queue) {
  unsigned *counts = sycl::malloc_device<unsigned>(threads, queue), launched = 0, ran = 0;
  queue.fill(counts, 0u, threads);
  const auto wait = [&] { queue.wait(); };
  const auto launch = [&] {
    ++launched;
    return queue.parallel_for(sycl::nd_range<1>(threads, threads),
                              [=](sycl::nd_item<1> item) { ++counts[item.get_local_id(0)]; });
  };
  const auto launch_and_read = [&] {
    launch();
    queue.copy(counts, &ran, 1).wait();
  };
  sycl::event kept;
  measure("Launch, streamed", batch_size, launch, wait);
  measure("Launch, waited for", batch_size, [&] { launch().wait(); }, wait);
  measure("Launch with an event", batch_size, [&] { kept = launch(); }, wait);
  measure("Launch and read a word", batch_size, launch_and_read, wait);

  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  for (int i = 0; i < graph_kernels; ++i) launch();
  graph.end_recording();
  launched -= graph_kernels;
  auto executable = graph.finalize();
  const auto replay = [&] {
    launched += graph_kernels;
    queue.ext_oneapi_graph(executable);
  };
  measure("Launch in a graph", batch_size / graph_kernels, replay, wait, graph_kernels);

  launch_and_read();
  sycl::free(counts, queue);
  return ran == launched;
}

void time_allocations(sycl::queue &queue) {
  const auto wait = [&] { queue.wait(); };
  measure(
      "Allocate and free, device", 10, [&] { sycl::free(sycl::malloc_device(allocation_bytes, queue), queue); }, wait);
  measure(
      "Allocate and free, pinned", 10, [&] { sycl::free(sycl::malloc_host(allocation_bytes, queue), queue); }, wait);
}

bool time_pipeline(const char *label, sycl::queue queue) {
  constexpr std::size_t total = std::size_t{pieces} * piece_floats;
  float *host = sycl::malloc_host<float>(total, queue), *device = sycl::malloc_device<float>(total, queue);
  std::fill_n(host, total, 0);
  const auto pipeline = [&] {
    for (std::size_t start = 0; start < total; start += piece_floats) {
      const sycl::event uploaded = queue.copy(host + start, device + start, piece_floats);
      const sycl::event computed = queue.parallel_for(piece_floats, uploaded, [data = device + start](std::size_t i) {
        float value = data[i];
        for (int step = 0; step < piece_steps; ++step) value = sycl::fma(value, 0.5f, 1.0f);
        data[i] = value;
      });
      queue.copy(device + start, host + start, piece_floats, computed);
    }
  };
  measure(label, 1, pipeline, [&] { queue.wait(); });
  const bool is_right = std::count(host, host + total, 2.0f) == total;
  sycl::free(host, queue);
  sycl::free(device, queue);
  return is_right;
}

} // namespace

int main() {
  sycl::queue in_order(sycl::property::queue::in_order{});
  bool is_right = time_launches(in_order);
  time_allocations(in_order);
  is_right &= time_pipeline("Pipeline, in order", in_order);
  is_right &= time_pipeline("Pipeline, overlapped", sycl::queue());
  if (!is_right) std::fputs("wrong result\n", stderr);
  return !is_right;
}
