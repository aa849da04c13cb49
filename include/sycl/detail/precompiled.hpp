// What the driver precompiles.
#include <sycl/sycl.hpp>
