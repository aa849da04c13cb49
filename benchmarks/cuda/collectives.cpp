#include "collectives.hpp"

using namespace twins;

template <class T> auto sum_into(const array<T> &total) {
  return sycl::reduction(total.data(), sycl::plus<T>(), sycl::property::reduction::initialize_to_identity());
}

void run_sum(const sum &p) {
  queue().parallel_for(sycl::range<1>(p.count), sum_into(p.total),
                       [in = p.in.data()](sycl::id<1> i, auto &total) { total += in[i]; });
}

void run_dot(const dot &p) {
  queue().parallel_for(sycl::range<1>(p.count), sum_into(p.total),
                       [x = p.x.data(), y = p.y.data()](sycl::id<1> i, auto &total) { total += x[i] * y[i]; });
}

// CUB takes the group's size as a template argument, and these kernels state it too.
void run_softmax(const softmax &p) {
  const sycl::nd_range<1> groups(static_cast<std::size_t>(p.rows) * group_size, group_size);
  queue().parallel_for(
      groups, [in = p.in.data(), out = p.out.data()](sycl::nd_item<1> item) [[sycl::reqd_work_group_size(group_size)]] {
        const int first = static_cast<int>(item.get_group(0) * softmax::columns + item.get_local_id(0));
        float values[softmax::each], largest = -INFINITY, total = 0;
        for (int j = 0; j < softmax::each; ++j) {
          values[j] = in[first + j * group_size];
          largest = sycl::fmax(largest, values[j]);
        }
        largest = sycl::reduce_over_group(item.get_group(), largest, sycl::maximum<float>());
        for (float &value : values) {
          value = sycl::exp(value - largest);
          total += value;
        }
        const float scale = 1 / sycl::reduce_over_group(item.get_group(), total, sycl::plus<float>());
        for (int j = 0; j < softmax::each; ++j) out[first + j * group_size] = values[j] * scale;
      });
}

void run_scan(const scan &p) {
  queue().parallel_for(sycl::nd_range<1>(p.count, group_size),
                       [in = p.in.data(), out = p.out.data()](sycl::nd_item<1> item)
                           [[sycl::reqd_work_group_size(group_size)]] {
                             const std::size_t i = item.get_global_id(0);
                             out[i] = sycl::inclusive_scan_over_group(item.get_group(), in[i], sycl::plus<int>());
                           });
}

int main() {
  measure<sum>(run_sum);
  measure<dot>(run_dot);
  measure<softmax>(run_softmax);
  measure<scan>(run_scan);
}
