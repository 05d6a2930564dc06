/* Stand-ins for some kernels, which use hand-written CUDA or NVIDIA's
   libraries.  The linker puts cuda_NAME or library_NAME in the kernel's place.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dlfcn.h>
#include <stdbool.h>

#include "cuda-api.h"
#include "gpu/place.h"

enum
{
  THREADS = 256,
  MAX_ARRAYS = 16,
  BLAS_AS_IS = 0,
  BLAS_TRANSPOSED = 1,
  BLAS_HALVES = 2,
  BLAS_BYTES = 3,
  BLAS_BFLOATS = 14
};

static struct
{
  const void *host;
  void *device;
} arrays[MAX_ARRAYS];
static int array_count;
static void *module;

static void *
on_device (const void *host)
{
  for (int i = 0; i < array_count; i++)
    if (arrays[i].host == host)
      return arrays[i].device;
  abort ();
}

void
place_start (void)
{
  cuda_start (0);
  module = cuda_load ("peers.ptx");
}

void
place_enter (char *data, size_t bytes)
{
  arrays[array_count].host = data;
  arrays[array_count++].device = cuda_array (data, bytes);
}

void
place_upload (char *data, size_t bytes)
{
  CUDA (cuMemcpyHtoD_v2 (on_device (data), data, bytes));
  CUDA (cuCtxSynchronize ());
}

void
place_download (char *data, size_t bytes)
{
  CUDA (cuMemcpyDtoH_v2 (data, on_device (data), bytes));
}

/* Hand-written CUDA.  */

#define ARRAY(host) (&(void *){ on_device (host) })
#define START(name, x, y, ...) start (name, x, y, (void *[]){ __VA_ARGS__ })
#define RUN(...) (START (__VA_ARGS__), CUDA (cuCtxSynchronize ()))

static void
start (const char *name, unsigned x, unsigned y, void **parameters)
{
  static void *kernel;
  if (!kernel)
    CUDA (cuModuleGetFunction (&kernel, module, name));
  CUDA (cuLaunchKernel (kernel, x, y, 1, THREADS, 1, 1, 0, NULL, parameters,
                        NULL));
}

static unsigned
pieces (size_t count, size_t size)
{
  return (count + size - 1) / size;
}

void
cuda_copy (size_t n, float *out, const float *in)
{
  RUN ("copy", pieces (n, 4 * THREADS), 1, &n, ARRAY (out), ARRAY (in));
}

void
cuda_triad (size_t n, double *a, const double *b, const double *c,
            double scale)
{
  RUN ("triad", pieces (n, 2 * THREADS), 1, &n, ARRAY (a), ARRAY (b),
       ARRAY (c), &scale);
}

float
cuda_sum (size_t n, const float *in)
{
  static void *total;
  float result;
  if (!total)
    total = cuda_array (NULL, sizeof result);
  CUDA (cuMemsetD8_v2 (total, 0, sizeof result));
  START ("sum", pieces (n, 128 * THREADS), 1, &n, ARRAY (in), &total);
  CUDA (cuMemcpyDtoH_v2 (&result, total, sizeof result));
  return result;
}

void
cuda_transpose (int rows, int cols, float *out, const float *in)
{
  RUN ("transpose", pieces (cols, 64), pieces (rows, 64), &rows, &cols,
       ARRAY (out), ARRAY (in));
}

void
cuda_fastsoftmax (int rows, int cols, float *out, const float *in)
{
  RUN ("fastsoftmax", rows, 1, &cols, ARRAY (out), ARRAY (in));
}

void
cuda_jacobi (int steps, int n, double *grid, double *next)
{
  for (int t = 0; t < steps; t++)
    START ("jacobi", pieces (n, THREADS), pieces (n, 4), &n,
           ARRAY (t % 2 ? next : grid), ARRAY (t % 2 ? grid : next));
  CUDA (cuCtxSynchronize ());
}

void
cuda_matvec (int rows, int cols, float *y, const float *a, const float *x)
{
  RUN ("matvec", pieces (rows, THREADS / 32), 1, &rows, &cols, ARRAY (y),
       ARRAY (a), ARRAY (x));
}

void
cuda_sgemm (int n, float *c, const float *a, const float *b)
{
  RUN ("sgemm", n / 128, n / 128, &n, ARRAY (c), ARRAY (a), ARRAY (b));
}

/* NVIDIA's libraries.  Unless it is asked to, cuBLAS does not use TF32.  */

typedef int gemm_function (void *, int, int, int, int, int, const void *,
                           const void *, int, const void *, int, const void *,
                           void *, int);
typedef int mixed_gemm_function (void *, int, int, int, int, int, const void *,
                                 const void *, int, int, const void *, int,
                                 int, const void *, void *, int, int, int,
                                 int);
typedef int gemv_function (void *, int, int, int, const void *, const void *,
                           int, const void *, int, const void *, void *, int);

static void *blas_handle;

static void *
blas_function (const char *name)
{
  static const char *const paths[]
      = { "libcublas.so", "/usr/local/cuda/lib64/libcublas.so",
          "libcublas.so.13", "libcublas.so.12" };
  static void *library;
  for (size_t i = 0; !library && i < sizeof paths / sizeof *paths; i++)
    library = dlopen (paths[i], RTLD_LAZY);
  cuda_check (!library, "loading cuBLAS");
  if (!blas_handle)
    cuda_check (
        ((int (*) (void **))dlsym (library, "cublasCreate_v2")) (&blas_handle),
        "starting cuBLAS");
  return dlsym (library, name);
}

/* cuBLAS stores by columns, so it is given B and A.  */
static void
multiply (const char *name, int n, void *c, const void *a, const void *b,
          const void *one)
{
  gemm_function *gemm = blas_function (name);
  CUDA (gemm (blas_handle, BLAS_AS_IS, BLAS_AS_IS, n, n, n, one, on_device (b),
              n, on_device (a), n, &(double){ 0 }, on_device (c), n));
  CUDA (cuCtxSynchronize ());
}

void
library_sgemm (int n, float *c, const float *a, const float *b)
{
  multiply ("cublasSgemm_v2", n, c, a, b, &(float){ 1 });
}

void
library_dgemm (int n, double *c, const double *a, const double *b)
{
  multiply ("cublasDgemm_v2", n, c, a, b, &(double){ 1 });
}

/* C = A times the transpose of B.  The types are cudaDataType's, and
   cublasComputeType_t's.  */
static void
multiply_narrow (int n, void *c, const void *a, const void *b, int type)
{
  enum
  {
    SINGLES = 0,
    WORDS = 10,
    IN_SINGLES = 68,
    IN_WORDS = 72,
    ANY_ALGORITHM = -1
  };
  bool is_whole = type == BLAS_BYTES;
  const void *one = is_whole ? (void *)&(int){ 1 } : &(float){ 1 };
  mixed_gemm_function *gemm = blas_function ("cublasGemmEx");
  CUDA (gemm (blas_handle, BLAS_TRANSPOSED, BLAS_AS_IS, n, n, n, one,
              on_device (b), type, n, on_device (a), type, n, &(int){ 0 },
              on_device (c), is_whole ? WORDS : SINGLES, n,
              is_whole ? IN_WORDS : IN_SINGLES, ANY_ALGORITHM));
  CUDA (cuCtxSynchronize ());
}

void
library_igemm (int n, void *c, const void *a, const void *b)
{
  multiply_narrow (n, c, a, b, BLAS_BYTES);
}

void
library_hgemm (int n, void *c, const void *a, const void *b)
{
  multiply_narrow (n, c, a, b, BLAS_HALVES);
}

void
library_bgemm (int n, void *c, const void *a, const void *b)
{
  multiply_narrow (n, c, a, b, BLAS_BFLOATS);
}

void
library_matvec (int rows, int cols, float *y, const float *a, const float *x)
{
  gemv_function *gemv = blas_function ("cublasSgemv_v2");
  CUDA (gemv (blas_handle, BLAS_TRANSPOSED, cols, rows, &(float){ 1 },
              on_device (a), cols, on_device (x), 1, &(float){ 0 },
              on_device (y), 1));
  CUDA (cuCtxSynchronize ());
}

void
library_copy (size_t n, float *out, const float *in)
{
  CUDA (cuMemcpyDtoD_v2 (on_device (out), on_device (in), n * sizeof *in));
  CUDA (cuCtxSynchronize ());
}
