/* Functions that footprints.c adds to graphs, and does not see.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>

DAVIT_KERNEL void
elsewhere (int *to, int n)
{
  for (int i = 0; i < n; i++)
    to[i] = i;
}

void
unmarked (int *to, int n)
{
  to[n] = 0;
}
