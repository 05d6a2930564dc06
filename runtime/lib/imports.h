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
  IMPORTS_FLOAT_FLAGS = 1 << 0, /* It reads the exception flags.  */
  IMPORTS_KERNELS = 1 << 1,     /* It has some.  */
  IMPORTS_MALLOC = 1 << 2,
  IMPORTS_LOCKS = 1 << 3,    /* It was written with threads in mind.  */
  IMPORTS_HANDLERS = 1 << 4, /* Of signals.  */
  IMPORTS_MASKS = 1 << 5,    /* It unblocks signals.  */
  IMPORTS_JUMPS = 1 << 6,    /* With longjmp.  */
  IMPORTS_CONTEXTS = 1 << 7, /* It jumps without telling libc.  */
  IMPORTS_MAPPINGS = 1 << 8,
  IMPORTS_PROTECTIONS = 1 << 9, /* It changes what faults in a mapping.  */
  IMPORTS_SHARING = 1 << 10,    /* It maps shared memory for writing.  */
  IMPORTS_PRCTL = 1 << 11,      /* It could install a seccomp filter.  */
  IMPORTS_SECCOMP = 1 << 12,    /* It does.  */
  IMPORTS_SOLITUDE = 1 << 13,   /* It does what takes or binds one thread.  */
  IMPORTS_OWN_SOLITUDE = 1 << 14, /* And it has kernels.  */
  IMPORTS_UNGUARDED = 1 << 15,    /* See DAVIT_NOTE_UNGUARDED.  */
  IMPORTS_RECOVERY = 1 << 16,     /* Its handlers could get past a fault.  */
  /* It has stdio or rand use its own code or arrays.  */
  IMPORTS_HOOKS = 1 << 17,
  IMPORTS_SIGNAL_STACKS = 1 << 18,
  /* Only from imports_of: a library whose ways are known to be harmless.  */
  OBJECT_IS_DISCREET = 1 << 19
};

/* The kinds that any object has imported, be it unloaded since.  Where that
   cannot be told, as in a static program, it is all of them.  */
unsigned imports_find (void);

/* Its last answer.  */
extern atomic_uint imports_found;

static inline bool
imports_have (unsigned kinds)
{
  return atomic_load_explicit (&imports_found, memory_order_relaxed) & kinds;
}

/* The kinds of the one object that holds ADDRESS.  */
unsigned imports_of (const void *address);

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
