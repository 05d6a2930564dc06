/* Working on structures as they lie in memory, when the same is done to each
   of their fields: the channels of a pixel, the axes of a point.
   SPDX-License-Identifier: GPL-3.0-or-later

     %x = shuffle %a, %b (even lanes)
     %y = shuffle %a, %b (odd lanes)            %c = fmul %a, (%s, %t, %s, ...)
     %u = fmul %x, %s                     =>    %d = fmul %b, (%s, %t, %s, ...)
     %v = fmul %y, %t
     %c, %d = shuffle %u, %v (interleaved)

   A shuffle of like ops is that op on shuffles.  So the shuffle moves up
   towards the loads, where it cancels the one that took the fields apart.  */

#include <string.h>

#include "analysis/edit.h"
#include "codegen/cpu/cpu.h"
#include "codegen/legalise/rewrite.h"
#include "scalar/opt.h"

enum
{
  MAX_FIELDS = 8
};

/* A value for each field.  */
typedef struct bundle
{
  ir_node *fields[MAX_FIELDS];
  struct bundle *operands[3]; /* Null unless the fields are like ops.  */
  ir_node *woven;             /* The root's shuffle of the fields.  */
} bundle;

typedef struct weaver
{
  ir_builder b;
  const ir_node *root;
  unsigned count;
  ir_map bundles; /* By their first fields.  */
  ir_map opened;  /* The nodes that should die.  */
  int saving;     /* In bits of each lane that need no shuffling.  */
} weaver;

static bool
is_alike (const ir_node *a, const ir_node *b)
{
  return a != b && a->op == b->op && a->type == b->type
         && a->block == b->block;
}

static bool
are_like_ops (const weaver *w, const bundle *all)
{
  const ir_node *first = all->fields[0];
  bool is_select
      = first->op == IR_SELECT && is_mask (ir_operand (first, 0)->type);
  if (first->block != w->root->block || !(is_lanewise (first) || is_select)
      || !ir_can_speculate (first))
    return false;
  for (unsigned i = 1; i < w->count; i++)
    if (!is_alike (first, all->fields[i]) || !ir_can_speculate (all->fields[i])
        || ir_operand (first, 0)->type != ir_operand (all->fields[i], 0)->type)
      return false;
  return true;
}

/* The vector that ALL were shuffled out of, if the root would restore it.  */
static ir_node *
restored (const weaver *w, const bundle *all)
{
  unsigned lanes = ir_lanes (w->root->type);
  ir_node *whole = NULL;
  for (unsigned i = 0; i < lanes; i++)
    {
      const ir_node *field = all->fields[(unsigned)w->root->picks[i] / lanes];
      if (field->op != IR_SHUFFLE
          || ir_operand (field, 0)->type != field->type)
        return NULL;
      int pick = field->picks[(unsigned)w->root->picks[i] % lanes];
      if (pick < 0 || (unsigned)pick % lanes != i)
        return NULL;
      ir_node *source = ir_operand (field, (unsigned)pick / lanes);
      if (whole && whole != source)
        return NULL;
      whole = source;
    }
  return whole;
}

/* Whether shuffling ALL costs nothing in the root's block.  */
static bool
is_invariant (const weaver *w, const bundle *all)
{
  for (unsigned i = 0; i < w->count; i++)
    if (ir_block_of (all->fields[i]) == w->root->block)
      return false;
  return true;
}

static bundle *survey (weaver *, ir_node *const *fields);

static void
survey_operands (weaver *w, bundle *all)
{
  for (unsigned k = 0; k < all->fields[0]->operands.count; k++)
    {
      ir_node *operands[MAX_FIELDS];
      for (unsigned i = 0; i < w->count; i++)
        operands[i] = ir_operand (all->fields[i], k);
      all->operands[k] = survey (w, operands);
    }
  for (unsigned i = 0; i < w->count; i++)
    ir_map_put (&w->opened, all->fields[i], all);
}

static bundle *
survey (weaver *w, ir_node *const *fields)
{
  size_t size = w->count * sizeof (ir_node *);
  bundle *all = ir_map_get (&w->bundles, fields[0]);
  if (all && memcmp (all->fields, fields, size) == 0)
    return all;
  bool is_shared = all != NULL;
  all = ARENA_NEW (w->b.fn->arena, bundle);
  memcpy (all->fields, fields, size);
  if (!is_shared)
    ir_map_put (&w->bundles, fields[0], all);

  int bits = is_mask (fields[0]->type) ? 32 : (int)ir_bits (fields[0]->type);
  if ((all->woven = restored (w, all)))
    w->saving += bits;
  else if (!is_shared && are_like_ops (w, all))
    survey_operands (w, all);
  else if (!is_invariant (w, all))
    w->saving -= bits;
  return all;
}

/* Whether anything but the root and its like needs the ops as they are.  */
static bool
is_needed_apart (const weaver *w)
{
  IR_FOR_EACH_NESTED (node, w->root->block)
    if (!ir_map_get (&w->opened, node)
        && (node->op != IR_SHUFFLE || node->operands.count != w->count))
      VEC_FOR_EACH (operand, node->operands)
        if (ir_map_get (&w->opened, *operand))
          return true;
  return false;
}

static ir_node *
weave (weaver *w, bundle *all)
{
  if (all->woven)
    return all->woven;
  const ir_node *first = all->fields[0];
  if (!all->operands[0])
    return all->woven = ir_shuffle (&w->b, ir_lanes (first->type),
                                    w->root->picks, w->count, all->fields);
  ir_node *operands[3];
  for (unsigned k = 0; k < first->operands.count; k++)
    operands[k] = weave (w, all->operands[k]);
  all->woven = ir_emit (&w->b, first->op, first->type, first->operands.count,
                        operands);
  all->woven->flags = first->flags;
  for (unsigned i = 1; i < w->count; i++)
    all->woven->flags &= all->fields[i]->flags;
  return all->woven;
}

static bool
interleaves (const ir_node *node)
{
  unsigned count = node->operands.count, lanes = ir_lanes (node->type);
  if (node->op != IR_SHUFFLE || count < 2 || count > MAX_FIELDS
      || ir_operand (node, 0)->type != node->type || node->picks[0] < 0)
    return false;
  unsigned start = (unsigned)node->picks[0] % lanes * count
                   + (unsigned)node->picks[0] / lanes;
  for (unsigned i = 0, at = start; i < lanes; i++, at++)
    if (node->picks[i] != (int)(at % count * lanes + at / count))
      return false;
  return true;
}

/* The first place where ROOT's operands are known.  It lies ahead of the
   stores of ROOT's like, so that all can be scheduled together.  */
static ir_builder
earliest_place (ir_function *fn, ir_node *root, const ir_map *opened)
{
  ir_node *after = root;
  while (!ir_map_get (opened, after))
    after = after->prev;
  return ir_after (fn, after);
}

static ir_node *
weave_root (ir_function *fn, ir_node *root)
{
  weaver w = { .b = ir_before (fn, root),
               .root = root,
               .count = root->operands.count,
               .bundles = { .arena = fn->arena },
               .opened = { .arena = fn->arena },
               .saving = (int)ir_bits (root->type) };
  bundle *all = survey (&w, root->operands.items);
  if (!all->operands[0] || w.saving <= 0 || is_needed_apart (&w))
    return NULL;
  w.b = earliest_place (fn, root, &w.opened);
  return weave (&w, all);
}

void
cpu_keep_fields_together (jit_job *job)
{
  ir_map replacements = { .arena = job->fn->arena };
  ir_nodes dropped = { 0 };
  IR_FOR_EACH_NESTED (node, job->fn->body)
    {
      ir_node *woven = interleaves (node) ? weave_root (job->fn, node) : NULL;
      if (woven)
        {
          ir_map_put (&replacements, node, woven);
          VEC_PUSH (job->fn->arena, dropped, node);
        }
    }
  if (!dropped.count)
    return;
  finish_rewriting (job->fn, &replacements, &dropped);
  opt_simplify (job->fn, job->fn->body);
}
