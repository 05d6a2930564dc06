/* Replacing short loops by copies of their bodies.
   SPDX-License-Identifier: GPL-3.0-or-later

     s = for k = 0 to 2 (x = 0)                x1 = add 0, (load a)
       yield true, (add x, (load a + k))  =>   s = add x1, (load a + 1)

   Inner loops go first, so a 3 by 3 window becomes straight code, and the
   loop around it an innermost one.  */

#include "analysis/alias.h"
#include "analysis/edit.h"
#include "scalar/opt.h"

enum
{
  /* A longer loop can fill a vector by itself.  */
  MAX_TRIPS = 7,
  /* Unless it walks a local array, which can then live in registers.  */
  MAX_TRIPS_OVER_LOCAL = 16,
  /* Or a constant table, such as that of the offsets to a cell's neighbours.
   */
  MAX_TRIPS_OVER_TABLE = 9,
  /* What a loop may grow to: any loop; one that stores, say to the channels of
       a pixel; and one that walks a local or a table.  */
  MAX_NODES = 120,
  MAX_NODES_STORING = 400,
  MAX_NODES_OVER_LOCAL = 1024,
  /* One that the author asks for.  */
  MAX_NODES_ASKED = 4096
};

void
opt_unroll_loop (ir_function *fn, ir_node *loop)
{
  arena *scratch = arena_new ();
  ir_map copies = { .arena = scratch };
  ir_builder b = ir_before (fn, loop);
  unsigned count = loop->results.count;
  for (ir_int at = ir_lower (loop)->imm; at < ir_upper (loop)->imm;
       at += loop->imm)
    {
      ir_map_put (&copies, ir_counter (loop), ir_i64 (&b, (int64_t)at));
      for (unsigned i = 0; i < count; i++)
        ir_map_put (&copies, ir_carried (loop, i), *ir_initial (loop, i));
      ir_clone_contents (&b, ir_body (loop), &copies);
      for (unsigned i = 0; i < count; i++)
        *ir_initial (loop, i) = ir_mapped (&copies, *ir_next (loop, i));
    }
  for (unsigned i = 0; i < count; i++)
    ir_replace (loop->results.items[i], *ir_initial (loop, i));
  ir_remove (loop);
  arena_free (scratch);
}

static bool
accesses_local (const ir_node *node)
{
  return ir_is_load_or_store (node)
         && pointer_base (ir_operand (node, 0))->op == IR_LOCAL;
}

static bool
is_in_loop (const ir_node *node)
{
  const ir_node *up = ir_parent (node);
  return up && (ir_is_loop (up) || is_in_loop (up));
}

/* What a loop's body is like.  */
typedef struct contents
{
  unsigned size;
  bool stores, walks_local, has_loops;
  bool follows_table; /* It reads integers from a constant one.  */
  bool has_big_parts; /* Calls, or loops that store or are unrolled first.  */
  bool has_fixed_parts; /* No calls, and no loops that would stay.  */
} contents;

static bool is_small (const ir_node *loop);

/* Whether VALUE is a constant once LOOP, and those inside it, are unrolled. */
static bool
follows_counters (const ir_node *value, const ir_node *loop)
{
  if (value->op == IR_CONST || ir_counted_loop (value))
    return value->op == IR_CONST || ir_is_inside (value, loop);
  if (!ir_is_inside (value, loop) || !(ir_traits (value) & IR_PURE))
    return false;
  VEC_FOR_EACH (operand, value->operands)
    if (!follows_counters (*operand, loop))
      return false;
  return true;
}

static bool
is_fixed_within (const ir_node *inner, const ir_node *loop)
{
  return inner->op == IR_FOR && ir_is_const (ir_go_on (inner), true)
         && follows_counters (ir_lower (inner), loop)
         && follows_counters (ir_upper (inner), loop);
}

static contents
contents_of (const ir_node *loop)
{
  contents found = { .has_fixed_parts = true };
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      found.size += node->op != IR_YIELD;
      found.stores |= node->op == IR_STORE;
      found.has_fixed_parts &= node->op != IR_CALL;
      found.walks_local |= accesses_local (node);
      found.follows_table
          |= node->op == IR_LOAD && ir_is_int (node->type)
             && ir_is_input_with (pointer_base (ir_operand (node, 0)),
                                  IR_READONLY);
      found.has_big_parts
          |= node->op == IR_CALL && !(node->flags & (IR_LIBM | IR_FATAL));
      if (ir_is_loop (node) || ir_is_concurrent (node))
        {
          found.has_loops = true;
          found.has_fixed_parts
              &= is_fixed_within (node, loop) && !is_small (node);
          found.has_big_parts = found.has_big_parts
                                || ir_nested_traits (node) & IR_WRITES
                                || is_small (node);
        }
    }
  return found;
}

/* Whether `#pragma GCC unroll' covers all TRIPS of LOOP.  A long loop that
   only fills an array is still better off in the lanes of a vector.  */
static bool
is_asked_for (const ir_node *loop, ir_int trips)
{
  if (trips > (ir_int)loop->unroll_limit
      || loop->flags & (IR_INDEPENDENT | IR_PARALLEL_SAFE))
    return false;
  contents body = contents_of (loop);
  bool fills_array = body.stores && !body.has_loops && !loop->results.count;
  return trips * body.size <= MAX_NODES_ASKED
         && !(fills_array && trips > MAX_TRIPS);
}

static bool
is_small (const ir_node *loop)
{
  if (loop->op != IR_FOR || ir_lower (loop)->op != IR_CONST
      || ir_upper (loop)->op != IR_CONST
      || !ir_is_const (ir_go_on (loop), true))
    return false;
  ir_int span = ir_upper (loop)->imm - ir_lower (loop)->imm;
  ir_int trips = (span + loop->imm - 1) / loop->imm;
  if (loop->unroll_limit && is_asked_for (loop, trips))
    return true;
  if (trips > MAX_TRIPS_OVER_LOCAL || loop->unroll_limit == 1)
    return false;
  contents body = contents_of (loop);
  /* A sort of a few values becomes a network.  */
  if (body.walks_local && body.has_loops && body.has_fixed_parts)
    return trips * trips / 2 * body.size <= MAX_NODES_OVER_LOCAL;
  if (body.has_big_parts || (body.has_loops && !body.stores)
      || loop->flags & (IR_INDEPENDENT | IR_PARALLEL_SAFE))
    return false;
  if (body.walks_local && !body.has_loops)
    return trips * body.size <= MAX_NODES_OVER_LOCAL;
  /* An outermost loop is all that there is to share out.  */
  if (!is_in_loop (loop))
    return false;
  if (body.follows_table && trips <= MAX_TRIPS_OVER_TABLE)
    return trips * body.size <= MAX_NODES_OVER_LOCAL;
  return trips <= MAX_TRIPS
         && trips * body.size <= (body.stores ? MAX_NODES_STORING : MAX_NODES);
}

static bool
unroll_innermost (ir_function *fn, ir_block *block)
{
  bool changed = false;
  IR_FOR_EACH_NODE_SAFE (node, block)
    if (is_small (node))
      {
        opt_unroll_loop (fn, node);
        changed = true;
      }
    else
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        changed |= unroll_innermost (fn, node->blocks[i]);
  return changed;
}

void
opt_unroll_small (ir_function *fn, ir_block *scope)
{
  while (unroll_innermost (fn, scope))
    opt_simplify (fn, scope);
}
