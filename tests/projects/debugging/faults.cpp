// Each kernel has a fault if the argument names it, on the line that ends with that name.
#include <sycl/sycl.hpp>

#include <climits>
#include <string>

int main(int /*count*/, char **arguments) {
  const auto extra = [&](const char *name) { return static_cast<int>(std::string(arguments[1]) == name); };
  sycl::queue queue(sycl::property::queue::in_order{});
  const sycl::nd_range<1> groups(64, 32);

  for (const int count : {100, 1 << 22}) {
    int *array = sycl::malloc_device<int>(count, queue);
    const int last = count - 1 + extra(count == 100 ? "small" : "large");
    queue.single_task([=] { array[last] = 1; }).wait(); // small large
    sycl::free(array, queue);
  }

  sycl::buffer<int> buffer(64);
  const int in_buffer = extra("buffer"), in_local = extra("local"), in_static = extra("static");
  const int in_private = extra("private"), overflow = extra("overflow");
  const int leaves = extra("return"), splits = extra("split"), in_lane = extra("shuffle");
  queue.submit([&](sycl::handler &commands) {
    const sycl::accessor output(buffer, commands, sycl::write_only);
    const sycl::local_accessor<int> first(32, commands), second(32, commands);
    commands.parallel_for(groups, [=](sycl::nd_item<1> item) {
      const int id = static_cast<int>(item.get_local_id(0));
      int *fixed = *sycl::ext::oneapi::group_local_memory<int[32]>(item.get_group());
      int own[4] = {};
      int *cell = own;
      second[id] = 0;
      first[id + in_local] = id;           // local
      fixed[id + in_static] = id;          // static
      cell[id % 4 + in_private] = INT_MAX; // private
      if (leaves != 0 && id == 20) return;
      if (splits != 0 && id >= 8) sycl::group_barrier(item.get_group());                // split
      sycl::group_barrier(item.get_group());                                            // return
      if (id >= in_lane) second[id] = sycl::shift_group_left(item.get_sub_group(), id); // shuffle
      output[item.get_global_id(0) + in_buffer] = cell[id % 4] + overflow;              // buffer overflow
    });
  });
  return sycl::host_accessor(buffer)[63] != INT_MAX;
}
