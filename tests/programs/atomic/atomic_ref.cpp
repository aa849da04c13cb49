// Contended atomic operations, in kernels and on the host.
#include "../kernel_check.hpp"

template <class T> using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

constexpr int count = 1000;
enum slot { sum, difference, least, greatest, swapped, looped, toggled, cleared, slots };

template <class T> void contend(T *values, int i) {
  atomic<T>{values[sum]} += 2;
  atomic<T>{values[difference]}.fetch_sub(1, sycl::memory_order::acq_rel, sycl::memory_scope::system);
  atomic<T>{values[least]}.fetch_min(T(i - 5));
  atomic<T>{values[greatest]}.fetch_max(T(i - 5));
  atomic<T>{values[sum]} += atomic<T>{values[swapped]}.exchange(0);
  const atomic<T> counter(values[looped]);
  for (T seen = counter.load(); !counter.compare_exchange_weak(seen, seen + 1);) continue;
  if constexpr (std::is_integral_v<T>) {
    atomic<T>{values[toggled]} ^= T(i + 1);
    atomic<T>{values[cleared]} &= ~T(1 << i % 4);
  }
}

template <class T> void check_type(sycl::queue &queue) {
  for (const bool on_host : {false, true}) {
    auto values = check::shared<T>(queue, slots, count);
    if (on_host)
      for (int i = 0; i < count; ++i) contend(values.data(), i);
    else
      queue.parallel_for(count, [values = values.data()](int i) { contend(values, i); }).wait();
    CHECK_EQ(values[sum], T(4 * count));
    CHECK_EQ(values[difference], T(0));
    CHECK_EQ(values[least], std::is_signed_v<T> ? T(-5) : T(0));
    CHECK_EQ(values[greatest], std::is_signed_v<T> ? T(count) : T(-1));
    CHECK_EQ(values[looped], T(2 * count));
    if constexpr (std::is_integral_v<T>) {
      CHECK_EQ(values[toggled], 0); // 1 ^ 2 ^ ... ^ n is n for a multiple of 4
      CHECK_EQ(values[cleared], count & ~15);
    }
  }
}

void check_pointers(sycl::queue &queue) {
  auto claimed = check::shared<double>(queue, count);
  auto cursor = check::shared<double *>(queue, 1, claimed.data());
  queue.parallel_for(count, [next = cursor.data()](int) { *atomic<double *>(*next)++ += 1; }).wait();
  CHECK(cursor[0] == claimed.data() + count);
  for (const double times : claimed) CHECK_EQ(times, 1);
}

void check_local_and_legacy(sycl::queue &queue) {
  auto total = check::shared<int>(queue, 1);
  queue
      .submit([&](sycl::handler &commands) {
        sycl::local_accessor<int> tally(1, commands);
        commands.parallel_for(sycl::nd_range<1>(count, 100), [=, total = total.data()](sycl::nd_item<1> item) {
          const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::work_group,
                                 sycl::access::address_space::local_space>
              own(tally[0]);
          if (item.get_group().leader()) own = 0;
          item.barrier();
          ++own;
          item.barrier();
          if (item.get_group().leader())
            sycl::atomic_fetch_add(sycl::atomic<int>(sycl::global_ptr<int>(total)), own.load());
        });
      })
      .wait();
  CHECK_EQ(total[0], count);
}

int main() {
  sycl::queue queue;
  check_type<int>(queue);
  check_type<unsigned>(queue);
  check_type<long long>(queue);
  check_type<unsigned long>(queue);
  check_type<float>(queue);
  check_type<double>(queue);
  check_pointers(queue);
  check_local_and_legacy(queue);
  return check::status();
}
