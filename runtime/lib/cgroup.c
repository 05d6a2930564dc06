/* The limits of the control groups that this process is in.
   SPDX-License-Identifier: MIT

   Nothing here allocates, since a signal handler may be what asks.  */

#include "lib/cgroup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/system.h"

enum
{
  PATH_BYTES = 600
};

struct search
{
  const char *controller;
  cgroup_limit *limit;
  long least;
};

static void
read_two_numbers (char *line, void *into)
{
  long *numbers = into;
  numbers[0] = strtol (line, &line, 10);
  numbers[1] = strtol (line, NULL, 10);
}

long
cgroup_read (const char *group, const char *name, int index)
{
  char path[PATH_BYTES];
  long numbers[2] = { 0 };
  if (snprintf (path, sizeof path, "%s/%s", group, name) < PATH_BYTES)
    for_each_line (path, read_two_numbers, numbers);
  return numbers[index];
}

/* Visits GROUP and each group above it.  */
static void
visit_hierarchy (struct search *self, const char *group, bool unified)
{
  group = strcmp (group, "/") ? group : "";
  char path[PATH_BYTES];
  int length
      = snprintf (path, sizeof path, "/sys/fs/cgroup%s%s%s/",
                  unified ? "" : "/", unified ? "" : self->controller, group);
  if (length >= PATH_BYTES)
    return;
  char *below_root = path + length - strlen (group) - 1;
  for (char *slash; (slash = strrchr (below_root, '/'));)
    {
      *slash = 0;
      long limit = self->limit (path, unified);
      if (limit < self->least)
        self->least = limit;
    }
}

/* LINE is "ID:CONTROLLER,...:GROUP", and names none for version 2.  */
static void
visit_membership (char *line, void *search)
{
  struct search *self = search;
  strsep (&line, ":");
  char *controllers = strsep (&line, ":");
  const char *group = line;
  if (!group)
    return;
  if (!*controllers)
    visit_hierarchy (self, group, true);
  while (controllers)
    if (strcmp (strsep (&controllers, ","), self->controller) == 0)
      visit_hierarchy (self, group, false);
}

long
cgroup_least (pid_t process, long count, const char *controller,
              cgroup_limit *limit)
{
  struct search self = { controller, limit, count };
  char path[32] = "/proc/self/cgroup";
  if (process)
    snprintf (path, sizeof path, "/proc/%d/cgroup", process);
  for_each_line (path, visit_membership, &self);
  return self.least;
}
