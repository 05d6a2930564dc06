/* The CPU levels that variants are compiled for.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_ABI_CPU_H
#define DAVIT_ABI_CPU_H

#include <stdbool.h>

/* Levels count from 0.  The standard ones are "x86-64", "x86-64-v2",
   "x86-64-v3" and "x86-64-v4"; or "aarch64".  The others add instructions for
   matrices, as "x86-64-v4+vnni" does.  */

/* What Linux's arch_prctl is asked about AMX, and the bit for its tiles.  */
enum
{
  DAVIT_GET_OFFERED_STATE = 0x1021,
  DAVIT_GET_PERMITTED_STATE = 0x1022,
  DAVIT_REQUEST_STATE = 0x1023,
  DAVIT_TILE_COMPONENT = 18,
  DAVIT_TILE_STATE = 1 << DAVIT_TILE_COMPONENT
};

/* The name of LEVEL, or null if this architecture has none such.  */
const char *davit_cpu_name (int level);

/* The level called NAME, or -1.  */
int davit_cpu_find (const char *name);

bool davit_cpu_is_standard (int level);

/* Whether LEVEL runs the code of OTHER.  */
bool davit_cpu_includes (int level, int other);

/* The best level that the CPU and the kernel support, and that CAP includes,
   unless it is -1.  */
int davit_cpu_level_up_to (int cap);

/* The same, for the level that the variable DAVIT_CPU names.  */
int davit_cpu_level (void);

#endif
