/* Relying on a signature's facts.
   SPDX-License-Identifier: GPL-3.0-or-later

     n = input 2                  if (slot 2 is not in [33, 2^31) or
     k = input 3                      slot 3 is not 5) decline
                                  n = assume (input 2, 33, 2^31 − 1)
                                  k = 5  */

#include "pass/specialise.h"

#include "pass/passes.h"
#include "scalar/resume.h"

void
jit_resume (jit_job *job)
{
  if (!resume_at_checkpoint (job->fn, job->checkpoint))
    job->flaw = "the region cannot start at that checkpoint";
}

/* The input of TYPE from SLOT, which is added if there is none.  */
static ir_node *
input_from (ir_function *fn, unsigned slot, ir_type type)
{
  IR_FOR_EACH_NODE (node, fn->body)
    if (node->op == IR_INPUT && node->imm == slot && node->type == type)
      {
        if (node != fn->body->first)
          ir_move_before (node, fn->body->first);
        return node;
      }
  ir_builder b = ir_before (fn, fn->body->first);
  ir_node *input = ir_emit (&b, IR_INPUT, type, 0, NULL);
  input->imm = slot;
  return input;
}

static ir_int
clamped (ir_type type, int64_t value)
{
  ir_int limit = (ir_int)1 << (ir_bits (type) - 1);
  return value < -limit ? -limit : value >= limit ? limit - 1 : value;
}

static ir_node *
with_fact (ir_builder *b, const struct davit_fact *fact, ir_node *value)
{
  ir_type type = value->type;
  if (type == IR_PTR || ir_bits (type) > 64)
    return value;
  if (fact->kind == DAVIT_FACT_RANGE && fact->first == fact->second)
    return ir_const (b->fn, type, fact->first);
  if (type == IR_BOOL || ir_is_float (type))
    return value;
  if (fact->kind == DAVIT_FACT_MULTIPLE && value->op == IR_ASSUME)
    {
      /* A mask on the outside would hide the lower bound.  */
      ir_builder inside = ir_before (b->fn, value);
      value->operands.items[0]
          = with_fact (&inside, fact, ir_operand (value, 0));
      return value;
    }
  if (fact->kind == DAVIT_FACT_MULTIPLE)
    return ir_binary_imm (b, IR_AND, value, -(ir_int)fact->first);
  return IR_EMIT (b, IR_ASSUME, type, value,
                  ir_const (b->fn, type, clamped (type, fact->first)),
                  ir_const (b->fn, type, clamped (type, fact->second)));
}

ir_node *
specialised_slot (const jit_job *job, ir_builder *b, unsigned slot,
                  ir_type type)
{
  ir_node *value = NULL;
  const struct davit_fact *facts = job->signature.facts;
  for (const struct davit_fact *fact = facts;
       fact < facts + job->signature.fact_count; fact++)
    if (fact->slot == slot && fact->kind == DAVIT_FACT_SAME)
      {
        ir_node *other
            = specialised_slot (job, b, (unsigned)fact->first, type);
        return other ? other
                     : input_from (job->fn, (unsigned)fact->first, type);
      }
    else if (fact->slot == slot)
      value = with_fact (b, fact,
                         value ? value : input_from (job->fn, slot, type));
    else if (fact->kind == DAVIT_FACT_SAME && fact->first == slot && !value)
      value = input_from (job->fn, slot, type);
  return value;
}

static ir_node *
is_broken (ir_builder *b, const struct davit_fact *fact)
{
  ir_node *value = ir_emit (b, IR_INPUT, IR_I64, 0, NULL), *other;
  value->imm = fact->slot;
  switch (fact->kind)
    {
    case DAVIT_FACT_RANGE:
      return ir_binary (
          b, IR_ULT,
          ir_const (b->fn, IR_I64, (ir_int)fact->second - fact->first),
          ir_binary_imm (b, IR_SUB, value, fact->first));
    case DAVIT_FACT_MULTIPLE:
      return ir_binary_imm (
          b, IR_NE, ir_binary_imm (b, IR_AND, value, fact->first - 1), 0);
    case DAVIT_FACT_SAME:
      other = ir_emit (b, IR_INPUT, IR_I64, 0, NULL);
      other->imm = fact->first;
      return ir_binary (b, IR_NE, value, other);
    }
  return ir_bool (b, true);
}

void
jit_specialise (jit_job *job)
{
  ir_function *fn = job->fn;
  ir_nodes inputs = { 0 };
  IR_FOR_EACH_NODE (node, fn->body)
    if (node->op == IR_INPUT)
      VEC_PUSH (fn->arena, inputs, node);

  ir_builder b = ir_before (fn, fn->body->first);
  ir_node *broken = ir_bool (&b, false);
  for (unsigned i = 0; i < job->signature.fact_count; i++)
    broken = ir_binary (&b, IR_OR, broken,
                        is_broken (&b, &job->signature.facts[i]));
  ir_node *check = ir_if (&b, broken);
  b = ir_at_end (fn, check->blocks[0]);
  ir_emit (&b, IR_DECLINE, IR_VOID, 0, NULL)->imm = DAVIT_REASON_SIGNATURE;

  /* The old uses are renamed at the end, so as to spare the new ones.  */
  ir_node *first_old = check->next;
  while (first_old->op == IR_INPUT)
    first_old = first_old->next;
  ir_map better = { .arena = fn->arena };
  VEC_FOR_EACH (input, inputs)
    ir_move_before (*input, fn->body->first);
  VEC_FOR_EACH (input, inputs)
    {
      b = ir_after (fn, check);
      ir_map_put (
          &better, *input,
          specialised_slot (job, &b, (unsigned)(*input)->imm, (*input)->type));
    }
  for (ir_node *node = first_old; node; node = ir_next_nested (node, fn->body))
    VEC_FOR_EACH (operand, node->operands)
      *operand = ir_mapped (&better, *operand);
}
