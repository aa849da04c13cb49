// How an accessor finds its memory. In a kernel, copying a binding copies its bytes and does nothing else.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/index/item.hpp>
#include <sycl/memory/buffer_storage.hpp>
#include <sycl/memory/multi_ptr.hpp>
#include <sycl/memory/properties.hpp>
#include <sycl/queue/command_group.hpp>

#include <cstdint>

namespace sycl::detail {

// Tells apart the objects that have no counterpart in the runtime.
class identity {
public:
  static identity create() noexcept {
    static std::size_t created = 0;
    identity result;
    result.number_ = __atomic_add_fetch(&created, 1, __ATOMIC_RELAXED);
    return result;
  }
  std::size_t get() const noexcept { return number_; }

private:
  std::size_t number_ = 0;
};

// A reference to the runtime's accessor, and the address of its first element.
class buffer_binding {
public:
  static constexpr bool is_contiguous = false;

  buffer_binding() noexcept = default;

  // Without a group, the accessor is a placeholder or is for the host.
  buffer_binding(const abi::Buffer *buffer, handler *group, const abi::Region &region, target where, access_mode mode,
                 const property_list &properties)
      : buffer_binding() {
    const bool discards = mode == access_mode::discard_write || mode == access_mode::discard_read_write ||
                          properties.has_property<property::no_init>();
    const abi::AccessTarget user = is_kernel_target(where)               ? abi::AccessTarget::device
                                   : where == target::host_task || group ? abi::AccessTarget::host_task
                                                                         : abi::AccessTarget::host;
    const abi::AccessDescription description{region, user, mode != access_mode::read, discards};
    check(abi::resycl_accessor_create(buffer, &description, &accessor_, &first_));
    if (group) check(abi::resycl_handler_require(command_group(*group), accessor_, &first_));
  }

  // There is no move constructor, because the runtime must see each accessor that a command captures.
  buffer_binding(const buffer_binding &other) noexcept : accessor_(other.accessor_), first_(other.first_) {
    if (!__resycl_is_device()) {
      if (accessor_) abi::resycl_accessor_copy(accessor_, &first_);
    }
  }

  buffer_binding &operator=(buffer_binding other) noexcept {
    std::swap(accessor_, other.accessor_);
    first_ = other.first_;
    return *this;
  }

  ~buffer_binding() {
    if (!__resycl_is_device()) {
      if (accessor_) abi::resycl_accessor_release(accessor_);
    }
  }

  const abi::Accessor *get() const noexcept { return accessor_; }
  void *first() const noexcept { return first_; }

  abi::Properties properties() const noexcept {
    const bool discards = accessor_ && abi::resycl_accessor_description(accessor_)->no_init;
    return {discards ? property_bit<property::no_init> : 0, nullptr, nullptr};
  }

private:
  const abi::Accessor *accessor_ = nullptr;
  void *first_ = nullptr;
};

// A place in each work-group's local memory.
class local_binding {
public:
  static constexpr bool is_contiguous = true;

  local_binding() noexcept = default;

  local_binding(handler &group, std::size_t count, std::size_t element_bytes, std::size_t alignment)
      : identity_(identity::create()) {
    std::size_t offset;
    check(abi::resycl_handler_local_memory(command_group(group), saturating_product(count, element_bytes),
                                           alignment < block_bytes ? block_bytes : alignment, &offset));
    block_ = static_cast<std::uint32_t>(offset / block_bytes);
  }

  local_binding(const local_binding &other) noexcept : identity_(other.identity_), block_(other.block_) {
    if (!__resycl_is_device()) {
      if (get()) abi::resycl_local_accessor_copied();
    }
  }

  local_binding &operator=(const local_binding &) noexcept = default;

  std::size_t get() const noexcept { return identity_.get(); }

  void *first() const noexcept {
    if (__resycl_is_device()) return static_cast<char *>(__resycl_local_memory()) + block_ * block_bytes;
    return nullptr;
  }

  abi::Properties properties() const noexcept { return {}; }

private:
  // Counting in blocks shows the optimiser that wide loads are aligned.
  static constexpr std::size_t block_bytes = 16;

  identity identity_;
  std::uint32_t block_ = 0;
};

// The members that the standard gives every accessor. Binding is one of the two above.
template <class Derived, class Binding> class bound_object {
public:
  template <class Property> bool has_property() const noexcept {
    return detail::has_property<Property>(handle_.properties());
  }
  template <class Property> Property get_property() const {
    return detail::get_property<Property>(handle_.properties());
  }

  friend bool operator==(const Derived &left, const Derived &right) noexcept {
    return internals::raw(left) == internals::raw(right);
  }
  friend bool operator!=(const Derived &left, const Derived &right) noexcept { return !(left == right); }

protected:
  friend internals;

  template <class... Arguments> explicit bound_object(internal, Arguments &&...arguments) : handle_(arguments...) {}

  Binding handle_;
};

} // namespace sycl::detail
