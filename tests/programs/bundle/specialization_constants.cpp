// A kernel sees the values of its command group or its bundle, and otherwise the defaults.
#include "../check.hpp"

using sycl::bundle_state;

struct weights {
  char tag;
  double values[2];
};

constexpr sycl::specialization_id<int> count(3);
constexpr sycl::specialization_id<weights> blend(weights{'d', {0.5, 0.25}});
constexpr sycl::specialization_id<bool> unused;

template <int Number> class reader;

template <int Number, class Prepare> double run(sycl::queue &queue, Prepare prepare) {
  double *result = sycl::malloc_shared<double>(2, queue);
  queue
      .submit([&](sycl::handler &commands) {
        prepare(commands);
        commands.parallel_for<reader<Number>>(2, [=](sycl::item<1> item, sycl::kernel_handler constants) {
          result[item] = constants.get_specialization_constant<count>() *
                         constants.get_specialization_constant<blend>().values[item];
        });
      })
      .wait();
  const double sum = result[0] + result[1];
  sycl::free(result, queue);
  return sum;
}

int main() {
  sycl::queue queue;
  using preparation = std::function<void(sycl::handler &)>;
  const auto run_first = [&](preparation prepare) { return run<0>(queue, prepare); };
  const auto run_second = [&](preparation prepare) { return run<1>(queue, prepare); };

  CHECK_EQ(run_first([](sycl::handler &commands) {
             commands.set_specialization_constant<count>(1);
             commands.set_specialization_constant<count>(4);
             commands.set_specialization_constant<unused>(true);
             CHECK_EQ(commands.get_specialization_constant<count>(), 4);
             CHECK_EQ(commands.get_specialization_constant<blend>().tag, 'd');
           }),
           3.0);
  CHECK_EQ(run_first([](sycl::handler &) {}), 2.25);

  auto first = sycl::get_kernel_bundle<reader<0>, bundle_state::input>(queue.get_context());
  auto second = sycl::get_kernel_bundle<reader<1>, bundle_state::input>(queue.get_context());
  CHECK(first.has_specialization_constant<count>() && !first.has_specialization_constant<unused>());
  first.set_specialization_constant<blend>({'x', {2, 8}});
  second.set_specialization_constant<count>(8);
  const auto both = sycl::join<bundle_state::executable>({sycl::build(first), sycl::build(second)});
  first.set_specialization_constant<count>(100);
  CHECK_EQ(both.get_specialization_constant<blend>().tag, 'x');
  CHECK_EQ(both.get_specialization_constant<unused>(), false);

  const auto use_both = [&](sycl::handler &commands) { commands.use_kernel_bundle(both); };
  CHECK_EQ(run_first(use_both), 30.0);
  CHECK_EQ(run_second(use_both), 6.0);
  CHECK_THROWS(sycl::errc::invalid, run_first([&](sycl::handler &commands) {
                 use_both(commands);
                 commands.set_specialization_constant<count>(1);
               }));
  return check::status();
}
