/* The operations on a block, against simple forms of each.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>
#include <string.h>

#include <davit.h>

#include "test.h"

enum
{
  PROGRAMS = 6,
  BLOCK = 300,
  COUNT = PROGRAMS * BLOCK
};

static int errors;

/* Program 0 has one element, and the others ever more.  */
static int
length_of (long program)
{
  long length = 1 + 64 * program;
  return length < BLOCK ? (int)length : BLOCK;
}

/* { dg-report reduce threads vectors } */
DAVIT_KERNEL void
reduce (float *out, long *totals, const float *x, const signed char *bytes)
{
  long id = davit_program_id (0);
  out[3 * id] = davit_sum (x + id * BLOCK, length_of (id));
  out[3 * id + 1] = davit_min (x + id * BLOCK, length_of (id));
  out[3 * id + 2] = davit_max (x + id * BLOCK, length_of (id));
  totals[id] = davit_sum (bytes + id * BLOCK, length_of (id));
}

static void
check_reduce (const float *x)
{
  float *out = TEST_ZEROS (float, 3 * PROGRAMS);
  long *totals = TEST_ZEROS (long, PROGRAMS);
  signed char *bytes = TEST_ARRAY (signed char, COUNT, -50, 127);
  DAVIT_LAUNCH (reduce, (PROGRAMS), out, totals, x, bytes);
  for (int id = 0; id < PROGRAMS; id++)
    {
      float sums[128] = { 0 }, least = INFINITY, most = -INFINITY;
      for (int k = 0; k < length_of (id); k++)
        {
          sums[k % 128] += x[id * BLOCK + k];
          least = fminf (least, x[id * BLOCK + k]);
          most = fmaxf (most, x[id * BLOCK + k]);
          totals[id] -= bytes[id * BLOCK + k];
        }
      for (int k = 127; k > 0; k--)
        sums[k - (1 << (31 - __builtin_clz (k)))] += sums[k];
      errors += out[3 * id] != sums[0] || out[3 * id + 1] != least
                || out[3 * id + 2] != most || totals[id];
    }
}

/* The map from v to scale * v + shift.  Their order matters.  */
struct line
{
  unsigned scale, shift;
};

static struct line
compose (struct line first, struct line then)
{
  return (struct line){ first.scale * then.scale,
                        first.shift * then.scale + then.shift };
}

/* { dg-report scan threads } */
DAVIT_KERNEL void
scan (float *x, struct line *lines)
{
  long id = davit_program_id (0);
  davit_scan (x + id * BLOCK, length_of (id));
  davit_scan_with (lines + id * BLOCK, length_of (id), compose);
}

static void
check_scan (void)
{
  float *x = TEST_ARRAY (float, COUNT, 0, 1), old_x[COUNT];
  struct line *lines = TEST_ZEROS (struct line, COUNT), old_lines[COUNT];
  for (int i = 0; i < COUNT; i++)
    {
      old_x[i] = x[i];
      lines[i].scale = test_random () | 1, lines[i].shift = test_random ();
      old_lines[i] = lines[i];
    }
  DAVIT_LAUNCH (scan, (PROGRAMS), x, lines);
  TEST_PRINT (x, COUNT);
  for (int i = 0; i < COUNT; i++)
    {
      if (i % BLOCK && i % BLOCK < length_of (i / BLOCK))
        {
          old_x[i] += old_x[i - 1];
          old_lines[i] = compose (old_lines[i - 1], old_lines[i]);
        }
      errors += fabsf (x[i] / old_x[i] - 1) > 1e-5f
                || memcmp (&lines[i], &old_lines[i], sizeof *lines);
    }
}

/* { dg-report sort threads vectors } */
DAVIT_CONSTEXPR ("direction")
DAVIT_KERNEL void
sort (float *x, short *order, int direction)
{
  long id = davit_program_id (0);
  davit_argsort (order + id * BLOCK, x + id * BLOCK, length_of (id),
                 direction);
  davit_sort (x + id * BLOCK, length_of (id), direction);
}

static int
compare (float a, float b)
{
  return isnan (a) || isnan (b) ? !isnan (b) - !isnan (a) : (a > b) - (a < b);
}

static void
check_sort (int direction)
{
  float *x = TEST_ZEROS (float, COUNT), old[COUNT];
  short *order = TEST_ZEROS (short, COUNT);
  for (int i = 0; i < COUNT; i++)
    old[i] = x[i] = i % 41 == 3 ? NAN : floorf (test_uniform (-9, 9));
  DAVIT_LAUNCH (sort, (PROGRAMS), x, order, direction);
  int sign = direction == DAVIT_ASCENDING ? 1 : -1;
  for (int i = 0; i < COUNT; i++)
    if (i % BLOCK < length_of (i / BLOCK))
      {
        int rise = i % BLOCK ? sign * compare (x[i], x[i - 1]) : 1;
        errors += compare (x[i], old[i - i % BLOCK + order[i]]) != 0
                  || rise < 0 || (rise == 0 && order[i] <= order[i - 1]);
      }
}

/* { dg-report search threads vectors } */
DAVIT_KERNEL void
search (int *found, const float *x, const float *edges, const float *mixed,
        const int *order, int count)
{
  for (int k = 0; k < BLOCK; k++)
    {
      long i = davit_program_id (0) * BLOCK + k;
      found[i] = davit_bucketize (x[i], edges, count, DAVIT_LEFT);
      found[COUNT + i]
          = davit_bucketize_through (x[i], mixed, order, count, DAVIT_RIGHT);
    }
}

static void
check_search (int count)
{
  float *x = TEST_ZEROS (float, COUNT), *edges = TEST_ZEROS (float, count);
  float *mixed = TEST_ZEROS (float, count);
  int *order = TEST_ZEROS (int, count), *found = TEST_ZEROS (int, 2 * COUNT);
  for (int i = 0; i < count; i++)
    order[i] = i * 7 % count, mixed[order[i]] = edges[i] = i / 3;
  for (int i = 0; i < COUNT; i++)
    x[i] = i == 5 ? NAN : floorf (test_uniform (-4, 80)) / 2;
  DAVIT_LAUNCH (search, (PROGRAMS), found, x, edges, mixed, order, count);
  for (int i = 0; i < COUNT; i++)
    {
      for (int k = 0; k < count; k++)
        {
          found[i] -= compare (edges[k], x[i]) < 0;
          found[COUNT + i] -= compare (edges[k], x[i]) <= 0;
        }
      errors += found[i] || found[COUNT + i];
    }
}

/* Tiles of bytes in local arrays, summed in int.  */
/* { dg-report gram threads vectors } */
DAVIT_CONSTEXPR ("side")
DAVIT_KERNEL void
gram (int *out, const signed char *a, int side)
{
  long base = davit_program_id (0) * side * side;
  signed char turned[side][side];
  int sums[side][side];
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++)
      turned[i][j] = a[base + j * side + i], sums[i][j] = i == j;
  davit_dot (sums[0], side, a + base, side, turned[0], side, side, side, side);
  memcpy (out + base, sums, sizeof sums);
}

static void
check_dot (void)
{
  signed char *a = TEST_ARRAY (signed char, PROGRAMS * 1024, -128, 127);
  int *out = TEST_ZEROS (int, PROGRAMS * 1024);
  DAVIT_LAUNCH (gram, (PROGRAMS), out, a, 32);
  for (int row = 0; row < PROGRAMS * 32; row++)
    for (int j = 0; j < 32; j++)
      {
        int sum = row % 32 == j;
        for (int k = 0; k < 32; k++)
          sum += a[row * 32 + k] * a[(row / 32 * 32 + j) * 32 + k];
        errors += out[row * 32 + j] != sum;
      }
}

/* { dg-report noise threads vectors } */
DAVIT_KERNEL void
noise (uint32_t *bits, float *x, uint64_t seed)
{
  for (int k = 0; k < BLOCK; k++)
    {
      long i = davit_program_id (0) * BLOCK + k;
      bits[i] = davit_random (seed, i);
      x[i] = davit_random_uniform (seed, i);
    }
}

static void
check_noise (void)
{
  uint32_t *bits = TEST_ZEROS (uint32_t, COUNT);
  float *x = TEST_ZEROS (float, COUNT);
  DAVIT_LAUNCH (noise, (PROGRAMS), bits, x, 0);
  /* The known answer of Philox-4x32-10 for a key and a counter of zeros.  */
  errors += bits[0] != 0x6627e8d5 || x[0] != 0x6627e8 / 0x1p24f;
  errors += fabsf (davit_sum (x, COUNT) / COUNT - 0.5f) > 0.03f;
  DAVIT_LAUNCH (noise, (PROGRAMS), bits, x, 0x123456789abcdef);
  TEST_PRINT (bits, COUNT);
}

int
main (void)
{
  check_reduce (TEST_ARRAY (float, COUNT, -5, 5));
  check_scan ();
  check_sort (DAVIT_ASCENDING);
  check_sort (DAVIT_DESCENDING);
  check_search (100);
  check_dot ();
  check_noise ();
  /* { dg-output "\n0 errors" } */
  printf ("%d errors\n", errors);
}
