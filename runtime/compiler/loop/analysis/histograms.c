/* Arrays that a loop only adds to, of which each thread can have a copy.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/histograms.h"

static bool
has_one_use (const ir_node *value)
{
  unsigned uses = 0;
  IR_FOR_EACH_NESTED (node, value->block)
    VEC_FOR_EACH (operand, node->operands)
      uses += *operand == value;
  return uses == 1;
}

/* Whether VALUE is LOAD plus other things, and nothing else sees that.  */
static bool
adds_to (const ir_node *value, const ir_node *load)
{
  if (value->block != load->block || value->op == IR_ARG
      || !has_one_use (value))
    return false;
  if (value == load)
    return true;
  if (ir_is_float (value->type) && !(value->flags & IR_RELAXED))
    return false;
  switch (value->op)
    {
    case IR_ADD:
    case IR_FADD:
      if (adds_to (ir_operand (value, 1), load))
        return true;
      /* Fall through.  */
    case IR_SUB:
    case IR_FSUB:
    case IR_SEXT:
    case IR_ZEXT:
      return adds_to (ir_operand (value, 0), load);
    case IR_TRUNC:
      return ir_bits (value->type) >= ir_bits (load->type)
             && adds_to (ir_operand (value, 0), load);
    default:
      return false;
    }
}

static ir_type
histogram_type (const access_list *accesses)
{
  ir_type type = ir_access_type (accesses->items[0]->node);
  if (accesses->count % 2 || !(ir_is_int (type) || ir_is_float (type)))
    return IR_VOID;
  for (unsigned i = 0; i < accesses->count; i += 2)
    {
      const memory_access *load = accesses->items[i];
      const memory_access *store = accesses->items[i + 1];
      if (load->writes || !store->writes || load->node->type != type
          || ir_access_type (store->node) != type
          || store->node->block != load->node->block
          || !poly_equal (load->offset, store->offset)
          || !adds_to (ir_operand (store->node, 1), load->node))
        return IR_VOID;
      POLY_FOR_EACH (term, load->offset)
      if (term->coefficient % load->bytes)
        return IR_VOID;
    }
  return type;
}

bool
is_histogram (nest *n, const ir_node *loop, const array *arr, histogram *copy)
{
  if (arr->kind != ARRAY_PLAIN || n->unguarded
      || !jit_enabled (n->job, DAVIT_STEP_HISTOGRAMS))
    return false;
  access_list accesses = accesses_in (n, loop, arr->base);
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->array->kind == ARRAY_UNKNOWN)
      return false;
  *copy = (histogram){ arr->base, .sum = histogram_type (&accesses) };
  return copy->sum != IR_VOID;
}

void
let_wrap (ir_node *value, const ir_node *store)
{
  if (value->block != store->block || !(ir_traits (value) & IR_PURE))
    return;
  value->flags &= ~(unsigned)(IR_NSW | IR_NUW);
  VEC_FOR_EACH (operand, value->operands)
    if ((*operand)->block == store->block && has_one_use (*operand))
      let_wrap (*operand, store);
}
