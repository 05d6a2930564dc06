/* What cannot be taken loses only its own loop.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdatomic.h>

#include "test.h"

static atomic_int total;

static int
fibonacci (int n)
{
  return n < 2 ? n : fibonacci (n - 1) + fibonacci (n - 2);
}

/* The loops before and inside the one with the OBSTACLE are regions.  */
#define DEFINE(name, obstacle)                                                \
  KERNEL void name (int n, int *y)                                            \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      y[i] ^= i;                                                              \
    for (int t = 0; t < n / 300; t++)                                         \
      {                                                                       \
        obstacle;                                                             \
        for (int i = 0; i < n; i++)                                           \
          y[i] += t;                                                          \
      }                                                                       \
  }

/* { dg-report calling cpu threads vectors } */
/* { dg-report calling#2 calls.cpu==3 } */
DEFINE (calling, printf ("%d\n", y[t]))
/* { dg-report counting cpu threads vectors } */
/* { dg-report counting#2 calls.cpu==3 } */
DEFINE (counting, (total += y[t], y[t] = total))
/* { dg-report fencing cpu threads vectors } */
/* { dg-report fencing#2 calls.cpu==3 } */
DEFINE (fencing, __asm__ volatile("" : "+r"(y[t]) : : "memory"))
/* This one is linked, so the loop around it is taken.  */
/* { dg-report recurring cpu threads vectors } */
/* { dg-report recurring#2 calls.cpu==1 } */
DEFINE (recurring, y[t] = fibonacci (y[t] & 7))

int
main (void)
{
  int *y = TEST_ARRAY (int, 1000, 0, 99);
  calling (1000, y);
  counting (1000, y);
  fencing (1000, y);
  recurring (1000, y);
  TEST_PRINT (y, 1000);
}
