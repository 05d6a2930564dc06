/* Finding the part of a loop that the lanes must do in turn.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                            for i step 16
       bin = long_computation (i)       bins = long_computation (i .. i+15)
       count[bin]++                     for each lane: count[bins[lane]]++  */

#include "loop/analysis/updates.h"

#include "loop/analysis/dependence.h"

ir_nodes
find_tangled_bases (nest *n, const ir_node *loop)
{
  ir_nodes bases = { 0 };
  VEC_FOR_EACH (arr, n->arrays)
    if ((*arr)->written && find_dependence (n, *arr, carried_by (loop)))
      {
        if ((*arr)->kind != ARRAY_PLAIN || n->unguarded)
          return (ir_nodes){ 0 };
        VEC_PUSH (n->arena, bases, (*arr)->base);
      }
  return bases;
}

/* Whether PART is a run of plain ops in one block, from which no value gets
   out, and which has all that touches the same memory.  */
static bool
is_self_contained (const nest *n, const ir_node *loop, serial_part *t)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      bool is_member = set_has (&t->nodes, node);
      if (is_member
          && (node->blocks[0] || (t->last && t->last->block != node->block)))
        return false;
      t->last = is_member ? node : t->last;
      VEC_FOR_EACH (operand, node->operands)
        if (!is_member && set_has (&t->nodes, *operand))
          return false;
    }
  VEC_FOR_EACH (a, n->accesses)
    VEC_FOR_EACH (b, n->accesses)
      if (set_has (&t->nodes, (*a)->node) && !set_has (&t->nodes, (*b)->node)
          && ir_is_inside ((*b)->node, loop)
          && ((*a)->array->kind == ARRAY_LOCAL
              || (((*a)->writes || (*b)->writes)
                  && may_share_memory (n, *a, *b))))
        return false;
  return true;
}

serial_part
find_serial_part (nest *n, const ir_node *loop, const ir_nodes *bases)
{
  serial_part t = { .nodes.arena = n->arena };
  VEC_FOR_EACH (a, n->accesses)
    VEC_FOR_EACH (base, *bases)
      if ((*a)->base == *base && ir_is_inside ((*a)->node, loop))
        set_add (&t.nodes, (*a)->node);
  spread_taint (&t.nodes, ir_body (loop));
  return is_self_contained (n, loop, &t) ? t : (serial_part){ 0 };
}
