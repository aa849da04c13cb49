// Every atomic update, on memory that the host shares.
#include <sycl/sycl.hpp>

#ifndef SCOPE
#define SCOPE system
#endif

template <class T> bool updates(sycl::queue &queue) {
  T *cells = sycl::malloc_shared<T>(7, queue);
  queue.fill(cells, T(100), 7).wait();
  queue.parallel_for(sycl::range<1>(99), [=](sycl::id<1> id) {
    using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::SCOPE>;
    const T value = id[0] + 2;
    atomic(cells[0]).fetch_add(value);
    atomic(cells[1]).fetch_sub(1);
    atomic(cells[2]).fetch_min(value);
    atomic(cells[3]).fetch_max(2 * value);
    if constexpr (std::is_integral_v<T>) {
      atomic(cells[4]).fetch_or(value);
      atomic(cells[5]).fetch_and(value | 32);
      atomic(cells[6]).fetch_xor(value);
    }
  });
  queue.wait();
  const bool bits_agree = !std::is_integral_v<T> || (cells[4] == 127 && cells[5] == 32 && cells[6] == 1);
  return cells[0] == 5149 && cells[1] == 1 && cells[2] == 2 && cells[3] == 200 && bits_agree;
}

int main() {
  sycl::queue queue;
  return !(updates<int>(queue) && updates<unsigned long>(queue) && updates<float>(queue) && updates<double>(queue));
}
