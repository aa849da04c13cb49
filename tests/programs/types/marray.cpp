// marray: layout, construction and operators.
#include "../host_and_device.hpp"

using namespace sycl;

static_assert(sizeof(mfloat3) == 12 && alignof(mfloat3) == 4 && sizeof(marray<mfloat3, 2>) == 24);
static_assert(std::is_trivially_copyable_v<mint4> && std::is_same_v<decltype(mint4() < 1), mbool4>);
static_assert(!std::is_invocable_v<std::bit_and<>, mhalf2, mhalf2> && !std::is_invocable_v<std::plus<>, mint2, int2>);
static_assert(marray<int, 5>(1, mint3(2, 3, 4), 5)[3] == 4);

int main() {
  check::on_both([](check::expectations &expect) {
    const int one = expect.opaque(1);
    marray<int, 5> value{one, mint2(2, 3), mint2(4)};
    expect.elements(value, {1, 2, 3, 4, 4});
    expect.elements(value * value - 1, {0, 3, 8, 15, 15});
    expect.elements(1 << value, {2, 4, 8, 16, 16});
    expect.elements(value >= 3 && value != 4, {0, 0, 1, 0, 0});
    expect.elements(value %= 3, {1, 2, 0, 1, 1});
    expect.elements(!value--, {0, 0, 1, 0, 0});
    expect.elements(-value, {0, -1, 1, 0, 0});

    int sum = 0;
    for (int element : value = 7) sum += element;
    const int single = marray<int, 1>(one) + 1;
    expect(sum == 35 && single == 2);
    expect.elements((marray<mint2, 2>(mint2(one, 2), mint2(3, 4)) * mint2(2, 3))[1], {6, 12});
  });
  return check::status();
}
