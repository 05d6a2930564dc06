/* Updates that must happen exactly once, whichever call of the driver fails.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "cases.h"

enum
{
  N = 200,
  BYTES = N * sizeof (int),
  /* With it, an array takes three staging buffers.  */
  STRIDE = 12000
};

/* It updates arrays with and without holes, and a value that the host holds.
 */
KERNEL void
bump (long n, int *restrict dense, int *restrict sparse, long stride,
      int *restrict calls)
{
  for (long i = 0; i < n; i++)
    dense[i] += 1;
  *calls += dense[0] > 0;
  for (long i = 0; i < n * (*calls > 0); i++)
    sparse[i * stride] += 1;
}

static void
host (void)
{
  /* The download goes by address, so DENSE comes back first.  */
  int *dense = TEST_ZEROS (int, 2 * N + N * STRIDE), *sparse = dense + 2 * N;
  int calls = 0;
  bump (N, dense, sparse, STRIDE, &calls);
  EXPECT (is_line (dense, N, 0, 1) && calls == 1);
  for (long i = 0; i < N; i++)
    EXPECT (sparse[i * STRIDE] == 1 && sparse[i * STRIDE + 1] == 0);
}

/* Both nests are cut, and the second's results come back early.  */
static void
chunks (void)
{
  int *dense = counting (N), *other = counting (2 * N), calls = 0;
  bump (N, dense, other, 2, &calls);
  EXPECT (is_line (dense, N, 1, 1) && calls == 1);
  for (int i = 0; i < 2 * N; i++)
    EXPECT (other[i] == i + (i % 2 == 0));
}

static void
bump_resident (int times)
{
  int *dense = counting (N), *other = counting (N), calls = 0;
  davit_enter_data (dense, BYTES);
  for (int call = 0; call < times; call++)
    bump (N, dense, other, 1, &calls);
  davit_exit_data (dense, BYTES);
  EXPECT (is_line (dense, N, 1, times) && is_line (other, N, 1, times));
  EXPECT (calls == times);
}

/* The second call finds data that only the GPU has.  */
static void
resident (void)
{
  bump_resident (2);
}

MAIN (CASE (host), CASE (chunks), CASE (resident))
