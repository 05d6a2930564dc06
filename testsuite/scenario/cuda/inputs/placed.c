/* Calls on resident arrays and on the caller's device pointers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "on-device.h"

int cuMemAllocManaged (void **, size_t, unsigned flags);
int cuCtxCreate_v2 (void **context, unsigned flags, int device);

/* Its second nest is declined if C overlaps A.  */
CUDA_KERNEL void
two_nests (long n, int *a, int *c)
{
  for (long i = 0; i < n; i++)
    a[i] += 1;
  long count = n - 1 + (a[0] < 0);
  for (long i = 0; i < count; i++)
    c[i] = a[i] + 1;
}

CUDA_KERNEL void
look_up (long n, int *y)
{
  static const int table[] = { 7, 8, 9, 10 };
  for (long i = 0; i < n; i++)
    y[i] = table[y[i] & 3];
}

struct vector
{
  long n;
  int *items;
};

CUDA_KERNEL void
bump_vector (const struct vector *v)
{
  for (long i = 0; i < v->n; i++)
    v->items[i] += 1;
}

CUDA_KERNEL void
bump_rows (long rows, long n, int **a)
{
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < n; j++)
      a[i][j] += 1;
}

CUDA_KERNEL void
smooth (int steps, long n, int *a, int *b)
{
  for (int step = 0; step < steps; step++)
    {
      for (long i = 1; i < n - 1; i++)
        b[i] = (a[i - 1] + a[i + 1]) / 2;
      for (long i = 1; i < n - 1; i++)
        a[i] = b[i];
    }
}

CUDA_KERNEL void
exact_exp (long n, float *a)
{
  for (long i = 0; i < n; i++)
    a[i] = expf (a[i]);
}

CUDA_KERNEL void
exact_gamma (long n, float *a)
{
  for (long i = 0; i < n; i++)
    a[i] = tgammaf (a[i] + 1);
}

CUDA_KERNEL void
checked_bump (long n, int *a)
{
  for (long i = 0; i < n; i++)
    {
      if (a[i] >= 0)
        davit_print ("saw %d", a[i]);
      davit_assert (a[i] != -2);
      a[i] += 1;
    }
}

struct totals
{
  unsigned flag : 1, count : 20;
  long sum;
  struct vector last;
};

/* None of this but the loop is in the region.  */
CUDA_KERNEL int *
around_loop (const struct vector *v, struct totals *totals, int *copy)
{
  long n = v->n, sum = 0;
  int *items = v->items;
  memset (items, 0, 2 * sizeof *items);
  items[0] = items[3];
  for (long i = 0; i < n; i++)
    sum += items[i];
  totals->sum = sum;
  totals->count += 1;
  totals->last = *v;
  return memcpy (copy, items, n * sizeof *items);
}

DAVIT_KERNEL_WITH ("cpu") long sum (long n, const int *a)
{
  long total = 0;
  for (long i = 0; i < n; i++)
    total += a[i];
  return total;
}

/* Device pointers.  */

static void
tiny (void)
{
  int *y = counting_on_device (), *x = counting_on_device ();
  for (int call = 0; call < 10; call++)
    add (2, y, x);
  EXPECT (fetched (y)[1] == 11);
}

static void
mixed (void)
{
  int *y = counting_on_device ();
  add (N, y, counting (N));
  look_up (N, y);
  EXPECT (fetched (y)[0] == 7 && fetched (y)[N - 1] == 9);
}

/* The program's copy has not run when the kernel is called.  */
static void
ordered (void)
{
  int *y = counting_on_device (), *x = counting_on_device ();
  void *zeros;
  CUDA (cuMemHostAlloc (&zeros, BYTES, 0));
  memset (zeros, 0, BYTES);
  CUDA (cuMemcpyHtoDAsync_v2 (y, zeros, BYTES, NULL));
  add (N, y, x);
  EXPECT (is_line (fetched (y), N, 1, 0));
}

static void
in_structs (void)
{
  struct vector v = { N, counting_on_device () };
  bump_vector (&v);
  bump_vector (cuda_array (&v, sizeof v));
  EXPECT (is_line (fetched (v.items), N, 1, 2));
}

static void
outside (void)
{
  struct vector v = { N, counting_on_device () };
  struct totals totals = { .flag = 1, .count = 4 };
  struct totals *remote = cuda_array (&totals, sizeof totals);
  int *copy = counting_on_device ();
  EXPECT (around_loop (cuda_array (&v, sizeof v), remote, copy) == copy);
  CUDA (cuMemcpyDtoH_v2 (&totals, remote, sizeof totals));
  EXPECT (totals.flag && totals.count == 5 && totals.last.items == v.items);
  EXPECT (totals.sum == N * (N - 1) / 2 + 2 && fetched (copy)[0] == 3);
}

static void
declined (void)
{
  int *a = counting_on_device ();
  two_nests (N, a, a + 1);
  EXPECT (is_line (fetched (a), N, 1, 1));
}

static void
managed (void)
{
  void *a;
  cuda_start (0);
  CUDA (cuMemAllocManaged (&a, BYTES, 1));
  memset (a, 0, BYTES);
  add (N, a, counting (N));
  exact_gamma (1, a);
  EXPECT (*(float *)a == 1 && ((int *)a)[N - 1] == N - 1);
}

static void
libm (void)
{
  exact_exp (N, (float *)counting_on_device ());
}

static void
scattered (void)
{
  bump_rows (2, N, (int *[]){ counting_on_device (), counting (N) });
}

static void
second_gpu (void)
{
  cuda_start (1);
  int *y = cuda_array (counting (N), BYTES);
  cuda_start (0);
  add (N, y, counting (N));
  cuda_start (1);
  EXPECT (is_line (fetched (y), N, 2, 0));
}

static void
two_gpus (void)
{
  cuda_start (1);
  int *y = cuda_array (NULL, BYTES);
  add (N, y, counting_on_device ());
}

static void
own_context (void)
{
  void *context;
  CUDA (cuInit (0));
  CUDA (cuCtxCreate_v2 (&context, 0, 0));
  add (N, cuda_array (NULL, BYTES), counting (N));
}

/* Messages.  */

static void
messages (void)
{
  int a[100];
  memset (a, -1, sizeof a);
  a[70] = 42;
  checked_bump (100, a);
  EXPECT (a[70] == 43);
}

static void
many_messages (void)
{
  checked_bump (5 * N, counting (5 * N));
}

static void
assertion (void)
{
  int a[100];
  memset (a, -1, sizeof a);
  a[70] = -2;
  checked_bump (100, a);
}

/* Resident arrays.  */

static int *
counting_resident (void)
{
  int *a = counting (N);
  EXPECT (davit_enter_data (a, BYTES));
  return a;
}

static void
stencil (void)
{
  int *a = counting_resident (), *b = counting_resident ();
  smooth (64, N, a, b);
  davit_exit_data (b, BYTES);
  davit_exit_data (a, BYTES);
  EXPECT (is_line (a, N, 1, 0));
}

static void
steps (void)
{
  int *y = counting_resident (), *x = counting_resident ();
  for (int step = 0; step < 20; step++)
    add (N, y, x);
  davit_exit_data (x, BYTES);
  davit_exit_data (y, BYTES);
  EXPECT (is_line (y, N, 21, 0));
}

/* The call of getpid keeps the outer loop from being a region.  */
KERNEL void
step_with_edges (long steps, long n, int *a)
{
  for (long step = 0; step < steps && getpid (); step++)
    {
      a[0] = a[1000];
      for (long i = 1000; i < n; i += 1000)
        a[i] += 1;
    }
}

static void
edges (void)
{
  const long n = 1000 * N;
  int *a = counting (n);
  EXPECT (davit_enter_data (a, n * sizeof *a));
  step_with_edges (10, n, a);
  davit_exit_data (a, n * sizeof *a);
  EXPECT (a[0] == 1009 && a[1000] == 1010);
}

/* The first calls of `sum' close its gate, and give it credit.  */
static void
small_calls (void)
{
  int *y = counting (N), *other = counting (N);
  EXPECT (sum (2, y) + sum (N, y) + sum (N, y) > 0);
  EXPECT (davit_enter_data (y, BYTES) && davit_enter_data (other, BYTES));
  add (N, other, counting (N));
  for (int round = 2; round < 5; round++)
    {
      add (N, y, counting (N));
      EXPECT (sum (2, y) == round && sum (N, y) == round * N * (N - 1) / 2);
    }
}

static void
declined_resident (void)
{
  int *a = counting_resident ();
  two_nests (N, a, a + 1);
  add (N, a, counting (N));
  davit_update_host (a, BYTES);
  EXPECT (is_line (a, N, 2, 1));
  add (N, a, counting (N));
  two_nests (N, a, a + 1);
  davit_exit_data (a, BYTES);
  EXPECT (is_line (a, N, 1, 2));
}

static void
refused (void)
{
  int *a = counting (2 * N);
  EXPECT (davit_enter_data (a, BYTES));
  EXPECT (!davit_enter_data (a + 1, BYTES) && !davit_enter_data (a + N, 0));
  EXPECT (!davit_enter_data (a + N, 2 * BYTES));
  davit_exit_data (a + 1, BYTES);
  add (N, a, counting (N));
  davit_exit_data (a, BYTES);
  EXPECT (is_line (a, N, 2, 0));
}

static void
not_entered (void)
{
  int *y = counting (N);
  EXPECT (!davit_enter_data (y, BYTES));
  add (N, y, counting (N));
  davit_update_host (y, BYTES);
  davit_update_device (y, BYTES);
  davit_exit_data (y, BYTES);
  EXPECT (is_line (y, N, 2, 0));
}

MAIN (CASE (tiny), CASE (mixed), CASE (ordered), CASE (in_structs),
      CASE (outside), CASE (edges), CASE (declined), CASE (managed),
      CASE (libm), CASE (scattered), CASE (second_gpu), CASE (two_gpus),
      CASE (own_context), CASE (messages), CASE (many_messages),
      CASE (assertion), CASE (steps), CASE (stencil), CASE (small_calls),
      CASE (declined_resident), CASE (refused), CASE (not_entered))
