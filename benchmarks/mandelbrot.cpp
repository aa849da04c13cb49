#include "workloads/mandelbrot.hpp"

#include "harness.hpp"

int main() { return harness::measure<workloads::mandelbrot>("Mandelbrot, 2048²", 2048); }
