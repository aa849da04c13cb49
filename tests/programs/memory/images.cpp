// Images work on the host and in host tasks, and a kernel's accessor throws.
#include "../check.hpp"

#include <cstdint>

template <class T> bool same(const sycl::vec<T, 4> &left, const sycl::vec<T, 4> &right) {
  return sycl::all(left == right);
}

void unsampled(sycl::queue &queue) {
  std::uint8_t pixels[2][12] = {};
  {
    sycl::unsampled_image<2> image(pixels, sycl::image_format::b8g8r8a8_unorm, {2, 2}, sycl::range(12));
    CHECK(image.size() == 4 && image.byte_size() == sizeof pixels && image.get_pitch()[0] == 12);
    queue.submit([&](sycl::handler &group) {
      const auto writer =
          image.get_access<sycl::float4, sycl::access_mode::write, sycl::image_target::host_task>(group);
      group.host_task([=] { writer.write(sycl::int2(1, 1), sycl::float4(1, 0.2f, 0, 3)); });
    });
    const sycl::host_unsampled_image_accessor<const sycl::float4, 2> reader =
        image.get_host_access<sycl::float4, sycl::access_mode::read>();
    CHECK(same(reader.read(sycl::int2(1, 1)), sycl::float4(1, 0.2f, 0, 1)));

    const auto in_a_kernel = [&](sycl::handler &group) {
      const auto texture = image.get_access<const sycl::float4>(group);
      group.single_task([=] { (void)texture.read(sycl::int2(0, 0)); });
    };
    CHECK_THROWS(sycl::errc::feature_not_supported, queue.submit(in_a_kernel));
  }
  CHECK(pixels[1][4] == 0 && pixels[1][5] == 51 && pixels[1][6] == 255);

  sycl::unsampled_image<3> volume(sycl::image_format::r16b16g16a16_sfloat, {2, 3, 4});
  const sycl::half4 color(sycl::half(1.5f));
  volume.get_host_access<sycl::half4>().write(sycl::int4(1, 2, 3, 0), color);
  CHECK(same(volume.get_host_access<sycl::half4>().read(sycl::int4(1, 2, 3, 0)), color));
  const sycl::unsampled_image copy = volume;
  const std::hash<sycl::unsampled_image<3>> hash;
  CHECK(copy == volume && hash(copy) == hash(volume));
  CHECK_THROWS(sycl::errc::invalid,
               sycl::unsampled_image<2>(sycl::image_format::r8g8b8a8_sint, {2, 2}, sycl::range(7)));
}

void sampled() {
  const float pixels[2][4] = {{0, 2, 4, 8}, {4, 2, 0, 0}};
  const sycl::image_sampler sampler{sycl::addressing_mode::clamp_to_edge,
                                    sycl::coordinate_normalization_mode::unnormalized, sycl::filtering_mode::linear};
  sycl::sampled_image<1> image(pixels, sycl::image_format::r32g32b32a32_sfloat, sampler, 2);
  const sycl::host_sampled_image_accessor<const sycl::float4, 1> reader = image.get_host_access<sycl::float4>();
  CHECK(same(reader.read(0.75f), sycl::float4(1, 2, 3, 6)));
  CHECK(same(reader.read(9.0f), sycl::float4(4, 2, 0, 0)));
}

int main() {
  sycl::queue queue;
  unsampled(queue);
  sampled();
  return check::status();
}
