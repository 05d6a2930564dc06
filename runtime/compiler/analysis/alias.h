/* Alias analysis: whether two accesses may reach the same memory.
   SPDX-License-Identifier: GPL-3.0-or-later

   may_alias is the one query on whole objects.  Each client says what it
   knows, and may then go on to compare offsets:

     scalar passes    bases              then may_overlap's constant distance
     overlap guards   bases              then footprints, at run time
     steps on a nest  arrays and scopes  then subscripts; see dependence.h
     GPU mapping      scopes             then lie_apart; see access.h  */

#ifndef DAVIT_ANALYSIS_ALIAS_H
#define DAVIT_ANALYSIS_ALIAS_H

#include "analysis/linear.h"

/* What is known of the memory that an access reaches.  Zero says nothing.  */
typedef struct memory_reference
{
  const ir_node *base;
  /* These two hold only among the accesses of one run of a versioned nest.  */
  const void *array;
  uint64_t scope;
} memory_reference;

/* Whether a write through one of the two may be seen through the other.  */
bool may_alias (memory_reference, memory_reference);

/* Bytes.  */

/* The bytes that an access touches.  */
typedef struct footprint
{
  ir_node *base; /* Null for a call, which may touch anything.  */
  linear_form address;
  unsigned bytes;      /* Zero if they are scattered.  */
  const ir_node *call; /* One that keeps to its arguments' objects, or null. */
} footprint;

/* The pointer that POINTER is reached from by `ptradd'.  */
ir_node *pointer_base (ir_node *pointer);

/* ACCESS reads or writes memory.  */
footprint footprint_of (const ir_node *access);

/* Whether a write to WRITTEN may change OTHER, in one iteration of every loop
   that either address depends on.  */
bool may_overlap (const footprint *written, const footprint *other);

bool same_footprint (const footprint *, const footprint *);

/* Stretches of code, in one run of a versioned nest.  */

/* The scopes that some code may modify and refer to, a bit for each.  Scopes
   may share a bit, and an access with no scope has them all.  */
typedef struct mod_ref
{
  uint64_t written, read;
} mod_ref;

/* Of NODE and all inside it.  Barriers and private accesses have none.  */
mod_ref mod_ref_of (const ir_node *node);

static inline mod_ref
mod_ref_union (mod_ref a, mod_ref b)
{
  return (mod_ref){ a.written | b.written, a.read | b.read };
}

/* Whether one may write what the other reaches.  */
static inline bool
mod_refs_conflict (mod_ref a, mod_ref b)
{
  return a.written & (b.read | b.written) || a.read & b.written;
}

/* The same for two nodes, with all inside them.  */
static inline bool
nodes_may_conflict (const ir_node *a, const ir_node *b)
{
  return mod_refs_conflict (mod_ref_of (a), mod_ref_of (b));
}

#endif
