// sycl_ext_oneapi_graph: command groups that are recorded once and run many times.
#pragma once

#include <sycl/queue/free_commands.hpp>

#define SYCL_EXT_ONEAPI_GRAPH 1

namespace sycl::detail {
using graph_handle = handle<abi::Graph, abi::resycl_graph_retain, abi::resycl_graph_release>;
using executable_graph_handle =
    handle<abi::ExecutableGraph, abi::resycl_executable_graph_retain, abi::resycl_executable_graph_release>;
template <experimental::graph_state State>
using handle_for =
    std::conditional_t<State == experimental::graph_state::modifiable, graph_handle, executable_graph_handle>;
class node_properties;
} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

using node_type = sycl::detail::abi::NodeType;

class node {
public:
  node() = delete;

  node_type get_type() const { return resycl_node_type(raw()); }
  std::vector<node> get_predecessors() const { return list(sycl::detail::abi::NodeList::predecessors); }
  std::vector<node> get_successors() const { return list(sycl::detail::abi::NodeList::successors); }

  static node get_node_from_event(const event &recorded) {
    node found({}, 0);
    sycl::detail::check(resycl_event_node(sycl::detail::internals::raw(recorded), found.graph_.out(), &found.index_));
    return found;
  }

  template <int Dimensions> void update_range(range<Dimensions> size) {
    resize(sycl::detail::launch_size(size), false);
  }
  template <int Dimensions> void update_nd_range(nd_range<Dimensions> size) {
    resize(sycl::detail::launch_size(size.get_global_range(), size.get_local_range()), true);
  }

  friend bool operator==(const node &left, const node &right) noexcept {
    return left.graph_.get() == right.graph_.get() && left.index_ == right.index_;
  }
  friend bool operator!=(const node &left, const node &right) noexcept { return !(left == right); }

private:
  template <graph_state> friend class command_graph;
  friend std::hash<node>;

  node(const sycl::detail::graph_handle &graph, std::size_t index) noexcept : graph_(graph), index_(index) {}

  sycl::detail::abi::NodeOf raw() const noexcept { return {graph_.get(), index_}; }
  event as_event() const { return sycl::detail::internals::make<event>(resycl_node_event(graph_.get(), index_)); }

  void resize(const sycl::detail::abi::LaunchSize &size, bool has_groups) {
    sycl::detail::check(resycl_node_resize(raw(), &size, has_groups));
  }

  std::vector<node> list(sycl::detail::abi::NodeList which) const {
    const sycl::detail::answer indices(resycl_graph_nodes(raw(), which));
    std::vector<node> nodes;
    nodes.reserve(indices.size());
    nodes.reserve(indices.size());
    for (std::size_t place = 0; place < indices.size(); ++place)
      nodes.push_back(node(graph_, indices.at<std::size_t>(place)));
    return nodes;
  }

  sycl::detail::graph_handle graph_;
  std::size_t index_;
};

namespace property::graph {
struct no_cycle_check : sycl::detail::property_base<sycl::detail::abi::PropertyId::graph_no_cycle_check> {};
struct assume_buffer_outlives_graph
    : sycl::detail::property_base<sycl::detail::abi::PropertyId::graph_buffer_outlives> {};
struct updatable : sycl::detail::property_base<sycl::detail::abi::PropertyId::graph_updatable> {};
struct enable_profiling : sycl::detail::property_base<sycl::detail::abi::PropertyId::graph_enable_profiling> {};
} // namespace property::graph

namespace property::node {

class depends_on {
public:
  template <class... Nodes, std::enable_if_t<(std::is_same_v<Nodes, experimental::node> && ...), int> = 0>
  depends_on(const Nodes &...nodes) : nodes_{nodes...} {}

private:
  friend sycl::detail::node_properties;
  std::vector<experimental::node> nodes_;
};

struct depends_on_all_leaves {};

} // namespace property::node
} // namespace sycl::ext::oneapi::experimental

// What `add` takes in place of a property_list, which cannot hold nodes.
class sycl::detail::node_properties {
  using depends_on = experimental::property::node::depends_on;
  using all_leaves = experimental::property::node::depends_on_all_leaves;

public:
  node_properties() = default;
  node_properties(const depends_on &given) : nodes(given.nodes_) {}
  node_properties(all_leaves) : follows_leaves(true) {}
  node_properties(const depends_on &given, all_leaves) : nodes(given.nodes_), follows_leaves(true) {}
  node_properties(all_leaves leaves, const depends_on &given) : node_properties(given, leaves) {}

  std::vector<experimental::node> nodes;
  bool follows_leaves = false;
};

namespace sycl::ext::oneapi::experimental {

// One template for both states, so that a program which uses neither compiles neither.
template <graph_state State>
class command_graph : public sycl::detail::reference_type<command_graph<State>, sycl::detail::handle_for<State>> {
  using internals = sycl::detail::internals;
  using list = sycl::detail::abi::NodeList;

public:
  command_graph(const context &owner, const device &target, const property_list &properties = {}) {
    static_assert(State == graph_state::modifiable, "only `finalize` makes an executable graph");
    sycl::detail::check(
        resycl_graph_create(internals::raw(owner), internals::raw(target), properties.values(), this->handle_.out()));
  }
  command_graph(const queue &like, const property_list &properties = {})
      : command_graph(like.get_context(), like.get_device(), properties) {}
  explicit command_graph(const device &target, const property_list &properties = {})
      : command_graph(target.get_platform().khr_get_default_context(), target, properties) {}

  template <class Executable = command_graph<graph_state::executable>>
  Executable finalize(const property_list &properties = {}) const {
    sycl::detail::executable_graph_handle finalized;
    sycl::detail::check(resycl_graph_finalize(modifiable(), properties.values(), finalized.out()));
    return internals::make<Executable>(finalized);
  }

  void begin_recording(const queue &source, const property_list & = {}) {
    sycl::detail::check(resycl_graph_begin_recording(modifiable(), internals::raw(source)));
  }
  void begin_recording(const std::vector<queue> &sources, const property_list & = {}) {
    for (const queue &source : sources) begin_recording(source);
  }
  void end_recording() { sycl::detail::check(resycl_graph_end_recording(modifiable(), nullptr)); }
  void end_recording(const queue &source) {
    sycl::detail::check(resycl_graph_end_recording(modifiable(), internals::raw(source)));
  }
  void end_recording(const std::vector<queue> &sources) {
    for (const queue &source : sources) end_recording(source);
  }

  node add(const sycl::detail::node_properties &properties = {}) {
    return add([](handler &) {}, properties);
  }
  template <class Function, std::enable_if_t<std::is_invocable_v<Function &, handler &>, int> = 0>
  node add(Function describe, const sycl::detail::node_properties &properties = {}) {
    sycl::detail::queue_handle recorder;
    sycl::detail::check(resycl_graph_own_queue(modifiable(), recorder.out()));
    return node::get_node_from_event(internals::make<queue>(recorder).submit([&](handler &commands) {
      for (const node &earlier : properties.nodes) commands.depends_on(earlier.as_event());
      if (properties.follows_leaves)
        for (const node &leaf : nodes(list::leaves)) commands.depends_on(leaf.as_event());
      describe(commands);
    }));
  }
  void make_edge(const node &source, const node &destination) {
    sycl::detail::check(resycl_graph_make_edge(modifiable(), source.raw(), destination.raw()));
  }

  std::vector<node> get_nodes() const { return nodes(list::all); }
  std::vector<node> get_root_nodes() const { return nodes(list::roots); }
  bool empty() const { return get_nodes().empty(); }
  void print_graph(const std::string &path, bool verbose = false) const {
    sycl::detail::check(resycl_graph_print(modifiable(), path.c_str(), verbose));
  }

  template <graph_state Source> void update(const command_graph<Source> &source) {
    sycl::detail::check(resycl_executable_graph_update(executable(), source.modifiable()));
  }
  void update(const node &changed) { update(std::vector<node>{changed}); }
  void update(const std::vector<node> &changed) {
    std::vector<sycl::detail::abi::NodeOf> raw;
    raw.reserve(changed.size());
    for (const node &each : changed) raw.push_back(each.raw());
    sycl::detail::check(resycl_executable_graph_update_nodes(executable(), {raw.data(), raw.size()}));
  }
  // A graph owns no allocations of the program's.
  std::size_t get_required_mem_size() const noexcept { return 0; }

private:
  friend internals;
  template <graph_state> friend class command_graph;
  explicit command_graph(const sycl::detail::handle_for<State> &shared) noexcept { this->handle_ = shared; }

  auto modifiable() const noexcept {
    static_assert(State == graph_state::modifiable, "an executable graph does not have this member");
    return this->handle_.get();
  }
  auto executable() const noexcept {
    static_assert(State == graph_state::executable, "only an executable graph has this member");
    return this->handle_.get();
  }
  std::vector<node> nodes(list which) const {
    return node(sycl::detail::graph_handle::share(modifiable()), 0).list(which);
  }
};

template <graph_state State>
void execute_graph(sycl::detail::command_target target, const command_graph<State> &graph) {
  target([&](handler &commands) { commands.ext_oneapi_graph(graph); });
}

} // namespace sycl::ext::oneapi::experimental

template <class Graph> Graph sycl::queue::ext_oneapi_get_graph() const {
  const detail::graph_handle graph(resycl_queue_graph(handle_.get()));
  if (!graph.get()) detail::throw_error(errc::invalid, "ext_oneapi_get_graph: the queue records to no graph");
  return detail::internals::make<Graph>(graph);
}

template <sycl::ext::oneapi::experimental::graph_state State>
struct std::hash<sycl::ext::oneapi::experimental::command_graph<State>>
    : sycl::detail::reference_hash<sycl::ext::oneapi::experimental::command_graph<State>> {};

template <> struct std::hash<sycl::ext::oneapi::experimental::node> {
  std::size_t operator()(const sycl::ext::oneapi::experimental::node &node) const noexcept {
    return reinterpret_cast<std::size_t>(node.graph_.get()) + node.index_;
  }
};
