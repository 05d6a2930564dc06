/* Index-set splitting: sharing a loop's iterations among copies of it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/transform/partition.h"

cut
cut_at (ir_builder *b, const ir_node *loop, ir_node *point)
{
  ir_node *end = ir_binary (b, IR_SMIN, ir_upper (loop), point);
  return (cut){ end, ir_binary (b, IR_SMAX, ir_lower (loop), point) };
}

void
move_cut (const loop_part *parts, cut to)
{
  parts[0].loop->operands.items[1] = to.end;
  parts[1].loop->operands.items[0] = to.resume;
}

/* Makes SECOND go on with what FIRST leaves, and stand for it afterwards.  */
static void
chain (const ir_node *first, ir_node *second)
{
  for (unsigned i = 0; i < first->results.count; i++)
    {
      ir_replace (first->results.items[i], second->results.items[i]);
      *ir_initial (second, i) = first->results.items[i];
    }
}

loop_part *
partition_loop (ir_function *fn, ir_node *loop, unsigned count,
                const cut *cuts, unsigned kept)
{
  loop_part *parts = ARENA_ARRAY (fn->arena, loop_part, count + 1);
  ir_builder before = ir_before (fn, loop), after = ir_after (fn, loop);
  for (unsigned i = 0; i <= count; i++)
    {
      parts[i].copies.arena = fn->arena;
      parts[i].loop = i == kept ? loop
                                : ir_clone (i < kept ? &before : &after, loop,
                                            &parts[i].copies);
    }
  for (unsigned i = 0; i < count; i++)
    {
      move_cut (&parts[i], cuts[i]);
      chain (parts[i].loop, parts[i + 1].loop);
    }
  return parts;
}

void
peel_iterations (ir_function *fn, ir_node *loop, unsigned count)
{
  ir_builder b = ir_before (fn, loop);
  ir_node *start = ir_binary_imm (&b, IR_ADD, ir_lower (loop), count);
  cut past = { ir_binary (&b, IR_SMIN, start, ir_upper (loop)), start };
  partition_loop (fn, loop, 1, &past, 1);
}
