// What no device can give is refused with the standard's error or a null pointer, and harms no later work.
#include "../check.hpp"

#include <array>
#include <cstdint>

using sycl::errc;

int main() {
  sycl::queue queue;
  constexpr std::size_t huge = std::size_t{1} << 60, half = std::size_t{1} << 32;

  for (const auto kind : {sycl::usm::alloc::host, sycl::usm::alloc::device}) {
    CHECK(sycl::malloc(huge, queue, kind) == nullptr);
    CHECK(sycl::aligned_alloc(4096, SIZE_MAX, queue, kind) == nullptr);
    // The size in bytes would wrap around to 8.
    CHECK(sycl::malloc<double>(2 * huge + 1, queue, kind) == nullptr);
  }
  CHECK(sycl::malloc_shared(SIZE_MAX, queue) == nullptr);

  const auto use_buffer = [&](auto range) {
    sycl::buffer<double, decltype(range)::dimensions> buffer(range);
    queue.submit([&](sycl::handler &commands) { commands.fill(sycl::accessor(buffer, commands), 1.0); }).wait();
  };
  CHECK_THROWS(errc::memory_allocation, use_buffer(sycl::range(huge / 8)));
  CHECK_THROWS(errc::memory_allocation, use_buffer(sycl::range(2 * huge + 1)));
  CHECK_THROWS(errc::memory_allocation, use_buffer(sycl::range(half, half)));

  int *result = sycl::malloc_shared<int>(1, queue);
  const auto use_local = [&](auto range) {
    queue.submit([&](sycl::handler &commands) {
      const sycl::local_accessor<double, decltype(range)::dimensions> memory(range, commands);
      commands.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) { *result = memory.empty(); });
    });
  };
  CHECK_THROWS(errc::memory_allocation, use_local(sycl::range(2 * huge + 1)));
  CHECK_THROWS(errc::memory_allocation, use_local(sycl::range(half, half)));
  CHECK_THROWS(errc::nd_range, queue.parallel_for(sycl::range(half, half, 2), [=](sycl::id<3>) { *result = 1; }));
  CHECK_THROWS(errc::invalid, queue.fill(result, 1, 4 * huge + 1));
  CHECK_THROWS(errc::invalid, queue.copy(result, result, 4 * huge + 1));

  const std::array<char, 100'000> large{};
  if (sizeof large > queue.get_device().get_info<sycl::info::device::max_parameter_size>())
    CHECK_THROWS(errc::kernel_argument, queue.single_task([=] { *result = large[*result]; }));
  CHECK_THROWS(errc::kernel_not_supported, queue.single_task([=] {
    char scratch[1 << 30];
    for (int i = 0; i < *result; ++i) scratch[i] = static_cast<char>(i);
    *result = scratch[*result / 2];
  }));

  queue.single_task([=] { *result = 42; }).wait();
  CHECK_EQ(*result, 42);
  sycl::free(result, queue);
  return check::status();
}
