// The types of each back end's own interface. They are declared here so that no vendor's header is needed.
#pragma once

#include <sycl/device/backend.hpp>
#include <sycl/error/exception.hpp>

#include <cstdint>
#include <type_traits>
#include <vector>

struct CUctx_st;
struct CUstream_st;
struct CUevent_st;
struct ihipCtx_t;
struct ihipStream_t;
struct ihipEvent_t;

namespace sycl {
namespace detail {

// What stands for a device, context, queue and event, and for a buffer's memory.
template <class SyclType, class Device, class Context, class Queue, class Event, class Memory>
using native_among = std::conditional_t<
    std::is_same_v<SyclType, device>, Device,
    std::conditional_t<std::is_same_v<SyclType, context>, Context,
                       std::conditional_t<std::is_same_v<SyclType, queue>, Queue,
                                          std::conditional_t<std::is_same_v<SyclType, event>, Event, Memory>>>>;

template <class SyclType> struct element_pointer {
  using type = void *;
};
template <class T, int Dimensions, class Allocator> struct element_pointer<buffer<T, Dimensions, Allocator>> {
  using type = T *;
};

template <class Native> struct native_cast {
  static Native from(abi::Native value) noexcept {
    if constexpr (std::is_pointer_v<Native>)
      return reinterpret_cast<Native>(value);
    else
      return static_cast<Native>(value);
  }
  static abi::Native to(Native value) noexcept {
    if constexpr (std::is_pointer_v<Native>)
      return reinterpret_cast<abi::Native>(value);
    else
      return static_cast<abi::Native>(value);
  }
};
template <class Native> struct native_cast<std::vector<Native>> {
  static std::vector<Native> from(abi::Native value) { return {native_cast<Native>::from(value)}; }
};

// Calls a function of the runtime that finds the native form of an object.
template <backend Backend, class SyclType, class Function, class... Objects>
backend_return_t<Backend, SyclType> find_native(Function find, Objects... objects) {
  abi::Native value;
  check(find(objects..., static_cast<abi::BackendKind>(Backend), &value));
  return native_cast<backend_return_t<Backend, SyclType>>::from(value);
}

} // namespace detail

template <> class backend_traits<backend::ext_oneapi_cuda> {
public:
  template <class T>
  using input_type = detail::native_among<T, int, CUctx_st *, CUstream_st *, CUevent_st *, unsigned long long>;
#ifdef SYCL_EXT_ONEAPI_BACKEND_CUDA_EXPERIMENTAL
  template <class T>
  using return_type = detail::native_among<T, int, std::vector<CUctx_st *>, CUstream_st *, CUevent_st *,
                                           typename detail::element_pointer<T>::type>;
#else
  template <class T> using return_type = input_type<T>;
#endif
};

template <> class backend_traits<backend::ext_oneapi_hip> {
public:
  template <class T>
  using input_type = detail::native_among<T, int, ihipCtx_t *, ihipStream_t *, ihipEvent_t *, void *>;
  template <class T> using return_type = input_type<T>;
};

} // namespace sycl
