/* What no inspection can bound runs in parallel on the author's word.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report chase_restrict threads } */
/* { dg-cuda chase_restrict cpu cuda_reason==gpu-unbounded } */
KERNEL void
chase_restrict (int n, int *restrict root, const int *restrict parent)
{
  for (int i = 0; i < n; i++)
    {
      int node = i;
      while (parent[node] != node)
        node = parent[node];
      root[i] = node;
    }
}

/* { dg-report scatter_independent threads } */
__attribute__ ((davit_kernel ("independent"))) void
scatter_independent (int n, int *out, const int *place)
{
  for (int i = 0; i < n; i++)
    out[place[i]] = i;
}

/* { dg-report scatter_with_repeats serial reason!=null } */
KERNEL void
scatter_with_repeats (int n, int *out, const int *place)
{
  for (int i = 0; i < n; i++)
    out[place[i]] = i;
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  int *links = TEST_ZEROS (int, N), *out = TEST_ZEROS (int, N);
  for (int i = 0; i < N; i++)
    links[i] = i % 50 ? (int)(test_random () % i) : i;
  chase_restrict (N, out, links);
  TEST_PRINT (out, N);
  scatter_with_repeats (N, out, links);
  TEST_PRINT (out, N);
  for (int i = 0; i < N; i++)
    links[i] = i * 7 % N;
  scatter_independent (N, out, links);
  TEST_PRINT (out, N);
}
