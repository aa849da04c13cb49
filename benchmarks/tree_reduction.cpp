#include "workloads/tree_reduction.hpp"

#include "harness.hpp"

int main() { return harness::measure<workloads::tree_reduction>("Tree reduction with barriers, 2^24 ints", 1 << 24); }
