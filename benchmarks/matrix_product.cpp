#include "workloads/matrix_product.hpp"

#include "harness.hpp"

int main() { return harness::measure<workloads::matrix_product>("Tiled matrix product, 1024", 1024); }
