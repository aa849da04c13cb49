// Every way to list and select devices agrees with the others.
#include "../check.hpp"

#include <CL/sycl.hpp>

#include <algorithm>
#include <sstream>
#include <unordered_set>

using sycl::aspect;
using sycl::info::device_type;

struct refuse_all : sycl::device_selector {
  int operator()(const sycl::device &) const override { return -1; }
};

int main() {
  const cl::sycl::device device;
  const auto all = sycl::device::get_devices();
  CHECK_EQ(std::count(all.begin(), all.end(), device), 1);
  CHECK_EQ(std::unordered_set<sycl::device>(all.begin(), all.end()).size(), all.size());
  CHECK_EQ(sycl::device::get_devices(device_type::cpu).size() + sycl::device::get_devices(device_type::gpu).size(),
           all.size());
  CHECK(sycl::device::get_devices(device_type::host).empty());
  CHECK_EQ(device.is_gpu(), !sycl::device::get_devices(device_type::gpu).empty());

  std::size_t in_platforms = 0;
  for (const sycl::platform &platform : sycl::platform::get_platforms()) {
    CHECK_EQ(platform.get_devices(device_type::automatic).size(), 1);
    for (const sycl::device &member : platform.get_devices()) {
      CHECK(member.get_platform() == platform && member.get_backend() == platform.get_backend());
      ++in_platforms;
    }
  }
  CHECK_EQ(in_platforms, all.size());
  CHECK(sycl::platform() == device.get_platform());

  std::ostringstream name;
  name << device.get_backend();
  CHECK_EQ(name.str() == "ext_oneapi_native_cpu", device.is_cpu() && name.str() != "opencl");

  CHECK(sycl::device(sycl::default_selector_v) == device);
  CHECK(sycl::device(device.is_gpu() ? sycl::gpu_selector_v : sycl::cpu_selector_v) == device);
  CHECK(sycl::device(sycl::default_selector()) == device);
  CHECK(sycl::default_selector().select_device() == device);
  CHECK(sycl::device([&](const auto &candidate) { return candidate == all.back(); }) == all.back());
  CHECK(sycl::device(sycl::aspect_selector()) == device);
  CHECK(sycl::device(sycl::aspect_selector(aspect::fp64, aspect::atomic64)) == device);
  CHECK(sycl::device(sycl::aspect_selector<aspect::fp16>()) == device);

  CHECK_THROWS(sycl::errc::runtime, sycl::device{sycl::accelerator_selector_v});
  CHECK_THROWS(sycl::errc::runtime, sycl::platform{refuse_all()});
  CHECK_THROWS(sycl::errc::runtime, sycl::device{sycl::aspect_selector(aspect::custom)});
  CHECK_THROWS(sycl::errc::runtime, sycl::device{sycl::aspect_selector({aspect::fp16}, {aspect::fp64})});
  return check::status();
}
