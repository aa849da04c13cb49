// The SYCL 2020 API.
#pragma once

#include <sycl/detail/builtins.hpp>
