// The queue's shortcuts, with each way to name their dependencies.
#include "../check.hpp"

#include <array>
#include <vector>

int main() {
  using triple = std::array<short, 3>;
  constexpr std::size_t count = 1000;
  sycl::queue queue;
  auto *first = sycl::malloc_device<triple>(count, queue), *second = sycl::malloc_shared<triple>(count, queue);
  std::vector<triple> result(count);

  sycl::event filled = queue.fill(first, triple{1, 2, 3}, count);
  const sycl::event cleared = queue.memset(first + 10, 0x101, 5 * sizeof(triple), filled);
  const sycl::event advised = queue.mem_advise(second, count * sizeof(triple), 0);
  const sycl::event fetched = queue.prefetch(second, count * sizeof(triple), advised);
  std::vector<sycl::event> copied{queue.copy(first, second, count, {cleared, fetched})};
  sycl::event last = queue.parallel_for(count, copied, [=](sycl::id<1> index) { second[index][0] += 10; });
  last = queue.parallel_for({2, 5}, last, [=](sycl::item<2> item) { second[item.get_linear_id()][1] += 20; });
  last = queue.parallel_for(sycl::nd_range<1>(8, 4), {last, filled},
                            [=](sycl::nd_item<1> item) { second[item.get_global_id(0)][2] += 30; });
  last = queue.parallel_for(0, last, [=](sycl::id<1>) { second[0][0] = 0; });
  last = queue.memcpy(nullptr, nullptr, 0, last);
  queue.parallel_for(sycl::range(1), {}, [](sycl::id<1>) {});
  queue.memcpy(result.data(), second, count * sizeof(triple), last).wait();

  CHECK(result[0] == triple{11, 22, 33});
  CHECK(result[9] == triple{11, 22, 3});
  CHECK(result[10] == triple{0x10b, 0x101, 0x101} && result[14] == result[10]);
  CHECK(result[15] == triple{11, 2, 3} && result.back() == result[15]);

  CHECK_THROWS(sycl::errc::invalid, queue.memcpy(first, nullptr, 1));
  CHECK_THROWS(sycl::errc::invalid, queue.memset(nullptr, 0, 1));
  sycl::free(first, queue);
  sycl::free(second, queue);
  return check::status();
}
