/* Resident arrays give the same results, wherever each call runs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=auto } */

#include <davit.h>
#include <string.h>

#include "test.h"

enum
{
  N = 3001,
  BYTES = N * sizeof (int)
};

/* Its hull sticks out of IN at both ends.
   { dg-report smooth cuda } */
KERNEL void
smooth (long n, int *out, const int *in)
{
  for (long i = 0; i < n; i++)
    out[i] = ((i & 1 ? in[i - 1] : 0) + (i % 3 == 2 ? in[i + 1] : 0)) % 1000
             + in[i] / 2;
}

/* { dg-report on_cpu calls.cuda==0 cuda_reason==gpu-off } */
DAVIT_KERNEL_WITH ("cpu") void on_cpu (long n, int *out, const int *in)
{
  for (long i = 0; i < n; i++)
    out[i] += in[i];
}

struct vector
{
  long n;
  int *items;
};

/* { dg-report through_struct calls.cuda==0 } */
DAVIT_KERNEL_WITH ("cpu")
void
through_struct (const struct vector *vectors, long count)
{
  for (long k = 0; k < count; k++)
    for (long i = 0; i < vectors[k].n; i++)
      vectors[k].items[i] ^= 5;
}

/* How far it reaches is not known.
   { dg-report gather cuda } */
KERNEL void
gather (long n, int *restrict out, const int *restrict in)
{
  for (long i = 0; i < n; i++)
    {
      int at = (int)i;
      while (in[at] < at)
        at = in[at];
      out[i] = at;
    }
}

/* { dg-report swap_and_step cuda } */
KERNEL void
swap_and_step (long steps, long n, int *a, int *b)
{
  for (long step = 0; step < steps; step++)
    {
      for (long i = 1; i < n - 1; i++)
        b[i] = (a[i - 1] + a[i + 1]) / 2 + 1;
      int *swapped = a;
      a = b, b = swapped;
    }
}

/* { dg-report add_rows cuda } */
KERNEL void
add_rows (long rows, long n, int **a)
{
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < n; j++)
      a[i][j] += (int)i + 1;
}

static int statics[N];

/* { dg-report with_edges cuda } */
KERNEL int
with_edges (long n, int *a)
{
  a[0] = a[1] + statics[2];
  memmove (a + 2, a + 3, 5 * sizeof *a);
  for (long i = 0; i < n; i++)
    statics[i] += a[i] += 1;
  a[n - 1] -= statics[7];
  return a[9];
}

static void
show (int *a, int *b)
{
  davit_update_host (a, BYTES);
  davit_update_host (b, BYTES);
  TEST_PRINT (a, N);
  TEST_PRINT (b, N);
}

static void
change_the_middle (int *a)
{
  davit_update_host (a + 100, 2 * sizeof *a);
  a[100] += a[101];
  davit_update_device (a + 100, sizeof *a);
}

static void
whole_arrays (void)
{
  int *a = TEST_ARRAY (int, N, 0, 1000), *b = TEST_ZEROS (int, N);
  davit_enter_data (a, BYTES);
  davit_enter_data (b, BYTES);
  smooth (N, b, a);
  on_cpu (N, a, b);
  smooth (N, b, a);
  change_the_middle (b);
  smooth (N, a, b);
  through_struct ((struct vector[]){ { N, a }, { 7, b } }, 2);
  gather (N, b, a);
  davit_enter_data (statics, BYTES);
  with_edges (N, a);
  printf ("%d\n", with_edges (N, a));
  davit_exit_data (statics, BYTES);
  show (a, b);

  /* An inner entry and its exit change nothing.  */
  davit_enter_data (a + 10, 40);
  swap_and_step (35, N, a, b);
  davit_exit_data (a + 10, 40);

  /* These need one shift, and then one of them is on the host.  */
  add_rows (2, N, (int *[]){ a, b });
  int *c = TEST_ZEROS (int, N);
  add_rows (3, N, (int *[]){ a, c, b });
  smooth (N, b, a);
  davit_exit_data (a, BYTES);
  davit_exit_data (b, BYTES);
  show (a, b);
  TEST_PRINT (c, N);
}

/* The rules forbid this, but it is plain enough to be noticed.  */
static void
half_an_array (void)
{
  int *a = TEST_ARRAY (int, 2 * N, 0, 1000), *b = TEST_ZEROS (int, 2 * N);
  davit_enter_data (b, BYTES);
  smooth (N, b, a);
  smooth (2 * N, a, b);
  smooth (2 * N, b, a);
  davit_exit_data (b, BYTES);
  TEST_PRINT (b, 2 * N);
}

/* The exit must not write to it.  */
static void
read_only (void)
{
  static const int table[N] = { 1, 2, 3, [N - 1] = 4 };
  int *out = TEST_ZEROS (int, N);
  davit_enter_data (table, BYTES);
  gather (N, out, table);
  on_cpu (N, out, table);
  davit_exit_data (table, BYTES);
  TEST_PRINT (out, N);
}

int
main (void)
{
  whole_arrays ();
  half_an_array ();
  read_only ();
}
