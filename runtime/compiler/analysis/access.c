/* What a load or store reaches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/access.h"

#include "analysis/premise.h"

memory_access
describe_access (algebra *al, ir_node *node)
{
  memory_access a = { node, .writes = ir_traits (node) & IR_WRITES,
                      .bytes = ir_bytes (ir_access_type (node)) };
  a.base = poly_of_address (al, ir_operand (node, 0), &a.offset);
  return a;
}

/* A load that was taken out of a loop gives null if that does not run.  */
const ir_node *
load_behind (const ir_node *pointer)
{
  choice pick;
  if (match_choice (pointer, &pick) && ir_is_const (pick.values[1], 0))
    return load_behind (pick.values[0]);
  return pointer->op == IR_LOAD ? pointer : NULL;
}

/* Distances.  */

static unsigned
variable_terms (const poly *p)
{
  return p->count - (poly_constant_term (p) != 0);
}

/* A large block has very many pairs, so this allocates nothing.  */
bool
constant_distance (const memory_access *from, const memory_access *to,
                   int64_t *bytes)
{
  const poly *p = from->offset, *q = to->offset;
  if (from->base != to->base || !p || !q
      || variable_terms (p) != variable_terms (q))
    return false;
  for (unsigned i = 0; i < variable_terms (p); i++)
    if (p->terms[i].coefficient != q->terms[i].coefficient
        || poly_term_compare (&p->terms[i], &q->terms[i]) != 0)
      return false;
  return !__builtin_sub_overflow (poly_constant_term (q),
                                  poly_constant_term (p), bytes);
}

bool
lie_apart (algebra *al, const memory_access *a, const memory_access *b)
{
  /* Addresses wrap, so a huge distance says nothing.  */
  const ir_int far = INT64_MAX / 2;
  if (a->base != b->base)
    return false;
  int64_t bytes;
  value_range gap
      = constant_distance (a, b, &bytes)
            ? (value_range){ .lower = bytes, .upper = bytes }
            : poly_range (al, poly_subtract (al, b->offset, a->offset));
  return range_within (gap, a->bytes, far)
         || range_within (gap, -far, -(ir_int)b->bytes);
}

/* Making accesses.  */

static ir_node *
inherit (ir_node *access, const ir_node *model)
{
  access->name = model->name;
  access->alias_scope = model->alias_scope;
  return access;
}

ir_node *
emit_load_like (ir_builder *b, const ir_node *model, ir_type type,
                ir_node *pointer)
{
  ir_node *load = ir_load (b, type, pointer);
  load->flags = model->flags & IR_UNALIGNED;
  return inherit (load, model);
}

ir_node *
emit_store_like (ir_builder *b, const ir_node *model, ir_node *pointer,
                 ir_node *value)
{
  ir_node *store = ir_store (b, pointer, value);
  store->flags = model->flags & IR_UNALIGNED;
  return inherit (store, model);
}

ir_node *
emit_atomic_add_like (ir_builder *b, const ir_node *model, ir_node *pointer,
                      ir_node *value)
{
  ir_node *update = IR_EMIT (b, IR_ATOMIC, value->type, pointer, value);
  update->imm = IR_ADD;
  update->flags = IR_UNORDERED;
  return inherit (update, model);
}
