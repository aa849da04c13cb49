// Allocation, alignment, pointer queries and usm_allocator.
#include "../check.hpp"

#include <cstdint>
#include <numeric>
#include <vector>

using sycl::usm::alloc;

struct alignas(512) wide {
  char byte;
};

static bool is_aligned(const void *pointer, std::size_t alignment) {
  return pointer && reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0;
}

int main() {
  sycl::queue queue;
  const sycl::context context = queue.get_context();
  const sycl::device device = queue.get_device();

  const std::pair<void *, alloc> allocations[] = {
      {sycl::malloc_device(40, queue), alloc::device},
      {sycl::malloc_device<int>(10, device, context), alloc::device},
      {sycl::malloc_host(40, context), alloc::host},
      {sycl::aligned_alloc_host<int>(64, 10, queue), alloc::host},
      {sycl::malloc_shared<int>(10, queue), alloc::shared},
      {sycl::malloc(40, device, context, alloc::shared), alloc::shared},
  };
  for (auto [memory, kind] : allocations) {
    const char *bytes = static_cast<char *>(memory);
    CHECK(is_aligned(memory, alignof(std::max_align_t)));
    CHECK(sycl::get_pointer_type(bytes + 39, context) == kind);
    CHECK(sycl::get_pointer_type(bytes + 40, context) == alloc::unknown);
    CHECK(sycl::get_pointer_type(bytes, sycl::context(device)) == alloc::unknown);
    CHECK(sycl::get_pointer_device(bytes, context) == (kind == alloc::host ? context.get_devices()[0] : device));
    sycl::free(memory, queue);
    CHECK_THROWS(sycl::errc::invalid, sycl::get_pointer_device(bytes, context));
    CHECK_THROWS(sycl::errc::invalid, sycl::free(memory, queue));
  }

  for (alloc kind : {alloc::host, alloc::device, alloc::shared}) {
    void *page = sycl::aligned_alloc(8192, 1, queue, kind), *typed = sycl::aligned_alloc<wide>(8, 3, queue, kind);
    CHECK(is_aligned(page, 8192) && is_aligned(typed, alignof(wide)));
    sycl::free(page, context);
    sycl::free(typed, context);
    CHECK(!sycl::aligned_alloc(24, 1, queue, kind));
    CHECK(!sycl::malloc(std::size_t{1} << 60, queue, kind));
    CHECK(!sycl::malloc<int>(SIZE_MAX / 2, queue, kind));
    sycl::free(sycl::malloc(0, queue, kind), queue);
  }

  using allocator = sycl::usm_allocator<int, alloc::shared, 1024>;
  CHECK(allocator(queue) == sycl::usm_allocator<char, alloc::shared, 1024>(context, device));
  CHECK(allocator(queue) != sycl::usm_allocator<int, alloc::host, 1024>(queue));
  CHECK_THROWS(sycl::errc::memory_allocation, allocator(queue).allocate(std::size_t{1} << 60));
  std::vector<int, allocator> values(100, 1, allocator(queue));
  CHECK(is_aligned(values.data(), 1024));
  queue.parallel_for(values.size(), [data = values.data()](std::size_t index) { data[index] += index; }).wait();
  CHECK_EQ(std::accumulate(values.begin(), values.end(), 0), 5050);
  return check::status();
}
