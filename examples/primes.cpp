// Lists the primes below 100,000.
// Shows how a work-group packs its results with a scan, and claims room for them with one atomic addition.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <iostream>
#include <vector>

bool is_prime(unsigned number) {
  for (unsigned divisor = 2; divisor * divisor <= number; ++divisor)
    if (number % divisor == 0) return false;
  return number >= 2;
}

int main() {
  constexpr unsigned limit = 100'000, group_size = 250;
  sycl::queue queue(sycl::property::queue::in_order{});
  unsigned *found = sycl::malloc_device<unsigned>(limit, queue);
  unsigned *count = sycl::malloc_shared<unsigned>(1, queue);
  *count = 0;

  queue.parallel_for(sycl::nd_range<1>(limit, group_size), [=](sycl::nd_item<1> item) {
    const sycl::group<1> group = item.get_group();
    const unsigned number = item.get_global_id(0);
    const unsigned keep = is_prime(number);
    const unsigned place = sycl::exclusive_scan_over_group(group, keep, sycl::plus<>());
    const unsigned kept = sycl::group_broadcast(group, place + keep, group_size - 1);

    sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device> total(*count);
    const unsigned start = sycl::group_broadcast(group, group.leader() ? total.fetch_add(kept) : 0);
    if (keep) found[start + place] = number;
  });
  queue.wait();

  std::vector<unsigned> primes(*count);
  queue.copy(found, primes.data(), primes.size()).wait();
  sycl::free(found, queue);
  sycl::free(count, queue);

  std::sort(primes.begin(), primes.end());
  std::cout << "There are " << primes.size() << " primes below " << limit << ", up to " << primes.back() << '\n';
  return primes.size() == 9'592 && primes.back() == 99'991 ? 0 : 1;
}
