/* The guard draws no warning, even where a value may not be set.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* clang-format off */
/* { dg-options "-O2 -Wall -Wextra -Wnull-dereference -Wstrict-aliasing=1 -g -fcompare-debug" } */

#include <davit.h>

struct pair
{
  int first, second;
};

static void
set (struct pair *p, int x)
{
  p->first = x;
  p->second = -x;
}

DAVIT_KERNEL double
set_in_loop (int n, double *a)
{
  double t;
  int i = 0;
  do
    {
      t = a[i] * 2;
      a[i] = t;
    }
  while (++i < n);
  return t;
}

DAVIT_KERNEL int
set_through_pointer (int n, const int *a)
{
  struct pair p;
  int i = 0;
  do
    set (&p, a[i]);
  while (++i < n);
  return p.first + p.second;
}

DAVIT_KERNEL int
set_before_break (int n, const int *a)
{
  int found, i;
  for (i = 0;; i++)
    {
      if (i >= n)
        return -1;
      found = a[i];
      if (found > 0)
        break;
    }
  return found;
}

/* { dg-final { scan-dump-times s "call\[^\n\]*davit_launch|bl\tdavit_launch" 3 } } */
