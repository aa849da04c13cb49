// Kernels whose data decides what they touch.
#pragma once

#include "harness.hpp"

namespace twins {

constexpr int group_size = 256;

// Each work-group counts in local memory, and then adds its counts to the result.
struct histogram {
  static constexpr const char *label = "Histogram, 2^25 values";
  static constexpr int count = 1 << 25, bins = group_size, groups = 2048;
  std::vector<int> host_in = random_values<int>(count, 1, 0, bins - 1);
  array<int> in{host_in}, counts{bins};

  bool correct() const {
    std::vector<int> expected(bins);
    for (const int value : host_in) ++expected[value];
    return counts.read() == expected;
  }
};

// Compressed rows of 16 to 112 entries near the diagonal. A sub-group takes each.
struct sparse_product {
  static constexpr const char *label = "Sparse matrix times vector, 2^18 rows";
  static constexpr int rows = 1 << 18, lanes = 32;
  std::vector<int> host_starts = row_starts(), host_columns = banded_columns();
  std::vector<float> host_values = random_values<float>(host_columns.size(), 4), host_x = random_values<float>(rows, 5);
  array<int> starts{host_starts}, columns{host_columns};
  array<float> values{host_values}, x{host_x}, y{rows};

  static std::vector<int> row_starts() {
    std::vector<int> result{0};
    for (const int length : random_values<int>(rows, 2, 16, 112)) result.push_back(result.back() + length);
    return result;
  }

  std::vector<int> banded_columns() const {
    std::vector<int> result = random_values<int>(host_starts.back(), 3, 0, 1024);
    for (int row = 0; row < rows; ++row)
      for (int j = host_starts[row]; j < host_starts[row + 1]; ++j) result[j] = (result[j] + row) % rows;
    return result;
  }

  bool correct() const {
    return holds_for_samples(rows, [&, got = y.read()](int row) {
      double sum = 0;
      for (int j = host_starts[row]; j < host_starts[row + 1]; ++j) sum += host_values[j] * host_x[host_columns[j]];
      return near(got[row], sum, 1e-3);
    });
  }
};

struct search {
  static constexpr const char *label = "Binary search, 2^22 keys in 2^20";
  static constexpr int count = 1 << 22, length = 1 << 20;
  std::vector<float> host_table = sorted(), host_keys = random_values<float>(count, 7);
  array<float> table{host_table}, keys{host_keys};
  array<int> places{count};

  static std::vector<float> sorted() {
    std::vector<float> result = random_values<float>(length, 6);
    std::sort(result.begin(), result.end());
    return result;
  }

  bool correct() const {
    return holds_for_samples(count, [&, got = places.read()](int i) {
      return got[i] == std::lower_bound(host_table.begin(), host_table.end(), host_keys[i]) - host_table.begin();
    });
  }
};

// One launch for each of the network's 210 steps. Its work does not depend on the order of the keys.
struct bitonic_sort {
  static constexpr const char *label = "Bitonic sort, 2^20 keys";
  static constexpr int count = 1 << 20, pairs = count / 2;
  std::vector<int> host_keys = random_values<int>(count, 8, 0, 1e6);
  array<int> keys{host_keys};

  bool correct() {
    std::sort(host_keys.begin(), host_keys.end());
    return keys.read() == host_keys;
  }
};

} // namespace twins
