// A kernel of an executable bundle, and what can be asked about it.
#pragma once

#include <sycl/bundle/kernel_id.hpp>
#include <sycl/device/context.hpp>

namespace sycl {
namespace detail {

using kernel_query = abi::KernelQuery;
using bundle_handle = handle<abi::Bundle, abi::resycl_bundle_retain, abi::resycl_bundle_release>;

template <class Result, kernel_query Query, bool IsDeviceSpecific>
struct kernel_descriptor : descriptor<Result, Query> {
  static constexpr bool is_device_specific = IsDeviceSpecific;
};
template <class Result, kernel_query Query> using on_device = kernel_descriptor<Result, Query, true>;

inline context context_of(const bundle_handle &bundle) noexcept {
  return internals::make<context>(context_handle(resycl_bundle_context(bundle.get())));
}

} // namespace detail

namespace info::kernel {
struct num_args : detail::kernel_descriptor<std::uint32_t, detail::kernel_query::num_args, false> {};
struct attributes : detail::kernel_descriptor<std::string, detail::kernel_query::attributes, false> {};
} // namespace info::kernel

namespace info::kernel_device_specific {
struct global_work_size : detail::on_device<range<3>, detail::kernel_query::global_work_size> {};
struct work_group_size : detail::on_device<std::size_t, detail::kernel_query::work_group_size> {};
struct compile_work_group_size : detail::on_device<range<3>, detail::kernel_query::compile_work_group_size> {};
struct preferred_work_group_size_multiple
    : detail::on_device<std::size_t, detail::kernel_query::preferred_work_group_size_multiple> {};
struct private_mem_size : detail::on_device<std::size_t, detail::kernel_query::private_mem_size> {};
struct max_num_sub_groups : detail::on_device<std::uint32_t, detail::kernel_query::max_num_sub_groups> {};
struct compile_num_sub_groups : detail::on_device<std::uint32_t, detail::kernel_query::compile_num_sub_groups> {};
struct max_sub_group_size : detail::on_device<std::uint32_t, detail::kernel_query::max_sub_group_size> {};
struct compile_sub_group_size : detail::on_device<std::uint32_t, detail::kernel_query::compile_sub_group_size> {};
} // namespace info::kernel_device_specific

class kernel {
public:
  kernel() = delete;

  backend get_backend() const noexcept { return get_context().get_backend(); }
  context get_context() const { return detail::context_of(handle_); }
  inline kernel_bundle<bundle_state::executable> get_kernel_bundle() const;

  template <class Param> std::enable_if_t<!Param::is_device_specific, typename Param::return_type> get_info() const {
    return ask<Param>(nullptr);
  }
  template <class Param>
  std::enable_if_t<Param::is_device_specific, typename Param::return_type> get_info(const device &target) const {
    return ask<Param>(detail::internals::raw(target));
  }
  template <class Param> detail::info_result<Param, detail::backend_query> get_backend_info() const;

  template <class Param, class Queue, int Dimensions>
  typename Param::return_type ext_oneapi_get_info(const Queue &target, const range<Dimensions> &local,
                                                  std::size_t local_bytes) const;
  template <class Param, class Queue>
  typename Param::return_type ext_oneapi_get_info(const Queue &target, std::size_t local,
                                                  std::size_t local_bytes) const {
    return ext_oneapi_get_info<Param>(target, range<1>(local), local_bytes);
  }

  friend bool operator==(const kernel &left, const kernel &right) noexcept {
    return left.id_ == right.id_ && left.handle_.get() == right.handle_.get();
  }
  friend bool operator!=(const kernel &left, const kernel &right) noexcept { return !(left == right); }

private:
  friend detail::internals;
  friend std::hash<kernel>;
  kernel(const detail::bundle_handle &bundle, kernel_id id) noexcept : handle_(bundle), id_(id) {}

  template <class Param> typename Param::return_type ask(const detail::abi::Device *target) const {
    detail::answer found;
    detail::check(resycl_kernel_info(detail::internals::raw(id_), target, Param::query, found.out()));
    return found.as<typename Param::return_type>();
  }

  detail::bundle_handle handle_;
  kernel_id id_;
};

} // namespace sycl

template <> struct std::hash<sycl::kernel> {
  std::size_t operator()(const sycl::kernel &kernel) const noexcept { return hash<sycl::kernel_id>()(kernel.id_); }
};
