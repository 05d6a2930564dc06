/* What a program cannot do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* clang-format off */

#include <davit.h>

static int odd (int n);
static int even (int n) { return n == 0 || odd (n - 1); }
static int odd (int n) { return n != 0 && even (n - 1); } /* { dg-error "grid kernel .parity. cannot use recursion: even -> odd -> even" } */

DAVIT_KERNEL void
parity (int *x)
{
  x[davit_program_id (0)] = even (x[davit_program_id (0)]);
}

void
unmarked (int *x)
{
  x[davit_program_id (0)] = 0;
}

DAVIT_KERNEL void
nests (int *x)
{
  DAVIT_LAUNCH (parity, (2), x + davit_program_id (0)); /* { dg-error "a program of .nests. cannot launch a grid" } */
}

void
launches (int *x)
{
  DAVIT_LAUNCH (unmarked, (2), x); /* { dg-warning ".unmarked. is not a kernel" } */
}
