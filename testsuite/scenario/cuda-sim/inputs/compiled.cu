/* Kernels for nvcc or clang to compile, with no CUDA header.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define DEVICE __attribute__ ((device))
#define KERNEL extern "C" __attribute__ ((global)) void
#define SHARED __attribute__ ((shared))

#ifdef __clang__
#include <__clang_cuda_builtin_vars.h>
#define __syncthreads_count __nvvm_bar0_popc
#define __shfl_down_sync(m, v, n) __nvvm_shfl_sync_down_i32 (m, v, n, 31)
#define __shfl_up_sync(m, v, n) __nvvm_shfl_sync_up_i32 (m, v, n, 0)
#define __shfl_xor_sync(m, v, n) __nvvm_shfl_sync_bfly_i32 (m, v, n, 31)
#define __shfl_sync(m, v, n) __nvvm_shfl_sync_idx_i32 (m, v, n, 31)
#define __ballot_sync __nvvm_vote_ballot_sync
#define atomicAdd __nvvm_atom_add_gen_i
#define atomicMax __nvvm_atom_max_gen_i
#endif

#include "probes.h"

KERNEL
probes (u64 *out, const u64 *in)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  probe (out + i * PROBES, in[2 * i], in[2 * i + 1]);
}

/* Of a 64 by 64 matrix, by blocks of 16 by 16.  */
KERNEL
square (int *out, const int *__restrict__ in)
{
  SHARED int left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y, sum = 0;
  int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  for (int tile = 0; tile < 64; tile += 16)
    {
      left[y][x] = in[row * 64 + tile + x];
      right[y][x] = in[(tile + y) * 64 + column];
      __syncthreads ();
      for (int k = 0; k < 16; k++)
        sum += left[y][k] * right[k][x];
      __syncthreads ();
    }
  out[row * 64 + column] = sum;
}

struct __attribute__ ((aligned (16))) quad
{
  int a, b, c, d;
};

/* Finds the sum, the greatest first of four, and how many of those are odd. */
KERNEL
totals (int *out, const quad *in)
{
  quad mine = in[blockIdx.x * blockDim.x + threadIdx.x];
  int sum = mine.a + mine.b + mine.c + mine.d;
  for (int step = 16; step; step /= 2)
    sum += __shfl_down_sync (~0U, sum, step);
  int odd = __syncthreads_count (mine.a & 1);
  if (threadIdx.x % 32 == 0)
    atomicAdd (&out[0], sum);
  atomicMax (&out[1], mine.a);
  if (threadIdx.x == 0)
    atomicAdd (&out[2], odd);
}

/* For one warp.  */
KERNEL
exchanges (int *out, const int *in)
{
  int lane = threadIdx.x, value = in[lane];
  for (int i = 0; i < lane % 3; i++)
    out[128 + lane] += value;
  out[lane] = __shfl_up_sync (~0U, value, 3);
  out[32 + lane] = __shfl_xor_sync (~0U, value, 5);
  out[64 + lane] = __shfl_sync (~0U, value, 7 * lane);
  out[96 + lane] = __ballot_sync (~0U, value & 1);
}
