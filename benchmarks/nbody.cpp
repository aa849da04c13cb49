#include "workloads/nbody.hpp"

#include "harness.hpp"

int main() { return harness::measure<workloads::nbody>("N-body, 8192", 8192); }
