/* Usage: modes MODE.  Calls a kernel in a floating-point mode, and prints a
   hash of the results.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <fenv.h>
#include <string.h>

#include "test.h"

enum
{
  COUNT = 1 << 18
};

KERNEL __attribute__ ((noipa)) void
shrink (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = x[i] / 3e38f;
}

static void
flush_to_zero (void)
{
#if defined __x86_64__
  __builtin_ia32_ldmxcsr (__builtin_ia32_stmxcsr () | 0x8040);
#else
  __builtin_aarch64_set_fpcr (__builtin_aarch64_get_fpcr () | 1 << 24);
#endif
}

int
main (int argc, char **argv)
{
  float *x = TEST_ARRAY (float, COUNT, 0, 8), *y = TEST_ZEROS (float, COUNT);
  /* The workers start in the default mode.  */
  shrink (COUNT, y, x);
  TEST_PRINT (y, COUNT);
  if (strcmp (argv[argc - 1], "down") == 0)
    fesetround (FE_DOWNWARD);
  else if (strcmp (argv[argc - 1], "trap") == 0)
    feenableexcept (FE_INVALID);
  else
    flush_to_zero ();
  for (int call = 0; call < 5; call++)
    {
      shrink (COUNT, y, x);
      TEST_PRINT (y, COUNT);
    }
  return 0;
}
