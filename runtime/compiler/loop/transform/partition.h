/* Index-set splitting: sharing a loop's iterations among copies of it.
   SPDX-License-Identifier: GPL-3.0-or-later

     s = for i in [l, u) from s₀       s₁ = for i in [l, min (u, p)) from s₀
                                  =>   s  = for i in [max (l, p), u) from s₁

   The iterations keep their order, so this is always legal.  The caller
   chooses the points, and makes use of what holds between them.  The loop must
   be a `for' with step 1 and no early exit.  */

#ifndef DAVIT_LOOP_TRANSFORM_PARTITION_H
#define DAVIT_LOOP_TRANSFORM_PARTITION_H

#include "ir/build.h"

/* A point, as the bounds on either side: one part stops at END, and the next
   starts at RESUME.  They differ only if one of the parts is empty.  */
typedef struct cut
{
  ir_node *end, *resume;
} cut;

/* The cut ahead of iteration POINT, which LOOP need not have.  */
cut cut_at (ir_builder *, const ir_node *loop, ir_node *point);

/* The same where that needs no clamps.  */
static inline cut
cut_within (ir_node *point)
{
  return (cut){ point, point };
}

typedef struct loop_part
{
  ir_node *loop;
  ir_map copies; /* From the values in the original, for ir_mapped.  */
} loop_part;

/* Cuts LOOP at COUNT CUTS, which rise and are computed ahead of it.  Returns
   the COUNT + 1 parts in order, of which LOOP itself is number KEPT.  */
loop_part *partition_loop (ir_function *, ir_node *loop, unsigned count,
                           const cut *cuts, unsigned kept);

/* Moves the cut between PARTS[0] and PARTS[1].  */
void move_cut (const loop_part *parts, cut to);

/* Gives the first COUNT iterations of LOOP, whose lower bound has room for
   them, a loop of their own.  */
void peel_iterations (ir_function *, ir_node *loop, unsigned count);

#endif
