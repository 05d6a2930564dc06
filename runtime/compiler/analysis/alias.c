/* Alias analysis.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/alias.h"

/* Whether BASE is memory that no other input can reach.  */
static bool
is_fresh (const ir_node *base)
{
  return base->op == IR_LOCAL || base->op == IR_SCRATCH
         || ir_is_input_with (base, IR_PRIVATE);
}

/* A pointer that is not itself `restrict' may have been derived from one that
   is.  */
static bool
are_distinct_objects (const ir_node *a, const ir_node *b)
{
  if (a->op == b->op && a->op != IR_LOCAL && a->imm == b->imm)
    return false;
  if (is_fresh (a) || is_fresh (b))
    return (is_fresh (a) || a->op == IR_INPUT)
           && (is_fresh (b) || b->op == IR_INPUT);
  return ir_is_input_with (a, IR_OBJECT | IR_RESTRICT)
         && ir_is_input_with (b, IR_OBJECT | IR_RESTRICT);
}

static bool
is_read_only (const ir_node *base)
{
  return base && ir_is_input_with (base, IR_READONLY);
}

bool
may_alias (memory_reference a, memory_reference b)
{
  if ((a.array && b.array && a.array != b.array)
      || (a.scope && b.scope && a.scope != b.scope))
    return false;
  if (a.base == b.base)
    return true;
  return !is_read_only (a.base) && !is_read_only (b.base)
         && !(a.base && b.base && are_distinct_objects (a.base, b.base));
}

/* Bytes.  */

ir_node *
pointer_base (ir_node *pointer)
{
  while (pointer->op == IR_PTRADD)
    pointer = ir_operand (pointer, 0);
  return pointer;
}

footprint
footprint_of (const ir_node *access)
{
  if (access->op == IR_CALL && access->flags & (IR_ARGMEM | IR_ORDERED))
    return (footprint){ .call = access };
  if (access->op == IR_CALL || access->op == IR_APART
      || access->op == IR_ATOMIC || access->op == IR_SERVICE
      || access->op == IR_BARRIER || access->op == IR_MULTIPLY_TILES)
    return (footprint){ 0 };
  ir_node *pointer = ir_operand (access, 0);
  bool scattered = access->op == IR_GATHER || access->op == IR_SCATTER;
  return (footprint){ pointer_base (pointer), linear_form_of (pointer),
                      .bytes
                      = scattered ? 0 : ir_bytes (ir_access_type (access)) };
}

/* Whether one of CALL's ARGUMENTS, a set of bits, may reach OTHER.  */
static bool
arguments_may_overlap (const ir_node *call, uint64_t arguments,
                       const footprint *other)
{
  for (unsigned i = 1; i < call->operands.count; i++)
    {
      footprint object = { .base = pointer_base (ir_operand (call, i)) };
      if (arguments >> (i - 1) & 1 && object.base->type == IR_PTR
          && may_overlap (&object, other))
        return true;
    }
  return false;
}

bool
may_overlap (const footprint *written, const footprint *other)
{
  if (written->call)
    return arguments_may_overlap (written->call,
                                  written->call->written_arguments, other);
  if (other->call)
    return arguments_may_overlap (other->call, UINT64_MAX, written);
  if (!may_alias ((memory_reference){ .base = written->base },
                  (memory_reference){ .base = other->base }))
    return false;
  if (!written->bytes || !other->bytes
      || !linear_same_terms (&written->address, &other->address))
    return true;
  uint64_t distance = (uint64_t)other->address.constant
                      - (uint64_t)written->address.constant;
  return distance < written->bytes || -distance < other->bytes;
}

bool
same_footprint (const footprint *a, const footprint *b)
{
  return a->bytes && a->bytes == b->bytes
         && a->address.constant == b->address.constant
         && linear_same_terms (&a->address, &b->address);
}

/* Stretches of code.  */

static mod_ref
own_mod_ref (const ir_node *node)
{
  if (node->flags & IR_PRIVATE || node->op == IR_BARRIER)
    return (mod_ref){ 0 };
  bool has_scope = (ir_is_load_or_store (node) || node->op == IR_ATOMIC)
                   && node->alias_scope;
  uint64_t scopes
      = has_scope ? UINT64_C (1) << node->alias_scope % 64 : UINT64_MAX;
  return (mod_ref){ ir_traits (node) & IR_WRITES ? scopes : 0,
                    ir_traits (node) & IR_READS ? scopes : 0 };
}

mod_ref
mod_ref_of (const ir_node *node)
{
  mod_ref all = own_mod_ref (node);
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NESTED (inner, node->blocks[i])
      all = mod_ref_union (all, own_mod_ref (inner));
  return all;
}
