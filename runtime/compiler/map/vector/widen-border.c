/* The vector form of a test for a border, in the sums of a tile.
   SPDX-License-Identifier: GPL-3.0-or-later

     if (r >= 0 && c >= 0)          if (r >= 0)
       s += x * w                     if (c >= 0 in all lanes) s += x * w
                                      else if (in any) blend that into s

   The tests on lanes mostly leave the sum's loops, and a tile's registers have
   no room for masks.  */

#include "map/vector/widen.h"

#include "ir/make.h"

/* Adds each part of the bool TEST to what all lanes have alike, or to the
   mask.  */
static void
sort_conjuncts (widener *w, ir_node *test, ir_node **uniform, ir_node **mask)
{
  if (!varies (w->view, test))
    *uniform = both (&w->b, *uniform, ir_mapped (&w->scalars, test));
  else if (test->op == IR_AND)
    VEC_FOR_EACH (part, test->operands)
      sort_conjuncts (w, *part, uniform, mask);
  else
    *mask = ir_binary (&w->b, IR_AND, *mask, widened (w, test));
}

static ir_node *
open_arm (widener *w, ir_node *condition)
{
  ir_node *branch = ir_if (&w->b, condition);
  w->b = ir_at_end (w->b.fn, branch->blocks[0]);
  return branch;
}

/* Writes the first arm of BRANCH for the lanes of MASK.  */
static ir_node **
widen_first_arm (widener *w, const ir_node *branch, ir_node *mask)
{
  ir_node **values
      = ARENA_ARRAY (w->b.fn->arena, ir_node *, branch->results.count);
  w->mask = mask;
  widen_block (w, branch->blocks[0]);
  for (unsigned i = 0; i < branch->results.count; i++)
    values[i] = widened (w, ir_operand (branch->blocks[0]->last, i));
  w->mask = w->strip_mask;
  return values;
}

void
widen_border_test (widener *w, const ir_node *branch)
{
  ir_builder *b = &w->b;
  ir_function *fn = b->fn;
  unsigned count = branch->results.count;
  ir_node *uniform = ir_bool (b, true),
          *inside = ir_const (fn, ir_vector (IR_BOOL, w->lanes), 1);
  sort_conjuncts (w, ir_operand (branch, 0), &uniform, &inside);
  ir_node *mask = masked (w, inside), *has_some = make_any (b, mask),
          *lacks_some = make_any (b, masked (w, ir_not (b, inside)));
  ir_node **old = ARENA_ARRAY (fn->arena, ir_node *, count);
  for (unsigned i = 0; i < count; i++)
    old[i] = widened (w, ir_operand (branch->blocks[1]->last, i));

  ir_builder after = *b;
  ir_node *if_some = open_arm (w, both (b, uniform, has_some));
  ir_node *if_lacks = open_arm (w, lacks_some);
  if_lacks->flags = IR_RARE;
  ir_node **blended = widen_first_arm (w, branch, mask);
  for (unsigned i = 0; i < count; i++)
    blended[i] = ir_select (b, inside, blended[i], old[i]);
  *b = ir_at_end (fn, if_lacks->blocks[1]);
  ir_node **whole = widen_first_arm (w, branch, w->strip_mask);
  *b = after;
  for (unsigned i = 0; i < count; i++)
    define (w, branch->results.items[i],
            ir_merge (fn, if_some,
                      ir_merge (fn, if_lacks, blended[i], whole[i]), old[i]));
}
