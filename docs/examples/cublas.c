/* cuBLAS and the CUDA runtime on OpenACC's data and queues. It needs a GPU.

   acc-gcc -O2 -g cublas.c -I$CUDA_HOME/include -L$CUDA_HOME/lib64 \
       -lcublas -lcudart -o cublas && ./cublas */

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 20 };
static double x[N], y[N];

static void require(int condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

static void expect_multiple_of_x(double factor, const char* what) {
  for (int i = 0; i < N; i++) require(y[i] == factor * i, what);
  printf("%s: ok\n", what);
}

/* y += x, in the handle's stream. */
static void add(cublasHandle_t blas) {
  const double one = 1;
#pragma acc host_data use_device(x, y)
  require(cublasDaxpy(blas, N, &one, x, 1, y, 1) == CUBLAS_STATUS_SUCCESS,
          "cublasDaxpy");
}

/* y = 2 * (x + x). The stream orders the three steps; the host waits for none.
 */
static void compute_on_queue(cublasHandle_t blas, int queue) {
  require(cublasSetStream(blas, acc_get_cuda_stream(queue)) ==
              CUBLAS_STATUS_SUCCESS,
          "cublasSetStream");
#pragma acc parallel loop present(x, y) async(queue)
  for (int i = 0; i < N; i++) y[i] = x[i];
  add(blas);
#pragma acc parallel loop present(y) async(queue)
  for (int i = 0; i < N; i++) y[i] *= 2;
}

int main(void) {
  for (int i = 0; i < N; i++) x[i] = y[i] = i;
#pragma acc enter data copyin(x, y)
  cublasHandle_t blas;
  require(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS, "cublasCreate");

  /* A synchronous update runs after the work in CUDA's default stream. */
  add(blas);
#pragma acc update self(y)
  expect_multiple_of_x(2, "host_data in the default stream");

  compute_on_queue(blas, 1);
#pragma acc update self(y) async(1)
#pragma acc wait(1)
  expect_multiple_of_x(4, "acc_get_cuda_stream");

  /* A stream that the program owns, and waits for through CUDA alone. */
  cudaStream_t stream;
  require(
      cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess,
      "cudaStreamCreate");
  acc_set_cuda_stream(2, stream);
  require(acc_get_cuda_stream(2) == stream, "queue 2 uses the stream");
  compute_on_queue(blas, 2);
  add(blas);
  require(cudaMemcpyAsync(y, acc_deviceptr(y), sizeof y, cudaMemcpyDeviceToHost,
                          stream) == cudaSuccess,
          "cudaMemcpyAsync");
  require(cudaStreamSynchronize(stream) == cudaSuccess,
          "cudaStreamSynchronize");
  expect_multiple_of_x(5, "acc_set_cuda_stream");

#pragma acc wait(2)
  cublasDestroy(blas);
#pragma acc exit data delete(x, y)
}
