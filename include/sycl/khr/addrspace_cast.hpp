// sycl_khr_static_addrspace_cast and sycl_khr_dynamic_addrspace_cast.
#pragma once

#include <sycl/memory/multi_ptr.hpp>

#define SYCL_KHR_STATIC_ADDRSPACE_CAST 1
#define SYCL_KHR_DYNAMIC_ADDRSPACE_CAST 1

namespace sycl::khr {

template <access::address_space Space, class T, access::decorated Decoration>
multi_ptr<T, Space, Decoration>
static_addrspace_cast(multi_ptr<T, access::address_space::generic_space, Decoration> pointer) {
  return multi_ptr<T, Space, Decoration>(pointer.get());
}
template <access::address_space Space, class T>
multi_ptr<T, Space, access::decorated::no> static_addrspace_cast(T *pointer) {
  return multi_ptr<T, Space, access::decorated::no>(pointer);
}

template <access::address_space Space, class T, access::decorated Decoration>
multi_ptr<T, Space, Decoration>
dynamic_addrspace_cast(multi_ptr<T, access::address_space::generic_space, Decoration> pointer) {
  return sycl::address_space_cast<Space, Decoration>(pointer.get());
}
template <access::address_space Space, class T>
multi_ptr<T, Space, access::decorated::no> dynamic_addrspace_cast(T *pointer) {
  return sycl::address_space_cast<Space, access::decorated::no>(pointer);
}

} // namespace sycl::khr
