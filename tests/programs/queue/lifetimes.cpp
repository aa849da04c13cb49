// Queues and buffers work before main and while threads and the process end, and pending work is finished.
#include "../check.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <unistd.h>

namespace {

std::atomic<int> right_results{0}, late_tasks{0};

bool is_opencl() { return sycl::device().get_backend() == sycl::backend::opencl; }

void compute() {
  int value = 20;
  sycl::queue queue;
  {
    sycl::buffer<int> buffer(&value, 1);
    queue.submit([&](sycl::handler &group) {
      sycl::accessor data(buffer, group);
      group.single_task([=] { data[0] *= 2; });
    });
    queue.submit([&](sycl::handler &group) {
      sycl::accessor data(buffer, group, sycl::read_write_host_task);
      group.host_task([=] { data[0] += 2; });
    });
  }
  right_results += value == 42;
}

void leave_work_pending() {
  sycl::queue queue{sycl::property::queue::in_order()};
  queue.submit([](sycl::handler &group) {
    group.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  });
  queue.single_task([] {});
  queue.submit([](sycl::handler &group) { group.host_task([] { ++late_tasks; }); });
}

// Constructed first, so destroyed last.
const struct verdict {
  ~verdict() {
    CHECK_EQ(right_results.load(), 5);
    CHECK_EQ(late_tasks.load(), is_opencl() ? 1 : 2);
    _exit(check::status());
  }
} at_the_end;

struct computes_at_both_ends {
  computes_at_both_ends() { compute(); }
  ~computes_at_both_ends() { compute(); }
};

const struct submits_when_destroyed {
  ~submits_when_destroyed() {
    // Intel's driver has static objects too. They are younger than this one, so they are gone.
    if (is_opencl())
      CHECK_THROWS(sycl::errc::runtime, sycl::malloc_device<int>(1, sycl::queue()));
    else
      leave_work_pending();
  }
} late_submitter;

const computes_at_both_ends global;

// The task's copy of the buffer is the last.
void host_task_owns_its_buffer() {
  int value = 0;
  std::atomic<bool> is_last{false};
  sycl::queue queue;
  {
    sycl::buffer<int> buffer(&value, 1);
    queue.submit([&](sycl::handler &group) {
      sycl::accessor data(buffer, group, sycl::write_only_host_task);
      group.host_task([=, &is_last] {
        while (!is_last) std::this_thread::yield();
        data[0] = static_cast<int>(buffer.size());
      });
    });
  }
  is_last = true;
  queue.wait();
  CHECK_EQ(value, 1);
}

} // namespace

int main() {
  std::atexit(compute);
  std::thread([] { thread_local computes_at_both_ends of_thread; }).join();
  host_task_owns_its_buffer();
  leave_work_pending();
  return 1; // the verdict replaces this
}
