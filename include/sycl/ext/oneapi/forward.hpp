// Declares what the standard's classes need for the members that extensions add to them.
#pragma once

namespace sycl::ext::oneapi::experimental {

enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };
template <graph_state State = graph_state::modifiable> class command_graph;
template <int Dimensions> class root_group;
template <class PropertyValues> class properties;

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {
namespace experimental = ext::oneapi::experimental;
}
