/* How a loop looks when its iterations are the lanes of vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_VECTOR_LANES_H
#define DAVIT_MAP_VECTOR_LANES_H

#include "loop/analysis/estimate.h"
#include "loop/analysis/stride.h"
#include "loop/analysis/updates.h"

enum
{
  /* The most elements from one lane to the next that shuffles can bridge.  */
  MAX_INTERLEAVE = 8,
  /* Transposes work within this many bytes of a register.  */
  TRANSPOSE_BYTES = 16
};

typedef struct lane_view
{
  nest *nest;
  ir_node *loop;
  node_set varying; /* All else is the same in every lane.  */
  serial_part serial_part;
  bool in_tile; /* With other rows, which all have the same lanes at work.  */
} lane_view;

lane_view view_as_lanes (nest *, ir_node *loop);

static inline bool
varies (const lane_view *view, const ir_node *value)
{
  return set_has (&view->varying, value);
}

static inline bool
is_serial (const lane_view *view, const ir_node *node)
{
  return view->serial_part.last && set_has (&view->serial_part.nodes, node);
}

/* Whether the lanes run the loop INNER alike but for a few iterations at its
   ends, as they do a triangle's rows.  */
bool is_ragged (const lane_view *, const ir_node *inner);

/* How the lanes' addresses lie.  */
typedef enum lane_layout
{
  LAYOUT_UNIFORM,
  LAYOUT_CONTIGUOUS,
  LAYOUT_REVERSED,
  LAYOUT_INTERLEAVED, /* A few elements apart, as the fields of structs.  */
  LAYOUT_STRIDED,     /* Evenly, but far apart.  */
  LAYOUT_SCATTERED,
  LAYOUT_LOCAL /* In a `local', which has each element once for each lane.  */
} lane_layout;

lane_layout layout_of (const lane_view *, const memory_access *);

/* Whether some access that runs whenever STORE does, and comes before it,
   reaches the element BYTES further on.  Unless AMONG is null, it is one of
   those.  */
bool is_reached_with (const lane_view *, const memory_access *store,
                      int64_t bytes, const node_set *among);

/* The bytes from one lane to the next, or null if they are not even.  */
const poly *lane_stride (const lane_view *, const memory_access *);

/* Whether A's lanes lie far apart, but it walks along each, so that blocks can
   be moved whole and transposed.  */
bool is_transposable (const lane_view *, const memory_access *a);

/* Whether LOAD, whose lanes lie far apart, is one of the loads in its block
   that together read TRANSPOSE_BYTES of each lane, as the fields of a
   structure.  If so, FIELDS gets them all, by rising address.  */
bool find_record (const lane_view *, const memory_access *load,
                  const memory_access *fields[TRANSPOSE_BYTES / 4]);

/* A few bytes of each lane that one gather can fetch for several loads.  */
typedef struct word
{
  const memory_access *leader; /* The first of those.  */
  unsigned bytes;
  int64_t place; /* Of the load in question, in bytes.  */
} word;

/* Whether LOAD, which is narrow and whose lanes lie far apart, shares a word
   with others in its block, as the channels of a pixel do.  */
bool find_word (const lane_view *, const memory_access *load, word *);

/* AVX2's are microcoded on AMD's processors, and the older sets have none.  */
static inline bool
has_slow_masked_stores (const nest *n)
{
  return n->job->target.vector_bytes < 64;
}

/* Whether many copies of LOCAL fit in the nearest cache.  */
bool is_small_local (const ir_node *local);

/* For A, whose lanes each pick an element of their own local: how many that
   has, if it is best to go through them all; else 0.  */
unsigned swept_elements (const lane_view *, const memory_access *a);

/* Whether BRANCH, in a sum of a tile, only skips the terms that lie over some
   border.  All lanes then mostly take it.  */
bool is_border_test (const lane_view *, const ir_node *branch);

bool has_vector_form (ir_type);

/* Whether every op in the loop has a vector form.  */
bool can_vectorise (const lane_view *);

/* Whether CALL can be made for all lanes at once.  */
bool has_vector_call (const nest *, const ir_node *call);

/* Whether one instruction makes A under a mask.  */
static inline bool
can_mask (const nest *n, const memory_access *a)
{
  unsigned least = n->job->target.masked_element_bytes;
  return least && a->bytes >= least;
}

#endif
