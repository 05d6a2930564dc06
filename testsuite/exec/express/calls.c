/* Helpers in the unit, and functions from other files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-additional-sources inputs/foreign.c } */

#include <assert.h>
#include <ctype.h>

#include "inputs/foreign.h"
#include "test.h"

enum
{
  N = 1003
};

static float
clamp (float x, float low, float high)
{
  if (x < low)
    return low;
  return x > high ? high : x;
}

static __attribute__ ((noinline)) void
split (float x, int *whole, float *rest)
{
  *whole = (int)x;
  *rest = clamp (x - (float)*whole, 0.1f, 0.9f);
}

/* { dg-report helpers threads vectors } */
KERNEL void
helpers (int n, float *x)
{
  for (int i = 0; i < n; i++)
    {
      int whole;
      float rest;
      split (x[i] * 10, &whole, &rest);
      x[i] = (float)whole * rest;
    }
}

static void
map (int n, float *x, float (*f) (float))
{
  for (int i = 0; i < n; i++)
    x[i] = f (x[i]);
}

static float
halve (float x)
{
  return x / 2;
}

static float
lift (float x)
{
  return x + 1;
}

/* { dg-report loops_in_helpers threads vectors calls.cpu==1 } */
KERNEL void
loops_in_helpers (int n, float *x)
{
  map (n, x, halve);
  map (n, x, lift);
}

/* No region can take this helper in, so it gets one of its own.  */
/* { dg-report allocating threads vectors } */
static void
allocating (int n, float *x)
{
  float *copy = malloc (sizeof *x * n);
  for (int i = 0; i < n; i++)
    copy[i] = x[i];
  for (int i = 0; i < n; i++)
    x[i] = copy[n - 1 - i];
  free (copy);
}

KERNEL void
delegating (int n, float *x)
{
  allocating (n, x);
}

static __attribute__ ((const)) int
fibonacci (int n)
{
  return n < 2 ? n : fibonacci (n - 1) + fibonacci (n - 2);
}

/* { dg-report const_calls threads } */
KERNEL void
const_calls (int n, float *x)
{
  for (int i = 0; i < n; i++)
    x[i] = (float)(foreign_scale (x[i], (signed char)-i) + foreign_byte (i)
                   + fibonacci (i % 9));
}

/* { dg-report vouched threads } */
__attribute__ ((davit_kernel ("independent"))) void
vouched (int n, float *x, void (*update) (float *, int))
{
  for (int i = 0; i < n; i++)
    {
      float local = x[i];
      foreign_add (&local, 2);
      x[i] = local;
      update (&x[i], i);
    }
}

/* The table is the calling thread's.  */
/* { dg-report classifying threads } */
KERNEL void
classifying (int n, char *y, const unsigned char *text)
{
  for (int i = 0; i < n; i++)
    y[i] = isalpha (text[i]) ? 'a' : ' ';
}

/* { dg-report asserting threads vectors } */
KERNEL void
asserting (int n, float *x)
{
  for (int i = 0; i < n; i++)
    {
      assert (x[i] == x[i] && i < 2 * n);
      x[i] *= 3;
    }
}

int
main (void)
{
  float *x = TEST_ARRAY (float, N, -1, 1);
  helpers (N, x);
  loops_in_helpers (N, x);
  delegating (N, x);
  const_calls (N, x);
  vouched (N, x, foreign_add);
  asserting (N, x);
  TEST_PRINT (x, N);
  char *classes = TEST_ZEROS (char, N);
  classifying (N, classes, TEST_ARRAY (unsigned char, N, 0, 128));
  TEST_PRINT (classes, N);
}
