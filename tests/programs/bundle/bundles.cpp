// Obtaining, joining, building and using kernel bundles.
#include "../check.hpp"

using sycl::bundle_state;
using sycl::errc;
namespace specific = sycl::info::kernel_device_specific;

class first;
class tiled;
class needs_images;
class never_submitted;

int main() {
  sycl::queue queue;
  const sycl::context context = queue.get_context();
  const sycl::device device = queue.get_device();
  int *result = sycl::malloc_shared<int>(1, queue);

  const auto run_first = [&](const sycl::kernel_bundle<bundle_state::executable> &bundle) {
    *result = 0;
    queue
        .submit([&](sycl::handler &commands) {
          commands.use_kernel_bundle(bundle);
          commands.single_task<first>([=] { *result = 1; });
        })
        .wait();
    return *result;
  };
  queue.parallel_for<tiled>(sycl::nd_range<2>({2, 32}, {2, 32}),
                            [](sycl::nd_item<2>) [[sycl::reqd_work_group_size(2, 32)]] {});
  CHECK_THROWS(errc::kernel_not_supported,
               queue.single_task<needs_images>([]() [[sycl::device_has(sycl::aspect::image)]] {}));

  const sycl::kernel_id first_id = sycl::get_kernel_id<first>(), unsuited = sycl::get_kernel_id<needs_images>();
  CHECK_EQ(sycl::get_kernel_ids().size(), 3);
  CHECK(first_id == sycl::get_kernel_id<first>() && first_id != unsuited);
  CHECK_EQ(std::string(first_id.get_name()), "first");
  CHECK_THROWS(errc::runtime, sycl::get_kernel_id<never_submitted>());
  CHECK(sycl::is_compatible<first>(device) && !sycl::is_compatible({first_id, unsuited}, device));
  CHECK(sycl::has_kernel_bundle<bundle_state::input>(context));
  CHECK(!sycl::has_kernel_bundle<needs_images, bundle_state::executable>(context));

  const auto all = sycl::get_kernel_bundle<bundle_state::executable>(context, {device});
  CHECK_EQ(all.get_kernel_ids().size(), 2);
  CHECK(all.has_kernel<first>(device) && !all.has_kernel(unsuited) && !all.contains_specialization_constants());
  CHECK(all.get_context() == context && all.get_devices() == std::vector<sycl::device>{device});
  CHECK_EQ(run_first(all), 1);

  const auto input = sycl::get_kernel_bundle<first, bundle_state::input>(context, {device, device});
  const auto others = sycl::get_kernel_bundle<bundle_state::executable>(
      context, {device}, [&](const auto &image) { return !image.has_kernel(first_id); });
  CHECK_EQ(run_first(sycl::link(sycl::compile(input))), 1);
  CHECK_THROWS(errc::kernel_not_supported, run_first(others));
  const auto joined = sycl::join<bundle_state::executable>({sycl::build(input), others, others});
  CHECK(joined == all && joined != others);
  CHECK_EQ(std::hash<std::decay_t<decltype(all)>>()(joined), std::hash<std::decay_t<decltype(all)>>()(all));

  const auto foreign = sycl::get_kernel_bundle<bundle_state::executable>(sycl::context(device));
  CHECK_THROWS(errc::invalid, run_first(foreign));
  CHECK_THROWS(errc::invalid, sycl::join<bundle_state::executable>({all, foreign}));
  CHECK_THROWS(errc::invalid, sycl::build(input, std::vector<sycl::device>()));
  CHECK_THROWS(errc::invalid, sycl::get_kernel_bundle<bundle_state::input>(context, {unsuited}));
  CHECK_THROWS(errc::invalid, others.get_kernel<first>());

  const sycl::kernel kernel = all.get_kernel<tiled>();
  CHECK(kernel.get_kernel_bundle() == all && kernel != all.get_kernel(first_id));
  CHECK(kernel.get_info<specific::compile_work_group_size>(device) == sycl::range<3>(1, 2, 32));
  CHECK_EQ(kernel.get_info<specific::compile_sub_group_size>(device), 0);
  CHECK(kernel.get_info<specific::work_group_size>(device) >= 64);
  CHECK_EQ(kernel.get_info<sycl::info::kernel::attributes>(), "reqd_work_group_size(2,32)");
  CHECK_THROWS(errc::invalid, kernel.get_info<sycl::info::kernel::num_args>());

  queue.wait();
  sycl::free(result, queue);
  return check::status();
}
