/* Times one kernel at one size, marked and unmarked by turns, and prints how
   many times faster the marked one is.
   SPDX-License-Identifier: GPL-3.0-or-later

   Usage: PROGRAM KERNEL ELEMENTS.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench.h"

enum
{
  ROUNDS = 25
};

static const double batch_seconds = 4e-4;

typedef void kernel (int n, float *y, const float *x);

/* Alignment keeps the two from differing by where their loops happen to lie.
 */
#define TWICE(name, ...)                                                      \
  __attribute__ ((noipa, aligned (64))) static void name##_plain (            \
      int n, float *y, const float *x)                                        \
  {                                                                           \
    __VA_ARGS__                                                               \
  }                                                                           \
  __attribute__ ((noipa, aligned (64)))                                       \
  DAVIT_KERNEL static void name##_marked (int n, float *y, const float *x)    \
  {                                                                           \
    __VA_ARGS__                                                               \
  }

TWICE (scale, for (int i = 0; i < n; i++) y[i] = 0.5f * x[i];)

TWICE (maximum, float top = 0;
       for (int i = 0; i < n; i++) top = x[i] > top ? x[i] : top; *y = top;)

TWICE (blur, for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)
                 y[i * n + j]
             = x[i * n + j] + x[i * n + j + 1] + x[i * n + j + n];)

TWICE (
    matvec, for (int i = 0; i < n; i++) {
      float sum = 0;
      for (int j = 0; j < n; j++)
        sum += x[i * n + j] * x[j];
      y[i] = sum;
    })

static const struct
{
  const char *name;
  kernel *versions[2];
  bool is_square;
} kernels[] = { { "scale", { scale_plain, scale_marked }, false },
                { "maximum", { maximum_plain, maximum_marked }, false },
                { "blur", { blur_plain, blur_marked }, true },
                { "matvec", { matvec_plain, matvec_marked }, true } };

static double
time_calls (kernel *version, long calls, int n, float *y, const float *x)
{
  struct timespec start, end;
  clock_gettime (CLOCK_MONOTONIC, &start);
  for (long call = 0; call < calls; call++)
    version (n, y, x);
  clock_gettime (CLOCK_MONOTONIC, &end);
  return (double)(end.tv_sec - start.tv_sec)
         + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
}

static void
compare (kernel *const versions[2], int n, float *y, const float *x)
{
  long calls = 1;
  while (time_calls (versions[0], calls, n, y, x) < batch_seconds)
    calls *= 2;
  double best[2] = { INFINITY, INFINITY };
  for (int round = 0; round < 2 * ROUNDS; round++)
    best[round % 2] = fmin (best[round % 2],
                            time_calls (versions[round % 2], calls, n, y, x));
  printf ("%.2f %.1f\n", best[0] / best[1],
          1e9 * (best[1] - best[0]) / (double)calls);
}

int
main (int argc, char **argv)
{
  long elements = argc == 3 ? strtol (argv[2], NULL, 10) : 0;
  for (size_t k = 0; elements > 0 && elements <= INT32_MAX / 4
                     && k < sizeof kernels / sizeof *kernels;
       k++)
    if (strcmp (kernels[k].name, argv[1]) == 0)
      {
        float *y = calloc (3 * (size_t)elements + 1, sizeof (float));
        if (!y)
          break;
        float *x = y + elements;
        for (long i = 0; i < elements; i++)
          x[i] = (float)(i % 97);
        compare (kernels[k].versions,
                 (int)(kernels[k].is_square ? sqrt ((double)elements)
                                            : (double)elements),
                 y, x);
        free (y);
        return EXIT_SUCCESS;
      }
  fputs ("Usage: sizes scale|maximum|blur|matvec ELEMENTS\n", stderr);
  return EXIT_FAILURE;
}
