/* A variant's extra memory does not grow with the trip count.  Each loop is
   several strips long, and would take 40 MiB or more if it did.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cpu } */

#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>

#include "test.h"

/* Distribution.  */

/* { dg-report integrate cpu threads vectors } */
KERNEL double
integrate (long from, long to)
{
  double sum = 0;
  for (long i = from; i < to; i++)
    {
      double x = (double)(i - from) / (double)(to - from);
      sum += sqrt (1 - x * x) / (1 + x);
    }
  return sum;
}

/* Two values cross the cut, inside a loop that carries them on.  */
/* { dg-report moments cpu threads vectors } */
KERNEL double
moments (int rounds, int n)
{
  double mass = 0, moment = 0;
  for (int round = 1; round <= rounds; round++)
    for (int i = 0; i < n; i++)
      {
        double density = sqrt (i + 1.0) / round, arm = 1 / (i + 0.5) / density;
        mass += density;
        moment += arm;
      }
  return moment / mass;
}

/* The guard inspects the indices once, for all strips.  */
/* { dg-report gathered cpu threads vectors } */
KERNEL double
gathered (int n, double *last, const double *x, const unsigned char *picks,
          const int *places)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    {
      sum += sqrt (x[places[picks[i]]]) / (i + 1);
      *last = sum;
    }
  return sum;
}

/* { dg-report relax cpu threads plan~wavefront } */
KERNEL double
relax (int rows, int n, float *u)
{
  double residual = 0;
  for (int i = 1; i < rows - 1; i++)
    for (int j = 1; j < n - 1; j++)
      {
        float *at = &u[i * n + j];
        float change = (at[-n] + at[n] + at[-1] + at[1]) / 4 - *at;
        residual += (double)change * change;
        *at += change;
      }
  return residual;
}

/* Logs of stores.  */

static inline int
follow (const int *links, int from)
{
  while (links[from] >= 0)
    from = links[from];
  return from;
}

/* { dg-report find_roots cpu threads reason==null } */
KERNEL void
find_roots (int n, long *roots, const int *links)
{
  for (int i = 0; i < n; i++)
    roots[i] += follow (links, i % 64);
}

/* { dg-report find_in_rows cpu threads reason==null } */
KERNEL long
find_in_rows (int rows, int n, long *roots, const int *links)
{
  long total = 0;
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < n; i++)
      total += roots[row * n + i] += follow (links, (row + i) % 64);
  return total;
}

/* The count is in memory, so there are no strips, and a log that would be too
   large is not made.  */
/* { dg-report find_listed calls.cpu==1 calls.original==1 threads } */
KERNEL void
find_listed (const int *count, int *roots, const int *links)
{
  for (int i = 0; i < *count; i++)
    roots[i] = follow (links, i % 64);
}

/* Only a late strip reads what it writes.  The strips before it must not be
   run again, and those after it get their threads.  */
/* { dg-report fail_late cpu threads reason==overlap } */
KERNEL void
fail_late (int n, int *counts, const int *links, const int *starts)
{
  for (int i = 0; i < n; i++)
    counts[i] -= 1 + follow (links, starts[i]) % 2;
}

/* Copies for lanes, and panels.  */

#define MIRROR(length)                                                        \
  for (int w = 0; w < n; w++)                                                 \
    {                                                                         \
      double t[length], sum = 0;                                              \
      for (int j = 0; j < (length); j++)                                      \
        t[j] = w * 0.5 + j + 1;                                               \
      for (int j = 0; j < (length); j++)                                      \
        sum += t[j] / t[(length)-1 - j];                                      \
      out[w] = sum;                                                           \
    }

/* { dg-report mirror cpu threads vectors } */
KERNEL void
mirror (int n, int m, double *out){ MIRROR (m) }

/* { dg-report mirror_fixed cpu threads } */
KERNEL void mirror_fixed (int n, double *out){ MIRROR (600000) }

/* { dg-report smooth cpu threads vectors } */
KERNEL void smooth (int n, int m, double *out, double *line)
{
  for (int w = 0; w < n; w++)
    {
      double state = w;
      for (int j = 0; j < m; j++)
        line[j] = state = state / 2 + j;
      for (int j = m - 1; j >= 0; j--)
        state = state / 3 + line[j];
      out[w] = state;
    }
}

/* { dg-report correlate cpu threads vectors {plan~tiles of} } */
KERNEL void
correlate (int n, int depth, double *c, const double *a, const double *b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        double sum = 0;
        for (int k = 0; k < depth; k++)
          sum += a[i + k] * b[j + k];
        c[i * n + j] = sum;
      }
}

static long
peak_mebibytes (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss >> 10;
}

/* Prints what the plain build does not, if CALL raises the peak by more than
   MEBIBYTES.  */
#define WITHIN(mebibytes, call)                                               \
  do                                                                          \
    {                                                                         \
      long before = peak_mebibytes ();                                        \
      call;                                                                   \
      long growth = peak_mebibytes () - before;                               \
      if (growth > (mebibytes))                                               \
        printf ("%s took %ld MiB\n", #call, growth);                          \
    }                                                                         \
  while (0)

enum
{
  N = 6000007,
  SIDE = 2500,
  STRIP = 1 << 17,
  LONG = 600000,
  FEW = 27
};

static void
test_sums (void)
{
  WITHIN (12, printf ("%a\n", integrate (0, N)));
  printf ("%a\n", integrate (LONG_MAX - STRIP - 5, LONG_MAX));
  for (long n = STRIP - 1; n <= STRIP + 1; n++)
    printf ("%a\n", integrate (-n, 0));
  printf ("%a %a\n", integrate (3, 3), integrate (3, -3));
  WITHIN (12, printf ("%a\n", moments (2, N / 2)));

  unsigned char *picks = TEST_ARRAY (unsigned char, N, 0, 256);
  int *places = TEST_ARRAY (int, 256, 0, 99);
  double *x = TEST_ARRAY (double, 99, 0, 9), last;
  WITHIN (12, printf ("%a\n", gathered (N, &last, x, picks, places)));

  float *u = TEST_ARRAY (float, SIDE *SIDE, 0, 1);
  WITHIN (24, printf ("%a\n", relax (SIDE, SIDE, u)));
  TEST_PRINT (u, SIDE * SIDE);
}

static void
test_logs (void)
{
  int *links = TEST_ZEROS (int, 64 + 3 * STRIP);
  for (int i = 0; i < 64; i++)
    links[i] = i % 4 ? i - 1 : -1;
  long *roots = TEST_ZEROS (long, N);
  memset (roots, 1, N * sizeof *roots);
  WITHIN (12, find_roots (N, roots, links));
  WITHIN (24, printf ("%ld\n", find_in_rows (N / SIDE, SIDE, roots, links)));
  TEST_PRINT (roots, N);

  int *many = TEST_ZEROS (int, 3 * N);
  memset (many, 1, 3 * N * sizeof *many);
  find_listed (&(int){ STRIP }, many, links);
  WITHIN (12, find_listed (&(int){ 3 * N }, many, links));
  TEST_PRINT (many, 2 * STRIP);

  int *starts = TEST_ARRAY (int, 3 * STRIP, 0, 64), *counts = links + 64;
  starts[STRIP + 9] = 64 + STRIP + 2;
  fail_late (3 * STRIP, counts, links, starts);
  TEST_PRINT (counts, 3 * STRIP);
}

/* Three threads have a copy each, of 4.6 MiB.  */
static void
test_copies (void)
{
  double *out = TEST_ZEROS (double, FEW *FEW);
  double *a = TEST_ARRAY (double, LONG + FEW, 0, 1);
  double *b = TEST_ARRAY (double, LONG + FEW, 0, 1);
  for (int m = 100; m <= LONG; m += LONG - 100)
    {
      WITHIN (24, mirror (FEW, m, out));
      TEST_PRINT (out, FEW);
      WITHIN (24, smooth (3 * FEW, m, out, a));
      TEST_PRINT (out, 3 * FEW);
      TEST_PRINT (a, m);
      WITHIN (12, correlate (FEW / 2, m, out, a, b));
      TEST_PRINT (out, FEW * FEW);
    }
  WITHIN (24, mirror_fixed (FEW, out));
  TEST_PRINT (out, FEW);
}

int
main (void)
{
  test_sums ();
  test_logs ();
  test_copies ();
}
