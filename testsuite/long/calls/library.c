/* Helpers in a shared library.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "calls.h"

double
wave (double x)
{
  return sin (x);
}

double
twice_waved (double x)
{
  return wave (2 * wave (x));
}

double
matrix_get (const struct matrix *m, size_t row, size_t column)
{
  if (row >= m->rows || column >= m->columns)
    {
      report_error ("get");
      return 0;
    }
  return m->data[row * m->columns + column];
}

void
matrix_set (struct matrix *m, size_t row, size_t column, double x)
{
  if (row >= m->rows)
    report_error ("row");
  else if (column >= m->columns)
    report_error ("column");
  else
    m->data[row * m->columns + column] = x;
}

void
add_row (double *row, int length, double x)
{
  for (int i = 0; i < length; i++)
    row[i] = row[i] / 2 + x;
}

void
accumulate (double *total, double x)
{
  *total += x;
}
