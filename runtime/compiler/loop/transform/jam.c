/* Unrolling a loop and fusing the copies of the loops inside it.
   SPDX-License-Identifier: GPL-3.0-or-later

     for r in [0, 2)                    for k
       for k: s += a[r][k] * b[k]         t = b[k]
                                          s0 += a[0][k] * t
                                          s1 += a[1][k] * t

   A value that would be the same in each copy is computed once.  */

#include "loop/transform/jam.h"

#include "analysis/edit.h"
#include "analysis/slice.h"
#include "loop/analysis/nest.h"

typedef struct jammer
{
  ir_function *fn;
  unsigned copies;
  ir_map *maps; /* One for each copy.  */
} jammer;

static bool
is_shared (const jammer *j, ir_node *value)
{
  for (unsigned c = 1; c < j->copies; c++)
    if (ir_mapped (&j->maps[c], value) != ir_mapped (&j->maps[0], value))
      return false;
  return true;
}

static bool
shares_operands (const jammer *j, const ir_node *node, unsigned count)
{
  for (unsigned i = 0; i < count; i++)
    if (!is_shared (j, ir_operand (node, i)))
      return false;
  return true;
}

static void jam_block (const jammer *, ir_builder, const ir_block *);

static void
jam_branch (const jammer *j, ir_builder *b, const ir_node *branch)
{
  ir_node *fused = ir_if (b, ir_mapped (&j->maps[0], ir_operand (branch, 0)));
  fused->flags = branch->flags;
  for (unsigned arm = 0; arm < 2; arm++)
    jam_block (j, ir_at_end (j->fn, fused->blocks[arm]), branch->blocks[arm]);
  for (ir_map *map = j->maps; map < j->maps + j->copies; map++)
    for (unsigned i = 0; i < branch->results.count; i++)
      ir_map_put (
          map, branch->results.items[i],
          ir_merge (j->fn, fused,
                    ir_mapped (map, ir_operand (branch->blocks[0]->last, i)),
                    ir_mapped (map, ir_operand (branch->blocks[1]->last, i))));
}

static void
jam_loop (const jammer *j, ir_builder *b, const ir_node *loop)
{
  ir_node *fused
      = ir_for (b, ir_mapped (&j->maps[0], ir_lower (loop)),
                ir_mapped (&j->maps[0], ir_upper (loop)), (int64_t)loop->imm);
  for (ir_map *map = j->maps; map < j->maps + j->copies; map++)
    {
      ir_map_put (map, ir_counter (loop), ir_counter (fused));
      for (unsigned i = 0; i < loop->results.count; i++)
        {
          unsigned index = ir_add_carried (
              j->fn, fused, ir_mapped (map, *ir_initial (loop, i)));
          ir_map_put (map, ir_carried (loop, i), ir_carried (fused, index));
          ir_map_put (map, loop->results.items[i],
                      fused->results.items[index]);
        }
    }
  jam_block (j, ir_at_end (j->fn, ir_body (fused)), ir_body (loop));
  unsigned index = 0;
  for (ir_map *map = j->maps; map < j->maps + j->copies; map++)
    for (unsigned i = 0; i < loop->results.count; i++)
      *ir_next (fused, index++) = ir_mapped (map, *ir_next (loop, i));
}

/* Copies the nodes from FIRST up to END, one iteration's after another's, so
   that few values are live at once.  */
static void
jam_run (const jammer *j, ir_builder *b, const ir_node *first,
         const ir_node *end)
{
  for (unsigned c = 0; c < j->copies; c++)
    for (const ir_node *node = first; node != end; node = node->next)
      {
        bool is_same
            = c > 0 && (ir_traits (node) & IR_PURE || node->op == IR_LOAD);
        VEC_FOR_EACH (operand, node->operands)
          is_same &= ir_mapped (&j->maps[c], *operand)
                     == ir_mapped (&j->maps[0], *operand);
        if (is_same)
          ir_map_put (&j->maps[c], node, ir_map_get (&j->maps[0], node));
        else
          ir_clone (b, node, &j->maps[c]);
      }
}

static void
jam_block (const jammer *j, ir_builder b, const ir_block *block)
{
  const ir_node *run = block->first;
  IR_FOR_EACH_NODE (node, block)
    {
      if (!node->blocks[0] && node->op != IR_YIELD)
        continue;
      jam_run (j, &b, run, node);
      run = node->next;
      b.location = node->location;
      if (node->op == IR_IF && shares_operands (j, node, 1))
        jam_branch (j, &b, node);
      else if (node->op == IR_FOR && shares_operands (j, node, 2)
               && ir_is_const (ir_go_on (node), 1))
        jam_loop (j, &b, node);
      else if (node->op != IR_YIELD)
        jam_run (j, &b, node, node->next);
    }
}

void
jam_up_to (ir_function *fn, ir_node *outer, const ir_node *inner,
           unsigned copies)
{
  ir_builder b = ir_before (fn, outer);
  ir_node *count
      = ir_binary_imm (&b, IR_UDIV, emit_trip_count (&b, outer), copies);
  ir_node *lower = ir_lower (outer), *size = ir_i64 (&b, copies);
  outer->operands.items[0]
      = edit_exact (&b, IR_ADD, lower, edit_exact (&b, IR_MUL, count, size));
  ir_node *groups = ir_for (&b, ir_i64 (&b, 0), count, 1);
  for (unsigned i = 0; i < outer->results.count; i++)
    {
      ir_add_carried (fn, groups, *ir_initial (outer, i));
      *ir_initial (outer, i) = groups->results.items[i];
    }

  b = ir_at_end (fn, ir_body (groups));
  ir_node *first = edit_exact (
      &b, IR_ADD, lower, edit_exact (&b, IR_MUL, ir_counter (groups), size));
  jammer j = { fn, copies, ARENA_ARRAY (fn->arena, ir_map, copies) };
  for (unsigned c = 0; c < copies; c++)
    {
      j.maps[c].arena = fn->arena;
      ir_map_put (&j.maps[c], ir_counter (outer),
                  edit_exact (&b, IR_ADD, first, ir_i64 (&b, c)));
    }
  jam_run (&j, &b, ir_body (outer)->first, inner);
  jam_loop (&j, &b, inner);
  for (ir_map *map = j.maps; map < j.maps + copies; map++)
    {
      for (unsigned i = 0; i < outer->results.count; i++)
        ir_map_put (map, ir_carried (outer, i), *ir_next (groups, i));
      for (const ir_node *node = inner->next; node->op != IR_YIELD;
           node = node->next)
        ir_clone (&b, node, map);
      for (unsigned i = 0; i < outer->results.count; i++)
        *ir_next (groups, i) = ir_mapped (map, *ir_next (outer, i));
    }
}

void
jam (ir_function *fn, ir_node *loop)
{
  jammer j
      = { fn, (unsigned)(ir_upper (loop)->imm - ir_lower (loop)->imm), NULL };
  j.maps = ARENA_ARRAY (fn->arena, ir_map, j.copies);
  for (unsigned c = 0; c < j.copies; c++)
    {
      j.maps[c].arena = fn->arena;
      ir_map_put (&j.maps[c], ir_counter (loop),
                  ir_const (fn, IR_I64, ir_lower (loop)->imm + c));
    }
  jam_block (&j, ir_before (fn, loop), ir_body (loop));
  ir_remove (loop);
}
