// Generated from crates/runtime by `cargo xtask abi`.
// clang-format off

#pragma once

#include <cstddef>
#include <cstdint>

namespace sycl::detail::abi {
template <class T> using Box = T *;
template <class T> using Handle = const T *;   // owned
template <class T> using Borrowed = const T *; // kept by the caller
template <class T> using MaybeUninit = T;
template <class Pointer> using Option = Pointer;
struct KernelRecord;
struct UnitRecord;
}

namespace sycl {
namespace detail {
namespace abi {

enum class HostData : uint32_t {
  /// There is none: the runtime allocates host memory if it needs any.
  absent,
  /// Memory from the buffer's allocator, with no contents yet.
  uninitialised,
  /// Memory with the initial contents, which only the buffer uses.
  owned,
  /// The user's memory: the destructor blocks and writes back.
  writable,
  /// The user's memory, which nothing may write: the destructor blocks.
  read_only,
};

enum class AccessTarget : uint32_t {
  device,
  host_task,
  /// A host accessor: creating it blocks, and it holds later commands back until it is released.
  host,
};

/// `sycl::bundle_state`.
enum class BundleState : uint32_t {
  input,
  object,
  executable,
};

/// `sycl::errc`.
enum class ErrorCode : int32_t {
  runtime = 1,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch,
};

enum class NodeList : uint32_t {
  all,
  roots,
  leaves,
  predecessors,
  successors,
};

enum class NodeType : uint32_t {
  empty,
  subgraph,
  kernel,
  memcpy,
  memset,
  memfill,
  prefetch,
  memadvise,
  ext_oneapi_barrier,
  host_task,
};

enum class CaptureKind : uint32_t {
  kernel,
  /// One without an `interop_handle`, which can use its accessors only on the host, whatever their target.
  host_task,
  interop_task,
};

/// `sycl::backend`.
enum class BackendKind : uint32_t {
  native_cpu,
  cuda,
  hip,
  opencl,
  level_zero,
};

/// Descriptors that always have the same answer share a query.
enum class DeviceQuery : uint32_t {
  device_type,
  vendor_id,
  max_compute_units,
  max_work_item_dimensions,
  max_work_item_sizes,
  max_work_group_size,
  max_num_sub_groups,
  sub_group_sizes,
  vector_width_char,
  vector_width_short,
  vector_width_int,
  vector_width_long,
  max_clock_frequency,
  address_bits,
  max_mem_alloc_size,
  image_support,
  image_limit,
  max_parameter_size,
  mem_base_addr_align,
  half_fp_config,
  single_fp_config,
  double_fp_config,
  global_mem_cache_type,
  global_mem_cache_line_size,
  global_mem_cache_size,
  global_mem_size,
  max_constant_buffer_size,
  max_constant_args,
  local_mem_type,
  local_mem_size,
  error_correction_support,
  host_unified_memory,
  memory_orders,
  atomic_scopes,
  fence_scopes,
  profiling_timer_resolution,
  is_endian_little,
  is_available,
  is_compiler_available,
  is_linker_available,
  queue_profiling,
  built_in_kernels,
  platform,
  name,
  vendor,
  driver_version,
  version,
  backend_version,
  aspects,
  extensions,
  printf_buffer_size,
  opencl_only,
  parent_device,
  partition_max_sub_devices,
  partition_kinds,
  partition_type,
  max_group_count,
  component_devices,
  composite_device,
  uuid,
  free_memory,
  memory_clock_rate,
  memory_bus_width,
  /// One whose aspect no device has.
  unreported,
};

enum class KernelQuery : uint32_t {
  num_args,
  attributes,
  global_work_size,
  work_group_size,
  compile_work_group_size,
  preferred_work_group_size_multiple,
  private_mem_size,
  max_num_sub_groups,
  compile_num_sub_groups,
  max_sub_group_size,
  compile_sub_group_size,
};

/// `sycl::info::device_type`.
enum class DeviceType : uint32_t {
  cpu,
  gpu,
  accelerator,
  custom,
  automatic,
  host,
  all,
};

enum class PlatformQuery : uint32_t {
  name,
  vendor,
  version,
  extensions,
};

/// `sycl::ext::oneapi::peer_access`.
enum class PeerAccess : uint32_t {
  access_supported,
  atomics_supported,
};

/// `sycl::image_format`, whose odd spellings are the standard's: only the last one reorders its channels.
enum class ImageFormat : uint32_t {
  r8g8b8a8_unorm,
  r16g16b16a16_unorm,
  r8g8b8a8_sint,
  r16g16b16a16_sint,
  r32b32g32a32_sint,
  r8g8b8a8_uint,
  r16g16b16a16_uint,
  r32b32g32a32_uint,
  r16b16g16a16_sfloat,
  r32g32b32a32_sfloat,
  b8g8r8a8_unorm,
};

enum class AddressingMode : uint32_t {
  mirrored_repeat,
  repeat,
  clamp_to_edge,
  clamp,
  none,
};

enum class CoordinateNormalizationMode : uint32_t {
  normalized,
  unnormalized,
};

enum class FilteringMode : uint32_t {
  nearest,
  linear,
};

/// `sycl::info::event_command_status`.
enum class Status : uint32_t {
  submitted,
  running,
  complete,
};

/// The descriptors of `sycl::info::event_profiling`.
enum class Moment : uint32_t {
  submit,
  start,
  end,
};

enum class MemoryKind : uint32_t {
  host,
  device,
  shared,
};

/// What a record holds. The first thirteen are `sycl::stream_manipulator`.
enum class StreamToken : uint16_t {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat,
  precision,
  width,
  /// Up to eight characters, the first in the lowest byte, padded with zeros.
  text,
  signed_integer,
  unsigned_integer,
  /// The bits of a float or a double.
  floating_point,
  address,
};

enum class PropertyId : uint32_t {
  in_order,
  enable_profiling,
  use_host_ptr,
  use_mutex,
  context_bound,
  image_use_host_ptr,
  image_use_mutex,
  image_context_bound,
  no_init,
  initialize_to_identity,
  graph_no_cycle_check,
  graph_buffer_outlives,
  graph_updatable,
  graph_enable_profiling,
  immediate_command_list,
  no_immediate_command_list,
  discard_events,
  priority_low,
  priority_normal,
  priority_high,
};

/// `sycl::info::fp_config`.
enum class FpConfig : uint32_t {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float,
};

/// `sycl::info::local_mem_type`.
enum class LocalMemType : uint32_t {
  none,
  local,
  global,
};

/// `sycl::info::global_mem_cache_type`.
enum class GlobalMemCacheType : uint32_t {
  none,
  read_only,
  read_write,
};

struct Accessor;

/// A text or a list of numbers. C++ knows which, and what the numbers stand for: sizes, enumerators or objects.
struct Answer;

struct Buffer;

struct Bundle;

struct Context;

struct Device;

struct Error;

struct ErrorReport;

struct Event;

struct ExecutableGraph;

/// A graph in the modifiable state.
struct Graph;

struct Handler;

struct Interop;

struct Platform;

struct Queue;

/// A C++ object that the runtime owns. Destroying it runs user code, so no lock may be held then.
struct Foreign {
  void *object;
  void (*destroy)(void *object);
};

struct BufferDescription {
  size_t bytes;
  size_t align;
  /// Null counts as `Absent`.
  void *host;
  HostData host_data;
  /// Destroyed when `host` is no longer needed. It may be empty.
  Foreign owner;
};

struct Properties {
  /// One bit for each [`PropertyId`].
  uint32_t present;
  /// The `std::mutex` of `use_mutex`.
  void *mutex;
  /// The context of `context_bound`.
  Option<Handle<Context>> context;
};

/// A box of elements within a buffer. The arrays are by axis: the fastest comes first, and unused ones have the size 1.
struct Region {
  size_t element_bytes;
  /// The range of the whole buffer.
  size_t extent[3];
  size_t offset[3];
  size_t size[3];
};

/// Receives a buffer's last contents. With a null `write` they go nowhere.
struct FinalData {
  Foreign destination;
  void (*write)(void *destination, const void *data, size_t bytes);
};

struct AccessDescription {
  Region region;
  AccessTarget target;
  bool writes;
  /// `no_init`, or a discarding access mode.
  bool no_init;
};

/// `sycl::kernel_id`: the address of the tag that all records of a kernel share. It is never read.
using KernelId = size_t;

/// A borrowed array. Invariant: `items` points to `count` of them, unless that is zero.
template<typename T>
struct List {
  const T *items;
  size_t count;
};

/// Takes over the report and calls the user's handler. It lets the handler's exceptions out only if it `may_throw`.
using Deliver = void(*)(void *handler, Box<ErrorReport> report, bool may_throw);

/// A `sycl::async_handler`, or none if `deliver` is null.
struct AsyncHandler {
  Foreign handler;
  Deliver deliver;
};

struct NodeOf {
  const Graph *graph;
  size_t index;
};

/// The sizes of a launch by axis: axis 0 is SYCL's last dimension, and unused axes are 1.
struct LaunchSize {
  uint32_t dimensions;
  uint64_t global_size[3];
  uint64_t local_size[3];
};

/// The bytes of a C++ object. Invariant: they are readable during the call, and there is at least one.
struct ObjectBytes {
  const void *start;
  size_t size;
};

/// An exception that left a host task, unless `exception` is empty.
struct Thrown {
  /// A `std::exception_ptr`.
  Foreign exception;
  /// Its `what()`, or null if it has none.
  const char *message;
};

struct HostTask {
  Foreign function;
  Thrown (*run)(void *function, const Interop *interop);
};

/// The elements of `accessor`, or the memory at `pointer` if that is null.
struct MemoryOperand {
  Option<Borrowed<Accessor>> accessor;
  const void *pointer;
};

/// A `device_global` or `specialization_id` object in the host program.
struct HostVariable {
  const void *address;
  size_t size;
  size_t align;
};

struct Pitched {
  const void *start;
  /// In elements.
  size_t pitch;
};

struct Rectangle {
  size_t element_bytes;
  size_t width;
  size_t rows;
};

/// An object of the back end's own interface, such as a `CUstream`.
using Native = size_t;

struct NativeObject {
  BackendKind backend;
  Native value;
};

/// Red, green, blue and alpha. A double holds any channel exactly.
struct Color {
  double channels[4];
};

/// Where an image's pixels are. Dimension 0 varies fastest.
struct PixelLayout {
  ImageFormat format;
  uint32_t dimensions;
  size_t size[3];
  /// The bytes from one pixel, row and slice to the next.
  size_t stride[3];
};

/// An image's bytes in host memory.
struct Pixels {
  PixelLayout layout;
  uint8_t *start;
  size_t bytes;
};

struct ImageSampler {
  AddressingMode addressing;
  CoordinateNormalizationMode coordinate;
  FilteringMode filtering;
};

/// A call of a handler, which C++ makes so that the handler's exceptions cross no Rust frame.
struct Delivery {
  Deliver deliver;
  void *handler;
  Option<Box<ErrorReport>> report;
};

struct ReductionPlan {
  size_t groups;
  size_t group_size;
  /// How many of the range's ids each work-item takes, at most.
  size_t rounds;
};

/// An array to allocate. `align` is what the user asked for, or zero.
struct UsmRequest {
  size_t count;
  size_t element_bytes;
  size_t element_align;
  size_t align;
};

struct PointerOrigin {
  MemoryKind kind;
  const Device *device;
};

struct StreamRecord {
  uint32_t work_item;
  StreamToken token;
  /// The size of the value's type.
  uint16_t bytes;
  uint64_t value;
};

extern "C" {

size_t resycl_report_size(const ErrorReport *report) noexcept;

Box<Error> resycl_report_error(const ErrorReport *report, size_t index) noexcept;

/// The `std::exception_ptr` that stands for this error, if a host task threw it.
void *resycl_report_thrown(const ErrorReport *report, size_t index) noexcept;

Handle<Context> resycl_report_context(const ErrorReport *report) noexcept;

void resycl_report_free(Box<ErrorReport> _report) noexcept;

/// Takes over `description.owner`, even on failure.
Option<Box<Error>> resycl_buffer_create(BufferDescription description,
                                        const Properties *properties,
                                        MaybeUninit<Handle<Buffer>> *buffer)
noexcept;

/// Checks that the region is a contiguous part of `parent`, and that `parent` is no sub-buffer.
Option<Box<Error>> resycl_buffer_create_part(Borrowed<Buffer> parent,
                                             const Region *region,
                                             MaybeUninit<Handle<Buffer>> *buffer)
noexcept;

Handle<Buffer> resycl_buffer_retain(Borrowed<Buffer> buffer) noexcept;

/// The last release blocks and writes back, where the standard says so.
void resycl_buffer_release(Handle<Buffer> _buffer) noexcept;

bool resycl_buffer_is_part(const Buffer *buffer) noexcept;

const Properties *resycl_buffer_properties(const Buffer *buffer) noexcept;

void resycl_buffer_set_final_data(const Buffer *buffer, FinalData destination) noexcept;

void resycl_buffer_set_write_back(const Buffer *buffer, bool enabled) noexcept;

/// Checks the region and `no_init`. `data` gets the first element, or null for the device target: see `require`.
Option<Box<Error>> resycl_accessor_create(Borrowed<Buffer> buffer,
                                          const AccessDescription *description,
                                          MaybeUninit<Handle<Accessor>> *accessor,
                                          void **data)
noexcept;

/// Retains the accessor. While a handler captures a kernel or host task, this also points `data` at its memory.
Handle<Accessor> resycl_accessor_copy(Borrowed<Accessor> accessor,
                                      void **data)
noexcept;

void resycl_accessor_release(Handle<Accessor> _accessor) noexcept;

const AccessDescription *resycl_accessor_description(const Accessor *accessor) noexcept;

Box<Answer> resycl_kernel_ids() noexcept;

Option<Box<Error>> resycl_kernel_check(KernelId id) noexcept;

/// Empty once the kernel's library is unloaded.
const char *resycl_kernel_name(KernelId id) noexcept;

bool resycl_kernel_is_compatible(KernelId id, const Device *device) noexcept;

/// Null `kernels` stand for all that suit one of the devices.
Option<Box<Error>> resycl_bundle_get(Borrowed<Context> context,
                                     List<const Device*> devices,
                                     const List<KernelId> *kernels,
                                     BundleState state,
                                     MaybeUninit<Handle<Bundle>> *bundle)
noexcept;

/// Null `kernels` stand for any kernel.
Option<Box<Error>> resycl_bundle_exists(const Context *context,
                                        List<const Device*> devices,
                                        const List<KernelId> *kernels,
                                        MaybeUninit<bool> *exists)
noexcept;

/// Compiles, links or builds. Null `devices` stand for those that all parts have.
Option<Box<Error>> resycl_bundle_combine(List<const Bundle*> parts,
                                         const List<const Device*> *devices,
                                         BundleState state,
                                         MaybeUninit<Handle<Bundle>> *bundle)
noexcept;

Option<Box<Error>> resycl_bundle_join(List<const Bundle*> parts,
                                      MaybeUninit<Handle<Bundle>> *bundle)
noexcept;

Handle<Bundle> resycl_bundle_retain(Borrowed<Bundle> bundle) noexcept;

void resycl_bundle_release(Handle<Bundle> _bundle) noexcept;

bool resycl_bundle_equals(const Bundle *left, const Bundle *right) noexcept;

Handle<Context> resycl_bundle_context(const Bundle *bundle) noexcept;

Box<Answer> resycl_bundle_devices(const Bundle *bundle) noexcept;

/// The array lives as long as the bundle.
const KernelId *resycl_bundle_kernels(const Bundle *bundle) noexcept;

size_t resycl_bundle_size(const Bundle *bundle) noexcept;

bool resycl_bundle_has_kernel(const Bundle *bundle, KernelId id) noexcept;

/// A null `constant` stands for any.
bool resycl_bundle_uses_constant(const Bundle *bundle, const void *constant) noexcept;

void resycl_bundle_set_constant(const Bundle *bundle,
                                const void *constant,
                                List<uint8_t> value)
noexcept;

/// Leaves `value` alone if the constant has its default value.
void resycl_bundle_get_constant(const Bundle *bundle, const void *constant, void *value) noexcept;

Handle<Context> resycl_context_retain(Borrowed<Context> context) noexcept;

void resycl_context_release(Handle<Context> _context) noexcept;

/// Takes over `async_handler`, even on failure.
Option<Box<Error>> resycl_context_create(List<const Device*> devices,
                                         AsyncHandler async_handler,
                                         const Properties *properties,
                                         MaybeUninit<Handle<Context>> *context)
noexcept;

Handle<Context> resycl_default_context(const Platform *platform) noexcept;

Box<Answer> resycl_context_devices(const Context *context) noexcept;

const Platform *resycl_context_platform(const Context *context) noexcept;

const Properties *resycl_context_properties(const Context *context) noexcept;

Option<Box<Error>> resycl_context_check_member(const Context *context,
                                               const Device *device)
noexcept;

/// # Safety
Box<Error> resycl_error_new(ErrorCode code, const char *message) noexcept;

ErrorCode resycl_error_code(const Error *error) noexcept;

const char *resycl_error_message(const Error *error) noexcept;

void resycl_error_free(Box<Error> _error) noexcept;

Option<Box<Error>> resycl_graph_create(Borrowed<Context> context,
                                       const Device *device,
                                       const Properties *properties,
                                       MaybeUninit<Handle<Graph>> *graph)
noexcept;

Handle<Graph> resycl_graph_retain(Borrowed<Graph> graph) noexcept;

void resycl_graph_release(Handle<Graph> _graph) noexcept;

bool resycl_queue_is_recording(const Queue *queue) noexcept;

/// Null unless the queue records.
Option<Handle<Graph>> resycl_queue_graph(const Queue *queue) noexcept;

Option<Box<Error>> resycl_graph_begin_recording(Borrowed<Graph> graph,
                                                Borrowed<Queue> queue)
noexcept;

/// A null queue stands for all of them.
Option<Box<Error>> resycl_graph_end_recording(Borrowed<Graph> graph, const Queue *queue) noexcept;

/// A queue whose command groups become the explicit API's nodes.
Option<Box<Error>> resycl_graph_own_queue(Borrowed<Graph> graph,
                                          MaybeUninit<Handle<Queue>> *queue)
noexcept;

/// An event that stands for the node, for a command group to depend on.
Handle<Event> resycl_node_event(Borrowed<Graph> graph, size_t index) noexcept;

Option<Box<Error>> resycl_event_node(const Event *event,
                                     MaybeUninit<Handle<Graph>> *graph,
                                     size_t *index)
noexcept;

Option<Box<Error>> resycl_graph_make_edge(const Graph *graph,
                                          NodeOf source,
                                          NodeOf destination)
noexcept;

/// Indices. `of.index` serves only for predecessors and successors.
Box<Answer> resycl_graph_nodes(NodeOf of, NodeList list) noexcept;

NodeType resycl_node_type(NodeOf node) noexcept;

Option<Box<Error>> resycl_node_resize(NodeOf node,
                                      const LaunchSize *size,
                                      bool has_groups)
noexcept;

/// # Safety
Option<Box<Error>> resycl_graph_print(const Graph *graph, const char *path, bool verbose) noexcept;

Option<Box<Error>> resycl_graph_finalize(Borrowed<Graph> graph,
                                         const Properties *properties,
                                         MaybeUninit<Handle<ExecutableGraph>> *executable)
noexcept;

Handle<ExecutableGraph> resycl_executable_graph_retain(Borrowed<ExecutableGraph> graph) noexcept;

void resycl_executable_graph_release(Handle<ExecutableGraph> _graph) noexcept;

Option<Box<Error>> resycl_executable_graph_update(const ExecutableGraph *graph,
                                                  const Graph *source)
noexcept;

Option<Box<Error>> resycl_executable_graph_update_nodes(const ExecutableGraph *graph,
                                                        List<NodeOf> nodes)
noexcept;

Box<Handler> resycl_handler_create(Borrowed<Queue> queue) noexcept;

void resycl_handler_free(Box<Handler> _handler) noexcept;

Option<Box<Error>> resycl_handler_submit(Handler *handler,
                                         MaybeUninit<Handle<Event>> *event)
noexcept;

const Device *resycl_handler_device(const Handler *handler) noexcept;

/// A null event is one that was moved from.
void resycl_handler_depend_on(Handler *handler, Option<Borrowed<Event>> event) noexcept;

/// Makes the accessor a requirement, if it is not one yet. `data` gets its first element for this command group.
Option<Box<Error>> resycl_handler_require(Handler *handler,
                                          Borrowed<Accessor> accessor,
                                          MaybeUninit<void*> *data)
noexcept;

Option<Box<Error>> resycl_handler_set_barrier(Handler *handler, bool waits_for_all) noexcept;

/// Accessors that this thread copies from now until the command is set belong to it.
void resycl_handler_begin_capture(Handler *handler, CaptureKind kind) noexcept;

/// A local accessor's copy constructor calls this on the host, so that a kernel without work-groups can be refused.
void resycl_local_accessor_copied()
noexcept;

Option<Box<Error>> resycl_handler_set_kernel(Handler *handler,
                                             const KernelRecord *record,
                                             const LaunchSize *size,
                                             ObjectBytes closure)
noexcept;

Option<Box<Error>> resycl_handler_set_kernel_object(Handler *handler,
                                                    Borrowed<Bundle> bundle,
                                                    KernelId id,
                                                    const LaunchSize *size)
noexcept;

/// Takes over the task, even on failure.
Option<Box<Error>> resycl_handler_set_host_task(Handler *handler, HostTask task) noexcept;

/// Reserves local memory. `offset` counts from `__resycl_local_memory()`.
Option<Box<Error>> resycl_handler_local_memory(Handler *handler,
                                               size_t bytes,
                                               size_t align,
                                               MaybeUninit<size_t> *offset)
noexcept;

/// Zeroed device memory: a 64-bit count, then `capacity` bytes, of which the counted ones are printed on completion.
Option<Box<Error>> resycl_handler_text_output(Handler *handler,
                                              size_t capacity,
                                              MaybeUninit<void*> *memory)
noexcept;

/// Device memory for this command, aligned to 256 bytes.
Option<Box<Error>> resycl_handler_scratch(Handler *handler,
                                          size_t bytes,
                                          MaybeUninit<void*> *memory)
noexcept;

/// A word of device memory that is zero when the kernel starts, and that the kernel must leave so.
Option<Box<Error>> resycl_handler_counter(Handler *handler,
                                          MaybeUninit<uint32_t*> *counter)
noexcept;

Option<Box<Error>> resycl_handler_use_bundle(Handler *handler, Borrowed<Bundle> bundle) noexcept;

Option<Box<Error>> resycl_handler_set_constant(Handler *handler,
                                               const void *id,
                                               ObjectBytes value)
noexcept;

/// `value` gets the address of the constant's bytes, which may not be aligned.
Option<Box<Error>> resycl_handler_constant(Handler *handler,
                                           const void *id,
                                           MaybeUninit<const void*> *value)
noexcept;

/// `bytes` serves only between two pointers.
Option<Box<Error>> resycl_handler_copy(Handler *handler,
                                       MemoryOperand to,
                                       MemoryOperand from,
                                       size_t bytes)
noexcept;

/// `count` serves only for a pointer.
Option<Box<Error>> resycl_handler_fill(Handler *handler,
                                       MemoryOperand to,
                                       ObjectBytes pattern,
                                       size_t count)
noexcept;

Option<Box<Error>> resycl_handler_update_host(Handler *handler,
                                              Option<Borrowed<Accessor>> accessor)
noexcept;

Option<Box<Error>> resycl_handler_prefetch(Handler *handler,
                                           const void *start,
                                           size_t bytes)
noexcept;

/// Keeps `owner` until the command is complete.
void resycl_handler_keep(Handler *handler, Foreign owner) noexcept;

/// Where the queue's device has `bytes` of a device global, from `offset` on.
Option<Box<Error>> resycl_handler_global_address(const Handler *handler,
                                                 HostVariable variable,
                                                 size_t offset,
                                                 size_t bytes,
                                                 MaybeUninit<void*> *address)
noexcept;

Option<Box<Error>> resycl_handler_copy_2d(Handler *handler,
                                          Pitched to,
                                          Pitched from,
                                          Rectangle size)
noexcept;

/// The pattern is one element.
Option<Box<Error>> resycl_handler_fill_2d(Handler *handler,
                                          Pitched to,
                                          ObjectBytes pattern,
                                          Rectangle size)
noexcept;

Option<Box<Error>> resycl_handler_set_graph(Handler *handler,
                                            Borrowed<ExecutableGraph> graph)
noexcept;

/// All work-groups of the kernel that is set next run at the same time.
void resycl_handler_require_root_sync(Handler *handler) noexcept;

void resycl_choose_local_size(LaunchSize *size) noexcept;

/// Times the command, even if its queue does not profile.
void resycl_handler_profile(Handler *handler) noexcept;

const Device *resycl_interop_device(const Interop *interop) noexcept;

Option<Box<Error>> resycl_interop_context(const Interop *interop,
                                          BackendKind backend,
                                          MaybeUninit<Native> *native)
noexcept;

Option<Box<Error>> resycl_interop_stream(const Interop *interop,
                                         BackendKind backend,
                                         MaybeUninit<Native> *native)
noexcept;

Option<Box<Error>> resycl_interop_memory(const Interop *interop,
                                         const Accessor *accessor,
                                         BackendKind backend,
                                         MaybeUninit<Native> *native)
noexcept;

size_t resycl_answer_size(const Answer *answer) noexcept;

uint64_t resycl_answer_number(const Answer *answer, size_t index) noexcept;

const char *resycl_answer_text(const Answer *answer) noexcept;

void resycl_answer_free(Box<Answer> _answer) noexcept;

Option<Box<Error>> resycl_device_info(const Device *device,
                                      DeviceQuery query,
                                      MaybeUninit<Box<Answer>> *answer)
noexcept;

bool resycl_device_has(const Device *device, uint32_t aspect) noexcept;

const Platform *resycl_device_platform(const Device *device) noexcept;

/// `device` is null for the queries that are not specific to one.
Option<Box<Error>> resycl_kernel_info(KernelId id,
                                      const Device *device,
                                      KernelQuery query,
                                      MaybeUninit<Box<Answer>> *out)
noexcept;

Option<Box<Error>> resycl_kernel_resident_groups(KernelId id,
                                                 const Device *device,
                                                 uint64_t group_size,
                                                 uint64_t local_bytes,
                                                 MaybeUninit<uint64_t> *groups)
noexcept;

Option<Box<Error>> resycl_platforms(MaybeUninit<Box<Answer>> *answer) noexcept;

/// The devices of a type in `platform`, or in all platforms if that is null.
Option<Box<Error>> resycl_devices(const Platform *platform,
                                  DeviceType wanted,
                                  MaybeUninit<Box<Answer>> *answer)
noexcept;

/// What the predefined selector for a type picks. `all` stands for the default selector.
Option<Box<Error>> resycl_select_device(DeviceType wanted,
                                        MaybeUninit<const Device*> *device)
noexcept;

/// The error for a selector that gave every device a negative score.
Box<Error> resycl_selection_error() noexcept;

BackendKind resycl_platform_backend(const Platform *platform) noexcept;

Box<Answer> resycl_platform_info(const Platform *platform, PlatformQuery query) noexcept;

Option<Box<Error>> resycl_device_native(const Device *device,
                                        BackendKind backend,
                                        MaybeUninit<Native> *native)
noexcept;

/// That of the context's first device.
Option<Box<Error>> resycl_context_native(const Context *context,
                                         BackendKind backend,
                                         MaybeUninit<Native> *native)
noexcept;

Option<Box<Error>> resycl_queue_native(const Queue *queue,
                                       BackendKind backend,
                                       MaybeUninit<Native> *native)
noexcept;

/// Blocks until the command is on its device.
Option<Box<Error>> resycl_event_native(const Event *event,
                                       BackendKind backend,
                                       MaybeUninit<Native> *native)
noexcept;

Option<Box<Error>> resycl_device_from_native(NativeObject native,
                                             MaybeUninit<const Device*> *device)
noexcept;

Option<Box<Error>> resycl_device_of_native_context(NativeObject native,
                                                   MaybeUninit<const Device*> *device)
noexcept;

Option<Box<Error>> resycl_queue_from_native(NativeObject native,
                                            Borrowed<Context> context,
                                            AsyncHandler handler,
                                            MaybeUninit<Handle<Queue>> *queue)
noexcept;

Option<Box<Error>> resycl_event_from_native(NativeObject native,
                                            Borrowed<Context> context,
                                            MaybeUninit<Handle<Event>> *event)
noexcept;

Option<Box<Error>> resycl_device_can_access_peer(const Device *device,
                                                 const Device *peer,
                                                 PeerAccess access,
                                                 MaybeUninit<bool> *answer)
noexcept;

Option<Box<Error>> resycl_device_set_peer_access(const Device *device,
                                                 const Device *peer,
                                                 bool is_enabled)
noexcept;

size_t resycl_pixel_bytes(ImageFormat format) noexcept;

/// # Safety
Color resycl_pixels_read(const Pixels *image, int32_t x, int32_t y, int32_t z) noexcept;

/// # Safety
void resycl_pixels_write(const Pixels *image,
                         Color color,
                         int32_t x,
                         int32_t y,
                         int32_t z)
noexcept;

/// # Safety
Color resycl_pixels_sample(const Pixels *image,
                           ImageSampler sampler,
                           float x,
                           float y,
                           float z)
noexcept;

/// The kernel of `unit` with this key and size, or null.
const KernelRecord *resycl_find_kernel(const UnitRecord *unit,
                                       const char *key,
                                       size_t closure_size)
noexcept;

/// A null context stands for the default one of the device's platform.
Option<Box<Error>> resycl_queue_create(Option<Borrowed<Context>> context,
                                       const Device *device,
                                       AsyncHandler handler,
                                       const Properties *properties,
                                       MaybeUninit<Handle<Queue>> *queue)
noexcept;

Handle<Queue> resycl_queue_retain(Borrowed<Queue> queue) noexcept;

void resycl_queue_release(Handle<Queue> _queue) noexcept;

const Device *resycl_queue_device(const Queue *queue) noexcept;

/// The queue keeps the reference.
const Context *resycl_queue_context(const Queue *queue) noexcept;

const Properties *resycl_queue_properties(const Queue *queue) noexcept;

Option<Box<Error>> resycl_queue_wait(const Queue *queue) noexcept;

Option<Box<Error>> resycl_queue_is_empty(const Queue *queue, MaybeUninit<bool> *is_empty) noexcept;

Delivery resycl_queue_take_errors(const Queue *queue) noexcept;

/// An event that is already complete.
Handle<Event> resycl_event_create() noexcept;

Handle<Event> resycl_event_retain(Borrowed<Event> event) noexcept;

void resycl_event_release(Handle<Event> _event) noexcept;

/// Null if the event came from no queue.
const Device *resycl_event_device(const Event *event) noexcept;

Option<Box<Error>> resycl_event_wait(const Event *event) noexcept;

/// Gives the errors of one queue at a time, until there are none.
Delivery resycl_event_take_errors(const Event *event) noexcept;

Option<Box<Error>> resycl_event_status(const Event *event, MaybeUninit<Status> *status) noexcept;

Option<Box<Error>> resycl_event_time(const Event *event,
                                     Moment moment,
                                     MaybeUninit<uint64_t> *nanoseconds)
noexcept;

void resycl_event_wait_list(const Event *event,
                            void *list,
                            void (*append)(void *list, Handle<Event> dependency))
noexcept;

ReductionPlan resycl_plan_reduction(const Device *device,
                                    size_t ids,
                                    size_t bytes_per_group)
noexcept;

/// The bytes of records to reserve for a stream of `characters` characters.
size_t resycl_stream_capacity(size_t characters) noexcept;

/// `device` is ignored for host memory, and may then be null.
Option<Box<Error>> resycl_usm_allocate(Borrowed<Context> context,
                                       const Device *device,
                                       MemoryKind kind,
                                       const UsmRequest *request,
                                       MaybeUninit<void*> *pointer)
noexcept;

Option<Box<Error>> resycl_usm_free(void *pointer) noexcept;

/// Returns false if `pointer` is in no allocation of `context`.
bool resycl_usm_find(const Context *context,
                     const void *pointer,
                     MaybeUninit<PointerOrigin> *origin)
noexcept;

}  // extern "C"

}  // namespace abi
}  // namespace detail
}  // namespace sycl
