/* Cutting a loop where an index wraps round, at a place that may be anywhere.
   SPDX-License-Identifier: GPL-3.0-or-later

     for j in [0, 64)                 r = p % n
       t[j] = b[(p + j) % n]    =>    for j in [0, n − r): t[j] = b[r + j]
                                      for j in [n − r, 64): t[j] = b[r + j − n]

   Each run then has neither a division nor a gather.  A third, rare part takes
   what a second wrap would leave, and negative indices.  */

#include "map/cpu/borders.h"

#include "analysis/edit.h"
#include "analysis/slice.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/transform/partition.h"

enum
{
  SHORTEST_RUN = 16,
  LARGEST_TILE = 256
};

static bool
is_known_ahead (const poly *p, const ir_node *loop)
{
  POLY_FOR_EACH (term, p)
  for (unsigned i = 0; i < term->degree; i++)
    if (ir_is_inside (term->atoms[i], loop))
      return false;
  return true;
}

/* If NODE is an index that seldom wraps twice in LOOP, what its dividend is
   more than the counter; else null.  */
static const poly *
wrapping_index (nest *n, ir_node *node, const ir_node *loop)
{
  algebra *al = &n->algebra;
  if ((node->op != IR_SREM && node->op != IR_UREM)
      || ir_bits (node->type) > 64)
    return NULL;
  const poly *size = poly_of (al, ir_operand (node, 1)),
             *rest = poly_subtract (al, poly_of (al, ir_operand (node, 0)),
                                    poly_atom (al, ir_counter (loop))),
             *excess = poly_subtract (al, trip_count (al, loop), size);
  return rest && excess && is_known_ahead (rest, loop)
                 && is_known_ahead (size, loop)
                 && poly_range (al, size).lower >= SHORTEST_RUN
                 && most_trips (n, loop) >= SHORTEST_RUN
                 && (most_trips (n, loop) <= LARGEST_TILE
                     || poly_range (al, excess).upper <= 0)
                 && leads_to_address (n->arena, 1, &node, loop)
             ? rest
             : NULL;
}

static void
cut_into_runs (nest *n, ir_node *loop, ir_node *index, const poly *rest)
{
  ir_builder b = ir_before (n->fn, loop);
  ir_node *lower = ir_lower (loop);
  ir_node *size = ir_binary_imm (
      &b, IR_SMAX,
      poly_emit (&b, poly_of (&n->algebra, ir_operand (index, 1)), NULL), 1);
  ir_node *first = ir_binary (&b, IR_ADD, poly_emit (&b, rest, NULL), lower);
  ir_node *is_plain
      = ir_binary (&b, IR_AND, ir_binary (&b, IR_SLE, ir_i64 (&b, 0), first),
                   ir_binary_imm (&b, IR_SLE, size, INT32_MAX));
  ir_node *zeros[2], *zero = ir_binary (&b, IR_SUB, lower,
                                        ir_binary (&b, IR_UREM, first, size));
  cut cuts[2];
  for (unsigned run = 0; run < 2; run++)
    {
      zeros[run] = zero;
      zero = ir_binary (&b, IR_ADD, zero, size);
      cuts[run] = cut_at (&b, loop, ir_select (&b, is_plain, zero, lower));
    }
  const loop_part *parts = partition_loop (n->fn, loop, 2, cuts, 2);
  loop->flags |= IR_RARE;
  for (unsigned run = 0; run < 2; run++)
    {
      declare_independent (n, parts[run].loop);
      ir_node *copy = ir_mapped (&parts[run].copies, index);
      b = ir_before (n->fn, copy);
      ir_node *value = ir_resize (
          &b, IR_SEXT, copy->type,
          edit_exact (&b, IR_SUB, ir_counter (parts[run].loop), zeros[run]));
      value->flags |= value->op == IR_TRUNC ? IR_NSW | IR_NUW : 0;
      ir_replace (copy, value);
    }
}

static bool
cut_loop (nest *n, ir_node *loop)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      const poly *rest = wrapping_index (n, node, loop);
      if (rest)
        {
          nest_record (n, DAVIT_STEP_RUNS, loop, "in runs");
          cut_into_runs (n, loop, node, rest);
          return true;
        }
    }
  return false;
}

static void
cut_in (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    if ((*loop)->flags & IR_RARE)
      continue;
    else if (loops_in (n->arena, ir_body (*loop)).count)
      cut_in (n, ir_body (*loop));
    else if (is_counted (*loop) && is_independent (loop_dependences (n, *loop))
             && !(*loop)->results.count && cut_loop (n, *loop))
      nest_refresh (n);
}

void
split_runs (nest *n)
{
  cut_in (n, nest_body (n));
  if (nest_has_record (n, DAVIT_STEP_RUNS))
    nest_tidy (n);
}
