// The exception that the API throws. The members that need a complete context are in exception_context.hpp.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/error/errc.hpp>

#include <exception>
#include <string>
#include <system_error>

namespace sycl {

// Every program can throw one, so the runtime's errors avoid std::string and the category until they are asked for.
class [[gnu::visibility("default")]] exception : public virtual std::exception {
public:
  exception(std::error_code code, const char *what) : error_(copy_message(what)), code_(code) {}
  exception(std::error_code code, const std::string &what) : exception(code, what.c_str()) {}
  exception(std::error_code code) : exception(code, code.message()) {}
  exception(int value, const std::error_category &category, const char *what) : exception({value, category}, what) {}
  exception(int value, const std::error_category &category, const std::string &what)
      : exception({value, category}, what) {}
  exception(int value, const std::error_category &category) : exception(std::error_code(value, category)) {}

  inline exception(context owner, std::error_code code, const char *what);
  inline exception(context owner, std::error_code code, const std::string &what);
  inline exception(context owner, std::error_code code);
  inline exception(context owner, int value, const std::error_category &category, const char *what);
  inline exception(context owner, int value, const std::error_category &category, const std::string &what);
  inline exception(context owner, int value, const std::error_category &category);

  exception(const exception &other) noexcept
      : std::exception(other), error_(copy_message(other.what())), context_(other.context_), code_(other.code_),
        runtime_code_(other.runtime_code_) {}
  exception &operator=(const exception &other) noexcept {
    detail::abi::Error *old = error_;
    error_ = copy_message(other.what());
    detail::abi::resycl_error_free(old);
    context_ = other.context_;
    code_ = other.code_;
    runtime_code_ = other.runtime_code_;
    return *this;
  }
  ~exception() override { detail::abi::resycl_error_free(error_); }

  const std::error_code &code() const noexcept {
    if (runtime_code_ == 0) return code_;
    static const struct table {
      table() noexcept {
        for (int value = 0; value < detail::errc_count; ++value) codes[value] = static_cast<errc>(value);
      }
      std::error_code codes[detail::errc_count];
    } all;
    return all.codes[runtime_code_];
  }
  const std::error_category &category() const noexcept { return code().category(); }
  const char *what() const noexcept override { return detail::abi::resycl_error_message(error_); }

  bool has_context() const noexcept { return context_.get() != nullptr; }
  inline context get_context() const;

  // Not for users: takes over the runtime's references.
  exception(detail::abi::Error *error, const detail::abi::Context *owner) noexcept
      : error_(error), context_(owner), runtime_code_(static_cast<int>(detail::abi::resycl_error_code(error))) {}

private:
  static detail::abi::Error *copy_message(const char *what) noexcept {
    return detail::abi::resycl_error_new(detail::abi::ErrorCode::runtime, what ? what : "");
  }

  detail::abi::Error *error_;
  detail::context_handle context_;
  std::error_code code_;
  int runtime_code_ = 0; // stands for code_ unless it is zero
};

namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_error(abi::Error *error) { throw exception(error, nullptr); }

[[noreturn]] inline void throw_error(errc code, const char *message) {
  throw_error(abi::resycl_error_new(static_cast<abi::ErrorCode>(code), message));
}

// Throws the result of a C function, unless it succeeded.
inline void check(abi::Error *error) {
  if (error) throw_error(error);
}

} // namespace detail
} // namespace sycl
