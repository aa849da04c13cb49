// vec: layout, construction, element access and operators.
#include "../host_and_device.hpp"

using namespace sycl;

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && sizeof(char2) == 2 && alignof(double16) == 64);
static_assert(std::is_trivially_copyable_v<half4> && std::is_standard_layout_v<float4>);
static_assert(std::is_same_v<decltype(vec(1, 2, 3)), int3> && std::is_same_v<decltype(double2() < 1), long2>);
static_assert(!std::is_convertible_v<float, float4> && !std::is_convertible_v<float4, float>);
static_assert(!std::is_constructible_v<float4, float2, float> && !std::is_constructible_v<float4, int2, int2>);
static_assert(!std::is_invocable_v<std::modulus<>, float4, float4> && !std::is_invocable_v<std::plus<>, float4, int4>);
static_assert(int4(1, int2(2, 3), 4).z() == 3);

struct color : float4 {
  using float4::float4;
};

void construction(check::expectations &expect) {
  const float one = expect.opaque(1.0f);
  expect.elements(float4{}, {0, 0, 0, 0});
  expect.elements(float4{one}, {1, 1, 1, 1});
  expect.elements(float4{one, 2, 3.0, 4u}, {1, 2, 3, 4});
  expect.elements(float8(float3(one, 2, 3), 4, float4(5, 6, 7, 8)), {1, 2, 3, 4, 5, 6, 7, 8});

  float3 value = {one, 2, 3};
  value.x() = value.s2(), value[1] += 5;
  expect.elements(value, {3, 7, 3});
  expect.elements(value = 2, {2, 2, 2});
  expect.elements(value = uchar3(7, 8, 9), {7, 8, 9});
  expect(float2(one, -2).as<uint2>().y() == 0xc0000000);
}

void single_elements(check::expectations &expect) {
  const vec<float, 1> single = expect.opaque(2.5f);
  const double widened = single;
  expect(widened == 2.5 && static_cast<int>(single) == 2 && static_cast<half>(single) == 2.5f);
  expect.elements(single * float2(2, 4), {5, 10});
  expect(vec<int, 1>(1) + single == 3.5f);
}

void operators(check::expectations &expect) {
  int4 value = expect.opaque(int4(1, -2, 3, 0));
  expect.elements(value * 2 + value, {3, -6, 9, 0});
  expect.elements(10 - value / 2, {10, 11, 9, 10});
  expect.elements((value % 2 ^ 4) | (value & 2), {5, 6, 7, 4});
  expect.elements(value >> 1, {0, -1, 1, 0});
  expect.elements(~-value, {0, -3, 2, -1});
  expect.elements(value > 0, {-1, 0, -1, 0});
  expect.elements(!value || value == 3, {0, 0, -1, -1});
  expect.elements(value++, {1, -2, 3, 0});
  expect.elements(--value, {1, -2, 3, 0});
  expect.elements(value += {1, 2, 3, 4}, {2, 0, 6, 4});
  // The scalar is read before the first element changes.
  expect.elements(value *= value.x(), {4, 0, 12, 8});

  expect.elements(expect.opaque(uchar2(200, 1)) + 100, {44, 101});
  expect.elements(expect.opaque(half2(1, 2)) * 1.5f + 1, {2.5, 4});
  expect.elements(expect.opaque(vec<std::byte, 2>(std::byte{6})) & std::byte{3}, {2, 2});

  color derived(expect.opaque(1.0f), 2, 3, 4);
  derived *= derived + 1;
  expect.elements(sycl::fmin(derived, 12), {2, 6, 12, 12});
}

void load_and_store(check::expectations &expect) {
  short memory[9] = {0, 1, 2, expect.opaque<short>(3), 4, 5, 6, 7, 8};
  short3 value;
  value.load(1, memory);
  expect.elements(value, {3, 4, 5});
  const auto pointer = address_space_cast<access::address_space::private_space, access::decorated::no>(memory);
  value.store(0, pointer);
  value.load(2, pointer);
  expect(memory[0] == 3 && memory[2] == 5 && memory[3] == 3 && value.z() == 8);
}

int main() {
  check::on_both([](check::expectations &expect) {
    construction(expect);
    single_elements(expect);
    operators(expect);
    load_and_store(expect);
  });
  return check::status();
}
