/* How much more of the host's memory the process can safely touch.
   SPDX-License-Identifier: MIT

   Linux grants more memory than it has, and kills the process that touches too
   much.  So that an allocation succeeds does not show that there is room for a
   copy of the program's data.  */

#include "lib/device/headroom.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "abi/path.h"
#include "lib/cgroup.h"
#include "lib/system.h"

enum
{
  /* Less than this is not worth the time that asking takes.  */
  LEAST_CHECKED_BYTES = 8 << 20
};

/* The number after KEY on a line of FOLDER's file NAME, or else FALLBACK.  */
static long
read_field (const char *folder, const char *name, const char *key,
            long fallback)
{
  char *path = davit_path_join (folder, name);
  long value = path ? number_after (path, key, fallback) : fallback;
  free (path);
  return value;
}

/* Cached files do not count as used, since they would make way.  */
static long
free_in_group (const char *group, bool unified)
{
  long limit = cgroup_read (
      group, unified ? "memory.max" : "memory.limit_in_bytes", 0);
  if (limit <= 0)
    return LONG_MAX;
  return limit
         - read_field (group, "memory.stat", unified ? "anon " : "total_rss ",
                       0)
         - read_field (group, "memory.stat",
                       unified ? "shmem " : "total_shmem ", 0);
}

bool
headroom_allows (size_t bytes)
{
  if (bytes < LEAST_CHECKED_BYTES)
    return true;
  long kibibytes
      = read_field ("/proc", "meminfo", "MemAvailable:", LONG_MAX / 1024);
  long available = cgroup_least (0, kibibytes * 1024, "memory", free_in_group);
  return available > 0 && bytes <= (size_t)available / 2;
}
