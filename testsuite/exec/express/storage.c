/* A variable keeps its alignment, and a record its padding.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <string.h>

/* { dg-report misalignments cpu } */
KERNEL void
misalignments (int n, int length, unsigned char *found)
{
  for (int i = 0; i < n; i++)
    {
      _Alignas(4096) char page[3];
      _Alignas(32) short small = 0;
      _Alignas(256) int varying[length];
      uintptr_t low = ((uintptr_t)page & 4095) | ((uintptr_t)&small & 31)
                      | ((uintptr_t)varying & 255);
      found[i] = low ? 0xff : i & 63;
    }
}

struct block
{
  _Alignas(128) int owner;
  int items[3];
};

static int
owner_of (const int *item)
{
  const char *start = (const char *)item - ((uintptr_t)item & 127);
  return ((const struct block *)start)->owner;
}

/* { dg-report owners cpu } */
KERNEL void
owners (int n, int *found)
{
  for (int i = 0; i < n; i++)
    {
      struct block own = { i, { 1, 2, 3 } };
      found[i] = owner_of (&own.items[i & 1]);
    }
}

struct record
{
  char tag;
  int number;
  short part;
  double weight;
};

/* { dg-report cleared threads } */
KERNEL void
cleared (int n, struct record *all)
{
  for (int i = 0; i < n; i++)
    {
      struct record one;
      memset (&one, 0, sizeof one);
      one.tag = 1;
      one.number = i;
      one.part = 2;
      one.weight = i / 3.0;
      all[i] = one;
    }
}

static __attribute__ ((noinline)) struct record
renumbered (struct record given, int number)
{
  given.number = number;
  return given;
}

/* { dg-report passed_through threads } */
KERNEL void
passed_through (int n, struct record *to, const struct record *from)
{
  for (int i = 0; i < n; i++)
    to[i] = renumbered (from[i], -i);
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  unsigned char *low = TEST_ZEROS (unsigned char, N);
  misalignments (N, 5, low);
  TEST_PRINT (low, N);

  int *found = TEST_ZEROS (int, N);
  owners (N, found);
  TEST_PRINT (found, N);

  struct record *first = TEST_ZEROS (struct record, N);
  struct record *second = TEST_ZEROS (struct record, N);
  memset (first, 'S', N * sizeof *first);
  memset (second, 'T', N * sizeof *second);
  cleared (N, first);
  TEST_PRINT (first, N);
  passed_through (N, second, first);
  TEST_PRINT (second, N);
}
