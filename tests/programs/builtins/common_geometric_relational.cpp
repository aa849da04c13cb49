// The common, geometric and relational functions.
#include "../host_and_device.hpp"

using namespace sycl;

static_assert(std::is_same_v<decltype(sycl::isnan(half4())), short4> &&
              std::is_same_v<decltype(sycl::isnan(mhalf4())), mbool4>);
static_assert(std::is_same_v<decltype(any(int4())), int> && std::is_same_v<decltype(any(mbool4())), bool>);

bool close(double value, double expected) { return sycl::fabs(value - expected) <= 1e-6 * sycl::fabs(expected); }

void common(check::expectations &expect) {
  const float4 value = expect.opaque(float4(-2, 0.5f, 1, 3));
  expect.elements(clamp(value, 0, 1), {0, 0.5, 1, 1});
  expect.elements(min(value, value.swizzle<3, 2, 1, 0>()), {-2, 0.5, 0.5, -2});
  expect.elements(mix(value, float4(5), 0.5f), {1.5, 2.75, 3, 4});
  expect.elements(step(1, value), {0, 0, 1, 1});
  expect.elements(smoothstep(0, 2, value), {0, 0.15625, 0.5, 1});
  expect.elements(sign(value), {-1, 1, 1, 1});
  expect(sign(expect.opaque(NAN)) == 0 && sycl::signbit(sign(expect.opaque(-0.0))));
  expect(close(degrees(value.z()), 57.29577951) && close(radians(expect.opaque(90.0)), 1.570796327));
}

void geometric(check::expectations &expect) {
  const float3 point = expect.opaque(float3(2, -3, 6));
  expect(dot(point, float3(1, 2, 3)) == 14 && dot(point.x(), 4.0f) == 8);
  expect.elements(cross(float4(point, 1), float4(1, 0, 2, 1)), {-6, 2, 3, 0});
  expect(close(length(point), 7) && close(distance(mdouble2(point.x(), 1), mdouble2(5, 5)), 5));
  expect(close(normalize(point).z(), 6.0 / 7) && close(normalize(point.y()), -1));
  expect(sycl::fabs(fast_distance(point, -point) - 14) < 0.01f &&
         sycl::fabs(fast_normalize(point).x() - 0.2857f) < 0.01f);

  // The squares of these overflow or vanish.
  expect(close(length(point * 1e30f), 7e30) && close(length(point * 1e-30f), 7e-30));
  expect(close(length(point.convert<double>() * 1e300), 7e300) && length(point.convert<half>() * 1000) == 7000);
  expect(close(normalize(point * 1e30f).x(), 2.0 / 7) && close(normalize(point * 1e-30f).x(), 2.0 / 7));
  expect.elements(normalize(point * 0), {0, 0, 0});
  expect.elements(fast_normalize(point * 0), {0, 0, 0});
  const float2 direction = normalize(float2(point.x(), -INFINITY));
  expect(direction.x() == 0 && close(direction.y(), -1));
}

void relational(check::expectations &expect) {
  const float4 value = expect.opaque(float4(-0.0f, 1, INFINITY, NAN)), one(1);
  expect.elements(sycl::isfinite(value), {-1, -1, 0, 0});
  expect.elements(sycl::isinf(value), {0, 0, -1, 0});
  expect.elements(sycl::isnormal(value), {0, -1, 0, 0});
  expect.elements(sycl::signbit(value.lo()), {-1, 0});
  expect.elements(isequal(value, one), {0, -1, 0, 0});
  expect.elements(isnotequal(value, one), {-1, 0, -1, -1});
  expect.elements(sycl::isless(value, one), {-1, 0, 0, 0});
  expect.elements(sycl::islessequal(value, one), {-1, -1, 0, 0});
  expect.elements(sycl::isgreater(value, one), {0, 0, -1, 0});
  expect.elements(sycl::isgreaterequal(value, one), {0, -1, -1, 0});
  expect.elements(sycl::islessgreater(value, one), {-1, 0, -1, 0});
  expect.elements(isordered(value, one), {-1, -1, -1, 0});
  expect.elements(sycl::isunordered(mhalf2(value.y(), value.w()), mhalf2(1)), {0, 1});

  // Only an element's top bit counts.
  const int2 mask = expect.opaque(int2(1, -8));
  expect(any(mask) == 1 && all(mask) == 0 && !any(mask.x()) && all(mbool2(mask.x(), true)));
  expect.elements(select(float2(1, 2), float2(3, 4), mask), {1, 4});
  expect.elements(select(mint2(1, 2), mint2(3, 4), mbool2(mask.x(), false)), {3, 2});
  expect(sycl::select(1.0, 2.0, mask.x()) == 2 && bitselect(0xf0, 0x0f, mask.x() * 0x3c) == 0xcc);
  expect(bitselect(2.0f, -1.0f, value.x()) == -2);
}

int main() {
  check::on_both([](check::expectations &expect) { common(expect), geometric(expect), relational(expect); });
  return check::status();
}
