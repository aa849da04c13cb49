// vec::convert under each rounding mode, against the neighbours of the exact value.
#include "../host_and_device.hpp"

using sycl::half;
using mode = sycl::rounding_mode;

template <class To> struct rounded {
  To automatic, nearest, toward_zero, up, down;
};

template <class To> To above(To value) {
  if constexpr (std::is_integral_v<To>) {
    return value + 1;
  } else {
    return sycl::nextafter(value, std::numeric_limits<To>::infinity());
  }
}

template <class To, class From> void converts(const std::vector<From> &values) {
  const check::shared_array<From> shared(values);
  const auto convert = [data = shared.data](std::size_t i) {
    const sycl::vec<From, 1> value = data[i];
    return rounded<To>{value.template convert<To>(), value.template convert<To, mode::rte>(),
                       value.template convert<To, mode::rtz>(), value.template convert<To, mode::rtp>(),
                       value.template convert<To, mode::rtn>()};
  };
  check::map_on_both(values.size(), convert, [&](std::size_t i, const rounded<To> &result) {
    const long double exact = values[i], up = result.up, down = result.down;
    CHECK(up == exact ? down == exact : down < exact && exact < up && above(result.down) == result.up);
    CHECK_EQ(result.toward_zero, exact < 0 ? result.up : result.down);
    CHECK_EQ(result.nearest, std::is_integral_v<To> ? To(std::rint(exact)) : To(values[i]));
    CHECK_EQ(result.automatic, result.nearest);
  });
}

int main() {
  const std::vector<float> small = {0, 0.5f, 1.5f, 2.5f, 2.7f, -0.2f, -2.5f, -3.5f, -100, 1e-30f};
  converts<int>(small);
  converts<signed char>(std::vector<half>(small.begin(), small.end()));
  converts<long>(std::vector<double>{0x1p52 - 0.5, -0x1p40 - 0.25, 7});

  converts<half>(std::vector<float>{0, 0.1f, -0.1f, 2049, 65504, 65505, -1e9f, 1e-9f, -1e-9f, INFINITY});
  converts<half>(std::vector<double>{1 + 0x1p-40, -1 - 0x1p-40, 1e300});
  converts<float>(std::vector<double>{0.1, -0.1, 1, 1e300, -1e300, 1e-300, -1e-300, -INFINITY});
  converts<double>(small);

  converts<half>(std::vector<int>{0, 2049, -2051, 65519, 100000, INT32_MIN, INT32_MAX});
  converts<half>(std::vector<unsigned short>{0, 65535, 4097});
  converts<float>(std::vector<int>{16777217, -16777219, INT32_MAX, INT32_MIN, INT32_MIN + 1});
  converts<float>(std::vector<unsigned long>{UINT64_MAX, (1ul << 63) + 1, 3});
  converts<double>(std::vector<long>{INT64_MAX, INT64_MIN, -(1l << 53) - 1});
  return check::status();
}
