#include "../check.hpp"

using sycl::id;
using sycl::range;

static_assert(range<3>().size() == 0 && range(2, 3, 4).size() == 24);
static_assert(id<2>() == id(0, 0) && id<2>(range(4, 5)) == id(4, 5));
static_assert(id(7, 9) + range(1, 2) == id(8, 11));
static_assert(10 - range(1, 2) == range(9, 8) && range(7, 9) % 4 == range(3, 1));
static_assert((id(1, 5, 3) < 3) == id(1, 0, 0) && (id(0, 2) && id(1, 1)) == id(0, 1));
static_assert(-id(1, 0) == id(~std::size_t{0}, 0));
static_assert(sycl::nd_range<2>({8, 6}, {4, 2}).get_group_range() == range(2, 3));
static_assert(!std::is_convertible_v<id<2>, std::size_t> && !std::is_constructible_v<range<2>, std::size_t>);
static_assert(!std::is_default_constructible_v<sycl::item<1>> && !std::is_default_constructible_v<sycl::nd_item<1>>);

// One dimension mixes with numbers of any type.
enum { three = 3 };
static_assert(id(3) == 3 && 4u != id(3) && id(3) == three && id(2) < three);
static_assert(id(3) * 0.5f == 1.5f && 1.0 / id(4) == 0.25 && id(3) < 3.5);

int main() {
  id<2> index(4, 6);
  CHECK(index++ == id(4, 6));
  CHECK(--index == id(4, 6));
  CHECK((index <<= 1) == id(8, 12));
  CHECK((index /= range(2, 3)) == id(4, 4));
  index[1] = 9;
  CHECK_EQ(index.get(1), 9);
  return check::status();
}
