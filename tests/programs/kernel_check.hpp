// Checks that a kernel makes for itself, and memory that a kernel shares with the host.
#pragma once

#include "check.hpp"

#include <vector>

namespace check {

template <class T> using shared_vector = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

template <class T> shared_vector<T> shared(sycl::queue &queue, std::size_t count, T value = T()) {
  return shared_vector<T>(count, value, queue);
}

// A kernel captures this, and calls it with each condition that must hold.
struct expectation {
  int *called;
  int *failed_line;

  void operator()(bool holds, int line = __builtin_LINE()) const {
    *called = 1;
    if (!holds) *failed_line = line;
  }
};

// Calls `submit` with an expectation, and reports one that failed, or that none was evaluated.
template <class Submit>
void in_kernel(sycl::queue &queue, Submit submit, const char *file = __builtin_FILE(), int line = __builtin_LINE()) {
  auto state = shared<int>(queue, 2);
  submit(expectation{&state[0], &state[1]});
  queue.wait_and_throw();
  report(state[0] == 1, file, line, "the kernel ran");
  report(state[1] == 0, file, state[1], "an expectation in a kernel");
}

} // namespace check
