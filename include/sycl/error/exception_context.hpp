// The members of exception that need a complete context.
#pragma once

#include <sycl/device/context.hpp>
#include <sycl/error/exception.hpp>

namespace sycl {

inline exception::exception(context owner, std::error_code code, const char *what) : exception(code, what) {
  context_ = detail::context_handle::share(detail::internals::raw(owner));
}
inline exception::exception(context owner, std::error_code code, const std::string &what)
    : exception(owner, code, what.c_str()) {}
inline exception::exception(context owner, std::error_code code) : exception(owner, code, code.message()) {}
inline exception::exception(context owner, int value, const std::error_category &category, const char *what)
    : exception(owner, std::error_code(value, category), what) {}
inline exception::exception(context owner, int value, const std::error_category &category, const std::string &what)
    : exception(owner, std::error_code(value, category), what) {}
inline exception::exception(context owner, int value, const std::error_category &category)
    : exception(owner, std::error_code(value, category)) {}

inline context exception::get_context() const {
  if (!has_context()) detail::throw_error(errc::invalid, "get_context: the exception has no context");
  return detail::internals::make<context>(detail::context_handle(context_));
}

} // namespace sycl
