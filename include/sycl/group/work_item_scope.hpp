#pragma once

#include <sycl/detail/builtins.hpp>

namespace sycl::detail {

// Runs `body` in each work-item, even from the work-group scope of a hierarchical kernel.
template <class Body> void in_work_item_scope(const Body &body) noexcept {
  // The marker gets a copy, so that it holds on to the captured variables but lets the closure itself be optimised out.
  alignas(Body) unsigned char captures[sizeof(Body)];
  __builtin_memcpy(captures, static_cast<const void *>(&body), sizeof(Body));
  __resycl_begin_work_item_scope(captures);
  body();
  __resycl_end_work_item_scope();
}

} // namespace sycl::detail
