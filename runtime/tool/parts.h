/* Finding the rest of Davit, installed or in its build folder.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_PARTS_H
#define DAVIT_TOOL_PARTS_H

#include "support/arena.h"

/* TEXT, which malloc made, moved into the arena.  It may be null.  */
const char *adopt (arena *, char *text);

/* The directory that this command lies in.  */
const char *own_directory (arena *);

/* Each gives a path, or null if the part is missing.  */
const char *find_compiler (arena *);
const char *find_plugin (arena *);
const char *find_library (arena *);
const char *find_data (arena *, const char *name);

/* The directory that holds PATH, which is absolute.  */
const char *directory_of (arena *, const char *path);

#endif
