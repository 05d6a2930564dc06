/* The operator tables of the units that are loaded.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_REGISTRY_H
#define DAVIT_LIB_REGISTRY_H

#include <stddef.h>

#include "abi/table.h"

typedef struct entry_range
{
  const struct davit_table_entry *const *items;
  size_t count;
} entry_range;

/* Everything else here needs this lock, and its results last while it is
   held.  */
void registry_lock (void);
void registry_unlock (void);

void registry_add (struct davit_table *);
void registry_remove (struct davit_table *);

/* Null, or why the entries below are not all that there are.  */
const char *registry_problem (void);

/* All entries: operators, then classes, each by name and then by place.  */
entry_range registry_all (void);

/* The classes, or else the operators, that are called NAME.  */
entry_range registry_named (const char *name, bool is_class);

#endif
