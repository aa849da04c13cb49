// What waits for what: queue order, events, barriers and host accessors.
#include "../check.hpp"
#include "gate.hpp"

#include <algorithm>

namespace {

// Appends a digit, so that the result spells the order of the commands.
sycl::event append(sycl::queue &queue, int *digits, int digit, const std::vector<sycl::event> &after = {}) {
  return queue.single_task(after, [=] { *digits = *digits * 10 + digit; });
}

void in_order(int *digits) {
  sycl::queue queue{sycl::property::queue::in_order()};
  CHECK(queue.is_in_order());
  append(queue, digits, 1);
  gate closed(queue);
  const sycl::event blocked = append(queue, digits, 2);
  queue.submit([&](sycl::handler &group) { group.host_task([=] { *digits = *digits * 10 + 3; }); });
  append(queue, digits, 4);
  CHECK(is_held_back(blocked));
  closed.open();
  queue.wait();
  CHECK_EQ(*digits, 1234);
  CHECK(is_complete(blocked));
}

void out_of_order(int *digits) {
  sycl::queue queue, other;
  CHECK(!queue.is_in_order());
  gate closed(queue);
  const sycl::event second = append(queue, digits, 2, {closed.event});
  const sycl::event first = append(queue, digits, 1);
  sycl::event third = append(other, digits, 3, {first, second});
  first.wait();
  const std::vector<sycl::event> list = third.get_wait_list();
  CHECK(is_held_back(third) && std::count(list.begin(), list.end(), second) == 1);
  closed.open();
  third.wait();
  CHECK_EQ(*digits, 123);
}

void barriers(int *digits) {
  sycl::queue queue, other;
  gate closed(queue);
  append(queue, digits, 1, {closed.event});
  queue.ext_oneapi_submit_barrier();
  const sycl::event second = append(queue, digits, 2);
  other.ext_oneapi_submit_barrier({second});
  other.submit([&](sycl::handler &group) { group.host_task([=] { *digits = *digits * 10 + 3; }); });
  CHECK(is_held_back(second));
  closed.open();
  other.wait();
  CHECK_EQ(*digits, 123);
}

void destroyed_queue(int *digits) {
  sycl::queue queue;
  gate closed(queue);
  sycl::event orphan;
  {
    sycl::queue temporary;
    orphan = append(temporary, digits, 7, {closed.event});
  }
  closed.open();
  orphan.wait();
  CHECK_EQ(*digits, 7);
}

void host_accessors(sycl::queue &queue) {
  const auto add_one = [&](sycl::buffer<int> &buffer) {
    return queue.submit([&](sycl::handler &group) {
      sycl::accessor values(buffer, group);
      group.parallel_for(values.size(), [=](sycl::id<1> index) { ++values[index]; });
    });
  };
  sycl::buffer<int> whole(256);
  sycl::buffer<int> low(whole, 0, 128), high(whole, 128, 128);
  {
    sycl::host_accessor all(whole);
    std::fill(all.begin(), all.end(), 0);
    CHECK_EQ(sycl::host_accessor(whole, sycl::read_only)[5], 0);
  }
  {
    sycl::host_accessor held(low);
    add_one(high).wait();
    CHECK(is_held_back(add_one(whole)));
    held[0] = 40;
  }
  sycl::host_accessor result(whole, sycl::read_only);
  CHECK(result[0] == 41 && result[127] == 1 && result[128] == 2);
}

// Each task finishes only once the one after it has started.
void host_tasks_run_together(sycl::queue &queue) {
  std::vector<std::promise<void>> started(40);
  for (std::size_t index = 0; index < started.size(); ++index)
    queue.submit([&](sycl::handler &group) {
      group.host_task([&, index] {
        started[index].set_value();
        if (index + 1 < started.size()) started[index + 1].get_future().wait();
      });
    });
  queue.wait();
  CHECK(started[0].get_future().wait_for(std::chrono::seconds(0)) == std::future_status::ready);
}

void profiles(int *digits) {
  using namespace sycl::info::event_profiling;
  sycl::queue queue{{sycl::property::queue::enable_profiling(), sycl::property::queue::in_order()}};
  const sycl::event events[] = {append(queue, digits, 1), queue.memset(digits, 0, sizeof(int)),
                                queue.submit([](sycl::handler &group) { group.host_task([] {}); })};
  for (const sycl::event &event : events) {
    CHECK(event.get_profiling_info<command_submit>() <= event.get_profiling_info<command_start>());
    CHECK(event.get_profiling_info<command_start>() <= event.get_profiling_info<command_end>());
    CHECK(is_complete(event));
  }
  CHECK(events[0].get_profiling_info<command_submit>() < events[2].get_profiling_info<command_end>());
  CHECK_THROWS(sycl::errc::invalid, sycl::queue().memset(digits, 0, 1).get_profiling_info<command_end>());
}

} // namespace

int main() {
  sycl::queue queue;
  CHECK(is_complete(sycl::event()) && sycl::event().get_backend() == queue.get_backend());
  int *digits = sycl::malloc_host<int>(1, queue);
  for (auto test : {in_order, out_of_order, barriers, destroyed_queue, profiles}) {
    *digits = 0;
    test(digits);
  }
  host_accessors(queue);
  host_tasks_run_together(queue);
  sycl::free(digits, queue);
  return check::status();
}
