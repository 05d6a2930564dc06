/* Translating atomic operations.
   SPDX-License-Identifier: GPL-3.0-or-later

   Only a loop that the author vouches for may have them, since the order of
   its iterations shows in their results.  Any memory order but the relaxed one
   is taken for the strongest.  A fence leaves no node: it makes every atomic
   operation of the region that strong.  */

#include "passes/outline/translation.h"

#include <memmodel.h>

namespace davit
{
namespace
{

enum class outcome
{
  old_value,
  new_value,
  exchanged /* Whether the element had the value that was expected.  */
};

/* The built-in functions from FIRST on, one for each size from 1 byte to 8. */
const struct family
{
  built_in_function first;
  ir_op op;
  outcome gives;
} families[] = {
  { BUILT_IN_ATOMIC_LOAD_1, IR_LOAD, outcome::old_value },
  { BUILT_IN_ATOMIC_STORE_1, IR_STORE, outcome::old_value },
  { BUILT_IN_ATOMIC_EXCHANGE_1, IR_STORE, outcome::old_value },
  { BUILT_IN_ATOMIC_COMPARE_EXCHANGE_1, IR_EQ, outcome::exchanged },
#define ARITHMETIC(name, op)                                                  \
  { BUILT_IN_ATOMIC_FETCH_##name##_1, op, outcome::old_value },               \
      { BUILT_IN_ATOMIC_##name##_FETCH_1, op, outcome::new_value },           \
      { BUILT_IN_SYNC_FETCH_AND_##name##_1, op, outcome::old_value },         \
  {                                                                           \
    BUILT_IN_SYNC_##name##_AND_FETCH_1, op, outcome::new_value                \
  }
  ARITHMETIC (ADD, IR_ADD),
  ARITHMETIC (SUB, IR_SUB),
  ARITHMETIC (AND, IR_AND),
  ARITHMETIC (OR, IR_OR),
  ARITHMETIC (XOR, IR_XOR),
#undef ARITHMETIC
};

const int size_count = 4;

bool
is_relaxed (tree order)
{
  return tree_fits_uhwi_p (order) && tree_to_uhwi (order) == MEMMODEL_RELAXED;
}

/* Whether CALL's arguments from number FIRST on are relaxed memory orders.
   The older functions have none.  */
bool
is_unordered (const gcall *call, unsigned first)
{
  for (unsigned i = first; i < gimple_call_num_args (call); i++)
    if (!is_relaxed (gimple_call_arg (call, i)))
      return false;
  return first < gimple_call_num_args (call);
}

/* Applies OP, with VALUES, to the TYPE that CALL's first argument points
   to.  */
ir_node *
emit_atomic (activation &body, const gcall *call, ir_op op, ir_type type,
             components values, bool unordered)
{
  memory_place element = pointer_argument (body, call, 0);
  values.insert (values.begin (), element.address);
  ir_node *node
      = ir_emit (body.b, IR_ATOMIC, type, values.size (), values.data ());
  node->imm = op;
  node->flags = unordered ? IR_UNORDERED : 0;
  node->name = element.name;
  return node;
}

void
translate_compare_exchange (activation &body, const gcall *call, tree type)
{
  memory_place wanted = pointer_argument (body, call, 1);
  ir_node *expected = memory_load (body.b, scalar_type (type), wanted);
  ir_node *found = emit_atomic (
      body, call, IR_EQ, expected->type,
      { scalar_as (body, type, gimple_call_arg (call, 2)), expected },
      is_unordered (call, 4));
  ir_node *matches = ir_binary (body.b, IR_EQ, found, expected);
  ir_builder otherwise
      = ir_at_end (body.job.fn, ir_if (body.b, matches)->blocks[1]);
  memory_store (&otherwise, wanted, found);
  set_result (body, call, matches, boolean_type_node);
}

void
translate_member (activation &body, const gcall *call, const family &kind,
                  tree type)
{
  if (kind.gives == outcome::exchanged)
    return translate_compare_exchange (body, call, type);
  components values;
  if (kind.op != IR_LOAD)
    values.push_back (scalar_as (body, type, gimple_call_arg (call, 1)));
  ir_node *result
      = emit_atomic (body, call, kind.op, scalar_type (type), values,
                     is_unordered (call, 1 + values.size ()));
  if (kind.gives == outcome::new_value)
    result = ir_binary (body.b, kind.op, result, values[0]);
  set_result (body, call, result, type);
}

/* atomic_flag is one byte, which is 1 when it is set.  */
void
translate_flag (activation &body, const gcall *call, bool sets)
{
  ir_node *old = emit_atomic (body, call, IR_STORE, IR_I8,
                              { ir_const (body.job.fn, IR_I8, sets) },
                              is_unordered (call, 1));
  set_result (body, call, ir_binary_imm (body.b, IR_NE, old, 0),
              boolean_type_node);
}

bool
may_be_atomic (activation &body)
{
  if (!body.job.vouched)
    refuse (body, DAVIT_REASON_ATOMIC, "this operation");
  return body.job.vouched;
}

} // namespace

void
translate_atomic (activation &body, const gcall *call)
{
  if (!may_be_atomic (body))
    return;
  built_in_function code = DECL_FUNCTION_CODE (gimple_call_fndecl (call));
  for (const family &kind : families)
    if (code >= kind.first && code < kind.first + size_count)
      return translate_member (
          body, call, kind,
          build_nonstandard_integer_type (BITS_PER_UNIT << (code - kind.first),
                                          true));

  if (code == BUILT_IN_ATOMIC_TEST_AND_SET || code == BUILT_IN_ATOMIC_CLEAR)
    translate_flag (body, call, code == BUILT_IN_ATOMIC_TEST_AND_SET);
  else if (code == BUILT_IN_ATOMIC_THREAD_FENCE
           || code == BUILT_IN_SYNC_SYNCHRONIZE)
    body.job.has_fence = true;
  else if (code != BUILT_IN_ATOMIC_SIGNAL_FENCE)
    refuse (body, DAVIT_REASON_OPERATION, "this kind of atomic operation");
}

void
translate_float_addition (activation &body, const gcall *call)
{
  if (!may_be_atomic (body))
    return;
  ir_node *value = scalar_of (body, gimple_call_arg (call, 1));
  assign (body, gimple_call_lhs (call),
          { emit_atomic (body, call, IR_FADD, value->type, { value }, true) });
}

void
apply_fences (translation &job)
{
  if (job.has_fence)
    IR_FOR_EACH_NESTED (node, job.fn->body)
      if (node->op == IR_ATOMIC)
        node->flags &= ~IR_UNORDERED;
}

} // namespace davit
