// A work-item of a hierarchical kernel, and memory that is private to it.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/index/item.hpp>

namespace sycl {

template <int Dimensions> class h_item {
  using item_type = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;
  h_item(detail::internal, const item_type &global, const item_type &physical, const item_type &logical) noexcept
      : global_(global), physical_(physical), logical_(logical) {}

#define RESYCL_ITEM_QUERIES(NAME, ITEM)                                                                                \
  item_type get_##NAME() const noexcept { return ITEM; }                                                               \
  range<Dimensions> get_##NAME##_range() const noexcept { return ITEM.get_range(); }                                   \
  std::size_t get_##NAME##_range(int dimension) const noexcept { return ITEM.get_range(dimension); }                   \
  id<Dimensions> get_##NAME##_id() const noexcept { return ITEM.get_id(); }                                            \
  std::size_t get_##NAME##_id(int dimension) const noexcept { return ITEM.get_id(dimension); }
  RESYCL_ITEM_QUERIES(global, global_)
  RESYCL_ITEM_QUERIES(local, logical_)
  RESYCL_ITEM_QUERIES(logical_local, logical_)
  RESYCL_ITEM_QUERIES(physical_local, physical_)
#undef RESYCL_ITEM_QUERIES

  friend bool operator==(const h_item &lhs, const h_item &rhs) noexcept {
    return lhs.global_ == rhs.global_ && lhs.physical_ == rhs.physical_ && lhs.logical_ == rhs.logical_;
  }
  friend bool operator!=(const h_item &lhs, const h_item &rhs) noexcept { return !(lhs == rhs); }

private:
  item_type global_;
  item_type physical_;
  item_type logical_;
};

namespace detail {
struct begins_work_item_scope {
  begins_work_item_scope() noexcept { __resycl_begin_work_item_scope(nullptr); }
};
} // namespace detail

template <class T, int Dimensions> class private_memory : detail::begins_work_item_scope {
public:
  // The value is constructed between the base and this body, and so by each work-item.
  private_memory(const group<Dimensions> &) {
    __resycl_end_work_item_scope();
    __resycl_work_item_variable(this);
  }
  T &operator()(const h_item<Dimensions> &) { return value_; }

private:
  T value_;
};

} // namespace sycl
