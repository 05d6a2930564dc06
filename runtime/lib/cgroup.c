/* The limits of the control groups that this process is in.
   SPDX-License-Identifier: MIT  */

#include "lib/cgroup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/path.h"

struct search
{
  const char *controller;
  cgroup_limit *limit;
  long least;
};

long
cgroup_read (const char *group, const char *name, int index)
{
  char *path = davit_path_join (group, name);
  FILE *file = path ? fopen (path, "re") : NULL;
  free (path);
  if (!file)
    return 0;
  char line[64];
  const char *word = fgets (line, sizeof line, file);
  fclose (file);
  if (word && index)
    word = strchr (word, ' ');
  return word ? strtol (word, NULL, 10) : 0;
}

/* Visits GROUP and each group above it.  */
static void
visit_hierarchy (struct search *self, const char *group, bool unified)
{
  group = strcmp (group, "/") ? group : "";
  char *path;
  int length = asprintf (&path, "/sys/fs/cgroup%s%s%s/", unified ? "" : "/",
                         unified ? "" : self->controller, group);
  if (length < 0)
    return;
  char *below_root = path + length - strlen (group) - 1;
  for (char *slash; (slash = strrchr (below_root, '/'));)
    {
      *slash = 0;
      long limit = self->limit (path, unified);
      if (limit < self->least)
        self->least = limit;
    }
  free (path);
}

/* LINE is "ID:CONTROLLER,...:GROUP", and names none for version 2.  */
static void
visit_membership (struct search *self, char *line)
{
  strsep (&line, ":");
  char *controllers = strsep (&line, ":");
  const char *group = strsep (&line, "\n");
  if (!group)
    return;
  if (!*controllers)
    visit_hierarchy (self, group, true);
  while (controllers)
    if (strcmp (strsep (&controllers, ","), self->controller) == 0)
      visit_hierarchy (self, group, false);
}

long
cgroup_least (long count, const char *controller, cgroup_limit *limit)
{
  FILE *file = fopen ("/proc/self/cgroup", "re");
  if (!file)
    return count;
  struct search self = { controller, limit, count };
  char *line = NULL;
  for (size_t size = 0; getline (&line, &size, file) > 0;)
    visit_membership (&self, line);
  free (line);
  fclose (file);
  return self.least;
}
