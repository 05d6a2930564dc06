/* Checking loads against what the nest writes, as they are made; see
   checked-loads.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/guard/checked-loads.h"

#include "loop/analysis/dependence.h"
#include "loop/guard/guards.h"

/* What the stores to one array may reach.  */
typedef struct zone
{
  access_list stores;
  ir_node *start, *length; /* In bytes.  */
} zone;

typedef VEC (zone) zone_list;

static bool
find_zone (nest *n, const array *arr, zone *z)
{
  interval hull = { 0 }, reach;
  bounder bd = nest_bounder (n);
  VEC_FOR_EACH (a, arr->accesses)
    if ((*a)->writes)
      {
        if (arr->kind != ARRAY_PLAIN || !is_plainly_bounded (n, *a)
            || !find_footprint (n, *a, &reach))
          return false;
        widen_interval (&bd, &hull, reach);
        if (!hull.lower || !hull.upper)
          return false;
        VEC_PUSH (n->arena, z->stores, *a);
      }
  ir_builder *b = &bd.b;
  ir_node *lower = bound_value (&bd, hull.lower);
  z->start = ir_binary (b, IR_ADD,
                        ir_convert (b, IR_BITCAST, IR_I64, arr->base), lower);
  z->length = ir_binary_imm (
      b, IR_SMAX, ir_binary (b, IR_SUB, bound_value (&bd, hull.upper), lower),
      0);
  nest_require (n, bd.valid, DAVIT_REASON_UNBOUNDED_ACCESS, b->location);
  return true;
}

static bool
needs_checking (nest *n, const memory_access *a)
{
  if (a->writes || a->array->kind == ARRAY_LOCAL
      || a->array->kind == ARRAY_CHOSEN)
    return false;
  return a->array->kind == ARRAY_UNKNOWN || !is_plainly_bounded (n, a)
         || (a->via && needs_checking (n, a->via));
}

/* The load that ARM yields, if it needs checking and nothing else there keeps
   the arm from running anyway; else null.  */
static ir_node *
sole_load (nest *n, const ir_block *arm)
{
  ir_node *load = ir_operand (arm->last, 0);
  IR_FOR_EACH_NODE (node, arm)
    if (node != load && node != arm->last && !ir_can_speculate (node))
      return NULL;
  return load->op == IR_LOAD && load->next == arm->last
                 && needs_checking (n, nest_access (n, load))
             ? load
             : NULL;
}

/* Makes one load of `c ? p->left : p->right', since no CPU can guess c.  */
static bool
join_loads (nest *n, ir_node *branch)
{
  ir_node *first = sole_load (n, branch->blocks[0]),
          *second = sole_load (n, branch->blocks[1]);
  if (!first || !second)
    return false;
  ir_node *address = ir_merge (n->fn, branch, ir_operand (first, 0),
                               ir_operand (second, 0));
  ir_replace (branch->results.items[0], first);
  ir_remove_result (branch, 0);
  ir_remove (second);
  ir_move_before (first, branch->next);
  first->operands.items[0] = address;
  return true;
}

static void
join_all_loads (nest *n)
{
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_IF && node->results.count == 1 && join_loads (n, node))
      nest_refresh (n);
  nest_tidy (n);
}

/* A bool, at B, for whether LOAD lies clear of Z.  Null if it is not likely
   to.  */
static ir_node *
emit_is_clear (nest *n, ir_builder *b, const memory_access *load,
               const zone *z)
{
  if (load->base == z->stores.items[0]->base)
    {
      VEC_FOR_EACH (store, z->stores)
        if (!in_different_fields (load, *store))
          return NULL;
      return ir_bool (b, true);
    }
  ir_builder ahead = ir_before (n->fn, n->version);
  ir_node *start = ir_binary_imm (&ahead, IR_SUB, z->start, load->bytes - 1);
  ir_node *length = ir_binary_imm (&ahead, IR_ADD, z->length, load->bytes - 1);
  ir_node *address
      = ir_convert (b, IR_BITCAST, IR_I64, ir_operand (load->node, 0));
  return ir_binary (b, IR_ULE, length, ir_binary (b, IR_SUB, address, start));
}

static bool
check_load (nest *n, const memory_access *load, const zone_list *zones)
{
  ir_builder b = ir_after (n->fn, load->node);
  ir_node *clear = ir_bool (&b, true);
  VEC_FOR_EACH (z, *zones)
    {
      ir_node *is_clear = emit_is_clear (n, &b, load, z);
      if (!is_clear)
        return false;
      clear = both (&b, clear, is_clear);
    }
  load->node->alias_scope = CHOSEN_SCOPE;
  if (ir_is_const (clear, 1))
    return true;
  ir_node *checked = IR_EMIT (&b, IR_CHECKED, load->node->type, load->node,
                              clear, n->failure);
  ir_replace (load->node, checked);
  checked->operands.items[0] = load->node;
  return true;
}

static bool
try_to_check (nest *n)
{
  join_all_loads (n);
  zone_list zones = { 0 };
  VEC_FOR_EACH (arr, n->arrays)
    if ((*arr)->written && (*arr)->kind != ARRAY_LOCAL)
      {
        zone z = { 0 };
        if (!find_zone (n, *arr, &z))
          return false;
        VEC_PUSH (n->arena, zones, z);
      }

  access_list loads = { 0 };
  VEC_FOR_EACH (a, n->accesses)
    if (needs_checking (n, *a))
      VEC_PUSH (n->arena, loads, *a);
  ir_builder b = ir_before (n->fn, n->version);
  n->failure = ir_spill (&b, ir_const (n->fn, IR_I32, 0));
  VEC_FOR_EACH (load, loads)
    if ((*load)->node->op != IR_LOAD || !check_load (n, *load, &zones))
      return false;
  nest_refresh (n);
  return loads.count && !(ir_nested_traits (n->version) & IR_EFFECT);
}

void
check_unbounded_loads (nest *n)
{
  if (!n->checks_loads)
    return;
  if (try_to_check (n))
    nest_record (n, DAVIT_STEP_CHECKED_LOADS, n->version, "loads checked");
  else
    nest_give_up (n, DAVIT_REASON_UNBOUNDED_ACCESS, n->version->location);
}

ir_node *
emit_has_failed (const nest *n, ir_builder *b)
{
  /* No pass may think that it knows the value.  */
  ir_node *mark = IR_EMIT (b, IR_ATOMIC, IR_I32, n->failure);
  mark->imm = IR_LOAD;
  return ir_binary_imm (b, IR_NE, mark, 0);
}

/* Puts all that follows NODE in its block under a test.  */
static void
skip_rest_if_failed (const nest *n, ir_node *node)
{
  ir_builder b = ir_after (n->fn, node);
  ir_node *branch = ir_if (&b, emit_has_failed (n, &b));
  while (branch->next->op != IR_YIELD)
    ir_move_before (branch->next, branch->blocks[1]->last);
  VEC_FOR_EACH (result, branch->next->operands)
    *result
        = ir_merge (n->fn, branch, ir_undef (n->fn, (*result)->type), *result);
}

void
stop_at_failure (nest *n)
{
  IR_FOR_EACH_NODE_REVERSE (node, nest_body (n))
    {
      bool vets = node->op == IR_CHECKED;
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        IR_FOR_EACH_NESTED (inner, node->blocks[i])
          vets |= inner->op == IR_CHECKED;
      if (vets && node->op == IR_PARALLEL)
        skip_rest_if_failed (n, node);
      else if (vets)
        nest_give_up (n, DAVIT_REASON_UNBOUNDED_ACCESS, node->location);
    }
}
