// Copies between global and local memory that a whole work-group makes.
#pragma once

#include <sycl/atomic/memory_model.hpp>
#include <sycl/group/work_item_scope.hpp>
#include <sycl/index/item.hpp>
#include <sycl/index/position.hpp>

namespace sycl {

// Each work-item makes its share of a copy at once, so the copy is complete when all of them have arrived.
class device_event {
public:
  explicit device_event(detail::internal) noexcept {}
  void wait() noexcept { __resycl_group_barrier(); }
};

namespace detail {

// The members that group and nd_item have in common.
class work_group_operations {
  using space = access::address_space;
  template <class To, space ToSpace, class From, space FromSpace>
  using if_copyable = std::enable_if_t<std::is_same_v<To, std::remove_const_t<From>> &&
                                           ((ToSpace == space::local_space && FromSpace == space::global_space) ||
                                            (ToSpace == space::global_space && FromSpace == space::local_space)),
                                       int>;

public:
  // The stride applies to the global side.
  template <class To, class From, space ToSpace, space FromSpace, access::decorated ToDecorated,
            access::decorated FromDecorated, if_copyable<To, ToSpace, From, FromSpace> = 0>
  device_event async_work_group_copy(multi_ptr<To, ToSpace, ToDecorated> destination,
                                     multi_ptr<From, FromSpace, FromDecorated> source, std::size_t count,
                                     std::size_t stride = 1) const noexcept {
    const std::size_t to_stride = ToSpace == space::global_space ? stride : 1;
    const std::size_t from_stride = FromSpace == space::global_space ? stride : 1;
    in_work_item_scope([=, to = destination.get(), from = source.get()] {
      for (std::size_t i = place_in_work_group(); i < count; i += work_group_size())
        to[i * to_stride] = from[i * from_stride];
    });
    return device_event(internal{});
  }

  template <class... Events> void wait_for(Events...) const noexcept {
    static_assert((std::is_same_v<Events, device_event> && ...), "wait_for takes device_event objects");
    __resycl_group_barrier();
  }

  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space fenced = access::fence_space::global_and_local) const noexcept {
    atomic_fence(memory_order::acq_rel,
                 fenced == access::fence_space::local_space ? memory_scope::work_group : memory_scope::device);
  }
};

} // namespace detail
} // namespace sycl
