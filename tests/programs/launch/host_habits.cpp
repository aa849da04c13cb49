// flags: -D_FORTIFY_SOURCE=2 -D_GLIBCXX_ASSERTIONS -fstack-protector-all -fcf-protection -ftrapv -g
// Ordinary C++ that clang compiles with a host in mind still works in a kernel.
#include "../check.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <tuple>

namespace {

struct Shape {
  virtual int sides() const { throw 0; }
  int size = 3;
};

struct Guard {
  int &count;
  ~Guard() { ++count; }
};

struct Counter {
  mutable int calls;
  int *results;
  void operator()(sycl::id<1> i) const { results[i] = ++calls; }
};

struct Large {
  long words[6];
};
long consume(Large copy) { return ++copy.words[5]; }

constexpr std::array<int, 4> table = {2, 3, 5, 7};
const char *const names[] = {"zero", "one"};

} // namespace

int main() {
  sycl::queue queue;
  int *results = sycl::malloc_shared<int>(40, queue);
  std::fill_n(results, 40, 1);
  const auto kernel = [=] {
    const int one = results[0];
    results[0] = Shape{}.size;
    {
      const Guard guard{results[1]};
    }
    int copy[4];
    std::memcpy(copy, table.data(), sizeof(int) * (one + 2));
    results[2] = copy[one] + table[one + 2];
    results[3] = names[one][2];
    results[4] = *std::optional<int>(one) + std::get<1>(std::tuple(1.0, one + 4));
    const Large large{{0, 0, 0, 0, 0, one}};
    results[5] = static_cast<int>(consume(large) + consume(large));
  };
  queue.single_task(kernel).wait();
  const int expected[] = {3, 2, 10, 'e', 6, 4};
  for (int i = 0; i < 6; ++i) CHECK_EQ(results[i], expected[i]);

  queue.parallel_for<class FirstName>(40, Counter{5, results}).wait();
  CHECK_EQ(std::count(results, results + 40, 6), 40);
  queue.parallel_for<class SecondName>(40, Counter{7, results}).wait();
  CHECK_EQ(std::count(results, results + 40, 8), 40);
  sycl::free(results, queue);
  return check::status();
}
