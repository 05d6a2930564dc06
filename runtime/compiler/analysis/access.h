/* What a load or store reaches: a path of loads from a root, an offset, and an
   effect.
   SPDX-License-Identifier: GPL-3.0-or-later

   `grid[i]->cell[j] = x', where `cell' is a pointer 16 bytes into a struct:

     %p = load ptr (%grid + 8·i)     reads  %grid + 8·i
     %q = load ptr (%p + 16)         reads  %p + 16, via the first
     store (%q + 4·j), %x            writes %q + 4·j, via the second

   A path may have any depth.  It says only how the address is computed.  Which
   accesses the guards keep apart is for the nest's arrays to say.  */

#ifndef DAVIT_ANALYSIS_ACCESS_H
#define DAVIT_ANALYSIS_ACCESS_H

#include "analysis/poly.h"

enum
{
  MAX_DIMENSIONS = 6,
  /* In one nest, since the analysis asks about every pair.  */
  MAX_ACCESSES = 400
};

/* A load, a store, or something else that may do either.  */
typedef struct memory_access
{
  ir_node *node;
  bool writes;

  /* It reaches BYTES bytes at BASE + OFFSET; anything, if BASE is null.  */
  ir_node *base;
  const poly *offset;
  unsigned bytes;

  /* The rest is filled in for the accesses of a nest.  */

  /* The nest's load that BASE comes from.  If null, BASE is the root.  */
  const struct memory_access *via;
  struct array *array;
  unsigned position; /* In the order of the text.  */

  /* See delinearise.h.  */
  const poly *subscripts[MAX_DIMENSIONS], *rests[MAX_DIMENSIONS];
  unsigned rank;
} memory_access;

typedef VEC (memory_access *) access_list;

/* NODE, whose first operand is the one address that it reaches.  */
memory_access describe_access (algebra *, ir_node *node);

/* The load that POINTER comes from, or null.  */
const ir_node *load_behind (const ir_node *pointer);

/* The access on A's path whose base is the root.  */
static inline const memory_access *
first_on_path (const memory_access *a)
{
  return a->via ? first_on_path (a->via) : a;
}

/* How many tables lie on the way to A.  */
static inline unsigned
path_depth (const memory_access *a)
{
  return a->via ? 1 + path_depth (a->via) : 0;
}

/* The questions below take each value to be the same at both accesses.  */

/* Whether TO starts a constant number of *BYTES past FROM.  */
bool constant_distance (const memory_access *from, const memory_access *to,
                        int64_t *bytes);

/* Whether A and B have one base, and offsets that keep their bytes apart.  */
bool lie_apart (algebra *, const memory_access *a, const memory_access *b);

/* New accesses to the memory that the access MODEL reaches.  They inherit what
   is known of that memory: its name, its alias scope, and any doubt of its
   alignment.  */

ir_node *emit_load_like (ir_builder *, const ir_node *model, ir_type,
                         ir_node *pointer);
ir_node *emit_store_like (ir_builder *, const ir_node *model, ir_node *pointer,
                          ir_node *value);

/* Adds VALUE to what POINTER points to, in any order with others.  */
ir_node *emit_atomic_add_like (ir_builder *, const ir_node *model,
                               ir_node *pointer, ir_node *value);

#endif
