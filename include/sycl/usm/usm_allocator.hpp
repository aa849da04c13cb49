// A standard allocator of host or shared memory.
#pragma once

#include <sycl/usm/allocation.hpp>

namespace sycl {

template <class T, usm::alloc AllocKind, std::size_t Alignment> class usm_allocator {
  static_assert(AllocKind == usm::alloc::host || AllocKind == usm::alloc::shared,
                "an allocator's memory must be accessible on the host");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U> struct rebind {
    using other = usm_allocator<U, AllocKind, Alignment>;
  };

  usm_allocator(const context &owner, const device &target, const property_list &properties = {})
      : context_(owner), device_(target), properties_(properties) {
    if constexpr (AllocKind == usm::alloc::shared)
      detail::check(resycl_context_check_member(detail::internals::raw(owner), detail::internals::raw(target)));
  }
  usm_allocator(const queue &owner, const property_list &properties = {})
      : usm_allocator(owner.get_context(), owner.get_device(), properties) {}

  // A move copies, because a container may still use the allocator that it was moved from.
  usm_allocator(const usm_allocator &) noexcept = default;
  usm_allocator &operator=(const usm_allocator &) noexcept = default;
  template <class U>
  usm_allocator(const usm_allocator<U, AllocKind, Alignment> &other) noexcept
      : context_(other.context_), device_(other.device_), properties_(other.properties_) {}

  T *allocate(std::size_t count) {
    T *memory = sycl::aligned_alloc<T>(Alignment, count, device_, context_, AllocKind);
    if (!memory && count != 0) detail::throw_error(errc::memory_allocation, "usm_allocator cannot allocate the memory");
    return memory;
  }
  void deallocate(T *memory, std::size_t) { sycl::free(memory, context_); }

  template <class Property> bool has_property() const noexcept { return properties_.has_property<Property>(); }
  template <class Property> Property get_property() const { return properties_.get_property<Property>(); }

  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator==(const usm_allocator<U, OtherKind, OtherAlignment> &other) const noexcept {
    return AllocKind == OtherKind && Alignment == OtherAlignment && context_ == other.context_ &&
           device_ == other.device_;
  }
  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator!=(const usm_allocator<U, OtherKind, OtherAlignment> &other) const noexcept {
    return !(*this == other);
  }

private:
  template <class, usm::alloc, std::size_t> friend class usm_allocator;

  context context_;
  device device_;
  property_list properties_;
};

} // namespace sycl
