/* What the loaded objects may do, as the symbols that they import tell.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_IMPORTS_H
#define DAVIT_LIB_IMPORTS_H

#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The table in imports.c has the symbols of each kind.  */
enum import_kind
{
  IMPORTS_FLOAT_FLAGS = 1 << 0 /* It reads the exception flags.  */
};

/* The kinds that any object has imported, be it unloaded since.  Where that
   cannot be told, as in a static program, it is all of them.  */
unsigned imports_find (void);

/* Its last answer.  */
extern atomic_uint imports_found;

/* Whether the program has loaded an object since the last anchor.  */
bool imports_may_have_grown (void);

/* Takes note of the HANDLE of an object that will never be unloaded.  */
void imports_anchor (void *handle);

extern const struct link_map *_Atomic imports_last_anchor;

/* True only if nothing has been loaded since imports_find last looked.  That
   takes no lock then.  */
static inline bool
imports_are_settled (void)
{
  return !__atomic_load_n (&imports_last_anchor->l_next, __ATOMIC_RELAXED);
}

#endif
