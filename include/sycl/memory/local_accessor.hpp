// Memory that the work-items of a work-group share.
#pragma once

#include <sycl/memory/accessor.hpp>

namespace sycl {
namespace detail {

template <class Derived, class T, int Dimensions, access_mode Mode>
class local_memory_accessor
    : public element_access<Derived, local_binding, T, Dimensions, Mode, access::address_space::local_space> {
  using base = element_access<Derived, local_binding, T, Dimensions, Mode, access::address_space::local_space>;
  using typename base::range_type;

public:
  template <access::decorated IsDecorated> using accessor_ptr = local_ptr<T, IsDecorated>;

  local_memory_accessor(available_if<Dimensions == 0, handler &> group, const property_list & = {})
      : base(1, 1, group, std::size_t{1}, sizeof(T), alignof(T)) {}
  local_memory_accessor(available_if<(Dimensions > 0), range_type> size, handler &group, const property_list & = {})
      : base(size, size, group, detail::saturating_size(size), sizeof(T), alignof(T)) {}

  using base::operator=;

  local_ptr<T> get_pointer() const noexcept { return this->first(); }

  template <access::decorated IsDecorated> accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->first());
  }

protected:
  explicit local_memory_accessor(internal) : base(range_type(), range_type()) {}

  template <class Other, class OtherT>
  local_memory_accessor(internal, const local_memory_accessor<Other, OtherT, Dimensions, Mode> &other)
      : base(internal(), other) {}
};

} // namespace detail

template <class DataT, int Dimensions>
class local_accessor : public detail::local_memory_accessor<local_accessor<DataT, Dimensions>, DataT, Dimensions,
                                                            access_mode::read_write> {
  using base = detail::local_memory_accessor<local_accessor, DataT, Dimensions, access_mode::read_write>;

public:
  local_accessor() : base(detail::internal()) {}
  using base::base;

  template <class Mutable, std::enable_if_t<std::is_same_v<const Mutable, DataT>, int> = 0>
  local_accessor(const local_accessor<Mutable, Dimensions> &other) : base(detail::internal(), other) {}

  using base::operator=;
};

template <class DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public detail::local_memory_accessor<accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>, DataT,
                                           Dimensions, AccessMode> {
  using base = detail::local_memory_accessor<accessor, DataT, Dimensions, AccessMode>;

public:
  accessor() : base(detail::internal()) {}
  using base::base;
  using base::operator=;
};

} // namespace sycl

template <class T, int Dimensions>
struct std::hash<sycl::local_accessor<T, Dimensions>>
    : sycl::detail::reference_hash<sycl::local_accessor<T, Dimensions>> {};
