// sycl_ext_intel_usm_address_spaces: pointers to the device's and the host's parts of global memory.
#pragma once

#include <sycl/memory/multi_ptr.hpp>

#define SYCL_EXT_INTEL_USM_ADDRESS_SPACES 2

namespace sycl {
namespace ext::intel {

#define RESYCL_POINTER_ALIASES(PART)                                                                                   \
  template <class T, access::decorated IsDecorated = access::decorated::legacy>                                        \
  using PART##_ptr = multi_ptr<T, access::address_space::ext_intel_global_##PART##_space, IsDecorated>;                \
  template <class T> using raw_##PART##_ptr = PART##_ptr<T, access::decorated::no>;                                    \
  template <class T> using decorated_##PART##_ptr = PART##_ptr<T, access::decorated::yes>;
RESYCL_POINTER_ALIASES(device)
RESYCL_POINTER_ALIASES(host)
#undef RESYCL_POINTER_ALIASES

} // namespace ext::intel

using ext::intel::device_ptr;
using ext::intel::host_ptr;

} // namespace sycl
