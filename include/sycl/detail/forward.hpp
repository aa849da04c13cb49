// Declares the standard's classes. Default template arguments are given here and nowhere else, so the enumerations
// that they need are defined here too.
#pragma once

#include <cstddef>
#include <type_traits>

namespace sycl {

enum class access_mode { read, write, read_write, discard_write, discard_read_write, atomic };
// The last three are SYCL 1.2.1's, and no accessor takes them.
enum class target {
  device,
  global_buffer = device,
  host_task,
  constant_buffer,
  local,
  host_buffer,
  image,
  host_image,
  image_array,
};
enum class image_target { device, host_task };

namespace access {
using mode = access_mode;
using sycl::target;
enum class placeholder { false_t, true_t };
enum class address_space {
  global_space,
  local_space,
  constant_space,
  private_space,
  generic_space,
  ext_intel_global_device_space,
  ext_intel_global_host_space
};
enum class decorated { no, yes, legacy };
enum class fence_space { local_space, global_space, global_and_local };
} // namespace access

enum class aspect;
enum class backend;
enum class bundle_state;
enum class memory_order;
enum class memory_scope;
enum class rounding_mode;
namespace usm {
enum class alloc;
}

class context;
class device;
class event;
class exception;
class exception_list;
class handler;
class interop_handle;
class kernel;
class kernel_handler;
class kernel_id;
class platform;
class property_list;
class queue;
class stream;
template <bundle_state State> class device_image;
template <bundle_state State> class kernel_bundle;
template <class T> class specialization_id;

template <int Dimensions = 1> class range;
template <int Dimensions = 1> class id;
template <int Dimensions = 1> class nd_range;
template <int Dimensions = 1, bool WithOffset = true> class item;
template <int Dimensions = 1> class nd_item;
template <int Dimensions = 1> class h_item;
template <int Dimensions = 1> class group;
class sub_group;
class device_event;
template <class T, int Dimensions = 1> class private_memory;

template <class T, usm::alloc AllocKind, std::size_t Alignment = 0> class usm_allocator;
template <class T> class buffer_allocator;
template <class T, int Dimensions = 1, class AllocatorT = buffer_allocator<std::remove_const_t<T>>> class buffer;

template <class DataT, int Dimensions = 1,
          access_mode AccessMode = (std::is_const_v<DataT> ? access_mode::read : access_mode::read_write),
          target AccessTarget = target::device, access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor;
template <class DataT, int Dimensions = 1,
          access_mode AccessMode = (std::is_const_v<DataT> ? access_mode::read : access_mode::read_write)>
class host_accessor;
template <class DataT, int Dimensions = 1> class local_accessor;

using image_allocator = buffer_allocator<std::byte>;
template <int Dimensions = 1, class AllocatorT = image_allocator> class unsampled_image;
template <int Dimensions = 1, class AllocatorT = image_allocator> class sampled_image;
template <class DataT, int Dimensions, access_mode AccessMode, image_target AccessTarget = image_target::device>
class unsampled_image_accessor;
template <class DataT, int Dimensions = 1,
          access_mode AccessMode = (std::is_const_v<DataT> ? access_mode::read : access_mode::read_write)>
class host_unsampled_image_accessor;
template <class DataT, int Dimensions, image_target AccessTarget = image_target::device> class sampled_image_accessor;
template <class DataT, int Dimensions> class host_sampled_image_accessor;

template <class ElementType, access::address_space Space, access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr;

// A namespace of its own keeps argument-dependent lookup from setting the built-in functions against a program's own.
namespace detail::narrow {
class half;
}
using half = detail::narrow::half;
template <class DataT, int NumElements> class vec;
template <class DataT, std::size_t NumElements> class marray;

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref;
template <class T, access::address_space AddressSpace = access::address_space::global_space> class atomic;

namespace detail {
// The name of a kernel that the user did not name.
class unnamed_kernel;
} // namespace detail

} // namespace sycl
