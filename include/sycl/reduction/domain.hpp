// The index spaces that reductions run over. Each chooses an nd-range, and calls the kernel for a work-item's share.
#pragma once

#include <sycl/launch/invoke.hpp>

namespace sycl::detail {

template <int Dimensions> struct nd_range_domain {
  static constexpr int dimensions = Dimensions;

  nd_range<Dimensions> extent;

  // An empty range still needs a work-group to write the results.
  abi::LaunchSize plan(handler &, std::size_t /*bytes per group*/) const {
    const range<Dimensions> local = extent.get_local_range();
    if (extent.get_global_range().size() != 0) return launch_size(extent.get_global_range(), local);
    const range<Dimensions> one_group = local.size() != 0 ? local : range<Dimensions>() + 1;
    return launch_size(one_group, one_group);
  }

  template <class Function, class... Reducers> void visit(const Function &function, Reducers &&...reducers) const {
    if (extent.get_global_range().size() != 0)
      detail::invoke_kernel(function, nd_item<Dimensions>(internal{}, extent.get_offset()), reducers...);
  }
};

// A team of work-items takes one contiguous part of the range, and in each round covers consecutive ids.
template <int Dimensions, class Offset> struct range_domain {
  static constexpr int dimensions = 1;

  range<Dimensions> extent;
  Offset offset;
  std::size_t rounds;

  abi::LaunchSize plan(handler &commands, std::size_t bytes_per_group) {
    const abi::ReductionPlan planned =
        abi::resycl_plan_reduction(abi::resycl_handler_device(command_group(commands)), extent.size(), bytes_per_group);
    rounds = planned.rounds;
    return launch_size<1>(planned.groups * planned.group_size, planned.group_size);
  }

  template <class Function, class... Reducers> void visit(const Function &function, Reducers &&...reducers) const {
    const auto call = [&](const id<Dimensions> &index) {
      if constexpr (std::is_same_v<Offset, no_offset>)
        detail::invoke_kernel(function, item_for<Dimensions, Function, Reducers &...>(internal{}, index, extent),
                              reducers...);
      else
        detail::invoke_kernel(function, item<Dimensions>(internal{}, index + offset, extent, offset), reducers...);
    };

    // A CPU runs the sub-groups of a work-group one after another, so there each is a team of its own.
    const bool on_cpu = __resycl_device_is_cpu();
    const std::size_t width = on_cpu ? __resycl_sub_group_size() : __resycl_local_size(0);
    const std::size_t member = on_cpu ? __resycl_lane() : __resycl_local_id(0);
    const std::size_t before =
        __resycl_group_id(0) * __resycl_local_size(0) + (on_cpu ? __resycl_sub_group_id() * width : 0);
    std::size_t next = before * rounds;
    const std::size_t end = smaller(next + width * rounds, extent.size());

    if constexpr (Dimensions == 1) {
      // Several rounds at once keep more loads in flight.
      const std::size_t unrolled = on_cpu ? 4 : 8;
      for (; next + unrolled * width <= end; next += unrolled * width)
        for (std::size_t round = 0; round < unrolled; ++round) call(next + round * width + member);
    } else if (const std::size_t row_length = extent[Dimensions - 1]; row_length >= width) {
      // Going row by row saves a division for each id.
      while (next < end) {
        const id<Dimensions> start = delinearize(next, extent);
        const std::size_t length = smaller(end - next, row_length - start[Dimensions - 1]);
        for (std::size_t done = 0; done < length; done += width) {
          id<Dimensions> index = start;
          index[Dimensions - 1] += done + member;
          if (done + member < length) call(index);
        }
        next += length;
      }
    }
    for (; next < end; next += width)
      if (next + member < end) call(delinearize(next + member, extent));
  }

private:
  static std::size_t smaller(std::size_t x, std::size_t y) { return x < y ? x : y; }
};

} // namespace sycl::detail
