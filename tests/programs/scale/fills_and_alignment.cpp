// Fills take patterns of any size at any address, and allocations any alignment, in each kind of memory.
#include "../check.hpp"

#include <array>
#include <vector>

using byte = unsigned char;

template <std::size_t Size> void check_fill(sycl::queue &queue, sycl::usm::alloc kind) {
  std::array<byte, Size> pattern;
  for (std::size_t i = 0; i < Size; ++i) pattern[i] = 1 + i % 251;
  for (std::size_t offset : {0, 1, 4, 8}) {
    for (std::size_t count : {1, 1237}) {
      std::vector<byte> expected(offset + count * Size + 64), actual(expected.size());
      for (std::size_t i = 0; i < count * Size; ++i) expected[offset + i] = pattern[i % Size];
      byte *memory = sycl::malloc<byte>(expected.size(), queue, kind);
      queue.memset(memory, 0, expected.size());
      queue.fill(memory + offset, pattern, count);
      queue.copy(memory, actual.data(), actual.size()).wait();
      CHECK(actual == expected);
      sycl::free(memory, queue);
    }
  }
}

template <std::size_t... Sizes> void check_fills(sycl::queue &queue, sycl::usm::alloc kind) {
  (check_fill<Sizes>(queue, kind), ...);
}

void check_alignment(sycl::queue &queue, sycl::usm::alloc kind, std::size_t alignment) {
  constexpr std::size_t size = 1000;
  byte *blocks[4];
  for (byte *&block : blocks) {
    block = sycl::aligned_alloc<byte>(alignment, size, queue, kind);
    CHECK(block && reinterpret_cast<std::uintptr_t>(block) % alignment == 0);
    byte last = 0;
    queue.memset(block, 7, size);
    queue.copy(block + size - 1, &last, 1).wait();
    CHECK_EQ(last, 7);
  }
  for (byte *block : blocks) sycl::free(block, queue);
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  for (auto kind : {sycl::usm::alloc::host, sycl::usm::alloc::device, sycl::usm::alloc::shared}) {
    check_fills<1, 2, 3, 4, 8, 12, 16, 48, 1023, 2500>(queue, kind);
    for (std::size_t alignment : {256, 512, 4096, 1 << 22}) check_alignment(queue, kind, alignment);
    CHECK(sycl::malloc(std::size_t{1} << 60, queue, kind) == nullptr);
  }
  return check::status();
}
