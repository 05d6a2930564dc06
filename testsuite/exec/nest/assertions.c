/* Assertions that are checked ahead of their loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <assert.h>
#include <setjmp.h>
#include <signal.h>

#include "test.h"

struct matrix
{
  int rows, columns;
  double *cells;
};

static inline double *
at (const struct matrix *m, int row, int column)
{
  assert (row >= 0 && row < m->rows);
  assert ((unsigned)column < (unsigned)m->columns);
  return &m->cells[row * m->columns + column];
}

/* { dg-report multiply threads plan~tiles } */
KERNEL void
multiply (struct matrix *c, const struct matrix *a, const struct matrix *b)
{
  for (int i = 0; i < a->rows; i++)
    for (int j = 0; j < b->columns; j++)
      {
        double sum = 0;
        for (int k = 0; k < a->columns; k++)
          sum += *at (a, i, k) * *at (b, k, j);
        *at (c, i, j) = sum;
      }
}

/* Only the data keeps this one from failing, so it stays in the loop.  */
/* { dg-report look_ahead cpu } */
KERNEL void
look_ahead (struct matrix *m, const double *wanted)
{
  for (int j = 0; j < m->columns; j++)
    if (wanted[j] > 0)
      *at (m, 0, j) += *at (m, 1, j + 1);
}

/* Its second call runs a row too far, and must stop there with all before it
 * done.  */
/* { dg-report overrun threads calls.cpu==1 } */
KERNEL void
overrun (struct matrix *m, int rows)
{
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < m->columns; j++)
      *at (m, i, j) += 1;
}

enum
{
  N = 67,
  CELLS = N * N
};

static struct matrix result = { N, N, NULL };

static sigjmp_buf after_abort;

static void
on_abort (int number)
{
  /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c)  */
  siglongjmp (after_abort, number);
}

int
main (void)
{
  struct matrix a = { N, N, TEST_ARRAY (double, CELLS, -1, 1) };
  struct matrix b = { N, N, TEST_ARRAY (double, CELLS, -1, 1) };
  result.cells = TEST_ZEROS (double, CELLS);
  multiply (&result, &a, &b);
  a.cells[N - 1] = 0;
  look_ahead (&result, a.cells);
  signal (SIGABRT, on_abort);
  fclose (stderr);
  overrun (&result, N);
  if (!sigsetjmp (after_abort, 1))
    {
      overrun (&result, N + 2);
      return EXIT_FAILURE;
    }
  TEST_PRINT (result.cells, CELLS);
}
