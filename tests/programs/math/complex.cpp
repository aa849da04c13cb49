// std::complex is accurate relative to the size of the result, with the right branch cuts and infinities.
#include "measure.hpp"

#include <complex>

using Precise = std::complex<long double>;

template <class T> struct Operands {
  std::complex<T> z, w;
};

template <class T, class Function>
void measure(const char *name, double bound, const std::vector<Operands<T>> &inputs, Function function) {
  const auto outputs =
      on_device(inputs, [=](Operands<T> input) { return std::complex<T>(function(input.z, input.w)); });
  Tally tally(name, sizeof(T), bound);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Precise z = inputs[i].z, expected = function(z, Precise(inputs[i].w));
    const bool is_finite = std::isfinite(z.real()) && std::isfinite(z.imag());
    const long double size = std::abs(expected);
    for (auto [actual, part] :
         {std::pair(outputs[i].real(), expected.real()), std::pair(outputs[i].imag(), expected.imag())}) {
      // C leaves some signs open once an argument is infinite or NaN.
      if (!is_finite) actual = copysignl(actual, part);
      tally.add(error_in_ulps(actual, part, std::isfinite(T(size)) ? size : part), z.real(), z.imag(), actual, part);
    }
  }
}

#define FUNCTION(name, bound, inputs) measure(#name, bound, inputs, [](auto z, auto) { return std::name(z); })

template <class T> void all_functions() {
  std::vector<Operands<T>> everywhere, moderate, products;
  for (auto [x, y] : input_pairs<T>(10, 10)) everywhere.push_back({{x, y}, {}});
  const auto near = [](long double range) {
    return std::complex<T>(random_between(-range, range), random_between(-range, range));
  };
  constexpr int half_range = std::numeric_limits<T>::max_exponent / 2;
  for (int i = 0; i < samples; ++i) {
    moderate.push_back({near(3), near(2)});
    products.push_back(
        {near(random_scale(-half_range, half_range - 2)), near(random_scale(-half_range, half_range - 2))});
  }
  FUNCTION(abs, 4, everywhere);
  FUNCTION(arg, 6, everywhere);
  FUNCTION(proj, 0, everywhere);
  FUNCTION(sqrt, 4, everywhere);
  FUNCTION(exp, 6, everywhere);
  FUNCTION(log, 6, everywhere);
  FUNCTION(sin, 8, everywhere);
  FUNCTION(cos, 8, everywhere);
  FUNCTION(tan, 12, everywhere);
  FUNCTION(sinh, 8, everywhere);
  FUNCTION(cosh, 8, everywhere);
  FUNCTION(tanh, 12, everywhere);
  FUNCTION(asin, 8, everywhere);
  FUNCTION(acos, 8, everywhere);
  FUNCTION(atan, 8, everywhere);
  FUNCTION(asinh, 8, everywhere);
  FUNCTION(acosh, 8, everywhere);
  FUNCTION(atanh, 8, everywhere);
  measure("pow", 64, moderate, [](auto z, auto w) { return std::pow(z, w); });
  measure("product", 4, products, [](auto z, auto w) { return z * w; });
  measure("quotient", 6, products, [](auto z, auto w) { return z / w; });

  const T infinity = std::numeric_limits<T>::infinity(), huge = std::numeric_limits<T>::max();
  const std::vector<Operands<T>> infinite_products = {{{infinity, infinity}, {1, 0}}, {{1, 2}, {infinity, NAN}}};
  const std::vector<Operands<T>> extreme_quotients = {
      {{1, 2}, {0, 0}}, {{1, 2}, {infinity, infinity}}, {{infinity, NAN}, {1, 2}}, {{huge, huge}, {huge, -huge}}};
  measure("infinite product", 0, infinite_products, [](auto z, auto w) { return z * w; });
  measure("extreme quotient", 1, extreme_quotients, [](auto z, auto w) { return z / w; });
}

int main() {
  all_functions<float>();
  all_functions<double>();
  return failures != 0;
}
