// From SYCL objects to a back end's own, and back. A native object always keeps its owner.
#pragma once

#include <sycl/device/native.hpp>
#include <sycl/queue/queue.hpp>

namespace sycl {
namespace detail {

template <backend Backend, class SyclType> abi::NativeObject given(backend_input_t<Backend, SyclType> object) noexcept {
  return {static_cast<abi::BackendKind>(Backend), native_cast<decltype(object)>::to(object)};
}

} // namespace detail

#define RESYCL_GET_NATIVE(TYPE)                                                                                        \
  template <backend Backend> backend_return_t<Backend, TYPE> get_native(const TYPE &object) {                          \
    return detail::find_native<Backend, TYPE>(detail::abi::resycl_##TYPE##_native, detail::internals::raw(object));    \
  }
RESYCL_GET_NATIVE(device)
RESYCL_GET_NATIVE(context)
RESYCL_GET_NATIVE(queue)
RESYCL_GET_NATIVE(event)
#undef RESYCL_GET_NATIVE

template <backend Backend> device make_device(const backend_input_t<Backend, device> &object) {
  const detail::abi::Device *found;
  detail::check(resycl_device_from_native(detail::given<Backend, device>(object), &found));
  return detail::internals::make<device>(found);
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context> &object, const async_handler &on_errors = {}) {
  const detail::abi::Device *found;
  detail::check(resycl_device_of_native_context(detail::given<Backend, context>(object), &found));
  return context(detail::internals::make<device>(found), on_errors);
}

template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue> &object, const context &owner,
                 const async_handler &on_errors = {}) {
  detail::queue_handle made;
  detail::check(resycl_queue_from_native(detail::given<Backend, queue>(object), detail::internals::raw(owner),
                                         detail::give(on_errors), made.out()));
  return detail::internals::make<queue>(made);
}

template <backend Backend> event make_event(const backend_input_t<Backend, event> &object, const context &owner) {
  const detail::abi::Event *made;
  detail::check(resycl_event_from_native(detail::given<Backend, event>(object), detail::internals::raw(owner), &made));
  return detail::internals::make<event>(made);
}

} // namespace sycl
