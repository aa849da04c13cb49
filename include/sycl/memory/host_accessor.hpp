// Access to a buffer from the host, outside any command.
#pragma once

#include <sycl/memory/buffer_accessor.hpp>

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode>
class host_accessor : public detail::buffer_accessor<host_accessor<DataT, Dimensions, AccessMode>, DataT, Dimensions,
                                                     AccessMode, target::host_buffer> {
  using base = detail::buffer_accessor<host_accessor, DataT, Dimensions, AccessMode, target::host_buffer>;

public:
  host_accessor() : base(detail::internal()) {}
  using base::base;

  template <class OtherT, access_mode OtherMode,
            std::enable_if_t<detail::accessor_converts<OtherT, OtherMode, DataT, AccessMode>, int> = 0>
  host_accessor(const host_accessor<OtherT, Dimensions, OtherMode> &other) : base(detail::internal(), other) {}

  using base::operator=;

  typename base::value_type *get_pointer() const noexcept { return this->start(); }
};

#define RESYCL_DEDUCED(MODE, TARGET) host_accessor<T, Dimensions, MODE>
RESYCL_ACCESSOR_GUIDES(host_accessor, RESYCL_DEDUCED, )
RESYCL_ACCESSOR_GUIDES(host_accessor, RESYCL_DEDUCED, handler &, )
#undef RESYCL_DEDUCED

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, Dimensions, Mode>>
    : sycl::detail::reference_hash<sycl::host_accessor<T, Dimensions, Mode>> {};
