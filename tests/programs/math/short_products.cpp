// Products of 24-bit operands, for which GPUs have instructions of their own.
#include "../kernel_check.hpp"

#include <cstdint>

std::uint64_t products(std::uint32_t a, std::uint32_t b, std::uint64_t addend) {
  return static_cast<std::uint64_t>(a & 0xffffff) * (b & 0xffffff) + addend;
}

int main() {
  sycl::queue queue;
  auto values = check::shared<std::uint64_t>(queue, 100);
  const auto input = [](std::size_t i) { return (i + 1) * 0x9e3779b97f4a7c15; };
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = input(i);
  queue.parallel_for(values.size(), [at = values.data()](sycl::id<1> i) { at[i] = products(at[i], at[i] >> 32, i); });
  queue.wait();
  for (std::size_t i = 0; i < values.size(); ++i) CHECK_EQ(values[i], products(input(i), input(i) >> 32, i));
  return check::status();
}
