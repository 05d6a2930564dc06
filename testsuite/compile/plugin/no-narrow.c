/* no-narrow leaves the original loops as they are.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* clang-format off */
/* { dg-options "-fplugin-arg-davit-no-narrow -fplugin-arg-davit-dump" } */

#include <davit.h>

DAVIT_KERNEL void
rows (long *y)
{
  for (long i = 0; i < 1000; i++)
    y[i] = i / 7;
}

/* { dg-final { scan-dump davit-outline "= i_\[0-9\]+ / 7;" } } */
