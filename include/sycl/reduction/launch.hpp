// A launch with reductions is one kernel. Each work-group writes its totals to scratch memory, and the last to finish
// combines them in a fixed order, so a result does not vary from run to run.
#pragma once

#include <sycl/atomic/atomic_ref.hpp>
#include <sycl/group/reduce.hpp>
#include <sycl/reduction/domain.hpp>

namespace sycl::detail {

// Position keeps two reductions of one type apart as base classes.
template <std::size_t Position, class Description> struct planned_reduction {
  using partial_type = typename Description::partial_type;
  static constexpr std::size_t count = Description::count;
  static constexpr std::size_t bytes_per_group = sizeof(partial_type) * count;

  // A work-item's partial results. They can stay in registers only if nothing else is stored with them.
  struct share {
    alignas(partial_type) unsigned char bytes[bytes_per_group != 0 ? bytes_per_group : 1];
    partial_type *partials() { return reinterpret_cast<partial_type *>(bytes); }
  };

  Description description;
  partial_type *group_totals; // by variable, then by work-group

  share start() const {
    share own;
    for (std::size_t i = 0; i < count; ++i) overwrite(own.partials()[i], description.combiner.start());
    return own;
  }

  typename Description::reducer_type reducer_for(share &own) const { return {description.combiner, own.partials()}; }

  template <class Group> void write_group_totals(const Group &g, share &own) const {
    for (std::size_t i = 0; i < count; ++i) {
      const partial_type total = sycl::reduce_over_group(g, own.partials()[i], description.combiner);
      if (g.leader()) overwrite(group_totals[i * g.get_group_linear_range() + g.get_group_linear_id()], total);
    }
  }

  template <class Group> void write_results(const Group &g) const {
    const std::size_t groups = g.get_group_linear_range();
    for (std::size_t i = 0; i < count; ++i) {
      partial_type total = description.combiner.start();
      for (std::size_t other = place_in(g); other < groups; other += size_of(g))
        total = description.combiner(total, group_totals[i * groups + other]);
      total = sycl::reduce_over_group(g, total, description.combiner);
      if (g.leader()) description.finish(i, total);
    }
  }
};

// Whether all other work-groups have already called this. The caller then sees what their leaders wrote.
template <class Group> bool finishes_last(const Group &g, std::uint32_t *finished_groups) {
  bool last = false;
  if (g.leader()) {
    const atomic_ref<std::uint32_t, memory_order::acq_rel, memory_scope::device> finished(*finished_groups);
    last = finished++ == g.get_group_linear_range() - 1;
    if (last) finished.store(0, memory_order::relaxed);
  }
  return sycl::group_broadcast(g, last);
}

template <class Domain, class Function, class... Planned> struct reducing_launch : Planned... {
  Function function;
  Domain domain;
  std::uint32_t *finished_groups;

  void operator()() const { run(Planned::start()...); }

  void run(typename Planned::share &&...shares) const {
    domain.visit(function, Planned::reducer_for(shares)...);
    const group<Domain::dimensions> g(internal{});
    (Planned::write_group_totals(g, shares), ...);
    if (detail::finishes_last(g, finished_groups)) (Planned::write_results(g), ...);
  }
};

template <std::size_t Position, class First, class... Rest>
const auto &argument(const First &first, const Rest &...rest) {
  if constexpr (Position == 0)
    return first;
  else
    return detail::argument<Position - 1>(rest...);
}

template <std::size_t Position, class... Rest>
using argument_type = std::decay_t<decltype(detail::argument<Position>(std::declval<Rest>()...))>;

template <class Planned> auto *allocate_group_totals(handler &commands, const abi::LaunchSize &size) {
  std::size_t groups = 1;
  // The runtime refuses a local size of zero when it is given the kernel.
  for (int axis = 0; axis < 3; ++axis)
    groups *= size.local_size[axis] ? size.global_size[axis] / size.local_size[axis] : 0;
  return static_cast<typename Planned::partial_type *>(scratch_memory(commands, groups * Planned::bytes_per_group));
}

// `rest` is a reduction for each position, and then the function object.
template <class Name, class Domain, std::size_t... Positions, class... Rest>
void launch_reducing(handler &commands, Domain domain, std::index_sequence<Positions...>, const Rest &...rest) {
  constexpr std::size_t last = sizeof...(Positions);
  const abi::LaunchSize size =
      domain.plan(commands, (planned_reduction<Positions, argument_type<Positions, Rest...>>::bytes_per_group + ...));
  detail::launch<kernel_kind::nd_range, Name>(
      commands, size,
      reducing_launch<Domain, argument_type<last, Rest...>,
                      planned_reduction<Positions, argument_type<Positions, Rest...>>...>{
          {detail::argument<Positions>(rest...),
           allocate_group_totals<planned_reduction<Positions, argument_type<Positions, Rest...>>>(commands, size)}...,
          detail::argument<last>(rest...),
          domain,
          scratch_counter(commands)});
}

} // namespace sycl::detail
