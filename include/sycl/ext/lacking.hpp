// The first names that a program needs of each extension that Resycl lacks, so that using one says so.
#pragma once

#include <sycl/detail/forward.hpp>

#define RESYCL_LACKS(EXTENSION) __attribute__((unavailable("Resycl does not support " EXTENSION)))

namespace sycl::ext::oneapi {

namespace experimental {

namespace matrix {
enum class RESYCL_LACKS("joint matrices (sycl_ext_oneapi_matrix)") use { a, b, accumulator };
enum class RESYCL_LACKS("joint matrices (sycl_ext_oneapi_matrix)") layout { row_major, col_major, dynamic };
template <class Group, class T, auto...> struct RESYCL_LACKS("joint matrices (sycl_ext_oneapi_matrix)") joint_matrix {};
} // namespace matrix

#define RESYCL_LACKING_CLASS(NAME, EXTENSION)                                                                          \
  struct RESYCL_LACKS(EXTENSION) NAME {};
RESYCL_LACKING_CLASS(image_descriptor, "bindless images (sycl_ext_oneapi_bindless_images)")
RESYCL_LACKING_CLASS(image_mem, "bindless images (sycl_ext_oneapi_bindless_images)")
RESYCL_LACKING_CLASS(image_mem_handle, "bindless images (sycl_ext_oneapi_bindless_images)")
RESYCL_LACKING_CLASS(sampled_image_handle, "bindless images (sycl_ext_oneapi_bindless_images)")
RESYCL_LACKING_CLASS(unsampled_image_handle, "bindless images (sycl_ext_oneapi_bindless_images)")
RESYCL_LACKING_CLASS(bindless_image_sampler, "bindless images (sycl_ext_oneapi_bindless_images)")
RESYCL_LACKING_CLASS(physical_mem, "virtual memory (sycl_ext_oneapi_virtual_mem)")
RESYCL_LACKING_CLASS(memory_pool, "memory pools (sycl_ext_oneapi_async_memory_alloc)")
RESYCL_LACKING_CLASS(dynamic_command_group, "dynamic command groups; update a graph from another graph")
#undef RESYCL_LACKING_CLASS

enum class RESYCL_LACKS("kernels from source at run time (sycl_ext_oneapi_kernel_compiler)") source_language {
  opencl,
  spirv,
  sycl
};
enum class RESYCL_LACKS("device clocks (sycl_ext_oneapi_clock)") clock_scope { sub_group, work_group, device };

template <class T> struct RESYCL_LACKS("dynamic parameters; update a graph from another graph") dynamic_parameter {};
template <class T>
struct RESYCL_LACKS("sycl_ext_oneapi_work_group_static; use group_local_memory_for_overwrite") work_group_static {};
template <class T, class...> struct RESYCL_LACKS("sycl_ext_oneapi_annotated_ptr") annotated_ptr {};

} // namespace experimental

template <class Object> struct RESYCL_LACKS("sycl_ext_oneapi_weak_object") weak_object {};

} // namespace sycl::ext::oneapi

namespace sycl::ext::intel {
template <class Name, class T, int Capacity = 0> struct RESYCL_LACKS("FPGAs") pipe {};
} // namespace sycl::ext::intel

#undef RESYCL_LACKS

#define SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(...)                                                                         \
  static_assert(false, "Resycl does not support free function kernels (sycl_ext_oneapi_free_function_kernels)");
