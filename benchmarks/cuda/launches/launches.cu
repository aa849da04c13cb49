// The cost of small commands in CUDA. launches.cpp does the same in SYCL.
#include "timing.hpp"

#include <vector>

using namespace launches;

namespace {

__global__ void count(unsigned *counts) { ++counts[threadIdx.x]; }

__global__ void converge(float *data) {
  const int i = blockIdx.x * threads + threadIdx.x;
  float value = data[i];
  for (int step = 0; step < piece_steps; ++step) value = fmaf(value, 0.5f, 1.0f);
  data[i] = value;
}

cudaStream_t new_stream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

bool time_launches(cudaStream_t stream) {
  unsigned *counts, launched = 0, ran = 0;
  cudaMalloc(&counts, threads * sizeof(unsigned));
  cudaMemsetAsync(counts, 0, threads * sizeof(unsigned), stream);
  const auto wait = [&] { cudaStreamSynchronize(stream); };
  const auto launch = [&] {
    ++launched;
    count<<<1, threads, 0, stream>>>(counts);
  };
  const auto launch_and_read = [&] {
    launch();
    cudaMemcpyAsync(&ran, counts, sizeof ran, cudaMemcpyDeviceToHost, stream);
    wait();
  };
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  measure("Launch, streamed", batch_size, launch, wait);
  measure("Launch, waited for", batch_size, [&] { launch(), wait(); }, wait);
  measure("Launch with an event", batch_size, [&] { launch(), cudaEventRecord(event, stream); }, wait);
  measure("Launch and read a word", batch_size, launch_and_read, wait);

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < graph_kernels; ++i) launch();
  cudaStreamEndCapture(stream, &graph);
  launched -= graph_kernels;
  cudaGraphInstantiate(&executable, graph);
  const auto replay = [&] {
    launched += graph_kernels;
    cudaGraphLaunch(executable, stream);
  };
  measure("Launch in a graph", batch_size / graph_kernels, replay, wait, graph_kernels);

  launch_and_read();
  cudaFree(counts);
  return ran == launched;
}

void time_allocations() {
  void *memory;
  measure("Allocate and free, device", 10, [&] { cudaMalloc(&memory, allocation_bytes), cudaFree(memory); }, [] {});
  measure(
      "Allocate and free, pinned", 10, [&] { cudaMallocHost(&memory, allocation_bytes), cudaFreeHost(memory); }, [] {});
}

bool time_pipeline(const char *label, const std::vector<cudaStream_t> &streams) {
  constexpr std::size_t total = std::size_t{pieces} * piece_floats, piece_bytes = piece_floats * sizeof(float);
  float *host, *device;
  cudaMallocHost(&host, total * sizeof(float));
  cudaMalloc(&device, total * sizeof(float));
  std::fill_n(host, total, 0);
  const auto pipeline = [&] {
    for (std::size_t piece = 0, start = 0; piece < pieces; ++piece, start += piece_floats) {
      const cudaStream_t stream = streams[piece % streams.size()];
      cudaMemcpyAsync(device + start, host + start, piece_bytes, cudaMemcpyHostToDevice, stream);
      converge<<<piece_floats / threads, threads, 0, stream>>>(device + start);
      cudaMemcpyAsync(host + start, device + start, piece_bytes, cudaMemcpyDeviceToHost, stream);
    }
  };
  measure(label, 1, pipeline, [] { cudaDeviceSynchronize(); });
  const bool is_right = std::count(host, host + total, 2.0f) == total;
  cudaFreeHost(host);
  cudaFree(device);
  return is_right;
}

} // namespace

int main() {
  bool is_right = time_launches(new_stream());
  time_allocations();
  is_right &= time_pipeline("Pipeline, in order", {new_stream()});
  is_right &= time_pipeline("Pipeline, overlapped", {new_stream(), new_stream(), new_stream()});
  is_right &= cudaGetLastError() == cudaSuccess;
  if (!is_right) std::fputs("wrong result\n", stderr);
  return !is_right;
}
