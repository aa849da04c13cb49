// Where a buffer's contents come from, and where they go in the end.
#pragma once

#include <sycl/detail/sizes.hpp>
#include <sycl/index/id.hpp>
#include <sycl/property/property_list.hpp>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <memory>
#include <vector>

namespace sycl {

template <class T> class buffer_allocator {
public:
  using value_type = T;

  buffer_allocator() = default;
  template <class Other> constexpr buffer_allocator(const buffer_allocator<Other> &) noexcept {}

  T *allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T *memory, std::size_t count) noexcept { std::allocator<T>().deallocate(memory, count); }

  template <class Other> constexpr bool operator==(const buffer_allocator<Other> &) const noexcept { return true; }
  template <class Other> constexpr bool operator!=(const buffer_allocator<Other> &) const noexcept { return false; }
};

namespace detail {

using buffer_handle = handle<abi::Buffer, abi::resycl_buffer_retain, abi::resycl_buffer_release>;

template <class T> struct non_deduced {
  using type = T;
};
template <class T> using non_deduced_t = typename non_deduced<T>::type;

// A parameter of this type, unlike one of type shared_ptr, instantiates nothing for a call with a plain pointer.
template <class Pointer> struct owning_pointer {};
template <class T> struct owning_pointer<std::shared_ptr<T>> {
  using element = std::remove_extent_t<T>;
};
template <class T, class Deleter> struct owning_pointer<std::unique_ptr<T, Deleter>> {
  using element = std::remove_extent_t<T>;
};
template <class Pointer> using owned_element_t = typename owning_pointer<Pointer>::element;

template <int Dimensions>
abi::Region make_region(std::size_t element_bytes, const range<Dimensions> &extent, const range<Dimensions> &size,
                        const id<Dimensions> &offset) {
  abi::Region region{element_bytes, {1, 1, 1}, {0, 0, 0}, {1, 1, 1}};
  for (int axis = 0; axis < Dimensions; ++axis) {
    region.extent[axis] = extent[Dimensions - 1 - axis];
    region.offset[axis] = offset[Dimensions - 1 - axis];
    region.size[axis] = size[Dimensions - 1 - axis];
  }
  return region;
}

struct host_memory {
  const void *start = nullptr;
  abi::HostData use = abi::HostData::absent;
  abi::Foreign owner{};
};

template <class T>
inline constexpr abi::HostData user_data = std::is_const_v<T> ? abi::HostData::read_only : abi::HostData::writable;

template <class Pointer> host_memory share_memory(Pointer pointer) {
  auto *owner = new Pointer(std::move(pointer));
  return {owner->get(), user_data<owned_element_t<Pointer>>, give(owner)};
}

// A class, so that merely declaring a member that returns it leaves allocator_traits uninstantiated.
template <class Allocator, class T> struct rebound {
  using type = typename std::allocator_traits<Allocator>::template rebind_alloc<T>;
};
template <class Allocator, class T> using rebound_t = typename rebound<Allocator, T>::type;

template <class Rebound, class Allocator> Rebound rebind_allocator(const Allocator &allocator) {
  if constexpr (std::is_constructible_v<Rebound, const Allocator &>)
    return Rebound(allocator);
  else
    return Rebound();
}

// Uninitialised elements from a buffer's allocator.
template <class T, class Allocator> class allocation {
  using allocator_type = rebound_t<Allocator, T>;

public:
  allocation(const Allocator &allocator, std::size_t count)
      : allocator_(rebind_allocator<allocator_type>(allocator)), count_(count),
        start_(count ? allocator_.allocate(count) : nullptr) {
    if (count && !start_) throw_error(errc::memory_allocation, "the buffer's allocator returned a null pointer");
  }
  allocation(const allocation &) = delete;
  ~allocation() {
    if (start_) allocator_.deallocate(start_, count_);
  }

  T *start() const { return start_; }

private:
  allocator_type allocator_;
  std::size_t count_;
  T *start_;
};

template <class T, class Allocator> host_memory allocate_memory(const Allocator &allocator, std::size_t count) {
  auto *memory = new allocation<T, Allocator>(allocator, count);
  return {memory->start(), abi::HostData::uninitialised, give(memory)};
}

struct copied_elements {
  host_memory memory;
  std::size_t count;
};

template <class T, class Allocator, class Iterator>
copied_elements copy_elements(const Allocator &allocator, Iterator first, Iterator last) {
  if constexpr (std::is_base_of_v<std::forward_iterator_tag,
                                  typename std::iterator_traits<Iterator>::iterator_category>) {
    const auto count = static_cast<std::size_t>(std::distance(first, last));
    auto memory = std::make_unique<allocation<T, Allocator>>(allocator, count);
    std::uninitialized_copy(first, last, memory->start());
    return {{memory->start(), abi::HostData::owned, give(memory.release())}, count};
  } else {
    const std::vector<T> elements(first, last);
    return copy_elements<T>(allocator, elements.begin(), elements.end());
  }
}

inline buffer_handle create_buffer(std::size_t count, std::size_t element_bytes, std::size_t alignment,
                                   const host_memory &host, const property_list &properties) {
  const std::size_t bytes = saturating_product(count, element_bytes);
  buffer_handle created;
  check(abi::resycl_buffer_create({bytes, alignment, const_cast<void *>(host.start), host.use, host.owner},
                                  properties.values(), created.out()));
  return created;
}

template <class T, class Iterator> void write_final_data(Iterator &destination, const void *data, std::size_t bytes) {
  if constexpr (std::is_same_v<Iterator, void *> || std::is_same_v<Iterator, T *>) {
    if (destination && bytes) std::memmove(static_cast<void *>(destination), data, bytes);
  } else {
    if constexpr (std::is_pointer_v<Iterator>) {
      if (!destination) return;
    }
    std::copy_n(static_cast<const T *>(data), bytes / sizeof(T), destination);
  }
}

template <class T, class Element>
void write_final_data(std::weak_ptr<Element> &destination, const void *data, std::size_t bytes) {
  const auto owner = destination.lock();
  void *start = owner.get();
  write_final_data<T>(start, data, bytes);
}

template <class T, class Destination> abi::FinalData final_data(Destination destination) {
  return {give(new Destination(std::move(destination))), [](void *kept, const void *data, std::size_t bytes) {
            write_final_data<T>(*static_cast<Destination *>(kept), data, bytes);
          }};
}

template <class T, class Element> abi::FinalData final_data(std::shared_ptr<Element> destination) {
  return final_data<T>(std::weak_ptr<Element>(destination));
}

template <class T> abi::FinalData final_data(std::nullptr_t) { return {}; }

} // namespace detail
} // namespace sycl
