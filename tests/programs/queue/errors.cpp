// Exceptions, and the way of asynchronous errors to their handlers.
#include "../check.hpp"

#include <csignal>
#include <stdexcept>
#include <string>
#include <unistd.h>

namespace {

sycl::event fail(sycl::queue &queue, std::string text, sycl::event after = {}) {
  return queue.submit([&](sycl::handler &group) {
    group.depends_on(after);
    group.host_task([text] { throw std::runtime_error(text); });
  });
}

sycl::async_handler append_to(std::string &log) {
  return [&log](sycl::exception_list errors) {
    for (const std::exception_ptr &error : errors) try {
        std::rethrow_exception(error);
      } catch (const std::runtime_error &thrown) {
        log += thrown.what();
      }
  };
}

void exceptions() {
  const sycl::context context;
  sycl::exception plain(sycl::errc::kernel, "text");
  CHECK(plain.code() == sycl::errc::kernel && plain.category().name() == std::string("sycl") && !plain.has_context());
  CHECK_THROWS(sycl::errc::invalid, plain.get_context());
  plain = sycl::exception(context, EDOM, std::generic_category(), std::string("other"));
  CHECK(plain.code() == std::errc::argument_out_of_domain && plain.what() == std::string("other"));
  CHECK(plain.get_context() == context);
  CHECK_THROWS(sycl::errc::invalid, sycl::queue().get_property<sycl::property::queue::in_order>());
}

void handlers() {
  std::string of_queue, of_context;
  const sycl::device device;
  const sycl::context context(device, append_to(of_context));
  sycl::queue plain(context, device);
  {
    sycl::queue own(context, device, append_to(of_queue));
    fail(own, "b", fail(own, "a"));
    own.wait();
    CHECK(of_queue.empty());
    own.throw_asynchronous();
    own.wait_and_throw();
    CHECK(of_queue == "ab" && of_context.empty());

    fail(plain, "d", fail(own, "c")).wait_and_throw();
    CHECK(of_queue == "abc" && of_context == "d");
    fail(own, "e").wait();
  }
  CHECK(of_queue == "abce");
}

void rethrowing_handler() {
  sycl::queue queue([](sycl::exception_list errors) { std::rethrow_exception(*errors.begin()); });
  queue.submit([&](sycl::handler &group) { group.host_task([] { throw sycl::exception(sycl::errc::event); }); });
  CHECK_THROWS(sycl::errc::event, queue.wait_and_throw());
  queue.submit([&](sycl::handler &group) { group.host_task([&] { queue.wait(); }); });
  CHECK_THROWS(sycl::errc::invalid, queue.wait_and_throw());
}

} // namespace

int main() {
  exceptions();
  handlers();
  rethrowing_handler();

  // Without a handler, an error ends the program.
  std::signal(SIGABRT, [](int) { _exit(check::status()); });
  sycl::queue queue;
  fail(queue, "this error is expected").wait_and_throw();
  return 1;
}
