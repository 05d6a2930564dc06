/* How wide the arithmetic is that leads to addresses.
   SPDX-License-Identifier: GPL-3.0-or-later

   A walk back from each address and counter tells indices from values.  It
   passes through choices, carried values and the addresses of indirect loads,
   and ends at an extension from 32 bits or fewer.  */

#include "scalar/narrow.h"

#include "analysis/edit.h"
#include "analysis/fold.h"
#include "analysis/premise.h"
#include "analysis/range.h"

typedef struct index_walk
{
  arena *scratch;
  range_analysis *ranges;
  ir_map seen;
  ir_nodes pending;
} index_walk;

static void
follow (index_walk *self, ir_node *value)
{
  if (ir_element (value->type) != IR_I64 || ir_map_get (&self->seen, value))
    return;
  ir_map_put (&self->seen, value, value);
  VEC_PUSH (self->scratch, self->pending, value);
}

/* Whether NODE may be multiplying by the size of an element.  */
static bool
scales (const ir_node *node)
{
  if (node->op != IR_MUL && node->op != IR_SHL)
    return false;
  const ir_node *by = ir_operand (node, 1);
  return by->op == IR_CONST && by->imm <= (node->op == IR_MUL ? 256 : 8);
}

/* Follows the indices that the byte OFFSET is a scaled sum of.  */
static void
follow_offset (index_walk *self, ir_node *offset, unsigned depth)
{
  bool adds = offset->op == IR_ADD || offset->op == IR_SUB;
  if (scales (offset))
    follow (self, ir_operand (offset, 0));
  else if (depth && adds
           && (scales (ir_operand (offset, 0))
               || scales (ir_operand (offset, 1))))
    VEC_FOR_EACH (operand, offset->operands)
      follow_offset (self, *operand, depth - 1);
  else
    follow (self, offset);
}

static void
follow_sources (index_walk *self, const ir_node *value)
{
  choice either;
  unsigned index;
  const ir_node *loop = carrying_loop (value, &index);
  if (match_choice (value, &either))
    for (unsigned arm = 0; arm < 2; arm++)
      follow (self, either.values[arm]);
  else if (loop)
    {
      follow (self, *ir_initial (loop, index));
      follow (self, *ir_next (loop, index));
    }
  else if (ir_traits (value) & IR_PURE && value->op != IR_ASSUME)
    VEC_FOR_EACH (operand, value->operands)
      follow (self, *operand);
}

static bool
is_wide (index_walk *self, const ir_node *value)
{
  bool computes = is_int_operation (value) && value->operands.count == 2;
  if (!computes && !ir_counted_loop (value))
    return false;
  return !range_within (range_in (self->ranges, value, value->block),
                        INT32_MIN, INT32_MAX);
}

unsigned
opt_index_bits (const ir_block *scope)
{
  arena *scratch = arena_new ();
  index_walk self = { .scratch = scratch,
                      .ranges = range_analysis_in (scratch),
                      .seen = { .arena = scratch } };
  IR_FOR_EACH_NESTED (node, scope)
    if (node->op == IR_PTRADD)
      follow_offset (&self, ir_operand (node, 1), 8);
    else if (node->op == IR_FOR)
      follow (&self, ir_counter (node));
    else if (node->op == IR_GATHER || node->op == IR_SCATTER)
      follow (&self, ir_operand (node, 1));

  bool wide = false;
  while (self.pending.count && !wide)
    {
      const ir_node *value = self.pending.items[--self.pending.count];
      wide = is_wide (&self, value);
      follow_sources (&self, value);
    }
  arena_free (scratch);
  return wide ? 64 : 32;
}
