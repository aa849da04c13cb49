// Launches kernels under changing conditions, for each of which an earlier variant would give a wrong result.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <utility>
#include <vector>

constexpr int count = 192;

// Each element of `to` gains that of `from` three times, so it grows eightfold if the two are the same.
template <class From, class To> void add_thrice(sycl::handler &commands, From from, To to) {
  commands.parallel_for(count, [=](std::size_t i) {
    for (int round = 0; round < 3; ++round) to[i] += from[i];
  });
}

bool overlap_is_noticed(sycl::queue &queue) {
  int *const first = sycl::malloc_shared<int>(count, queue), *const second = sycl::malloc_shared<int>(count, queue);
  bool is_right = true;
  for (int *const to : {second, first, second}) {
    queue.fill(first, 1, count).wait();
    queue.fill(second, 1, count).wait();
    queue.submit([&](sycl::handler &commands) { add_thrice(commands, first, to); }).wait();
    is_right &= to[count - 1] == (to == first ? 8 : 4);
  }
  sycl::free(first, queue);
  sycl::free(second, queue);
  return is_right;
}

bool shared_buffer_is_noticed(sycl::queue &queue) {
  bool is_right = true;
  for (const bool is_same : {false, true}) {
    const std::vector<int> ones(count, 1);
    sycl::buffer from(ones.begin(), ones.end()), other(ones.begin(), ones.end()), to = is_same ? from : other;
    queue.submit([&](sycl::handler &commands) {
      add_thrice(commands, sycl::accessor(from, commands, sycl::read_only), sycl::accessor(to, commands));
    });
    is_right &= sycl::host_accessor(to)[count - 1] == (is_same ? 8 : 4);
  }
  return is_right;
}

// Reverses each work-group's quotients.
bool sizes_and_scalars_are_noticed(sycl::queue &queue) {
  int *const out = sycl::malloc_shared<int>(count, queue);
  bool is_right = true;
  for (const auto &launch : {std::pair{32, 3}, {32, 5}, {32, 7}, {3, 7}, {48, 7}, {64, 7}, {32, 3}}) {
    const int width = launch.first, divisor = launch.second;
    queue.submit([&](sycl::handler &commands) {
      sycl::local_accessor<int> quotients(width, commands);
      commands.parallel_for(sycl::nd_range<1>(count, width), [=](sycl::nd_item<1> item) {
        const int i = item.get_global_id(0);
        quotients[item.get_local_id(0)] = i / divisor;
        sycl::group_barrier(item.get_group());
        out[i] = quotients[item.get_local_range(0) - 1 - item.get_local_id(0)];
      });
    });
    queue.wait();
    for (int i = 0; i < count; ++i) is_right &= out[i] == (i - 2 * (i % width) + width - 1) / divisor;
  }
  sycl::free(out, queue);
  return is_right;
}

bool short_rows_are_noticed(sycl::queue &queue) {
  int *const out = sycl::malloc_shared<int>(count, queue);
  bool is_right = true;
  for (const int row : {1, 3, 96}) {
    const int rows = count / 2 / row;
    queue
        .parallel_for(
            sycl::range<3>(2, rows, row),
            [=](sycl::item<3> item) { out[item.get_linear_id()] = 10000 * item[0] + 100 * item[1] + item[2]; })
        .wait();
    for (int i = 0; i < count; ++i) is_right &= out[i] == i / row / rows * 10000 + i / row % rows * 100 + i % row;
  }
  sycl::free(out, queue);
  return is_right;
}

int main() try {
  sycl::queue queue;
  return overlap_is_noticed(queue) && shared_buffer_is_noticed(queue) && sizes_and_scalars_are_noticed(queue) &&
                 short_rows_are_noticed(queue)
             ? 0
             : 1;
} catch (const sycl::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
