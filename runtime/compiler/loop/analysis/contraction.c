/* Recognising contractions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/contraction.h"

typedef struct finder
{
  arena *arena;
  const ir_node *scope;
  ir_map varying; /* For each loop asked about, what varies in it.  */
} finder;

static bool
varies_in (finder *f, const ir_node *value, const ir_node *loop)
{
  node_set *varying = ir_map_get (&f->varying, loop);
  if (!varying)
    {
      varying = ARENA_NEW (f->arena, node_set);
      *varying = varying_in (f->arena, loop);
      ir_map_put (&f->varying, loop, varying);
    }
  return set_has (varying, value);
}

/* The next loop around NODE, as far as the scope.  */
static ir_node *
next_loop (const finder *f, const ir_node *node)
{
  return node == f->scope ? NULL : ir_loop_around (node);
}

/* Whether LOOP carries values, and does not just go on with those of the loop
   around.  */
static bool
starts_sums (const finder *f, const ir_node *loop)
{
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      const ir_node *initial = *ir_initial (loop, i);
      if (initial->op != IR_ARG || ir_counted_loop (initial)
          || !ir_is_inside (initial->block->owner, f->scope))
        return true;
    }
  return false;
}

/* Adds to USED what BLOCK uses other than for addresses.  */
static void
add_used_values (node_set *used, const ir_block *block)
{
  IR_FOR_EACH_NODE_REVERSE (node, block)
    {
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        add_used_values (used, node->blocks[i]);
      if (node->op == IR_STORE)
        set_add (used, ir_operand (node, 1));
      else if (node->op == IR_YIELD || node->blocks[0]
               || (node->op != IR_LOAD && set_has (used, node)))
        VEC_FOR_EACH (each, node->operands)
          set_add (used, *each);
    }
}

/* Finds the operands in SUM, and the further sums that they are in.  */
static void
find_operands (finder *f, contraction *c, const ir_node *sum)
{
  node_set needed = { .arena = f->arena }, used = { .arena = f->arena };
  add_slice (&needed, c->root, sum);
  for (unsigned i = 0; i < c->root->results.count; i++)
    add_slice (&needed, *ir_next (sum, i), sum);
  add_used_values (&used, ir_body (sum));
  IR_FOR_EACH_NESTED (node, ir_body (sum))
    if (!set_has (&needed, node))
      continue;
    else if (ir_is_loop (node) && !ir_is_inside (c->root, node))
      VEC_PUSH (f->arena, c->loops[ROLE_SUM], node);
    else if (node->op == IR_LOAD
             && (c->root == sum
                 || ir_operand (node, 0) != ir_operand (c->root, 0)))
      {
        contraction_operand o
            = { node, { .arena = f->arena }, !set_has (&used, node) };
        for (ir_node *up = node; (up = next_loop (f, up));)
          if (varies_in (f, node, up))
            set_add (&o.moves_with, up);
        VEC_PUSH (f->arena, c->operands, o);
      }
}

/* Whether LOOP goes over the same run of O's elements again and again.  */
static bool
shares (const contraction *c, const ir_node *loop,
        const contraction_operand *o)
{
  VEC_FOR_EACH (sum, c->loops[ROLE_SUM])
    if (set_has (&o->moves_with, *sum))
      return !set_has (&o->moves_with, loop);
  return false;
}

/* Of a LOOP that is no sum, once those inside it have theirs.  */
static loop_role
role_of (const contraction *c, const ir_node *loop)
{
  const ir_nodes *columns = &c->loops[ROLE_COLUMN];
  bool shares_any = false, is_like_columns = true;
  VEC_FOR_EACH (o, c->operands)
    {
      shares_any |= shares (c, loop, o);
      is_like_columns
          &= !columns->count
             || shares (c, loop, o) == shares (c, columns->items[0], o);
    }
  return !shares_any || !is_counted (loop) ? ROLE_BATCH
         : is_like_columns                 ? ROLE_COLUMN
                                           : ROLE_ROW;
}

static bool
recognise (finder *f, ir_node *root, contraction *c)
{
  bool in_memory = root->op == IR_STORE;
  if (!in_memory && !(is_counted (root) && starts_sums (f, root)))
    return false;
  *c = (contraction){ .root = root };
  ir_nodes *sums = &c->loops[ROLE_SUM], others = { 0 };
  if (in_memory)
    VEC_PUSH (f->arena, c->totals, ir_operand (root, 1));
  else
    {
      c->totals = root->results;
      VEC_PUSH (f->arena, *sums, root);
    }
  for (ir_node *up = root; (up = next_loop (f, up));)
    if (in_memory && is_counted (up)
        && !varies_in (f, ir_operand (root, 0), up))
      VEC_PUSH (f->arena, *sums, up);
    else
      VEC_PUSH (f->arena, others, up);
  if (!sums->count)
    return false;
  find_operands (f, c, sums->items[sums->count - 1]);
  VEC_FOR_EACH (loop, others)
    {
      loop_role role = role_of (c, *loop);
      VEC_PUSH (f->arena, c->loops[role], *loop);
    }
  return c->loops[ROLE_COLUMN].count;
}

contraction_list
find_contractions (nest *n, const ir_node *scope)
{
  finder f = { n->arena, scope, { .arena = n->arena } };
  contraction_list found = { 0 };
  contraction c;
  IR_FOR_EACH_NESTED (node, ir_body (scope))
    if (recognise (&f, node, &c))
      VEC_PUSH (n->arena, found, c);
  return found;
}

const contraction *
contraction_at (nest *n, ir_node *root, const ir_node *scope)
{
  finder f = { n->arena, scope, { .arena = n->arena } };
  contraction *c = ARENA_NEW (n->arena, contraction);
  return recognise (&f, root, c) ? c : NULL;
}

bool
shares_an_operand (nest *n, const ir_node *outer, const ir_node *inner)
{
  contraction_list found = find_contractions (n, outer);
  VEC_FOR_EACH (c, found)
    VEC_FOR_EACH (o, c->operands)
      if (set_has (&o->moves_with, inner) && !set_has (&o->moves_with, outer)
          && ir_loop_around (o->load) != inner)
        return true;
  return false;
}

bool
columns_are_gapless (nest *n, const ir_node *rows, const ir_node *columns)
{
  unsigned moving = 0;
  for (unsigned end = 0; end < 2; end++)
    {
      const poly *rest,
          *bound = poly_of (&n->algebra, ir_operand (columns, end));
      const poly *step
          = poly_factor (&n->algebra, bound, ir_counter (rows), &rest);
      if (!poly_is_constant (step, NULL) || poly_varies (rest, rows))
        return false;
      moving += step->count;
    }
  return moving < 2;
}

bool
is_rectangle (nest *n, const ir_node *rows, const ir_node *columns)
{
  return !poly_varies (poly_of (&n->algebra, ir_lower (columns)), rows)
         && !poly_varies (poly_of (&n->algebra, ir_upper (columns)), rows);
}
