// How a GPU reduces numbers with a built-in operation. Lanes swap values at each power of two, so all of them end with
// the result and none is idle. For integers, the compiler may turn the whole pattern into one instruction.
#pragma once

#include <sycl/group/exchange.hpp>
#include <sycl/group/known_identity.hpp>

namespace sycl::detail {

template <class T, class Operation>
inline constexpr bool suits_butterfly = std::is_arithmetic_v<T> && has_known_identity_v<Operation, T>;

// Every sub-group must be full, and have a lane for each of them.
inline bool group_suits_butterfly() noexcept {
  const std::uint32_t lanes = __resycl_sub_group_size(), items = work_group_size();
  return !__resycl_device_is_cpu() && items % lanes == 0 && items <= lanes * lanes;
}

// Two lanes must get the same result, which `minimum` and `maximum` do not give if one of them has a NaN.
template <class T, class Operation> T combine_symmetrically(T x, T y, Operation operation) {
  using which = detail::operation;
  if constexpr (std::is_floating_point_v<T> && operation_of<Operation> == which::minimum)
    return sizeof(T) == sizeof(float) ? __builtin_fminf(x, y) : __builtin_fmin(x, y);
  else if constexpr (std::is_floating_point_v<T> && operation_of<Operation> == which::maximum)
    return sizeof(T) == sizeof(float) ? __builtin_fmaxf(x, y) : __builtin_fmax(x, y);
  else
    return static_cast<T>(operation(x, y));
}

inline std::uint32_t power_of_two_from(std::uint32_t least) noexcept {
  return 0x80000000U >> __builtin_clz(2 * least - 1);
}

// Reduces each run of `width` lanes, which is a power of two.
template <class T, class Operation> T butterfly(T x, std::uint32_t width, Operation operation) {
  for (std::uint32_t distance = 1; distance < __resycl_sub_group_size(); distance *= 2)
    if (distance < width) x = combine_symmetrically(x, shuffle(x, __resycl_lane() ^ distance), operation);
  return x;
}

// As combine_sub_groups, except that the result is unspecified if `count` is 0.
template <class T, class Operation> T combine_offers(T partial, bool offers, std::uint32_t count, Operation operation) {
  if constexpr (suits_butterfly<T, Operation>) {
    if (group_suits_butterfly()) {
      constexpr bool is_one_instruction = std::is_integral_v<T> && sizeof(T) == sizeof(std::uint32_t);
      const std::uint32_t width =
          is_one_instruction ? __resycl_sub_group_size() : power_of_two_from(sub_groups_holding(work_group_size()));
      T *const offered = scratch_for_each_sub_group<T>();
      if (offers) offered[__resycl_sub_group_id()] = partial;
      __resycl_group_barrier();
      const std::uint32_t slot = __resycl_lane() & (width - 1);
      const T offer = slot < count ? offered[slot] : known_identity_v<Operation, T>;
      __resycl_group_barrier();
      return butterfly(offer, width, operation);
    }
  }
  return combine_sub_groups(partial, offers, count, operation);
}

} // namespace sycl::detail
