// Kernel properties, given at a launch and embedded in a function object, and an automatic work-group size.
#include "../kernel_check.hpp"

namespace ex = sycl::ext::oneapi::experimental;

static_assert(ex::work_group_size<2, 3>[1] == 3 && ex::sub_group_size<8>.value == 8);
static_assert(decltype(ex::device_has<sycl::aspect::fp64>)::value[0] == sycl::aspect::fp64);
static_assert(ex::properties{ex::use_root_sync, ex::work_group_scratch_size(12)}
                  .get_property<ex::work_group_scratch_size>()
                  .size == 12);

struct embedding {
  int *out;
  void operator()(sycl::nd_item<1> item) const { out[item.get_global_id(0)] = item.get_local_range(0); }
  auto get(ex::properties_tag) { return ex::properties{ex::work_group_size<16>}; }
};

class given;

void sizes(sycl::queue &queue, int *out) {
  const auto launch = [&](std::size_t rows) {
    queue.parallel_for<given>(sycl::nd_range<2>({8, 8}, {rows, 4}), ex::properties{ex::work_group_size<2, 4>},
                              [=](sycl::nd_item<2> item) { out[item.get_global_linear_id()] = 1; });
  };
  launch(2);
  queue.wait();
  CHECK_EQ(out[63], 1);
  CHECK_THROWS(sycl::errc::nd_range, launch(4));
  const auto bundle = sycl::get_kernel_bundle<given, sycl::bundle_state::executable>(queue.get_context());
  CHECK_EQ(bundle.get_kernel<given>().get_info<sycl::info::kernel::attributes>(), "reqd_work_group_size(2,4)");

  queue.parallel_for(sycl::nd_range<1>(64, 16), embedding{out}).wait();
  CHECK_EQ(out[63], 16);
  CHECK_THROWS(sycl::errc::nd_range, queue.parallel_for(sycl::nd_range<1>(64, 32), embedding{out}));

  const auto bounded = [&](std::size_t rows, std::size_t columns) {
    const ex::properties limits{ex::max_work_group_size<2, 8>, ex::max_linear_work_group_size<8>};
    queue.parallel_for(sycl::nd_range<2>({8, 8}, {rows, columns}), limits, [](sycl::nd_item<2>) {});
  };
  bounded(1, 8);
  CHECK_THROWS(sycl::errc::nd_range, bounded(4, 1));
  CHECK_THROWS(sycl::errc::nd_range, bounded(2, 8));
}

void requirements(sycl::queue &queue, int *out) {
  CHECK_THROWS(sycl::errc::kernel_not_supported,
               queue.single_task(ex::properties{ex::device_has<sycl::aspect::custom>}, [] {}));
  if (queue.get_device().is_gpu() && queue.get_device().get_info<sycl::info::device::sub_group_sizes>()[0] != 32)
    return;
  *out = 0;
  queue.parallel_for(sycl::nd_range<1>(64, 64), ex::properties{ex::sub_group_size<32>},
                     sycl::reduction(out, sycl::plus<>()),
                     [=](sycl::nd_item<1> item, auto &sum) { sum += item.get_sub_group().get_local_linear_range(); });
  queue.wait();
  CHECK_EQ(*out, 64 * 32);
}

void scratch_memory(sycl::queue &queue, int *out) {
  const ex::launch_config config(sycl::nd_range<1>(64, 32), ex::properties{ex::work_group_scratch_size(128)});
  ex::nd_launch(queue, config, [=](sycl::nd_item<1> item) {
    int *const shared = static_cast<int *>(ex::get_work_group_scratch_memory());
    shared[item.get_local_id(0)] = item.get_global_id(0);
    sycl::group_barrier(item.get_group());
    out[item.get_global_id(0)] = shared[31 - item.get_local_id(0)];
  });
  queue.wait();
  CHECK(out[0] == 31 && out[32] == 63);
}

void automatic_groups(sycl::queue &queue, int *out) {
  *out = 0;
  queue.parallel_for(sycl::nd_range<2>({1009, 12}, ex::auto_range<2>()), sycl::reduction(out, sycl::plus<>()),
                     [=](sycl::nd_item<2> item, auto &sum) { sum += item.get_local_range(1); });
  queue.wait();
  CHECK_EQ(*out, 1009 * 12 * 12);
}

int main() {
  sycl::queue queue;
  auto out = check::shared<int>(queue, 64);
  for (auto test : {sizes, requirements, scratch_memory, automatic_groups}) test(queue, out.data());
  return check::status();
}
