// On a GPU, an out-of-order queue runs pinned copies beside its kernels. Events, barriers and waits still order them.
#include "../check.hpp"

#include <algorithm>

namespace {

constexpr std::size_t count = 1 << 15, pieces = 3;

struct pipeline {
  sycl::queue queue;
  int *host = sycl::malloc_host<int>(count * pieces, queue), *device = sycl::malloc_device<int>(count * pieces, queue);

  pipeline() { std::fill_n(host, count * pieces, 1); }
  ~pipeline() {
    sycl::free(host, queue);
    sycl::free(device, queue);
  }

  sycl::event upload(std::size_t piece, const sycl::event &after = {}) {
    return queue.copy(host + piece * count, device + piece * count, count, after);
  }
  sycl::event triple(std::size_t piece, const sycl::event &after = {}) {
    return queue.parallel_for(count, after, [data = device + piece * count](std::size_t i) { data[i] *= 3; });
  }
  sycl::event download(std::size_t piece, const sycl::event &after = {}) {
    return queue.copy(device + piece * count, host + piece * count, count, after);
  }
  bool holds(int value) const { return std::count(host, host + count * pieces, value) == count * pieces; }
};

} // namespace

int main() {
  pipeline work;
  for (std::size_t piece = 0; piece < pieces; ++piece) work.download(piece, work.triple(piece, work.upload(piece)));
  work.queue.wait();
  CHECK(work.holds(3));

  sycl::event last;
  for (const auto stage : {&pipeline::upload, &pipeline::triple, &pipeline::download}) {
    for (std::size_t piece = 0; piece < pieces; ++piece) (work.*stage)(piece, {});
    last = work.queue.ext_oneapi_submit_barrier();
  }
  last.wait();
  CHECK(work.holds(9));
  return check::status();
}
