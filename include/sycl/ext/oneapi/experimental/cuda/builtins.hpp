// sycl_ext_oneapi_cuda_tex_cache_read.
#pragma once

#define SYCL_EXT_ONEAPI_CUDA_TEX_CACHE_READ 1

namespace sycl::ext::oneapi::experimental::cuda {

// An ordinary load. The extension promises the right value even if the kernel writes to it, so the read-only cache is
// for the optimiser to choose, where it can prove that safe.
template <class T> T ldg(const T *address) { return *address; }

} // namespace sycl::ext::oneapi::experimental::cuda
