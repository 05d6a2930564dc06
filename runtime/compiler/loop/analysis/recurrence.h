/* Recurrences: how the next state of a value, or of an element in memory,
   comes from the one before.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i with s                       0  start   s
       t = s + a[i]                     1  op      t    from 0 and a[i]
       u = c[i] ? t : s                 2  choice  u    from 1 and 0
       yield u

   The chain is everything that depends on the start.  The links are the part
   of it that leads to the next state.  They are found here, once; whether they
   make a reduction, a scan or a histogram is for the client to say.  */

#ifndef DAVIT_LOOP_ANALYSIS_RECURRENCE_H
#define DAVIT_LOOP_ANALYSIS_RECURRENCE_H

#include "analysis/slice.h"
#include "loop/analysis/nest.h"

typedef enum link_kind
{
  LINK_START,
  LINK_CHOICE,  /* The first input if CONTROL holds, else the second.  */
  LINK_CONTEST, /* The same, where CONTROL is in the chain.  */
  LINK_LOOP,    /* Carried by the inner loop CONTROL: initial, and next.  */
  LINK_OP       /* Of its inputs.  One with over two operands has none.  */
} link_kind;

/* One state on the way from the start to the next.  */
typedef struct chain_link
{
  link_kind kind;
  unsigned number; /* Its place among the links.  */
  ir_node *value;
  ir_node *inside; /* If VALUE is a loop's result, what the body sees.  */
  ir_node *control;
  ir_node *inputs[2];
  /* The link that each input is, or null if it is not in the chain.  */
  const struct chain_link *earlier[2];
  int side; /* Which input alone is in the chain, or -1.  */
} chain_link;

typedef struct recurrence
{
  ir_function *fn;
  ir_node *start; /* A carried value, or a load.  */
  ir_node *store; /* What ends it, if that is a load.  */
  ir_node **next; /* The operand that takes the next state.  */
  node_set chain;
  ir_map link_of;
  /* Each comes after its earlier ones, but for a loop's next.  */
  VEC (chain_link *) links;
  /* The next state may be a value from outside the chain, or come from one
     by way of a choice or a loop.  Contests do not count.  */
  bool restarts;
} recurrence;

/* The recurrence of carried value INDEX of LOOP.  */
recurrence trace_carried (ir_function *, const ir_node *loop, unsigned index);

/* Whether STORE, later in the block of LOAD, puts back the same element as a
   function of what that read.  Whether other accesses touch the element is a
   question of dependence, and is not asked.  */
bool trace_stored (ir_function *, const memory_access *load,
                   const memory_access *store, recurrence *);

static inline bool
in_chain (const recurrence *r, const ir_node *value)
{
  return set_has (&r->chain, value);
}

/* The link of the next state, or null if that is not in the chain.  */
static inline const chain_link *
last_link (const recurrence *r)
{
  return ir_map_get (&r->link_of, *r->next);
}

/* The op by which LINK joins one earlier state with a value from outside the
   chain, or IR_UNDEF.  To subtract that value is to add.  */
ir_op joining_op (const chain_link *link);

/* Whether nothing sees a partial result: the chain has only its links, the
   nodes in ALLOWED, which may be null, and branches that do nothing but choose
   for those.  Besides the next state, just YIELDED values of it may leave the
   block.  */
bool is_private (const recurrence *, const node_set *allowed,
                 unsigned yielded);

/* Whether each float op among the links may be reassociated.  */
bool is_relaxed (const recurrence *);

/* Lets all that depends on START wrap: a partial sum may overflow where the
   whole does not.  */
void let_wrap (ir_function *, ir_node *start);

/* A second value that goes along with each state, through the same choices
   and loops.  */
typedef struct shadow
{
  ir_node *start;
  ir_node *outside; /* For an input not in the chain; if null, the input.  */
  /* Makes the shadow of an op from those of its INPUTS.  If null, an op passes
     on that of its earlier state.  */
  ir_node *(*emit) (ir_builder *, const chain_link *, ir_node *const inputs[2],
                    const void *data);
  const void *data;
} shadow;

/* Adds the shadow beside the links, and returns that of the next state.  */
ir_node *emit_shadow (const recurrence *, shadow);

#endif
