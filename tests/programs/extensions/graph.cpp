// Command graphs: recorded and explicit, with buffers, host tasks, subgraphs and updates.
#include "../kernel_check.hpp"

#include <fstream>
#include <iterator>
#include <random>

namespace ex = sycl::ext::oneapi::experimental;
using after = ex::property::node::depends_on;
using nodes = std::vector<ex::node>;
constexpr sycl::errc invalid = sycl::errc::invalid;

// `*to = *from * 3 + addend`, for which order matters.
auto step(unsigned *to, const unsigned *from, unsigned addend) {
  return [=](sycl::handler &group) { group.single_task([=] { *to = *from * 3 + addend; }); };
}

void recording(sycl::queue &unordered, unsigned *x) {
  sycl::queue queue(unordered.get_device(), sycl::property::queue::in_order());
  unsigned *const scratch = sycl::malloc_device<unsigned>(1000, queue);
  unsigned pageable = 0;
  ex::command_graph graph(queue);
  graph.begin_recording(queue);
  CHECK(queue.ext_oneapi_get_state() == ex::queue_state::recording && queue.ext_oneapi_get_graph() == graph);
  const sycl::event filled = queue.fill(scratch, 2u, 1000);
  queue.prefetch(x, sizeof *x);
  queue.parallel_for(1000, sycl::reduction(x, std::plus()), [=](sycl::id<1> i, auto &sum) { sum += scratch[i]; });
  const sycl::event copied = queue.copy(x, &pageable, 1);
  // This queue joins the recording.
  unordered.submit([&](sycl::handler &group) {
    group.depends_on(copied);
    group.host_task([&] { x[1] += pageable; });
  });
  unordered.ext_oneapi_submit_barrier();
  unordered.submit(step(x + 2, x + 1, 1));
  CHECK_THROWS(invalid, queue.wait());
  CHECK_THROWS(invalid, filled.wait());
  CHECK_THROWS(invalid, graph.add());
  CHECK_THROWS(invalid, graph.begin_recording(queue));
  graph.end_recording();
  CHECK(unordered.ext_oneapi_get_state() == ex::queue_state::executing && *x == 0);
  CHECK_THROWS(invalid, queue.single_task(filled, [] {}));
  CHECK(graph.get_root_nodes() == nodes{ex::node::get_node_from_event(filled)} && graph.get_nodes().size() == 7);
  CHECK(ex::node::get_node_from_event(copied).get_type() == ex::node_type::memcpy);

  // Runs follow each other even on different queues, and outlive their graph.
  sycl::event last;
  {
    const auto executable = graph.finalize();
    ex::execute_graph(unordered, executable);
    queue.ext_oneapi_graph(executable);
    last = unordered.ext_oneapi_graph(executable);
    graph = ex::command_graph(queue);
  }
  last.wait();
  CHECK(x[0] == 6000 && x[1] == 12000 && x[2] == 36001);
  sycl::free(scratch, queue);

  graph.begin_recording(queue);
  CHECK_THROWS(invalid, queue.single_task(last, [] {}));
  graph = ex::command_graph(queue);
  CHECK(queue.ext_oneapi_get_state() == ex::queue_state::executing);
}

void explicit_edges(sycl::queue &queue, unsigned *x) {
  ex::command_graph inner(queue), graph(queue.get_context(), queue.get_device());
  const ex::node late = inner.add(step(x, x, 2)), join = inner.add(), early = inner.add(step(x, x, 1));
  inner.make_edge(early, join);
  inner.make_edge(join, late);
  CHECK(join.get_predecessors() == nodes{early} && join.get_successors() == nodes{late});
  CHECK_THROWS(invalid, inner.make_edge(late, early));
  CHECK_THROWS(invalid, graph.make_edge(early, late));
  CHECK_THROWS(invalid, graph.add({after(early)}));
  queue.ext_oneapi_graph(graph.finalize()).wait();

  const ex::node part = graph.add([&](sycl::handler &group) { group.ext_oneapi_graph(inner.finalize()); });
  graph.add(step(x + 1, x, 0), {after(part)});
  graph.add(step(x + 2, x, 1), after(part));
  graph.add([&](sycl::handler &group) { group.single_task([=] { x[3] = x[1] + x[2]; }); },
            {ex::property::node::depends_on_all_leaves()});
  queue.ext_oneapi_graph(graph.finalize()).wait();
  CHECK(x[0] == 5 && x[3] == 31);
  CHECK_THROWS(invalid,
               sycl::queue(sycl::context(queue.get_device()), queue.get_device()).ext_oneapi_graph(graph.finalize()));

  CHECK_THROWS(invalid, graph.print_graph("graph.png"));
  graph.print_graph("graph.dot", true);
  std::ifstream printed("graph.dot");
  CHECK(std::string(std::istreambuf_iterator<char>(printed), {}).find("2 -> 3;") != std::string::npos);

  ex::command_graph unchecked(queue, {ex::property::graph::no_cycle_check()});
  const ex::node first = unchecked.add();
  unchecked.make_edge(unchecked.add({after(first)}), first);
  CHECK_THROWS(invalid, unchecked.finalize());
}

// Accessors give all the edges of a random graph, some of whose nodes run on the host.
void buffers(sycl::queue &queue, unsigned *) {
  constexpr int count = 5;
  std::vector<sycl::buffer<unsigned>> cells;
  unsigned expected[count] = {};
  for (const unsigned &zero : expected) cells.emplace_back(&zero, &zero + 1);
  ex::command_graph graph(queue, {ex::property::graph::assume_buffer_outlives_graph()});
  std::minstd_rand random(7); // NOLINT(bugprone-random-generator-seed)
  std::vector<std::pair<int, int>> moves;
  for (unsigned addend = 0; addend < 60; ++addend) {
    const int to = random() % count, from = (to + 1 + random() % (count - 1)) % count;
    moves.emplace_back(to, from);
    graph.add([&](sycl::handler &group) {
      const sycl::accessor source(cells[from], group, sycl::read_only);
      const sycl::accessor target(cells[to], group, sycl::write_only, sycl::no_init);
      const auto move = [=] { target[0] = source[0] * 3 + addend; };
      addend % 13 == 12 ? group.host_task(move) : group.single_task(move);
    });
  }
  const auto executable = graph.finalize();
  for (int run = 0; run < 3; ++run) {
    sycl::host_accessor(cells[run]).operator[](0) = expected[run] = 100;
    queue.ext_oneapi_graph(executable);
    for (unsigned addend = 0; addend < 60; ++addend)
      expected[moves[addend].first] = expected[moves[addend].second] * 3 + addend;
    for (int i = 0; i < count; ++i) CHECK_EQ(sycl::host_accessor(cells[i])[0], expected[i]);
  }
  CHECK_THROWS(invalid,
               ex::command_graph(queue).add([&](sycl::handler &group) { group.fill(cells[0].get_access(group), 0u); }));
}

void updates(sycl::queue &queue, unsigned *x) {
  const auto adding = [&](unsigned amount) {
    ex::command_graph graph(queue);
    const ex::node kernel =
        graph.add([&](sycl::handler &group) { group.parallel_for(2, [=](sycl::id<1> i) { x[i] += amount; }); });
    graph.add(step(x + 7, x, 0), {after(kernel)});
    return graph;
  };
  const ex::command_graph graph = adding(1);
  auto executable = graph.finalize({ex::property::graph::updatable(), ex::property::graph::enable_profiling()});
  queue.ext_oneapi_graph(executable);
  ex::node kernel = graph.get_nodes()[0];
  kernel.update_range(sycl::range(3));
  CHECK_THROWS(invalid, kernel.update_range(sycl::range(3, 3)));
  executable.update(kernel);
  queue.ext_oneapi_graph(executable);
  executable.update(adding(10));
  const sycl::event last = queue.ext_oneapi_graph(executable);
  using namespace sycl::info::event_profiling;
  CHECK(last.get_profiling_info<command_end>() > last.get_profiling_info<command_start>());
  CHECK(x[0] == 12 && x[2] == 1 && x[7] == 36);
  CHECK_THROWS(invalid, executable.update(ex::command_graph(queue)));
  CHECK_THROWS(invalid, executable.update(adding(1).get_nodes()));
  CHECK_THROWS(invalid, graph.finalize().update(graph));
}

int main() {
  sycl::queue queue;
  for (auto test : {recording, explicit_edges, buffers, updates}) test(queue, check::shared<unsigned>(queue, 8).data());
  return check::status();
}
