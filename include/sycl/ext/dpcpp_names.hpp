// Names that belong to no standard or extension, but which DPC++ declares and real programs use.
#pragma once

#include <sycl/device/device.hpp>
#include <sycl/group/exchange.hpp>

namespace sycl {

namespace info::device {
// From SYCL 1.2.1. Only sub-devices are counted, so it is always 1.
struct reference_count : detail::descriptor<std::uint32_t, detail::device_query::parent_device> {};
} // namespace info::device

template <> inline std::uint32_t device::get_info<info::device::reference_count>() const { return 1; }

} // namespace sycl

// SPIR-V's sub-group shuffles, which code migrated from CUDA calls under `#ifdef __SPIR__`.
namespace __spv {
struct Scope {
  enum Flag { Subgroup = 3 };
};
} // namespace __spv

template <class T> T __spirv_GroupNonUniformShuffle(__spv::Scope::Flag, T value, std::uint32_t lane) {
  return sycl::detail::shuffle(value, lane);
}
template <class T> T __spirv_GroupNonUniformShuffleUp(__spv::Scope::Flag, T value, std::uint32_t delta) {
  return sycl::detail::shuffle(value, __resycl_lane() - delta);
}
template <class T> T __spirv_GroupNonUniformShuffleDown(__spv::Scope::Flag, T value, std::uint32_t delta) {
  return sycl::detail::shuffle(value, __resycl_lane() + delta);
}
template <class T> T __spirv_GroupNonUniformShuffleXor(__spv::Scope::Flag, T value, std::uint32_t mask) {
  return sycl::detail::shuffle(value, __resycl_lane() ^ mask);
}
