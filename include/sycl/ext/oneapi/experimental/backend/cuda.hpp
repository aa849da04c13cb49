// DPC++ asks for this header for make_queue and its kin on CUDA. sycl.hpp has them all.
#pragma once

#include <sycl/sycl.hpp>
