/* Recognising a loop over time whose steps are sweeps of a stencil.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/stencil.h"

#include "loop/analysis/delinearise.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"

enum
{
  MAX_REACH = 8
};

/* Fields and statements.  */

field *
field_of (const stencil *s, const memory_access *a)
{
  VEC_FOR_EACH (f, s->fields)
    if (may_share_memory (s->nest, a, f->model))
      return f;
  return NULL;
}

bool
touches_field (const stencil *s, const ir_node *node)
{
  const memory_access *a = nest_access (s->nest, node);
  return ir_traits (node) & IR_WRITES || (a && field_of (s, a));
}

static bool
is_common (const stencil *s, const ir_node *value)
{
  return !ir_is_inside (value, s->loop) || value == ir_counter (s->loop)
         || set_has (&s->common, ir_statement_of (value));
}

/* Whether NODE, which is or lies in STATEMENT, has to do with a field.  */
static bool
involves_field (const stencil *s, const ir_node *node,
                const ir_node *statement)
{
  VEC_FOR_EACH (operand, node->operands)
    if (!ir_is_inside (*operand, statement) && !is_common (s, *operand))
      return true;
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      if (involves_field (s, inner, statement))
        return true;
  return touches_field (s, node);
}

static void
sort_block (stencil *s, const ir_block *block)
{
  IR_FOR_EACH_NODE (node, block)
    if (node->op == IR_YIELD)
      continue;
    else if (!involves_field (s, node, node))
      set_add (&s->common, node);
    else if (node->op == IR_IF && !node->results.count
             && is_common (s, ir_operand (node, 0)))
      {
        set_add (&s->branches, node);
        for (unsigned arm = 0; arm < 2; arm++)
          sort_block (s, node->blocks[arm]);
      }
    else
      VEC_PUSH (s->nest->arena, s->statements, node);
}

void
sort_statements (stencil *s)
{
  s->statements.count = 0;
  sort_block (s, ir_body (s->loop));
}

/* Stores in two alias scopes of an array make two fields.  */
static bool
is_known_store (const stencil *s, const memory_access *store)
{
  VEC_FOR_EACH (f, s->fields)
    if (f->model->array == store->array
        && f->model->node->alias_scope == store->node->alias_scope)
      return true;
  return false;
}

bool
find_stencil (nest *n, ir_node *loop, stencil *s)
{
  *s = (stencil){ n, loop, .common.arena = n->arena,
                  .branches.arena = n->arena };
  if (!is_counted (loop) || loop->results.count
      || ir_nested_traits (loop) & IR_EFFECT)
    return false;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, loop)
        && !is_known_store (s, *a))
      VEC_PUSH (n->arena, s->fields, (field){ .model = *a });
  sort_statements (s);
  return s->fields.count;
}

bool
is_current (const stencil *s)
{
  stencil now;
  bool same = find_stencil (s->nest, s->loop, &now)
              && now.statements.count == s->statements.count;
  for (unsigned i = 0; same && i < now.statements.count; i++)
    same = now.statements.items[i] == s->statements.items[i];
  return same;
}

/* Rows.  */

/* The row that STORE writes, or null.  */
static const poly *
row_written (nest *n, const memory_access *store)
{
  if (!is_rooted (store->array))
    return NULL;
  delinearise (n, store->array);
  if (!store->via && store->rank)
    return store->subscripts[0];

  int64_t size = first_on_path (store)->bytes;
  const poly *row = poly_constant (&n->algebra, 0);
  POLY_FOR_EACH (term, first_on_path (store)->offset)
  {
    poly_term part = *term;
    part.coefficient /= size;
    row = poly_add (&n->algebra, row, poly_from_term (&n->algebra, &part));
  }
  return row;
}

static bool
describe_sweep (nest *n, const ir_node *loop, sweep *s)
{
  const poly *row = NULL;
  VEC_FOR_EACH (a, n->accesses)
    if (!row && (*a)->writes
        && ((*a)->node == s->node || ir_is_inside ((*a)->node, s->node)))
      row = row_written (n, *a);
  if (s->node->results.count || !row)
    return false;
  s->is_pinned = !poly_varies (row, loop);
  if (s->is_pinned || s->node->op != IR_FOR)
    {
      s->row = row;
      return s->is_pinned;
    }
  s->row = poly_atom (&n->algebra, ir_counter (s->node));
  return is_freely_parallel (n, s->node)
         && !ir_is_inside (ir_lower (s->node), loop)
         && !ir_is_inside (ir_upper (s->node), loop);
}

const sweep *
sweep_of (const stencil *s, const memory_access *a)
{
  VEC_FOR_EACH (each, s->sweeps)
    if (a->node == each->node || ir_is_inside (a->node, each->node))
      return each;
  return NULL;
}

static bool
bound_reach (stencil *s)
{
  nest *n = s->nest;
  s->reach = 1;
  VEC_FOR_EACH (first, n->accesses)
    VEC_FOR_EACH (second, n->accesses)
      {
        const sweep *from = sweep_of (s, *first), *to = sweep_of (s, *second);
        while (from && to
               && may_depend (
                   n, *first, *second,
                   (dependence_query){
                       s->loop, .gap = { from->row, to->row, s->reach + 1 } }))
          if (++s->reach > MAX_REACH)
            return false;
      }
  return true;
}

bool
find_row_reach (stencil *s)
{
  bool has_rows = false;
  VEC_FOR_EACH (node, s->statements)
    {
      sweep it = { .node = *node };
      if (!describe_sweep (s->nest, s->loop, &it))
        return false;
      has_rows |= !it.is_pinned;
      VEC_PUSH (s->nest->arena, s->sweeps, it);
    }
  return has_rows && bound_reach (s);
}
