// A macro names this header, so its attributes are found only after a first parse.
#pragma once

#include <sycl/sycl.hpp>

#define THIRTY_TWO_WIDE [[sycl::reqd_work_group_size(32)]]

template <int Size> struct Before {
  [[sycl::reqd_work_group_size(Size), sycl::vec_type_hint(float)]] void operator()(sycl::nd_item<1> /*item*/) const {}
};
