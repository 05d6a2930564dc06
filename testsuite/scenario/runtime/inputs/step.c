/* One kernel that checks itself, for the tests of libdavit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "step.h"

#include <string.h>

__attribute__ ((davit_kernel, noipa)) void
step (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] += x[i] * x[i];
}

bool
step_is_right (struct arrays *arrays, int n)
{
  for (int i = 0; i < n; i++)
    arrays->y[i] = arrays->x[i] = (float)(i % 1000);
  step (n, arrays->y, arrays->x);
  for (int i = 0; i < n; i++)
    if ((int)arrays->y[i] != i % 1000 * (i % 1000 + 1))
      return false;
  return true;
}

bool
is_mapped (const char *part)
{
  FILE *maps = fopen ("/proc/self/maps", "r");
  bool found = false;
  for (char line[1024]; !found && fgets (line, sizeof line, maps);)
    found = strstr (line, part);
  fclose (maps);
  return found;
}
