/* The limits of the control groups that this process is in.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_CGROUP_H
#define DAVIT_LIB_CGROUP_H

#include <stdbool.h>
#include <sys/types.h>

/* What the group in the folder GROUP allows, or LONG_MAX.  UNIFIED means
   version 2.  */
typedef long cgroup_limit (const char *group, bool unified);

/* The least of COUNT and of each LIMIT, from PROCESS's group of CONTROLLER up
   to the root.  Process 0 is this one.  */
long cgroup_least (pid_t process, long count, const char *controller,
                   cgroup_limit *limit);

/* The number that is word INDEX, 0 or 1, of GROUP's file NAME; or 0.  */
long cgroup_read (const char *group, const char *name, int index);

#endif
