/* Keeping common special arguments from libmvec.
   SPDX-License-Identifier: GPL-3.0-or-later

     r = expf x     =>     r = x < -104 ? 0 : expf (x < -104 ? 1 : x)

   It makes a scalar call for each, and a masked softmax or the black of an
   image has them in every vector.  */

#include <math.h>
#include <string.h>

#include "analysis/edit.h"
#include "ir/make.h"
#include "pass/libm.h"

/* The first argument is special if it is below the limit for its type.  With
   no limits, it is if it is zero.  */
static const struct rule
{
  const char *name;
  double float_limit, double_limit, result;
} rules[] = {
  { "exp", -104, -746, 0 },        { "exp2", -151, -1076, 0 },
  { "exp10", -46, -324, 0 },       { "log", .result = -INFINITY },
  { "log2", .result = -INFINITY }, { "log10", .result = -INFINITY },
  { "pow", .result = 0 },
};

static const struct rule *
rule_for (const ir_node *call)
{
  const char *suffix = ir_element (call->type) == IR_F32 ? "f" : "";
  for (const struct rule *it = rules; it < rules + sizeof rules / sizeof *it;
       it++)
    if (strncmp (call->name, it->name, strlen (it->name)) == 0
        && strcmp (call->name + strlen (it->name), suffix) == 0)
      return it;
  return NULL;
}

static ir_node *
emit_is_special (ir_builder *b, const ir_node *call, const struct rule *rule)
{
  ir_node *x = ir_operand (call, 1), *zero = ir_const (b->fn, x->type, 0);
  double limit = ir_element (x->type) == IR_F32 ? rule->float_limit
                                                : rule->double_limit;
  if (limit < 0)
    return ir_binary (b, IR_FLT, x, ir_const_float (b->fn, x->type, limit));
  if (call->operands.count == 2)
    return ir_binary (b, IR_FEQ, x, zero);
  /* A power keeps the sign of a zero.  */
  ir_node *bits = make_bitcast (b, integer_like (x->type), x);
  return ir_binary (b, IR_AND, ir_binary_imm (b, IR_EQ, bits, 0),
                    ir_binary (b, IR_FLT, zero, ir_operand (call, 2)));
}

static void
divert (ir_function *fn, ir_node *call, const struct rule *rule)
{
  ir_builder b = ir_before (fn, call);
  ir_node *is_special = emit_is_special (&b, call, rule);
  ir_node *usual
      = ir_select (&b, is_special, ir_const_float (fn, call->type, 1),
                   ir_operand (call, 1));
  ir_node *copy = ir_clone (&b, call, &(ir_map){ .arena = fn->arena });
  copy->operands.items[1] = usual;
  ir_replace (call,
              ir_select (&b, is_special,
                         ir_const_float (fn, call->type, rule->result), copy));
  ir_remove (call);
}

void
divert_special_arguments (jit_job *job)
{
  ir_nodes calls = { 0 };
  IR_FOR_EACH_NESTED (node, job->fn->body)
    if (node->op == IR_CALL && ir_is_vector (node->type)
        && node->flags & IR_RELAXED && !launch_around (node)
        && rule_for (node))
      VEC_PUSH (job->fn->arena, calls, node);
  VEC_FOR_EACH (call, calls)
    divert (job->fn, *call, rule_for (*call));
}
