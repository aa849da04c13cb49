// Kernels that compute much, branch apart, or follow indices.
#include "harness.hpp"
#include "workloads/mandelbrot.hpp"
#include "workloads/nbody.hpp"

#include <limits>
#include <numeric>

using namespace workloads;

// The prices of European call options.
template <template <class> class Array, class Real> struct black_scholes {
  sycl::queue &queue;
  std::size_t count;
  Array<Real> spots{queue, random_values<Real>(count, 1, 5, 30)};
  Array<Real> strikes{queue, random_values<Real>(count, 2, 1, 100)};
  Array<Real> years{queue, random_values<Real>(count, 3, 0.25, 10)};
  Array<Real> prices{queue, count};

  template <class T> static T price(T spot, T strike, T time) {
    const T rate = 0.02, volatility = 0.3, root_half = 0.70710678118654752;
    const auto normal = [=](T x) { return (1 + sycl::erf(x * root_half)) / 2; };
    const T spread = volatility * sycl::sqrt(time);
    const T distance = (sycl::log(spot / strike) + (rate + volatility * volatility / 2) * time) / spread;
    return spot * normal(distance) - strike * sycl::exp(-rate * time) * normal(distance - spread);
  }

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(
          count, [spot = spots.input(commands), strike = strikes.input(commands), time = years.input(commands),
                  out = prices.output(commands)](sycl::id<1> i) { out[i] = price(spot[i], strike[i], time[i]); });
    });
  }

  bool correct() const {
    return matches(prices.read(), 1e4 * std::numeric_limits<Real>::epsilon(),
                   [spot = spots.read(), strike = strikes.read(), time = years.read()](std::size_t i) {
                     return price<double>(spot[i], strike[i], time[i]);
                   });
  }
};

template <template <class> class Array, class Real> struct waves {
  sycl::queue &queue;
  std::size_t count;
  Array<Real> angles{queue, random_values<Real>(count, 1, 0.1, 10)};
  Array<Real> heights{queue, count};

  template <class T> static T height(T x) {
    return sycl::sin(x) * sycl::pow(x, T(0.75)) + sycl::tanh(sycl::cos(2 * x)) + sycl::atan(x);
  }

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(count, [in = angles.input(commands), out = heights.output(commands)](sycl::id<1> i) {
        out[i] = height(in[i]);
      });
    });
  }

  bool correct() const {
    return matches(heights.read(), 200 * std::numeric_limits<Real>::epsilon(),
                   [in = angles.read()](std::size_t i) { return height<double>(in[i]); });
  }
};

template <template <class> class Array> using float_black_scholes = black_scholes<Array, float>;
template <template <class> class Array> using double_black_scholes = black_scholes<Array, double>;
template <template <class> class Array> using float_waves = waves<Array, float>;
template <template <class> class Array> using double_waves = waves<Array, double>;

// Rows of 1 to 31 values, in compressed form.
template <template <class> class Array> struct sparse_rows {
  static std::vector<int> row_starts(std::size_t rows) {
    std::vector<int> starts = random_values<int>(rows + 1, 1, 1, 32);
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
    return starts;
  }

  sycl::queue &queue;
  std::size_t rows;
  Array<int> starts{queue, row_starts(rows)};
  std::size_t filled = starts.read().back();
  Array<int> columns{queue, random_values<int>(filled, 2, 0, rows)};
  Array<float> values{queue, random_values<float>(filled, 3)};
  Array<float> vector{queue, random_values<float>(rows, 4)};
  Array<float> product{queue, rows};

  template <class Indices, class Values>
  static float at(const Indices &start, const Indices &column, const Values &a, const Values &x, std::size_t row) {
    float sum = 0;
    for (int i = start[row]; i < start[row + 1]; ++i) sum += a[i] * x[column[i]];
    return sum;
  }

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(rows,
                            [start = starts.input(commands), column = columns.input(commands),
                             a = values.input(commands), x = vector.input(commands),
                             y = product.output(commands)](std::size_t row) { y[row] = at(start, column, a, x, row); });
    });
  }

  bool correct() const {
    return matches(product.read(), 1e-5,
                   [start = starts.read(), column = columns.read(), a = values.read(),
                    x = vector.read()](std::size_t row) { return at(start, column, a, x, row); });
  }
};

template <template <class> class Array> struct binary_search {
  static std::vector<int> multiples_of_three(std::size_t count) {
    std::vector<int> multiples(count);
    for (std::size_t i = 0; i < count; ++i) multiples[i] = 3 * i;
    return multiples;
  }

  sycl::queue &queue;
  std::size_t count;
  Array<int> sorted{queue, multiples_of_three(count)};
  Array<int> wanted{queue, random_values<int>(count, 1, 0, 3 * (count - 1))};
  Array<int> places{queue, count};

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(count, [keys = sorted.input(commands), in = wanted.input(commands),
                                    out = places.output(commands), n = int(count)](std::size_t i) {
        int low = 0, high = n;
        while (low < high) {
          const int middle = (low + high) / 2;
          if (keys[middle] < in[i])
            low = middle + 1;
          else
            high = middle;
        }
        out[i] = low;
      });
    });
  }

  bool correct() const {
    return matches(places.read(), 0, [in = wanted.read()](std::size_t i) { return (in[i] + 2) / 3; });
  }
};

// The number of coordinates is an argument.
template <template <class> class Array> struct nearest_centre {
  static constexpr int coordinates = 4, centre_count = 32;

  sycl::queue &queue;
  std::size_t count;
  Array<float> points{queue, random_values<float>(count * coordinates, 1)};
  Array<float> centres{queue, random_values<float>(centre_count * coordinates, 2)};
  Array<float> distances{queue, count};

  template <class Values> static float at(const Values &point, const Values &centre, int axes, int i) {
    float least = 1e30f;
    for (int candidate = 0; candidate < centre_count; ++candidate) {
      float square = 0;
      for (int axis = 0; axis < axes; ++axis) {
        const float difference = point[i * axes + axis] - centre[candidate * axes + axis];
        square += difference * difference;
      }
      if (square < least) least = square;
    }
    return least;
  }

  void run() {
    queue.submit([&](sycl::handler &commands) {
      commands.parallel_for(count, [point = points.input(commands), centre = centres.input(commands),
                                    out = distances.output(commands),
                                    axes = coordinates](std::size_t i) { out[i] = at(point, centre, axes, i); });
    });
  }

  bool correct() const {
    return matches(distances.read(), 1e-6, [point = points.read(), centre = centres.read()](std::size_t i) {
      return at(point, centre, coordinates, i);
    });
  }
};

int main() {
  return harness::measure_variants<float_black_scholes>("Black-Scholes, float", 1 << 15, 1 << 22) |
         harness::measure_variants<double_black_scholes>("Black-Scholes, double", 1 << 14, 1 << 21) |
         harness::measure_variants<float_waves>("Trigonometry and powers, float", 1 << 14, 1 << 21) |
         harness::measure_variants<double_waves>("Trigonometry and powers, double", 1 << 13, 1 << 20) |
         harness::measure_variants<nbody>("N-body", 512, 8192) |
         harness::measure_variants<mandelbrot>("Mandelbrot", 128, 1536) |
         harness::measure_variants<sparse_rows>("Sparse rows", 1 << 12, 1 << 19) |
         harness::measure_variants<binary_search>("Binary search", 1 << 12, 1 << 19) |
         harness::measure_variants<nearest_centre>("Nearest centre", 1 << 12, 1 << 19);
}
