/* Carrying what a loop looks up through the index that it has chosen.
   SPDX-License-Identifier: GPL-3.0-or-later

       for i                              for i
         if (|a[i]| > |a[best]|)            if (|a[i]| > largest)
           best = i                           best = i, largest = |a[i]|

   The search is then a maximum with its index, which vectors and threads can
   share.  */

#include "analysis/slice.h"
#include "ir/syntax.h"
#include "loop/transform/transform.h"

typedef struct lookup
{
  nest *nest;
  ir_node *loop, *index; /* A carried value.  */
  ir_node *fresh;        /* What may replace it.  */
  node_set slice;        /* From the index to the key.  */
  ir_map twins; /* For each load in that, the one for the fresh index.  */
} lookup;

/* The load by which every iteration gets the element that LOAD would with the
   fresh index; or null.  */
static ir_node *
find_twin (const lookup *l, const memory_access *load)
{
  nest *n = l->nest;
  const poly *rest,
      *step = poly_factor (&n->algebra, load->offset, l->index, &rest);
  if (poly_varies (rest, l->loop) || poly_varies (step, l->loop)
      || ir_is_inside (load->base, l->loop)
      || is_written_within (n, load, l->loop))
    return NULL;
  const poly *offset = poly_add (
      &n->algebra, rest,
      poly_multiply (&n->algebra, step, poly_of (&n->algebra, l->fresh)));
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->base == load->base && (*a)->node->type == load->node->type
        && ir_parent ((*a)->node) == l->loop
        && poly_equal ((*a)->offset, offset))
      return (*a)->node;
  return NULL;
}

/* Whether KEY comes from the index alone, through a load that is safe for the
   fresh one too.  Sets the slice.  */
static bool
is_key (lookup *l, ir_node *key)
{
  l->slice = (node_set){ .arena = l->nest->arena };
  set_add (&l->slice, l->index);
  add_slice (&l->slice, key, l->loop);
  VEC_FOR_EACH (arg, ir_body (l->loop)->args)
    if (*arg != l->index && set_has (&l->slice, *arg))
      return false;
  bool loads = false;
  IR_FOR_EACH_NESTED (node, ir_body (l->loop))
    if (set_has (&l->slice, node))
      {
        loads |= node->op == IR_LOAD;
        if (node->op == IR_LOAD)
          ir_map_put (&l->twins, node,
                      find_twin (l, nest_access (l->nest, node)));
        if (!ir_map_get (&l->twins, node) && !ir_can_speculate (node))
          return false;
      }
  return loads;
}

static ir_node *
key_for (const lookup *l, ir_builder b, ir_node *key, ir_node *index)
{
  ir_map map = { .arena = l->nest->arena };
  ir_map_put (&map, l->index, index);
  clone_slice (&b, ir_body (l->loop), &l->slice, &map);
  IR_FOR_EACH_NODE (node, ir_body (l->loop))
    if (b.block == ir_body (l->loop) && set_has (&l->slice, node)
        && node->op == IR_LOAD)
      {
        ir_replace (ir_mapped (&map, node), ir_map_get (&l->twins, node));
        ir_map_put (&map, node, ir_map_get (&l->twins, node));
      }
  return ir_mapped (&map, key);
}

/* UPDATE is the select that gives the index its next value.  */
static void
carry_key (const lookup *l, unsigned number, ir_node *update, ir_node *key)
{
  ir_function *fn = l->nest->fn;
  ir_builder b = ir_before (fn, l->loop);
  ir_node *if_runs = ir_if (
      &b, ir_binary (&b, IR_SLT, ir_lower (l->loop), ir_upper (l->loop)));
  ir_node *first = key_for (l, ir_at_end (fn, if_runs->blocks[0]), key,
                            *ir_initial (l->loop, number));
  unsigned added = ir_add_carried (
      fn, l->loop, ir_merge (fn, if_runs, first, ir_const (fn, key->type, 0)));
  b = ir_at_end (fn, ir_body (l->loop));
  ir_node *kept = ir_carried (l->loop, added),
          *fresh = key_for (l, b, key, l->fresh);
  bool keeps_if_true = ir_operand (update, 1) == l->index;
  *ir_next (l->loop, added)
      = ir_select (&b, ir_operand (update, 0), keeps_if_true ? kept : fresh,
                   keeps_if_true ? fresh : kept);
  ir_replace (key, kept);
}

static bool
carry_lookup (nest *n, ir_node *loop, unsigned number)
{
  lookup l = { n, loop, .index = ir_carried (loop, number),
               .twins.arena = n->arena };
  ir_node *update = *ir_next (loop, number);
  if (update->op != IR_SELECT
      || (ir_operand (update, 1) == l.index)
             == (ir_operand (update, 2) == l.index))
    return false;
  l.fresh = ir_operand (update, ir_operand (update, 1) == l.index ? 2 : 1);
  const ir_node *test = ir_operand (update, 0);
  if (ir_is_int (l.index->type) && ir_is_compare (test->op))
    VEC_FOR_EACH (key, test->operands)
      if (is_key (&l, *key))
        {
          carry_key (&l, number, update, *key);
          return true;
        }
  return false;
}

void
make_argmax (nest *n)
{
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    for (unsigned i = 0; is_counted (loop) && i < loop->results.count; i++)
      if (carry_lookup (n, loop, i))
        {
          nest_refresh (n);
          nest_record (n, DAVIT_STEP_ARGMAX, loop, "an argmax");
        }
}
