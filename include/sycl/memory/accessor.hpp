// Access to a buffer from a command, and the deprecated targets that share its name.
#pragma once

#include <sycl/memory/buffer_accessor.hpp>

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode, target AccessTarget, access::placeholder IsPlaceholder>
class accessor : public detail::buffer_accessor<accessor<DataT, Dimensions, AccessMode, AccessTarget, IsPlaceholder>,
                                                DataT, Dimensions, AccessMode, AccessTarget> {
  using base = detail::buffer_accessor<accessor, DataT, Dimensions, AccessMode, AccessTarget>;

public:
  template <access::decorated IsDecorated>
  using accessor_ptr =
      multi_ptr<detail::accessor_value_t<DataT, AccessMode>, detail::space_of(AccessTarget), IsDecorated>;

  accessor() : base(detail::internal()) {}
  using base::base;

  template <class OtherT, access_mode OtherMode, access::placeholder OtherIsPlaceholder,
            std::enable_if_t<detail::accessor_converts<OtherT, OtherMode, DataT, AccessMode>, int> = 0>
  accessor(const accessor<OtherT, Dimensions, OtherMode, AccessTarget, OtherIsPlaceholder> &other)
      : base(detail::internal(), other) {}

  // In DPC++ a host_accessor is one of these, and programs rely on that.
  template <target Own = AccessTarget, std::enable_if_t<Own == target::host_buffer, int> = 0>
  accessor(const host_accessor<DataT, Dimensions, AccessMode> &other) : base(detail::internal(), other) {}

  using base::operator=;

  auto get_pointer() const noexcept {
    if constexpr (AccessTarget == target::device)
      return get_multi_ptr<access::decorated::legacy>();
    else if constexpr (AccessTarget == target::constant_buffer)
      return constant_ptr<DataT>(const_cast<DataT *>(this->start()));
    else
      return this->start();
  }

  template <access::decorated IsDecorated> accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->start());
  }
};

#define RESYCL_DEDUCED(MODE, TARGET) accessor<T, Dimensions, MODE, TARGET>
RESYCL_ACCESSOR_GUIDES(accessor, RESYCL_DEDUCED, )
RESYCL_ACCESSOR_GUIDES(accessor, RESYCL_DEDUCED, handler &, )
#undef RESYCL_DEDUCED
template <class T, int Dimensions, access_mode Mode>
accessor(host_accessor<T, Dimensions, Mode>) -> accessor<T, Dimensions, Mode, target::host_buffer>;

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target, sycl::access::placeholder IsPlaceholder>
struct std::hash<sycl::accessor<T, Dimensions, Mode, Target, IsPlaceholder>>
    : sycl::detail::reference_hash<sycl::accessor<T, Dimensions, Mode, Target, IsPlaceholder>> {};
