/* Turning each `for' into a `while' that tests at its end, with a counter of
   32 bits where that is enough.
   SPDX-License-Identifier: GPL-3.0-or-later

     for %i = 0 to %n {              if (slt 0, %n) {
       ... %i ...             =>       while with %k = i32 0 {
     }                                   ... (sext %k) ...
                                         yield (ult %k + 1, %n), %k + 1  */

#include "analysis/edit.h"
#include "analysis/fold.h"
#include "codegen/ptx/launch.h"

/* What is known of a loop's bounds.  */
typedef struct counting
{
  ir_node *loop;
  value_range lower, upper;
  bool is_entered;
} counting;

static bool
fits_i32 (value_range range)
{
  return range_within (range, INT32_MIN, INT32_MAX);
}

static ir_node *
is_entered (ir_builder *b, const counting *self)
{
  ir_type type
      = fits_i32 (self->lower) && fits_i32 (self->upper) ? IR_I32 : IR_I64;
  ir_node *lower = edit_resized (b, IR_SEXT, type, ir_lower (self->loop));
  return ir_binary (b, IR_SLT, lower,
                    edit_resized (b, IR_SEXT, type, ir_upper (self->loop)));
}

/* Whether NEXT, one step on from COUNTER, is below UPPER as well.  */
static ir_node *
is_below (ir_builder *b, const counting *self, ir_node *counter, ir_node *next,
          ir_node *upper)
{
  ir_int step = self->loop->imm;
  if (self->upper.upper - 1 + step <= int_type_max (next->type))
    return ir_binary (b, IR_SLT, next, upper);
  if (self->lower.lower >= 0)
    return ir_binary (b, IR_ULT, next, upper);
  return ir_binary (b, IR_ULT, ir_const (b->fn, next->type, step),
                    ir_binary (b, IR_SUB, upper, counter));
}

/* Builds the `while', and moves the body of the `for' there.  */
static ir_node *
build_while (ir_builder *b, const counting *self, ir_map *replaced)
{
  ir_function *fn = b->fn;
  ir_node *old = self->loop;
  ir_type type = self->lower.lower >= INT32_MIN
                         && self->upper.upper <= INT32_MAX
                         && old->imm <= INT32_MAX
                     ? IR_I32
                     : IR_I64;
  ir_node *lower = edit_resized (b, IR_SEXT, type, ir_lower (old));
  ir_node *upper = edit_resized (b, IR_SEXT, type, ir_upper (old));
  ir_node *loop = ir_while (b);
  loop->flags = old->flags & IR_RARE;
  for (unsigned i = 0; i < old->results.count; i++)
    {
      ir_add_carried (fn, loop, *ir_initial (old, i));
      *ir_next (loop, i) = *ir_next (old, i);
      ir_map_put (replaced, ir_carried (old, i), ir_carried (loop, i));
    }

  unsigned index = ir_add_carried (fn, loop, lower);
  ir_node *counter = ir_carried (loop, index);
  ir_builder body = ir_at_end (fn, ir_body (loop));
  ir_map_put (replaced, ir_counter (old),
              ir_resize (&body, IR_SEXT, IR_I64, counter));
  edit_move_contents (ir_body (old), ir_body (loop)->last);
  ir_node *next = ir_binary_imm (&body, IR_ADD, counter, old->imm);
  *ir_next (loop, index) = next;
  set_go_on (loop, edit_folded (&body, IR_AND, 0, ir_go_on (old),
                                is_below (&body, self, counter, next, upper)));
  return loop;
}

static void
lower_loop (ir_function *fn, const counting *self, ir_map *replaced)
{
  ir_node *old = self->loop;
  ir_builder b = ir_before (fn, old);
  ir_node *guard = self->is_entered ? NULL : ir_if (&b, is_entered (&b, self));
  if (guard)
    b = in_arm (&b, guard, 0);
  ir_node *loop = build_while (&b, self, replaced);
  for (unsigned i = 0; i < old->results.count; i++)
    {
      ir_node *result = loop->results.items[i];
      ir_map_put (replaced, old->results.items[i],
                  guard ? ir_merge (fn, guard, result, *ir_initial (old, i))
                        : result);
    }
  ir_remove (old);
}

static counting
counting_of (range_analysis *ranges, ir_node *loop)
{
  ir_node *lower = ir_lower (loop), *upper = ir_upper (loop);
  return (counting){
    loop, range_in (ranges, lower, loop->block),
    range_in (ranges, upper, loop->block),
    range_compare (ranges, IR_SLT, lower, upper, loop->block).lower
  };
}

void
ptx_lower_loops (jit_job *job)
{
  ir_function *fn = job->fn;
  range_analysis *ranges = range_analysis_new (fn);
  VEC (counting) loops = { 0 };
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_FOR && launch_around (node))
      VEC_PUSH (fn->arena, loops, counting_of (ranges, node));

  ir_map replaced = { .arena = fn->arena };
  VEC_FOR_EACH (loop, loops)
    lower_loop (fn, loop, &replaced);
  edit_update_block (&replaced, fn->body);
}
