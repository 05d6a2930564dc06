/* Times a loop around each function of libm, marked and unmarked by turns, and
   prints how many times faster the marked one is.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdio.h>
#include <time.h>

#include "bench.h"

enum
{
  COUNT = 1 << 18, /* Too many for a branch predictor to learn.  */
  ROUNDS = 20
};

/* F (name, call, the least argument, the greatest).  */
#define FUNCTIONS(F)                                                          \
  F (exp, (x[i]), -10, 10)                                                    \
  F (log, (x[i]), 0, 100)                                                     \
  F (pow, (x[i], x[COUNT - 1 - i]), 0, 4)                                     \
  F (sin, (x[i]), -10, 10)                                                    \
  F (cos, (x[i]), -10, 10)                                                    \
  F (tanh, (x[i]), -4, 4)                                                     \
  F (erf, (x[i]), -3, 3)

#define LOOP(name, type, value)                                               \
  __attribute__ ((noipa)) static void name (void *results,                    \
                                            const void *arguments)            \
  {                                                                           \
    const type *x = arguments;                                                \
    for (int i = 0; i < COUNT; i++)                                           \
      ((type *)results)[i] = value;                                           \
  }

#define DEFINE(name, arguments, low, high)                                    \
  LOOP (name##f_plain, float, name##f arguments)                              \
  DAVIT_KERNEL LOOP (name##f_marked, float, name##f arguments)                \
      LOOP (name##_plain, double, name arguments) DAVIT_KERNEL                \
      LOOP (name##_marked, double, name arguments)
FUNCTIONS (DEFINE)

typedef void kernel (void *, const void *);

static double
now (void)
{
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double
speed_up (kernel *plain, kernel *marked, const void *arguments)
{
  static double results[COUNT];
  double best[2] = { INFINITY, INFINITY };
  for (int round = 0; round < 2 * ROUNDS; round++)
    {
      double start = now ();
      (round % 2 ? marked : plain) (results, arguments);
      best[round % 2] = fmin (best[round % 2], now () - start);
    }
  return best[0] / best[1];
}

static float floats[COUNT];
static double doubles[COUNT];

/* Neighbours are unrelated, so a vector takes every path.  */
static void
fill (double low, double high)
{
  uint64_t state = 1;
  for (int i = 0; i < COUNT; i++)
    {
      state = state * 6364136223846793005u + 1442695040888963407u;
      doubles[i] = low + (high - low) * (double)(state >> 11) * 0x1p-53;
      floats[i] = (float)doubles[i];
    }
}

int
main (void)
{
#define TIME(name, arguments, low, high)                                      \
  fill (low, high);                                                           \
  printf ("%s %.1f %.1f\n", #name,                                            \
          speed_up (name##f_plain, name##f_marked, floats),                   \
          speed_up (name##_plain, name##_marked, doubles));
  FUNCTIONS (TIME)
}
