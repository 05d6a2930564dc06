/* Calls that keep their order, beside work that need not.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-interposed "libc's functions" } */

#include <math.h>

#include "test.h"

enum
{
  COUNT = 1003
};

/* { dg-report noise threads vectors plan~distributed } */
KERNEL void
noise (int n, double *y)
{
  for (int i = 0; i < n; i++)
    {
      double u = drand48 () + 1e-9, v = drand48 ();
      y[i] = sqrt (-2 * log (u)) * cos (6.28 * v);
    }
}

/* { dg-report escapes threads vectors plan~distributed } */
KERNEL void
escapes (int n, const double *x)
{
  for (int i = 0; i < n; i++)
    {
      double z = x[i];
      int count = 0;
      for (; count < 99 && z * z < 4; count++)
        z = z * z - 1.9 + x[i] / 8;
      printf ("%d %s%a\n", i, "ends at ", z);
      putchar ('a' + count % 26);
    }
}

/* The calls stay in one loop.  */
/* { dg-report both cpu } */
KERNEL void
both (int n, double *y)
{
  for (int i = 0; i < n; i++)
    {
      y[i] = exp (sin (y[i])) + cos (log (y[i] * y[i] + 2));
      if (lrand48 () % 2)
        printf ("%a\n", y[i] * drand48 ());
    }
}

static inline int
steps_to_escape (double x)
{
  int count = 0;
  for (double z = x; count < 99 && z * z < 4; count++)
    z = z * z - 1.9 + x / 8;
  return count;
}

/* { dg-report pixels threads vectors plan~distributed } */
KERNEL void
pixels (int n, const double *x)
{
  static unsigned char colour[3];
  for (int i = 0; i < n; i++)
    {
      int count = steps_to_escape (x[i]);
      colour[0] = (unsigned char)('a' + count % 26);
      colour[1] = (unsigned char)('A' + count / 26);
      colour[2] = i % 20 ? ' ' : '\n';
      fwrite (colour, 1, sizeof colour, stdout);
    }
}

/* { dg-report words threads plan~distributed } */
KERNEL size_t
words (int n, const double *x, FILE *file)
{
  size_t written = 0;
  for (int i = 0; i < n; i++)
    {
      struct
      {
        float value;
        int count;
      } record = { (float)x[i], steps_to_escape (x[i]) };
      written += fwrite (&record, sizeof record, 1, file);
    }
  return written;
}

/* { dg-report percent threads vectors plan~distributed } */
KERNEL void
percent (int n, int *counts, const double *x)
{
  for (int i = 0; i < n; i++)
    {
      counts[i] = steps_to_escape (x[i]);
      if (i % 100 == 0)
        {
          printf ("%d%%\n", 100 * i / n);
          fflush (stdout);
        }
    }
}

static void
draw_bar (int done, int all)
{
  static int shown = -1;
  int length = 20 * done / all;
  if (length == shown)
    return;
  shown = length;
  for (int i = 0; i < 20; i++)
    putchar (i < length ? '=' : ' ');
  printf ("%d%%\n", 5 * length);
}

/* { dg-report called_back threads vectors plan~distributed } */
KERNEL __attribute__ ((noipa)) void
called_back (int n, int *counts, const double *x, void (*progress) (int, int))
{
  for (int i = 0; i < n; i++)
    {
      counts[i] += steps_to_escape (x[i]);
      if (progress)
        progress (i, n);
    }
}

int
main (void)
{
  double *y = TEST_ZEROS (double, COUNT);
  noise (COUNT, y);
  escapes (COUNT, y);
  pixels (COUNT, y);

  FILE *file = tmpfile ();
  int *counts = TEST_ZEROS (int, 2 * COUNT);
  printf ("%zu\n", words (COUNT, y, file));
  rewind (file);
  printf ("%zu\n", fread (counts, 2 * sizeof *counts, COUNT, file));
  TEST_PRINT (counts, 2 * COUNT);

  percent (COUNT, counts, y);
  called_back (COUNT, counts, y, draw_bar);
  TEST_PRINT (counts, COUNT);
  both (COUNT, y);
  TEST_PRINT (y, COUNT);
}
