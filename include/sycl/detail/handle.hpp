// How C++ objects refer to the runtime's, and how the runtime comes to own C++ objects.
#pragma once

#include <sycl/detail/abi.h>

#include <cstddef>

namespace sycl::detail {

// A counted reference, or null.
template <class T, const T *(*Retain)(const T *) noexcept, void (*Release)(const T *) noexcept> class handle {
public:
  handle() noexcept = default;
  // Takes over a reference that the runtime returned.
  explicit handle(const T *owned) noexcept : object_(owned) {}
  handle(const handle &other) noexcept : object_(other.object_ ? Retain(other.object_) : nullptr) {}
  handle(handle &&other) noexcept : object_(other.object_) { other.object_ = nullptr; }
  handle &operator=(handle other) noexcept {
    const T *old = object_;
    object_ = other.object_;
    other.object_ = old;
    return *this;
  }
  ~handle() {
    if (object_) Release(object_);
  }

  static handle share(const T *borrowed) noexcept { return handle(borrowed ? Retain(borrowed) : nullptr); }

  const T *get() const noexcept { return object_; }
  // Where a C function stores a new reference. The handle must be null.
  const T **out() noexcept { return &object_; }

private:
  const T *object_ = nullptr;
};

using context_handle = handle<abi::Context, abi::resycl_context_retain, abi::resycl_context_release>;

// The way to the private parts of a class that names it as a friend.
struct internals {
  // The runtime's object behind a class whose member `handle_` is a handle, a pointer or a number.
  template <class Object> static auto raw(const Object &object) noexcept {
    if constexpr (!__is_class(decltype(object.handle_)))
      return object.handle_;
    else
      return object.handle_.get();
  }

  template <class Kernel> static auto id_of(const Kernel &kernel) noexcept { return raw(kernel.id_); }

  template <class Object, class... Arguments> static Object make(Arguments &&...arguments) {
    return Object(static_cast<Arguments &&>(arguments)...);
  }
};

// The standard's common reference semantics, for a class that keeps a Handle.
template <class Derived, class Handle> class reference_type {
public:
  friend bool operator==(const Derived &left, const Derived &right) noexcept {
    return internals::raw(left) == internals::raw(right);
  }
  friend bool operator!=(const Derived &left, const Derived &right) noexcept { return !(left == right); }

protected:
  friend internals;
  reference_type() noexcept = default;
  explicit reference_type(Handle &&handle) noexcept : handle_(static_cast<Handle &&>(handle)) {}

  Handle handle_;
};

// The base of std::hash for such a class.
template <class Object> struct reference_hash {
  std::size_t operator()(const Object &object) const noexcept {
    return reinterpret_cast<std::size_t>(internals::raw(object));
  }
};

// Gives the runtime an object that was made with `new`.
template <class T> abi::Foreign give(T *object) noexcept {
  return {object, [](void *given) { delete static_cast<T *>(given); }};
}

} // namespace sycl::detail
