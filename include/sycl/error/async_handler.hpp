// Asynchronous errors, and the handlers that receive them.
#pragma once

#include <sycl/error/exception.hpp>

#include <cstddef>
#include <exception>
#include <functional>
#include <vector>

namespace sycl {

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = std::size_t;
  using const_iterator = std::vector<std::exception_ptr>::const_iterator;
  using iterator = const_iterator;

  exception_list() = default;

  size_type size() const { return errors_.size(); }
  iterator begin() const { return errors_.begin(); }
  iterator end() const { return errors_.end(); }

private:
  friend detail::internals;

  explicit exception_list(detail::abi::ErrorReport *report) : errors_(resycl_report_size(report)) {
    for (size_type index = 0; index < size(); ++index) {
      if (void *thrown = resycl_report_thrown(report, index))
        errors_[index] = *static_cast<std::exception_ptr *>(thrown);
      else
        errors_[index] =
            std::make_exception_ptr(exception(resycl_report_error(report, index), resycl_report_context(report)));
    }
  }

  std::vector<std::exception_ptr> errors_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

inline void call_async_handler(void *function, abi::ErrorReport *report, [[maybe_unused]] bool may_throw) {
  const struct owner {
    abi::ErrorReport *report;
    ~owner() { abi::resycl_report_free(report); }
  } owned{report};
  const auto call = [&] { (*static_cast<async_handler *>(function))(internals::make<exception_list>(report)); };
  if (may_throw) return call();
  [&]() noexcept { call(); }();
}

// A copy for the runtime to keep. `abi::AsyncHandler{}` stands for no handler.
inline abi::AsyncHandler give(const async_handler &function) {
  if (!function) return {};
  return {give(new async_handler(function)), call_async_handler};
}

// Returns whether there were errors.
inline bool deliver(abi::Delivery delivery) {
  if (!delivery.report) return false;
  delivery.deliver(delivery.handler, delivery.report, true);
  return true;
}

} // namespace detail
} // namespace sycl
