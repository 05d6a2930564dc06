/* Bounding the code that is made for a large region.
   SPDX-License-Identifier: GPL-3.0-or-later

   Guards, vectors and tails make about seven nodes of each in an innermost
   loop, and GCC's time grows with them.  So such loops are ranked by how often
   their bodies are thought to run, and those that come after the first
   thousand nodes are marked as rare.  They then stay as they are.  */

#include "map/cpu/ration.h"

#include <stdlib.h>

#include "loop/analysis/estimate.h"

enum
{
  RATION = 1000,
  /* What its guards and threads count for, however short a loop is.  */
  LOOP_OVERHEAD = 16
};

typedef struct claim
{
  ir_node *loop;
  double frequency;
} claim;

typedef struct survey
{
  algebra algebra;
  VEC (claim) claims;
} survey;

/* An arm that alone has loops is mostly behind a test for an empty range.  */
static double
probability (arena *memory, const ir_node *branch, unsigned arm)
{
  if (arm == 0 && (branch->flags & IR_RARE || is_seldom_branch (branch)))
    return 0;
  return loops_in (memory, branch->blocks[!arm]).count ? 0.5 : 0.75;
}

/* OUTERMOST is the loop furthest out around BLOCK, or null.  */
static void
add_claims (survey *s, const ir_block *block, double frequency,
            const ir_node *outermost)
{
  arena *memory = s->algebra.fn->arena;
  IR_FOR_EACH_NODE (node, block)
    if (node->op == IR_IF)
      for (unsigned arm = 0; arm < 2; arm++)
        add_claims (s, node->blocks[arm],
                    frequency * probability (memory, node, arm), outermost);
    else if (ir_is_loop (node))
      {
        const ir_node *scope = outermost ? outermost : node;
        double often = frequency * guess_trips (&s->algebra, node, scope);
        if (loops_in (memory, ir_body (node)).count)
          add_claims (s, ir_body (node), often, scope);
        else if (!(node->flags & IR_RARE))
          VEC_PUSH (memory, s->claims, (claim){ node, often });
      }
}

static int
by_falling_frequency (const void *first, const void *second)
{
  const claim *a = first, *b = second;
  if (a->frequency != b->frequency)
    return a->frequency > b->frequency ? -1 : 1;
  return a->loop->id < b->loop->id ? -1 : 1;
}

void
ration_code (jit_job *job)
{
  survey s = { 0 };
  algebra_reset (&s.algebra, job->fn);
  add_claims (&s, job->fn->body, 1, NULL);
  if (!s.claims.count || !jit_enabled (job, DAVIT_STEP_RATION))
    return;
  qsort (s.claims.items, s.claims.count, sizeof (claim), by_falling_frequency);
  unsigned spent = 0;
  VEC_FOR_EACH (each, s.claims)
    if (spent < RATION)
      spent += node_count (each->loop) + LOOP_OVERHEAD;
    else
      each->loop->flags |= IR_RARE;
}
