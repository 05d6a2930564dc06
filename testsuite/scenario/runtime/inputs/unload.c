/* Loads and unloads a library of kernels, and with it libdavit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dlfcn.h>

#include "step.h"

static struct arrays arrays;

int
main (void)
{
  for (int round = 0; round < 20; round++)
    {
      void *library = dlopen ("./libstep.so", RTLD_NOW);
      REQUIRE (library);
      __typeof__ (step_is_right) *is_right = dlsym (library, "step_is_right");
      REQUIRE (is_right (&arrays, LARGE));
      REQUIRE (dlclose (library) == 0);
      REQUIRE (!dlopen ("./libstep.so", RTLD_NOW | RTLD_NOLOAD));
    }
  return 0;
}
