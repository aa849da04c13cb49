// The handler, through which a command group names its requirements and its command.
#pragma once

#include <sycl/bundle/kernel_bundle.hpp>
#include <sycl/ext/oneapi/device_global.hpp>
#include <sycl/launch/launch.hpp>
#include <sycl/memory/buffer_storage.hpp>
#include <sycl/queue/command_group.hpp>
#include <sycl/queue/event.hpp>
#include <sycl/queue/host_task.hpp>

#include <memory>

#define SYCL_EXT_ONEAPI_ENQUEUE_BARRIER 1
#define SYCL_EXT_ONEAPI_ENQUEUE_NATIVE_COMMAND 1
#define SYCL_EXT_ONEAPI_MEMCPY2D 1

namespace sycl {
namespace detail {

// Whether T can be the first reduction or the function object of a parallel_for.
template <class T> inline constexpr bool starts_kernel = true;
template <int Dimensions> inline constexpr bool starts_kernel<id<Dimensions>> = false;
template <> inline constexpr bool starts_kernel<kernel> = false;
template <> inline constexpr bool starts_kernel<event> = false;
template <> inline constexpr bool starts_kernel<std::vector<event>> = false;
template <class T> using if_starts_kernel = std::enable_if_t<starts_kernel<T>, int>;

template <class T, class Properties> using global = ext::oneapi::experimental::device_global<T, Properties>;
template <class T> using global_element = std::remove_all_extents_t<T>;
template <class T> inline constexpr std::size_t global_elements = sizeof(T) / sizeof(global_element<T>);

} // namespace detail

class handler {
public:
  handler(const handler &) = delete;
  handler &operator=(const handler &) = delete;
  ~handler() { detail::abi::resycl_handler_free(state_.runtime); }

  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  void require(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &required) {
    if constexpr (Target != target::local) {
      void *first;
      if (const detail::abi::Accessor *runtime = detail::internals::raw(required))
        detail::check(resycl_handler_require(state_.runtime, runtime, &first));
    }
  }

  void depends_on(detail::event_list events) { events.add_to(state_.runtime); }

  void ext_oneapi_barrier() { detail::check(resycl_handler_set_barrier(state_.runtime, true)); }
  void ext_oneapi_barrier(detail::event_list events) {
    depends_on(events);
    detail::check(resycl_handler_set_barrier(state_.runtime, false));
  }

  template <detail::experimental::graph_state State>
  void ext_oneapi_graph(const detail::experimental::command_graph<State> &graph) {
    static_assert(State == detail::experimental::graph_state::executable, "finalize the graph to run it");
    detail::check(resycl_handler_set_graph(state_.runtime, detail::internals::raw(graph)));
  }

  template <class T> void host_task(T &&callable) {
    detail::set_host_task(state_.runtime, static_cast<T &&>(callable));
  }
  // A host task is complete only when the native work that it enqueues is, which is all that this promises.
  template <class T> void ext_codeplay_enqueue_native_command(T &&callable) { host_task(static_cast<T &&>(callable)); }

  // Kernels. A range's dimensions are not deduced, so that a number or a braced list can stand for it.

  template <class Name = detail::unnamed_kernel, class Function> void single_task(const Function &function) {
    detail::launch_single_task<Name>(*this, function);
  }
  template <class Name = detail::unnamed_kernel, class Function, class Values>
  void single_task(detail::experimental::properties<Values> list, const Function &function) {
    single_task<detail::named_with<Name, decltype(list)>>(function);
  }

  template <class Name = detail::unnamed_kernel, class First, class... Rest, detail::if_starts_kernel<First> = 0>
  void parallel_for(range<1> size, const First &first, const Rest &...rest) {
    detail::launch_range<Name>(*this, size, detail::no_offset{}, first, rest...);
  }
  template <class Name = detail::unnamed_kernel, class First, class... Rest, detail::if_starts_kernel<First> = 0>
  void parallel_for(range<2> size, const First &first, const Rest &...rest) {
    detail::launch_range<Name>(*this, size, detail::no_offset{}, first, rest...);
  }
  template <class Name = detail::unnamed_kernel, class First, class... Rest, detail::if_starts_kernel<First> = 0>
  void parallel_for(range<3> size, const First &first, const Rest &...rest) {
    detail::launch_range<Name>(*this, size, detail::no_offset{}, first, rest...);
  }
  template <class Name = detail::unnamed_kernel, class Function, int Dimensions>
  void parallel_for(range<Dimensions> size, id<Dimensions> offset, const Function &function) {
    detail::launch_range<Name>(*this, size, offset, function);
  }
  template <class Name = detail::unnamed_kernel, int Dimensions, class First, class... Rest,
            detail::if_starts_kernel<First> = 0>
  void parallel_for(nd_range<Dimensions> size, const First &first, const Rest &...rest) {
    detail::launch_nd_range<Name>(*this, size, first, rest...);
  }

  template <class Name = detail::unnamed_kernel, class Function, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, const Function &function) {
    detail::launch_hierarchical<Name>(*this, groups, function);
  }
  template <class Name = detail::unnamed_kernel, class Function, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, range<Dimensions> group_size, const Function &function) {
    detail::launch_hierarchical<Name>(*this, groups, group_size, function);
  }

  template <class Name = detail::unnamed_kernel, class Function, int Dimensions, class Values>
  void parallel_for_work_group(range<Dimensions> groups, detail::experimental::properties<Values> list,
                               const Function &function) {
    detail::apply_run_time_properties(*this, list);
    parallel_for_work_group<detail::named_with<Name, decltype(list)>>(groups, function);
  }
  template <class Name = detail::unnamed_kernel, class Function, int Dimensions, class Values>
  void parallel_for_work_group(range<Dimensions> groups, range<Dimensions> group_size,
                               detail::experimental::properties<Values> list, const Function &function) {
    detail::apply_run_time_properties(*this, list);
    parallel_for_work_group<detail::named_with<Name, decltype(list)>>(groups, group_size, function);
  }

  void single_task(const kernel &object) { launch(object, {1, {1, 1, 1}, {1, 1, 1}}); }
  template <int Dimensions> void parallel_for(range<Dimensions> size, const kernel &object) {
    launch(object, detail::launch_size(size));
  }
  template <int Dimensions> void parallel_for(nd_range<Dimensions> size, const kernel &object) {
    launch(object, detail::launch_size(size.get_global_range(), size.get_local_range()));
  }

  template <class T> void set_arg(int, T &&) {
    detail::throw_error(errc::feature_not_supported, "set_arg is for built-in and native kernels, and there are none");
  }
  template <class... Ts> void set_args(Ts &&...arguments) { (set_arg(0, arguments), ...); }

  void use_kernel_bundle(const kernel_bundle<bundle_state::executable> &bundle) {
    detail::check(resycl_handler_use_bundle(state_.runtime, detail::internals::raw(bundle)));
  }
  template <auto &SpecName> void set_specialization_constant(detail::constant_type<SpecName> value) {
    detail::check(resycl_handler_set_constant(state_.runtime, &SpecName, bytes_of(value)));
  }
  template <auto &SpecName> detail::constant_type<SpecName> get_specialization_constant() {
    using value_type = detail::constant_type<SpecName>;
    const void *bytes;
    detail::check(resycl_handler_constant(state_.runtime, &SpecName, &bytes));
    alignas(value_type) unsigned char value[sizeof(value_type)];
    return *static_cast<const value_type *>(__builtin_memcpy(value, bytes, sizeof value));
  }

  // Unified shared memory.

  void memcpy(void *to, const void *from, std::size_t bytes) { transfer({nullptr, to}, {nullptr, from}, bytes); }
  template <class T> void copy(const T *from, T *to, std::size_t count) {
    memcpy(to, from, detail::saturating_product(count, sizeof(T)));
  }
  void memset(void *to, int value, std::size_t bytes) {
    const auto byte = static_cast<unsigned char>(value);
    detail::check(resycl_handler_fill(state_.runtime, {nullptr, to}, {&byte, 1}, bytes));
  }
  template <class T> void fill(void *to, const T &pattern, std::size_t count) {
    detail::check(resycl_handler_fill(state_.runtime, {nullptr, to}, bytes_of(pattern), count));
  }
  void prefetch(const void *start, std::size_t bytes) {
    detail::check(resycl_handler_prefetch(state_.runtime, start, bytes));
  }
  // No back end defines any advice.
  void mem_advise(const void *start, std::size_t, int) { prefetch(start, 0); }

  // Rows of unified shared memory. Widths and pitches count elements, which for memcpy and memset are bytes.

  void ext_oneapi_memcpy2d(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch, std::size_t width,
                           std::size_t rows) {
    detail::check(resycl_handler_copy_2d(state_.runtime, {to, to_pitch}, {from, from_pitch}, {1, width, rows}));
  }
  template <class T>
  void ext_oneapi_copy2d(const T *from, std::size_t from_pitch, T *to, std::size_t to_pitch, std::size_t width,
                         std::size_t rows) {
    detail::check(resycl_handler_copy_2d(state_.runtime, {to, to_pitch}, {from, from_pitch}, {sizeof(T), width, rows}));
  }
  void ext_oneapi_memset2d(void *to, std::size_t pitch, int value, std::size_t width, std::size_t rows) {
    ext_oneapi_fill2d(to, pitch, static_cast<unsigned char>(value), width, rows);
  }
  template <class T>
  void ext_oneapi_fill2d(void *to, std::size_t pitch, const T &pattern, std::size_t width, std::size_t rows) {
    detail::check(resycl_handler_fill_2d(state_.runtime, {to, pitch}, bytes_of(pattern), {sizeof(T), width, rows}));
  }

  // Accessors.

  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder, class To>
  void copy(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &from, To *to) {
    transfer({nullptr, to}, source(from), 0);
  }
  template <class From, class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  void copy(const From *from, const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &to) {
    transfer(destination(to), {nullptr, from}, 0);
  }
  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder, class To>
  void copy(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &from, std::shared_ptr<To> to) {
    copy(from, keep(to));
  }
  template <class From, class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  void copy(std::shared_ptr<From> from, const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &to) {
    copy(keep(from), to);
  }
  template <class From, int FromDimensions, access_mode FromMode, target FromTarget,
            access::placeholder FromPlaceholder, class To, int ToDimensions, access_mode ToMode, target ToTarget,
            access::placeholder ToPlaceholder>
  void copy(const accessor<From, FromDimensions, FromMode, FromTarget, FromPlaceholder> &from,
            const accessor<To, ToDimensions, ToMode, ToTarget, ToPlaceholder> &to) {
    transfer(destination(to), source(from), 0);
  }
  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  void fill(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &to, const std::common_type_t<T> &value) {
    detail::check(resycl_handler_fill(state_.runtime, destination(to), bytes_of(value), 0));
  }
  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  void update_host(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &updated) {
    detail::check(resycl_handler_update_host(state_.runtime, detail::internals::raw(updated)));
  }

  // Device globals.

  template <class T, class Properties>
  void memcpy(detail::global<T, Properties> &to, const void *from, std::size_t bytes = sizeof(T),
              std::size_t offset = 0) {
    static_assert(detail::host_may<Properties>(ext::oneapi::experimental::host_access_enum::write),
                  "this device_global's host_access property does not let the host write it");
    memcpy(on_device(to, offset, bytes), from, bytes);
  }
  template <class T, class Properties>
  void memcpy(void *to, const detail::global<T, Properties> &from, std::size_t bytes = sizeof(T),
              std::size_t offset = 0) {
    static_assert(detail::host_may<Properties>(ext::oneapi::experimental::host_access_enum::read),
                  "this device_global's host_access property does not let the host read it");
    memcpy(to, on_device(from, offset, bytes), bytes);
  }
  template <class T, class Properties>
  void copy(const detail::global_element<T> *from, detail::global<T, Properties> &to,
            std::size_t count = detail::global_elements<T>, std::size_t start = 0) {
    memcpy(to, from, detail::saturating_product(count, sizeof *from), detail::saturating_product(start, sizeof *from));
  }
  template <class T, class Properties>
  void copy(const detail::global<T, Properties> &from, std::remove_const_t<detail::global_element<T>> *to,
            std::size_t count = detail::global_elements<T>, std::size_t start = 0) {
    memcpy(to, from, detail::saturating_product(count, sizeof *to), detail::saturating_product(start, sizeof *to));
  }

private:
  friend queue;
  using operand = detail::abi::MemoryOperand;

  explicit handler(const detail::abi::Queue *owner) noexcept : state_{resycl_handler_create(owner)} {}
  handler(const detail::abi::Queue *owner, detail::event_list events) noexcept : handler(owner) { depends_on(events); }

  event submit() {
    const detail::abi::Event *submitted;
    detail::check(resycl_handler_submit(state_.runtime, &submitted));
    return event(submitted);
  }

  void launch(const kernel &object, const detail::abi::LaunchSize &size) {
    detail::check(resycl_handler_set_kernel_object(state_.runtime, detail::internals::raw(object),
                                                   detail::internals::id_of(object), &size));
  }

  void transfer(operand to, operand from, std::size_t bytes) {
    detail::check(resycl_handler_copy(state_.runtime, to, from, bytes));
  }

  template <class T> static detail::abi::ObjectBytes bytes_of(const T &object) noexcept {
    return {__builtin_addressof(object), sizeof object};
  }

  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  static operand source(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &from) noexcept {
    static_assert(Mode == access_mode::read || Mode == access_mode::read_write, "a copy must read its source");
    return {detail::internals::raw(from), nullptr};
  }
  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  static operand destination(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &to) noexcept {
    static_assert(Mode != access_mode::read, "a copy or a fill must write its destination");
    return {detail::internals::raw(to), nullptr};
  }

  template <class T> auto *keep(const std::shared_ptr<T> &memory) {
    resycl_handler_keep(state_.runtime, detail::give(new std::shared_ptr<T>(memory)));
    return memory.get();
  }

  template <class Global> void *on_device(const Global &variable, std::size_t offset, std::size_t bytes) {
    const detail::abi::HostVariable host{__builtin_addressof(variable), sizeof(Global), alignof(Global)};
    void *address;
    detail::check(resycl_handler_global_address(state_.runtime, host, offset, bytes, &address));
    return address;
  }

  detail::command_group_state state_;
};

static_assert(std::is_standard_layout_v<handler>, "detail::command_group finds the state at a handler's address");

} // namespace sycl
