// In a large launch, a GPU thread runs several work-items. Each must still run once, with its own ids.
#include "../check.hpp"

#include <vector>

// Enough to fill the largest GPU several times over, and a multiple of nothing.
constexpr int rows = 1103, columns = 1201, count = rows * columns;

int main() {
  sycl::queue queue(sycl::property::queue::in_order{});
  int *in = sycl::malloc_device<int>(count, queue), *out = sycl::malloc_device<int>(count + 1, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { in[i] = static_cast<int>(i % 1009); });

  // Kernels add to their element, so one that ran twice would show. The last element is beyond every range.
  const auto gives = [&](auto launch, auto expected) {
    queue.fill(out, 0, count + 1);
    launch();
    std::vector<int> got(count + 1);
    queue.copy(out, got.data(), got.size()).wait();
    for (int i = 0; i < count; ++i)
      if (got[i] != expected(i)) return false;
    return got[count] == 0;
  };
  const auto input = [](int i) { return i % 1009; };

  const auto by_groups = [&] {
    constexpr std::size_t size = 96;
    queue.parallel_for(sycl::nd_range<1>((count / size + 1) * size, size), [=](sycl::nd_item<1> item) {
      const auto group = static_cast<int>(item.get_group(0)), groups = static_cast<int>(item.get_group_range(0));
      const std::size_t i = group * item.get_local_range(0) + item.get_local_id(0);
      if (i < count) out[i] += in[i] + groups - group;
    });
  };
  CHECK(gives(by_groups, [&](int i) { return input(i) + count / 96 + 1 - i / 96; }));

  const auto stencil = [&] {
    queue.parallel_for(sycl::range<2>(rows, columns), [=](sycl::id<2> at) {
      const std::size_t i = at[0] * columns + at[1];
      if (at[0] > 0 && at[0] < rows - 1 && at[0] % 7 != 3) out[i] += in[i - columns] + in[i + columns];
    });
  };
  CHECK(gives(stencil, [&](int i) {
    const int row = i / columns;
    return row > 0 && row < rows - 1 && row % 7 != 3 ? input(i - columns) + input(i + columns) : 0;
  }));

  const auto with_shared_loads = [&] {
    queue.parallel_for(sycl::range<2>(rows, columns), [=, taps = 3](sycl::id<2> at) {
      int sum = 0;
      for (int tap = 0; tap < taps; ++tap)
        if (at[0] + tap < rows) sum += in[tap] * in[(at[0] + tap) * columns + at[1]];
      out[at[0] * columns + at[1]] += sum;
    });
  };
  CHECK(gives(with_shared_loads, [&](int i) {
    int sum = 0;
    for (int tap = 0; tap < 3 && i + tap * columns < count; ++tap) sum += input(tap) * input(i + tap * columns);
    return sum;
  }));

  const auto with_offset = [&] {
    queue.parallel_for(sycl::nd_range<2>({rows - 3, 1200}, {5, 40}, {3, 1}), [=](sycl::nd_item<2> item) {
      out[item.get_global_id(0) * columns + item.get_global_id(1)] += static_cast<int>(item.get_local_id(0)) + 1;
    });
  };
  CHECK(gives(with_offset, [](int i) { return i / columns < 3 || i % columns == 0 ? 0 : (i / columns - 3) % 5 + 1; }));

  sycl::free(in, queue);
  sycl::free(out, queue);
  return check::status();
}
