/* Profiles: the regions of a project that are worth having, and their
   variants.
   SPDX-License-Identifier: GPL-3.0-or-later

   doc/tuning.md describes the file.  */

#ifndef DAVIT_TOOL_PROFILE_H
#define DAVIT_TOOL_PROFILE_H

#include "tool/options.h"

#define PROFILE_NAME "davit.profile"

enum
{
  PROFILE_VERSION = 1
};

typedef struct profiled_region
{
  const char *kernel, *file, *hash;
  words links; /* Its callees, if it is linked.  */
  words variants;
} profiled_region;

typedef struct profile
{
  words cpus;
  bool cuda, jit;
  VEC (profiled_region) regions;
} profile;

/* Returns null, or a message that names the place and the cause.  */
const char *profile_read (arena *, const char *path, profile *);

/* Whether TEXT is the hash of a region or function.  */
bool profile_is_hash (const char *text);

#endif
