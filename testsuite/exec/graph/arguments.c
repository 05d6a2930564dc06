/* Arguments of every kind are converted and copied when a call is added.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <complex.h>
#include <davit.h>
#include <stdarg.h>
#include <stdbool.h>

#include "test.h"

struct pair
{
  float weight;
  char *name;
};

struct large
{
#if defined __aarch64__
  int values[4];
#else
  int values[301];
#endif
};

typedef float quad __attribute__ ((vector_size (16)));

static double total;

static void
none (void)
{
  total = 2 * total + 1;
}

static void
scalars (signed char a, float b, bool c, long double d, unsigned short e,
         double complex f, const int *g, quad h)
{
  total = 2 * total + a + b + c + (double)d + e + cimag (f) + !g + h[3];
}

static void
many (long a, long b, long c, long d, long e, long f, long g, long h, long i,
      double j, double k, double l, double m, double n, double o, double p,
      double q, double r, float s, char t)
{
  total = 2 * total + (double)(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f)
          + (double)(7 * g + 8 * h + 9 * i) + j - k + l * m + n / o + p * q - r
          + s * t;
}

/* A callee may change its own copy.  */
static void
structs (struct pair pair, struct large large, int last)
{
  large.values[last] += *pair.name;
  total = 2 * total + pair.weight * large.values[last];
}

static void
variadic (int count, ...)
{
  va_list list;
  va_start (list, count);
  while (count--)
    total = 2 * total + va_arg (list, double);
  va_end (list);
}

/* { dg-report fill threads } */
static DAVIT_KERNEL void
fill (int n, int m, double matrix[n][m], float value)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      matrix[i][j] += value * (i - j);
}

static int
add_another (davit_graph *graph)
{
  if (graph)
    DAVIT_GRAPH_CALL (graph, none);
  else
    none ();
  return 1;
}

#define CALL(function, ...)                                                   \
  (graph ? (void)DAVIT_GRAPH_CALL (graph, function, __VA_ARGS__)              \
         : function (__VA_ARGS__))

/* Adds the calls to GRAPH, or if that is null makes them.  */
static void
calls (davit_graph *graph, int n, double matrix[n][n])
{
  struct
  {
    int bits : 5;
  } field = { -3 };
  struct pair pair = { 0.5f, "x" };
  struct large large = { { 0 } };
  int last = sizeof large / sizeof (int) - 1, counter = 300;
  large.values[last] = 7;
  quad vector = { 1, 2, 3, 4 };

  CALL (scalars, counter++, 3, 0.25, field.bits, 2.75, 2 * I, 0, vector);
  CALL (many, 1, 2, 3, 4, 5, 6, 7, 8, counter, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
        11);
  CALL (structs, pair, large, last);
  large.values[last] = 8;
  CALL (structs, pair, large, add_another (graph) * last);
  CALL (variadic, 2, 1.5f, 2.5);
  CALL (fill, n, n, matrix, 3);
}

int
main (void)
{
  int n = 100;
  double *matrix = TEST_ZEROS (double, n * n);
  calls (NULL, n, (void *)matrix);
  calls (NULL, n, (void *)matrix);
  double expected = total;

  total = 0;
  davit_graph *graph = davit_graph_new ();
  calls (graph, n, (void *)matrix);
  int failed = davit_graph_run (graph) + davit_graph_run (graph);
  davit_graph_free (graph);
  TEST_PRINT (matrix, n * n);
  return failed || total != expected || matrix[1] != -12;
}
