#include "irregular.hpp"

using namespace twins;

template <sycl::memory_scope Scope> using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, Scope>;

void run_histogram(const histogram &p) {
  fill_bytes(p.counts.data(), 0, p.counts.bytes());
  queue().submit([&](sycl::handler &commands) {
    const sycl::local_accessor<int> own(p.bins, commands);
    const sycl::nd_range<1> groups(static_cast<std::size_t>(p.groups) * group_size, group_size);
    commands.parallel_for(groups,
                          [=, in = p.in.data(), counts = p.counts.data(), count = p.count](sycl::nd_item<1> item) {
                            const std::size_t bin = item.get_local_id(0);
                            const int stride = static_cast<int>(item.get_global_range(0));
                            own[bin] = 0;
                            sycl::group_barrier(item.get_group());
                            for (int i = static_cast<int>(item.get_global_id(0)); i < count; i += stride)
                              ++counter<sycl::memory_scope::work_group>(own[in[i]]);
                            sycl::group_barrier(item.get_group());
                            counter<sycl::memory_scope::device>{counts[bin]} += own[bin];
                          });
  });
}

void run_sparse_product(const sparse_product &p) {
  constexpr int lanes = sparse_product::lanes;
  const int *starts = p.starts.data(), *columns = p.columns.data();
  const float *values = p.values.data(), *x = p.x.data();
  float *y = p.y.data();
  queue().parallel_for(sycl::nd_range<1>(static_cast<std::size_t>(p.rows) * lanes, group_size),
                       [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(lanes)]] {
                         const auto i = static_cast<unsigned>(item.get_global_id(0));
                         const int row = static_cast<int>(i / lanes), lane = static_cast<int>(i % lanes);
                         float sum = 0;
                         for (int j = starts[row] + lane; j < starts[row + 1]; j += lanes)
                           sum += values[j] * x[columns[j]];
                         sum = sycl::reduce_over_group(item.get_sub_group(), sum, sycl::plus<float>());
                         if (lane == 0) y[row] = sum;
                       });
}

void run_search(const search &p) {
  queue().parallel_for(p.count, [table = p.table.data(), keys = p.keys.data(), places = p.places.data(),
                                 length = p.length](sycl::id<1> i) {
    const float key = keys[i];
    int low = 0, high = length;
    while (low < high) {
      const int middle = (low + high) / 2;
      if (table[middle] < key)
        low = middle + 1;
      else
        high = middle;
    }
    places[i] = low;
  });
}

void run_bitonic_sort(const bitonic_sort &p) {
  for (int run = 2; run <= p.count; run *= 2)
    for (int distance = run / 2; distance > 0; distance /= 2)
      queue().parallel_for(p.pairs, [=, keys = p.keys.data()](sycl::id<1> at) {
        const int pair = static_cast<int>(at[0]), i = 2 * pair - (pair & (distance - 1));
        const int low = sycl::min(keys[i], keys[i + distance]), high = sycl::max(keys[i], keys[i + distance]);
        const bool rises = (i & run) == 0;
        keys[i] = rises ? low : high;
        keys[i + distance] = rises ? high : low;
      });
}

int main() {
  measure<histogram>(run_histogram);
  measure<sparse_product>(run_sparse_product);
  measure<search>(run_search);
  measure<bitonic_sort>(run_bitonic_sort);
}
