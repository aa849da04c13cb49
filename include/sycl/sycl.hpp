// The SYCL 2020 API.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/atomic/memory_model.hpp>
#include <sycl/index/item.hpp>
#include <sycl/index/nd_range.hpp>
#include <sycl/memory/multi_ptr.hpp>
#include <sycl/memory/span.hpp>
#include <sycl/error/async_handler.hpp>
#include <sycl/property/property_list.hpp>
#include <sycl/queue/command_group.hpp>
#include <sycl/atomic/atomic_ref.hpp>
#include <sycl/atomic/legacy_atomic.hpp>
#include <sycl/group/nd_item.hpp>
#include <sycl/group/reduce.hpp>
#include <sycl/group/scan.hpp>
#include <sycl/group/vote.hpp>
#include <sycl/builtin/common.hpp>
#include <sycl/builtin/geometric.hpp>
#include <sycl/builtin/integer.hpp>
#include <sycl/builtin/math.hpp>
#include <sycl/builtin/math_outputs.hpp>
#include <sycl/builtin/native.hpp>
#include <sycl/builtin/relational.hpp>
#include <sycl/vector/aliases.hpp>
