// Queues, and their shortcuts for command groups of one call.
#pragma once

#include <sycl/device/context.hpp>
#include <sycl/queue/handler.hpp>

#define SYCL_KHR_QUEUE_EMPTY_QUERY 1
#define SYCL_KHR_QUEUE_FLUSH 1
#define SYCL_EXT_ONEAPI_QUEUE_EMPTY 1
#define SYCL_EXT_ONEAPI_PROD 1

namespace sycl {
namespace detail {

using queue_handle = handle<abi::Queue, abi::resycl_queue_retain, abi::resycl_queue_release>;
enum class queue_query { context, device };

template <class T> inline constexpr bool is_accessor = false;
template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
inline constexpr bool is_accessor<accessor<T, Dimensions, Mode, Target, IsPlaceholder>> = true;

} // namespace detail

namespace property::queue {
struct enable_profiling : detail::property_base<detail::abi::PropertyId::enable_profiling> {};
struct in_order : detail::property_base<detail::abi::PropertyId::in_order> {};
} // namespace property::queue

template <> struct is_property_of<property::queue::enable_profiling, queue> : std::true_type {};
template <> struct is_property_of<property::queue::in_order, queue> : std::true_type {};

namespace info::queue {
struct context : detail::descriptor<sycl::context, detail::queue_query::context> {};
struct device : detail::descriptor<sycl::device, detail::queue_query::device> {};
} // namespace info::queue

class queue : public detail::reference_type<queue, detail::queue_handle> {
  using events = detail::event_list;

public:
  explicit queue(const property_list &properties = {}) : queue(device(), properties) {}
  explicit queue(const async_handler &on_errors, const property_list &properties = {})
      : queue(device(), on_errors, properties) {}

  explicit queue(const device &target, const property_list &properties = {}) {
    create(nullptr, target, {}, properties);
  }
  explicit queue(const device &target, const async_handler &on_errors, const property_list &properties = {}) {
    create(nullptr, target, detail::give(on_errors), properties);
  }
  explicit queue(const context &owner, const device &target, const property_list &properties = {}) {
    create(detail::internals::raw(owner), target, {}, properties);
  }
  explicit queue(const context &owner, const device &target, const async_handler &on_errors,
                 const property_list &properties = {}) {
    create(detail::internals::raw(owner), target, detail::give(on_errors), properties);
  }

  template <class Selector, detail::if_device_selector<Selector> = 0>
  explicit queue(const Selector &selector, const property_list &properties = {})
      : queue(device(selector), properties) {}
  template <class Selector, detail::if_device_selector<Selector> = 0>
  explicit queue(const Selector &selector, const async_handler &on_errors, const property_list &properties = {})
      : queue(device(selector), on_errors, properties) {}
  template <class Selector, detail::if_device_selector<Selector> = 0>
  explicit queue(const context &owner, const Selector &selector, const property_list &properties = {})
      : queue(owner, device(selector), properties) {}
  template <class Selector, detail::if_device_selector<Selector> = 0>
  explicit queue(const context &owner, const Selector &selector, const async_handler &on_errors,
                 const property_list &properties = {})
      : queue(owner, device(selector), on_errors, properties) {}

  backend get_backend() const noexcept { return get_device().get_backend(); }
  device get_device() const { return detail::internals::make<device>(resycl_queue_device(handle_.get())); }
  context get_context() const {
    return detail::internals::make<context>(detail::context_handle::share(resycl_queue_context(handle_.get())));
  }
  bool is_in_order() const { return has_property<property::queue::in_order>(); }

  template <class Param> detail::info_result<Param, detail::queue_query> get_info() const {
    if constexpr (Param::query == detail::queue_query::context)
      return get_context();
    else
      return get_device();
  }
  template <class Param> detail::info_result<Param, detail::backend_query> get_backend_info() const;

  template <class Property> bool has_property() const noexcept {
    return detail::has_property<Property>(*resycl_queue_properties(handle_.get()));
  }
  template <class Property> Property get_property() const {
    return detail::get_property<Property>(*resycl_queue_properties(handle_.get()));
  }

  template <class Function> event submit(Function describe) {
    handler group(handle_.get());
    describe(group);
    return group.submit();
  }
  // The standard leaves it open when to fall back on the secondary queue, and this never does.
  template <class Function> event submit(Function describe, const queue &) { return submit<Function &>(describe); }

  void wait() { detail::check(resycl_queue_wait(handle_.get())); }
  void throw_asynchronous() { detail::deliver(resycl_queue_take_errors(handle_.get())); }
  void wait_and_throw() {
    wait();
    throw_asynchronous();
  }

  bool khr_empty() const {
    bool is_empty;
    detail::check(resycl_queue_is_empty(handle_.get(), &is_empty));
    return is_empty;
  }
  bool ext_oneapi_empty() const { return khr_empty(); }
  // Every back end starts its work without being asked.
  void khr_flush() const {}
  void ext_oneapi_prod() const {}

  detail::experimental::queue_state ext_oneapi_get_state() const {
    using state = detail::experimental::queue_state;
    return resycl_queue_is_recording(handle_.get()) ? state::recording : state::executing;
  }
  template <class Graph = detail::experimental::command_graph<>> Graph ext_oneapi_get_graph() const;
  template <detail::experimental::graph_state State>
  event ext_oneapi_graph(const detail::experimental::command_graph<State> &graph, events after = {}) {
    return submit_after(after, [&](handler &group) { group.ext_oneapi_graph(graph); });
  }

  event ext_oneapi_submit_barrier() {
    return submit([](handler &group) { group.ext_oneapi_barrier(); });
  }
  event ext_oneapi_submit_barrier(events after) {
    return submit([&](handler &group) { group.ext_oneapi_barrier(after); });
  }

  // Kernels. These and the commonest other shortcuts avoid a lambda, which each file would have to compile.

  template <class Name = detail::unnamed_kernel, class Function> event single_task(const Function &function) {
    return single_task<Name>({}, function);
  }
  template <class Name = detail::unnamed_kernel, class Function>
  event single_task(events after, const Function &function) {
    handler group(handle_.get(), after);
    group.single_task<Name>(function);
    return group.submit();
  }

  template <class Name = detail::unnamed_kernel, class Function, class Values>
  event single_task(detail::experimental::properties<Values> list, const Function &function) {
    return single_task<Name>({}, list, function);
  }
  template <class Name = detail::unnamed_kernel, class Function, class Values>
  event single_task(events after, detail::experimental::properties<Values> list, const Function &function) {
    return single_task<detail::named_with<Name, decltype(list)>>(after, function);
  }

#define RESYCL_PARALLEL_FOR(RANGE, ...)                                                                                \
  template <class Name = detail::unnamed_kernel, __VA_ARGS__, class... Rest, detail::if_starts_kernel<First> = 0>      \
  event parallel_for(RANGE size, const First &first, const Rest &...rest) {                                            \
    handler group(handle_.get());                                                                                      \
    group.parallel_for<Name>(size, first, rest...);                                                                    \
    return group.submit();                                                                                             \
  }                                                                                                                    \
  template <class Name = detail::unnamed_kernel, __VA_ARGS__, class... Rest>                                           \
  event parallel_for(RANGE size, events after, const First &first, const Rest &...rest) {                              \
    return submit_after(after, [&](handler &group) { group.parallel_for<Name>(size, first, rest...); });               \
  }
  RESYCL_PARALLEL_FOR(range<1>, class First)
  RESYCL_PARALLEL_FOR(range<2>, class First)
  RESYCL_PARALLEL_FOR(range<3>, class First)
  RESYCL_PARALLEL_FOR(nd_range<Dimensions>, int Dimensions, class First)
#undef RESYCL_PARALLEL_FOR

  // The offset has dimensions of its own to deduce, so that an empty list of events cannot pass for one.
  template <class Name = detail::unnamed_kernel, class Function, int Dimensions, int OffsetDimensions>
  event parallel_for(range<Dimensions> size, id<OffsetDimensions> offset, const Function &function) {
    return parallel_for<Name>(size, offset, events(), function);
  }
  template <class Name = detail::unnamed_kernel, class Function, int Dimensions>
  event parallel_for(range<Dimensions> size, id<Dimensions> offset, events after, const Function &function) {
    return submit_after(after, [&](handler &group) { group.parallel_for<Name>(size, offset, function); });
  }

  // Unified shared memory.

  event memcpy(void *to, const void *from, std::size_t bytes, events after = {}) {
    handler group(handle_.get(), after);
    group.memcpy(to, from, bytes);
    return group.submit();
  }
  template <class T> event copy(const T *from, T *to, std::size_t count, events after = {}) {
    return memcpy(to, from, detail::saturating_product(count, sizeof(T)), after);
  }
  event memset(void *to, int value, std::size_t bytes, events after = {}) {
    return submit_after(after, [&](handler &group) { group.memset(to, value, bytes); });
  }
  template <class T> event fill(void *to, const T &pattern, std::size_t count, events after = {}) {
    return submit_after(after, [&](handler &group) { group.fill(to, pattern, count); });
  }
  event prefetch(const void *start, std::size_t bytes, events after = {}) {
    return submit_after(after, [&](handler &group) { group.prefetch(start, bytes); });
  }
  event mem_advise(const void *start, std::size_t bytes, int advice, events after = {}) {
    return submit_after(after, [&](handler &group) { group.mem_advise(start, bytes, advice); });
  }

  template <class = void>
  event ext_oneapi_memcpy2d(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch, std::size_t width,
                            std::size_t rows, events after = {}) {
    return ext_oneapi_copy2d(static_cast<const char *>(from), from_pitch, static_cast<char *>(to), to_pitch, width,
                             rows, after);
  }
  template <class T>
  event ext_oneapi_copy2d(const T *from, std::size_t from_pitch, T *to, std::size_t to_pitch, std::size_t width,
                          std::size_t rows, events after = {}) {
    return submit_after(after,
                        [&](handler &group) { group.ext_oneapi_copy2d(from, from_pitch, to, to_pitch, width, rows); });
  }
  template <class = void>
  event ext_oneapi_memset2d(void *to, std::size_t pitch, int value, std::size_t width, std::size_t rows,
                            events after = {}) {
    return ext_oneapi_fill2d(to, pitch, static_cast<unsigned char>(value), width, rows, after);
  }
  template <class T>
  event ext_oneapi_fill2d(void *to, std::size_t pitch, const T &pattern, std::size_t width, std::size_t rows,
                          events after = {}) {
    return submit_after(after, [&](handler &group) { group.ext_oneapi_fill2d(to, pitch, pattern, width, rows); });
  }

  // Placeholder accessors, which the handler requires by itself.

  template <class From, class To, std::enable_if_t<detail::is_accessor<From> || detail::is_accessor<To>, int> = 0>
  event copy(From from, To to) {
    return submit([&](handler &group) { group.copy(from, to); });
  }
  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  event fill(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &to, const std::common_type_t<T> &value) {
    return submit([&](handler &group) { group.fill(to, value); });
  }
  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  event update_host(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &updated) {
    return submit([&](handler &group) { group.update_host(updated); });
  }

  // Device globals.

  template <class T, class Properties>
  event memcpy(detail::global<T, Properties> &to, const void *from, std::size_t bytes = sizeof(T),
               std::size_t offset = 0, events after = {}) {
    return submit_after(after, [&](handler &group) { group.memcpy(to, from, bytes, offset); });
  }
  template <class T, class Properties>
  event memcpy(void *to, const detail::global<T, Properties> &from, std::size_t bytes = sizeof(T),
               std::size_t offset = 0, events after = {}) {
    return submit_after(after, [&](handler &group) { group.memcpy(to, from, bytes, offset); });
  }
  template <class T, class Properties>
  event copy(const detail::global_element<T> *from, detail::global<T, Properties> &to,
             std::size_t count = detail::global_elements<T>, std::size_t start = 0, events after = {}) {
    return submit_after(after, [&](handler &group) { group.copy(from, to, count, start); });
  }
  template <class T, class Properties>
  event copy(const detail::global<T, Properties> &from, std::remove_const_t<detail::global_element<T>> *to,
             std::size_t count = detail::global_elements<T>, std::size_t start = 0, events after = {}) {
    return submit_after(after, [&](handler &group) { group.copy(from, to, count, start); });
  }

private:
  friend detail::internals;
  explicit queue(const detail::queue_handle &shared) noexcept { handle_ = shared; }

  void create(const detail::abi::Context *owner, const device &target, detail::abi::AsyncHandler on_errors,
              const property_list &properties) {
    detail::check(
        resycl_queue_create(owner, detail::internals::raw(target), on_errors, properties.values(), handle_.out()));
  }

  template <class Function> event submit_after(events after, Function describe) {
    handler group(handle_.get(), after);
    describe(group);
    return group.submit();
  }
};

} // namespace sycl

template <> struct std::hash<sycl::queue> : sycl::detail::reference_hash<sycl::queue> {};
