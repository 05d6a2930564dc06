/* What launch.c finds in another file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>

DAVIT_CONSTEXPR ("block")
DAVIT_KERNEL void
in_other_file (float *x, int block)
{
  for (int k = 0; k < block; k++)
    x[davit_program_id (0) * block + k] += (float)k;
}

long
id_from_other_file (void)
{
  return 100 * davit_program_id (1) + davit_program_id (0);
}
