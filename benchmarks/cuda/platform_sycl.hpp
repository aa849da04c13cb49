// The harness on an in-order SYCL queue.
#pragma once

#include <sycl/sycl.hpp>

namespace twins {

using half = sycl::half;

inline sycl::queue &queue() {
  static sycl::queue in_order(sycl::property::queue::in_order{});
  return in_order;
}

inline void *allocate(std::size_t bytes) { return sycl::malloc_device(bytes, queue()); }
inline void release(void *memory) { sycl::free(memory, queue()); }
inline void fill_bytes(void *to, int byte, std::size_t bytes) { queue().memset(to, byte, bytes); }
inline void copy_bytes(void *to, const void *from, std::size_t bytes) { queue().memcpy(to, from, bytes).wait(); }
inline void wait() { queue().wait_and_throw(); }

} // namespace twins
