// Threads submit seeded random graphs of kernels, host tasks and host accessors to queues of every device.
#include "../check.hpp"

#include <array>
#include <random>
#include <thread>

namespace {

constexpr std::size_t length = 64, buffer_count = 4;

unsigned mix(unsigned left, unsigned right) { return left * 31 + (right ^ (right >> 7)); }

bool matches_sequential_run(std::vector<sycl::queue> queues, sycl::buffer<unsigned> &steps, unsigned seed) {
  std::mt19937 random(seed);
  std::array<std::array<unsigned, length>, buffer_count> model, memory;
  for (auto &words : model)
    for (unsigned &word : words) word = random();
  memory = model;
  bool is_right = true;
  {
    std::vector<sycl::buffer<unsigned>> buffers;
    for (auto &words : memory) buffers.emplace_back(words.data(), length);
    for (int step = 0; step < 300; ++step) {
      const std::size_t to = random() % buffer_count, from = random() % buffer_count, kind = random() % 4;
      queues[random() % queues.size()].submit([&](sycl::handler &group) {
        sycl::accessor target(buffers[to], group);
        // All threads count every tenth step in one buffer. The other steps capture an empty accessor.
        const auto count = step % 10 == 0 ? sycl::accessor(steps, group) : sycl::accessor<unsigned>();
        sycl::accessor source(buffers[from], group, sycl::read_only);
        const auto update = [=](std::size_t index) {
          target[index] = mix(target[index], source[index]);
          if (index == 0 && !count.empty()) ++count[0];
        };
        if (kind != 0) return group.parallel_for(length, update);
        group.host_task([=] {
          for (std::size_t index = 0; index < length; ++index) update(index);
        });
      });
      for (std::size_t index = 0; index < length; ++index) model[to][index] = mix(model[to][index], model[from][index]);
      if (random() % 16 == 0) is_right &= sycl::host_accessor(buffers[from], sycl::read_only)[9] == model[from][9];
    }
  }
  return is_right && memory == model;
}

} // namespace

int main() {
  std::vector<sycl::queue> queues;
  for (const sycl::device &device : sycl::device::get_devices()) {
    queues.emplace_back(device);
    queues.emplace_back(device, sycl::property::queue::in_order());
    queues.emplace_back(device, sycl::property::queue::in_order());
  }
  unsigned steps = 0;
  std::array<bool, 4> results{};
  {
    sycl::buffer<unsigned> shared(&steps, 1);
    std::vector<std::thread> threads;
    for (unsigned seed = 0; seed < results.size(); ++seed)
      threads.emplace_back([&, seed] { results[seed] = matches_sequential_run(queues, shared, seed); });
    for (std::thread &thread : threads) thread.join();
  }
  for (bool is_right : results) CHECK(is_right);
  CHECK_EQ(steps, 30 * results.size());
  return check::status();
}
