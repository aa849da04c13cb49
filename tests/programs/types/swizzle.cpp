// Swizzles: reading, writing, composing and aliasing.
#define SYCL_SIMPLE_SWIZZLES
#include "../host_and_device.hpp"

using namespace sycl;

static_assert(std::is_assignable_v<decltype(float4().xy()), float2>);
static_assert(!std::is_assignable_v<decltype(float4().xx()), float2>);
static_assert(!std::is_assignable_v<decltype(std::declval<const float4>().xy()), float2>);
static_assert(std::is_same_v<decltype(float4().xy() + 1), float2>);

void reading(check::expectations &expect) {
  const int4 value = expect.opaque(int4(1, 2, 3, 4));
  expect.elements(value.wzyx(), {4, 3, 2, 1});
  expect.elements(value.bgr().zx(), {1, 3});
  expect.elements(value.swizzle<elem::s3, 0, 0, 1, 1, 2, 2, 3>().hi().odd(), {3, 4});
  expect.elements(int4(value.hi(), value.even()), {3, 4, 1, 3});
  expect.elements(value.xy() * value.zw() - 1, {2, 7});
  expect.elements(value.zw().convert<float>() / 2, {1.5, 2});
  expect.elements(sycl::max(value.xw(), int2(2)), {2, 4});

  const int scalar = value.swizzle<2>();
  const vec<int, 1> single = value.lo().hi();
  expect(scalar == 3 && single[0] == 2 && value.zy().x() == 3);
}

void writing(check::expectations &expect) {
  int4 value = expect.opaque(int4(1, 2, 3, 4));
  value.xy() = value.yx();
  expect.elements(value, {2, 1, 3, 4});
  value.wzyx() += value;
  expect.elements(value, {6, 4, 4, 6});
  value.odd() = 0;
  value.zx() = {7, 8};
  expect.elements(value, {8, 0, 7, 0});
  expect.elements(value.wx()++, {0, 8});
  value.zy().y() = 5;
  expect.elements(value, {9, 5, 7, 1});

  int4 other{};
  other.xy() = value.xy();
  int memory[4] = {10, 11, 12, 13};
  other.wz().load(1, memory);
  expect.elements(other, {9, 5, 13, 12});
  other.yx().store(0, memory);
  expect(memory[0] == 5 && memory[1] == 9 && memory[2] == 12);
}

int main() {
  check::on_both([](check::expectations &expect) { reading(expect), writing(expect); });
  return check::status();
}
