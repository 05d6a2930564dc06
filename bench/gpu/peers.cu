/* Hand-written CUDA for some of the benchmarks.  peers.c launches these.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define KERNEL extern "C" __global__ void __launch_bounds__ (256)

static __device__ size_t
global_thread ()
{
  return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

KERNEL
copy (size_t n, float *__restrict__ out, const float *__restrict__ in)
{
  size_t i = 4 * global_thread ();
  if (i + 4 <= n)
    *(float4 *)(out + i) = *(const float4 *)(in + i);
  else
    for (; i < n; i++)
      out[i] = in[i];
}

KERNEL
triad (size_t n, double *__restrict__ a, const double *__restrict__ b,
       const double *__restrict__ c, double scale)
{
  size_t i = 2 * global_thread ();
  if (i + 2 <= n)
    {
      double2 x = *(const double2 *)(b + i), y = *(const double2 *)(c + i);
      *(double2 *)(a + i) = { x.x + scale * y.x, x.y + scale * y.y };
    }
  else if (i < n)
    a[i] = b[i] + scale * c[i];
}

template <bool is_max>
static __device__ float
across_warp (float value)
{
  for (int step = 16; step; step /= 2)
    {
      float other = __shfl_xor_sync (~0U, value, step);
      value = is_max ? fmaxf (value, other) : value + other;
    }
  return value;
}

template <bool is_max>
static __device__ float
across_block (float value)
{
  __shared__ float parts[8];
  value = across_warp<is_max> (value);
  if (threadIdx.x % 32 == 0)
    parts[threadIdx.x / 32] = value;
  __syncthreads ();
  int lane = threadIdx.x % 32;
  return across_warp<is_max> (lane < 8 || is_max ? parts[lane % 8] : 0);
}

KERNEL
sum (size_t n, const float *__restrict__ in, float *total)
{
  float mine = global_thread () < n % 4 ? in[n - 1 - global_thread ()] : 0;
#pragma unroll 4
  for (size_t i = global_thread (); i < n / 4; i += gridDim.x * 256)
    {
      float4 four = ((const float4 *)in)[i];
      mine += (four.x + four.y) + (four.z + four.w);
    }
  mine = across_block<false> (mine);
  if (threadIdx.x == 0)
    atomicAdd (total, mine);
}

/* A block moves 64 by 64 elements, through a padded tile.  */
KERNEL
transpose (int rows, int cols, float *__restrict__ out,
           const float *__restrict__ in)
{
  __shared__ float tile[64][65];
  int x = threadIdx.x % 64, top = blockIdx.y * 64, left = blockIdx.x * 64;
#pragma unroll
  for (int step = 0, y = threadIdx.x / 64; step < 16; step++, y += 4)
    if (top + y < rows && left + x < cols)
      tile[y][x] = in[(top + y) * cols + left + x];
  __syncthreads ();
#pragma unroll
  for (int step = 0, y = threadIdx.x / 64; step < 16; step++, y += 4)
    if (left + y < cols && top + x < rows)
      out[(left + y) * rows + top + x] = tile[x][y];
}

/* A block holds a row of up to 4,096 in its registers.  */
KERNEL
fastsoftmax (int cols, float *__restrict__ out, const float *__restrict__ in)
{
  float values[16], top = -INFINITY, total = 0;
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < 16; k++, i += 256)
    {
      values[k] = i < cols ? in[blockIdx.x * cols + i] : -INFINITY;
      top = fmaxf (top, values[k]);
    }
  top = across_block<true> (top);
#pragma unroll
  for (int k = 0; k < 16; k++)
    total += values[k] = expf (values[k] - top);
  float scale = 1 / across_block<false> (total);
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < 16; k++, i += 256)
    if (i < cols)
      out[blockIdx.x * cols + i] = values[k] * scale;
}

/* A thread goes down four rows.  */
KERNEL
jacobi (int n, const double *__restrict__ grid, double *__restrict__ next)
{
  int j = global_thread ();
  if (j < 1 || j >= n - 1)
    return;
#pragma unroll
  for (int step = 0, i = 1 + 4 * blockIdx.y; step < 4; step++, i++)
    if (i < n - 1)
      next[i * n + j] = 0.25
                        * (grid[(i - 1) * n + j] + grid[(i + 1) * n + j]
                           + grid[i * n + j - 1] + grid[i * n + j + 1]);
}

/* A warp takes a row.  Unlike the C, it reorders the sum.  */
KERNEL
matvec (int rows, int cols, float *__restrict__ y, const float *__restrict__ a,
        const float *__restrict__ x)
{
  int i = global_thread () / 32;
  if (i >= rows)
    return;
  float mine = 0;
#pragma unroll 8
  for (int j = threadIdx.x % 32; j < cols; j += 32)
    mine += a[i * cols + j] * x[j];
  mine = across_warp<false> (mine);
  if (threadIdx.x % 32 == 0)
    y[i] = mine;
}

/* A block makes 128 by 128 elements, and a thread 8 by 8, in four squares.
   The next tiles are loaded while these are used.  128 divides N.  */
KERNEL
sgemm (int n, float *__restrict__ c, const float *__restrict__ a,
       const float *__restrict__ b)
{
  __shared__ __align__ (16) float left[2][8][132], right[2][8][128];
  int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4;
  a += (blockIdx.y * 128 + t / 2) * n + t % 2 * 4;
  b += t / 32 * n + blockIdx.x * 128 + t % 32 * 4;
  float sums[8][8] = {};
  float4 next_a = *(const float4 *)a, next_b = *(const float4 *)b;
  for (int tile = 8, side = 0; tile <= n; tile += 8, side ^= 1)
    {
      for (int k = 0; k < 4; k++)
        left[side][t % 2 * 4 + k][t / 2] = (&next_a.x)[k];
      *(float4 *)&right[side][t / 32][t % 32 * 4] = next_b;
      __syncthreads ();
      if (tile < n)
        {
          next_a = *(const float4 *)(a + tile);
          next_b = *(const float4 *)(b + tile * n);
        }
#pragma unroll
      for (int k = 0; k < 8; k++)
        for (int i = 0; i < 8; i++)
          for (int j = 0; j < 8; j++)
            sums[i][j] += left[side][k][y + i / 4 * 64 + i % 4]
                          * right[side][k][x + j / 4 * 64 + j % 4];
    }
  c += (blockIdx.y * 128 + y) * n + blockIdx.x * 128 + x;
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j += 4)
      *(float4 *)&c[(i / 4 * 64 + i % 4) * n + j * 16]
          = { sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3] };
}
