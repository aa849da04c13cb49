// Stands in for libcuda.so.1, with two GPUs. It copies and fills at once, runs no kernel, and counts its calls.
// MOCK_VERSION sets its version, and MOCK_FAULT the status that every call gives once a kernel has been waited for.
#include "mock_driver.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

namespace {

constexpr int out_of_memory = 2, shut_down = 4, invalid_context = 201, invalid_handle = 400;
constexpr int peer_is_enabled = 704, peer_is_not_enabled = 705;

struct context {
  int device;
  std::size_t used_bytes;
  bool has_peer;
};

struct driver_state {
  std::mutex lock;
  std::map<std::string, int> calls;
  std::map<void *, std::size_t> sizes;
  context contexts[2] = {{0, 0, false}, {1, 0, false}};
  bool has_launched = false;
  int lasting_status = 0;
} &state = *new driver_state; // never destroyed

thread_local context *current = nullptr;

int setting(const char *name, int otherwise) {
  const char *text = std::getenv(name);
  return text ? static_cast<int>(std::strtol(text, nullptr, 10)) : otherwise;
}

template <class Body> int call(const char *name, Body body) {
  const std::lock_guard alone(state.lock);
  ++state.calls[name];
  return state.lasting_status ? state.lasting_status : body();
}

template <class T, class Value> int give(T *result, Value value) {
  *result = static_cast<T>(value);
  return 0;
}

int use(mock::stream *stream) {
  ++stream->operations;
  return current == &state.contexts[stream->device] ? 0 : invalid_handle;
}

int wait_for_kernels() { return state.lasting_status = state.has_launched ? setting("MOCK_FAULT", 0) : 0; }

int allocate(void **start, std::size_t bytes) {
  if (!current) return invalid_context;
  if (current->used_bytes + bytes > mock::memory_bytes) return out_of_memory;
  *start = std::aligned_alloc(256, (bytes + 255) / 256 * 256);
  current->used_bytes += state.sizes[*start] = bytes;
  return 0;
}

int release(void *start) {
  current->used_bytes -= state.sizes.at(start);
  state.sizes.erase(start);
  std::free(start);
  return 0;
}

template <class T> int fill(T *to, T value, std::size_t count, mock::stream *stream) {
  std::fill_n(to, count, value);
  return use(stream);
}

int attribute(int name) {
  const std::map<int, int> values = {{1, 1024},   {2, 1024},  {3, 1024},  {4, 64},  {5, 1 << 30},
                                     {6, 65535},  {7, 65535}, {8, 49152}, {10, 32}, {11, 1 << 30},
                                     {12, 65536}, {16, 4},    {75, 9},    {89, 1}};
  return values.count(name) ? values.at(name) : 0;
}

} // namespace

#define ENTRY(NAME, PARAMETERS, ...)                                                                                   \
  extern "C" int NAME PARAMETERS {                                                                                     \
    return call(#NAME, [&] { return (__VA_ARGS__); });                                                                 \
  }
#define IGNORED(NAME) ENTRY(NAME, (), 0)
#define UNSUPPORTED(NAME) ENTRY(NAME, (), 801)

using bytes = std::size_t;
using mock::stream;

extern "C" int mock_calls(const char *name) {
  const std::lock_guard alone(state.lock);
  return state.calls[name];
}

extern "C" int cuGetErrorString(int, const char **text) { return give(text, "mock error"); }

// As the real one does, it shuts down at exit.
ENTRY(cuInit, (), std::atexit([] { state.lasting_status = shut_down; }))
ENTRY(cuDriverGetVersion, (int *version), give(version, setting("MOCK_VERSION", 13000)))
ENTRY(cuDeviceGetCount, (int *count), give(count, 2))
ENTRY(cuDeviceGet, (int *device, int ordinal), give(device, ordinal))
ENTRY(cuDeviceGetName, (char *name), std::memcpy(name, "Mock", 5), 0)
ENTRY(cuDeviceGetUuid, (char *uuid, int device), std::memset(uuid, device + 1, 16), 0)
ENTRY(cuDeviceTotalMem_v2, (bytes * total), give(total, mock::memory_bytes))
ENTRY(cuDeviceGetAttribute, (int *value, int name), give(value, attribute(name)))
ENTRY(cuDeviceCanAccessPeer, (int *answer, int device), give(answer, device == 0))
ENTRY(cuDeviceGetP2PAttribute, (int *value), give(value, 0))

ENTRY(cuDevicePrimaryCtxRetain, (context * *retained, int device), give(retained, &state.contexts[device]))
ENTRY(cuCtxSetCurrent, (context * chosen), give(&current, chosen))
ENTRY(cuCtxGetDevice, (int *device), give(device, current->device))
ENTRY(cuCtxEnablePeerAccess, (), current->has_peer ? peer_is_enabled : give(&current->has_peer, true))
ENTRY(cuCtxDisablePeerAccess, (), current->has_peer ? give(&current->has_peer, false) : peer_is_not_enabled)
ENTRY(cuCtxGetStreamPriorityRange, (int *lowest, int *highest), give(lowest, 0), give(highest, -5))

ENTRY(cuModuleLoadDataEx, (context * *module), give(module, current))
ENTRY(cuModuleGetFunction, (context * *function, context *module), give(function, module))
ENTRY(cuFuncGetAttribute, (int *value, int name), give(value, name == 0 ? 1024 : 0))
ENTRY(cuLaunchKernel, (context * function, int, int, int, int, int, int, int, stream *on), state.has_launched = true,
      function == current ? use(on) : invalid_handle)
IGNORED(cuModuleUnload)
IGNORED(cuFuncSetAttribute)

ENTRY(cuMemGetInfo_v2, (bytes * available), give(available, mock::memory_bytes - current->used_bytes))
ENTRY(cuMemAlloc_v2, (void **start, bytes size), allocate(start, size))
ENTRY(cuMemAllocManaged, (void **start, bytes size), allocate(start, size))
ENTRY(cuMemHostAlloc, (void **start, bytes size), allocate(start, size))
ENTRY(cuMemFree_v2, (void *start), release(start))
ENTRY(cuMemFreeHost, (void *start), release(start))
ENTRY(cuMemcpyAsync, (void *to, void *from, bytes size, stream *on), std::memcpy(to, from, size), use(on))
ENTRY(cuMemsetD8Async, (char *to, char value, bytes count, stream *on), fill(to, value, count, on))
ENTRY(cuMemsetD16Async, (short *to, short value, bytes count, stream *on), fill(to, value, count, on))
ENTRY(cuMemsetD32Async, (int *to, int value, bytes count, stream *on), fill(to, value, count, on))
IGNORED(cuMemPrefetchAsync)

ENTRY(cuStreamCreateWithPriority, (stream * *made, int, int priority),
      give(made, new stream{current->device, priority}))
ENTRY(cuStreamDestroy_v2, (stream * old), delete old, 0)
ENTRY(cuStreamGetCtx, (stream * of, context **owner), give(owner, &state.contexts[of->device]))
ENTRY(cuStreamSynchronize, (stream * on), ++on->waits, wait_for_kernels())
ENTRY(cuStreamWaitEvent, (stream * on), ++on->followed_events, 0)
ENTRY(cuEventCreate, (context * *made), give(made, current))
ENTRY(cuEventRecord, (context * event, stream *on), event == &state.contexts[on->device] ? 0 : invalid_handle)
ENTRY(cuEventSynchronize, (), wait_for_kernels())
ENTRY(cuEventQuery, (), wait_for_kernels())
ENTRY(cuStreamQuery, (), wait_for_kernels())

UNSUPPORTED(cuEventElapsedTime)
UNSUPPORTED(cuLaunchCooperativeKernel)
UNSUPPORTED(cuMemcpy2DAsync_v2)
UNSUPPORTED(cuModuleGetGlobal_v2)
UNSUPPORTED(cuOccupancyMaxActiveBlocksPerMultiprocessor)
