// What a test can see of the mock driver.
#pragma once

#include <cstddef>

namespace mock {

// Of each GPU.
constexpr std::size_t memory_bytes = 64 << 20;

// What a CUstream points to.
struct stream {
  int device, priority;
  int operations = 0, waits = 0, followed_events = 0;
};

} // namespace mock

// How often an entry point has been called.
extern "C" int mock_calls(const char *name);
