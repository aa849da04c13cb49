// cuBLAS between SYCL kernels: on an in-order queue's stream, and in a host task with a buffer.
#include "../../programs/check.hpp"

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

constexpr sycl::backend cuda = sycl::backend::ext_oneapi_cuda;
constexpr int side = 512, count = side * side;
constexpr float one = 1, zero = 0;

int main() {
  sycl::queue queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
  float *matrix = sycl::malloc_device<float>(count, queue), *square = sycl::malloc_shared<float>(count, queue);
  cublasHandle_t blas;
  CHECK(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS);
  const auto square_matrix = [=](cudaStream_t stream, float *result) {
    cublasSetStream(blas, stream);
    CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, matrix, side, matrix, side, &zero, result,
                      side) == CUBLAS_STATUS_SUCCESS);
  };

  queue.parallel_for(count, [=](std::size_t i) { matrix[i] = 2; });
  square_matrix(sycl::get_native<cuda>(queue), square);
  queue.parallel_for(count, [=](std::size_t i) { square[i] += 1; }).wait();
  CHECK_EQ(square[count - 1], 4.0f * side + 1);

  sycl::buffer<float> buffer(count);
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor result(buffer, group, sycl::write_only, sycl::no_init);
    group.host_task([=](sycl::interop_handle handle) {
      square_matrix(handle.get_native_queue<cuda>(), reinterpret_cast<float *>(handle.get_native_mem<cuda>(result)));
    });
  });
  CHECK_EQ(sycl::host_accessor(buffer)[count - 1], 4.0f * side);

  cublasDestroy(blas);
  sycl::free(matrix, queue);
  sycl::free(square, queue);
  return check::status();
}
#endif
