// The names that these parts of SYCL 2020 had while they were oneAPI extensions.
#pragma once

#include <sycl/group/functional.hpp>
#include <sycl/group/sub_group.hpp>

namespace sycl::ext::oneapi {

using sycl::bit_and;
using sycl::bit_or;
using sycl::bit_xor;
using sycl::maximum;
using sycl::minimum;
using sycl::multiplies;
using sycl::plus;
using sycl::sub_group;

} // namespace sycl::ext::oneapi
