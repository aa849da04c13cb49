// Pointers keep their meaning through every address space, and constants may be large or hold addresses.
#include "../../programs/host_and_device.hpp"
#include "../../programs/kernel_check.hpp"

#include <cstring>

struct Node {
  int value;
  const Node *next;
};
extern const Node ring[3];
constexpr Node ring[3] = {{1, &ring[2]}, {20, &ring[0]}, {300, &ring[1]}};
constexpr const char *names[] = {"zero", nullptr, &"not two"[4]};

// More than OpenCL promises a module's own variables.
constexpr struct Squares {
  unsigned of[20'000];
  constexpr Squares() : of() {
    for (unsigned i = 0; i < std::size(of); ++i) of[i] = i * i;
  }
} squares;

void constants() {
  check::on_both([](check::expectations &expect) {
    expect(ring[expect.opaque(1)].next->next->value == 300);
    expect(names[expect.opaque(1)] == nullptr && std::strcmp(names[expect.opaque(2)], "two") == 0);
    expect(squares.of[expect.opaque(19'999)] == 19'999 * 19'999);
  });
}

void unaligned_and_overlapping() {
  check::on_both([](check::expectations &expect) {
    struct [[gnu::packed]] Record {
      char tag;
      double number;
    } records[40];
    for (int i = 0; i < 40; ++i) records[i] = {char(i), i + 0.5};
    std::memmove(records + 1, records, expect.opaque(30) * sizeof(Record));
    expect(records[expect.opaque(30)].number == 29.5 && records[expect.opaque(31)].tag == 31);
    std::memmove(records, records + 2, expect.opaque(38) * sizeof(Record));
    expect(records[expect.opaque(0)].number == 1.5 && records[expect.opaque(37)].tag == 39);
    std::memset(records, expect.opaque(7), expect.opaque(10));
    expect(records[expect.opaque(1)].tag == 7 && records[expect.opaque(2)].tag == 3);
  });
}

void mixed_spaces(sycl::queue &queue) {
  using sycl::access::address_space, sycl::access::decorated;
  auto global = check::shared<int>(queue, 6);
  auto stored = check::shared<int *>(queue, 6);
  check::in_kernel(queue, [&](check::expectation expect) {
    queue.submit([&](sycl::handler &handler) {
      const sycl::local_accessor<int> local(6, handler);
      handler.parallel_for(
          sycl::nd_range<1>(6, 6), [=, global = global.data(), stored = stored.data()](sycl::nd_item<1> item) {
            const std::size_t id = item.get_local_id(0);
            int own[2] = {};
            local[id] = 0;
            int *const chosen = id % 3 == 0 ? &local[id] : id % 3 == 1 ? &own[id % 2] : &global[id];
            stored[id] = chosen;
            sycl::group_barrier(item.get_group());
            int *const loaded = stored[id];
            *loaded = 7;
            expect(loaded == chosen && local[id] + own[0] + own[1] + global[id] == 7);
            expect((sycl::address_space_cast<address_space::local_space, decorated::no>(loaded) != nullptr) ==
                   (id % 3 == 0));
            expect((sycl::address_space_cast<address_space::private_space, decorated::no>(loaded) != nullptr) ==
                   (id % 3 == 1));
          });
    });
  });
  CHECK(stored[2] == &global[2]);
}

int main() {
  sycl::queue queue;
  constants();
  unaligned_and_overlapping();
  mixed_spaces(queue);
  return check::status();
}
