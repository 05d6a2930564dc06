/* Merging neighbouring accesses into vector ones.
   SPDX-License-Identifier: GPL-3.0-or-later

     a = load p[4·q]; store r[4·q], a           v = load f32x4 p[4·q]
     ...                                        store r[4·q], build (v0 ... v3)
     d = load p[4·q + 3]; store r[4·q + 3], d

   A window is an aligned run of bytes with an access to each element.  Its
   loads move up to the first, and its stores down to the last, if nothing on
   the way may touch their bytes.  */

#include "map/gpu/merge.h"

#include "analysis/alias.h"
#include "analysis/edit.h"
#include "map/gpu/access.h"
#include "map/gpu/order.h"

typedef struct merger
{
  nest *nest;
  ir_node *branch;
  ir_node *condition;
  access_cache known;
  ir_map replaced;
  /* Of the accesses that run often and might gain.  */
  unsigned merged, left;
} merger;

typedef struct window
{
  ir_node *anchor; /* The first load, or the last store.  */
  int64_t offset;  /* From the anchor's address.  */
  unsigned bytes;
  ir_nodes members;
  ir_node *lanes[WIDEST_ACCESS];
} window;

/* The next node on the way from the anchor.  */
static ir_node *
away (const window *w, const ir_node *node)
{
  return w->anchor->op == IR_LOAD ? node->next : node->prev;
}

/* The lane of W that the access NODE reaches, or -1.  */
static int
lane_of (merger *m, const window *w, ir_node *node)
{
  const memory_access *a = cached_access (&m->known, node);
  int64_t at;
  if (!constant_distance (cached_access (&m->known, w->anchor), a, &at)
      || at < w->offset || at >= w->offset + w->bytes
      || (at - w->offset) % a->bytes)
    return -1;
  return (int)((at - w->offset) / a->bytes);
}

static bool
can_join (merger *m, const window *w, ir_node *node)
{
  if (node->op != w->anchor->op || node->flags != w->anchor->flags
      || ir_access_type (node) != ir_access_type (w->anchor)
      || node->alias_scope != w->anchor->alias_scope
      || lane_of (m, w, node) < 0)
    return false;
  for (ir_node *other = w->anchor; other != node; other = away (w, other))
    if (!can_pass (&m->known, node, other))
      return false;
  return true;
}

static bool
fill_window (merger *m, window *w)
{
  unsigned size = ir_bytes (ir_access_type (w->anchor)), filled = 0;
  for (ir_node *node = w->anchor; node; node = away (w, node))
    if (can_join (m, w, node))
      {
        ir_node **lane = &w->lanes[lane_of (m, w, node)];
        filled += !*lane;
        *lane = node;
        VEC_PUSH (m->nest->arena, w->members, node);
      }
  return filled == w->bytes / size;
}

static void
merge_window (merger *m, const window *w)
{
  ir_node *anchor = w->anchor;
  ir_builder b = ir_before (m->nest->fn, anchor);
  ir_type element = ir_access_type (anchor),
          type = ir_vector (element, w->bytes / ir_bytes (element));
  ir_node *address
      = ir_binary_imm (&b, IR_PTRADD, ir_operand (anchor, 0), w->offset);
  ir_node *values[WIDEST_ACCESS], *whole;
  for (unsigned i = 0; anchor->op == IR_STORE && i < ir_lanes (type); i++)
    values[i] = ir_operand (w->lanes[i], 1);
  whole = anchor->op == IR_LOAD
              ? emit_load_like (&b, anchor, type, address)
              : emit_store_like (
                  &b, anchor, address,
                  ir_emit (&b, IR_BUILD, type, ir_lanes (type), values));
  whole->flags = anchor->flags & ~IR_UNALIGNED;
  VEC_FOR_EACH (member, w->members)
    if (anchor->op == IR_LOAD)
      {
        ir_node *lane = IR_EMIT (&b, IR_EXTRACT, element, whole);
        lane->imm = lane_of (m, w, *member);
        ir_map_put (&m->replaced, *member, lane);
      }
  VEC_FOR_EACH (member, w->members)
    ir_remove (*member);
}

/* Returns how many accesses went into the widest window around ANCHOR.  */
static unsigned
merge_around (merger *m, ir_node *anchor)
{
  nest *n = m->nest;
  const memory_access *a = cached_access (&m->known, anchor);
  int64_t constant = poly_constant_term (a->offset);
  const poly *start = poly_shift (&n->algebra, a->offset, -constant);
  if (!start || !fits_in_vectors (ir_access_type (anchor))
      || (ir_is_inside (a->base, m->branch) && a->base->op != IR_SHARED))
    return 0;
  for (unsigned bytes = WIDEST_ACCESS; bytes > a->bytes; bytes /= 2)
    {
      window w = { anchor, -(constant & (bytes - 1)), .bytes = bytes };
      if (!may_be_aligned (n, start, bytes, m->branch) || !fill_window (m, &w))
        continue;
      ir_builder b = ir_before (n->fn, m->branch);
      m->condition
          = both (&b, m->condition,
                  emit_is_aligned (n, &b, a->base, start, bytes, m->branch));
      merge_window (m, &w);
      return w.members.count;
    }
  return 0;
}

/* The host cannot tell whether rows are aligned whose pointers a kernel
   loads.  */
static bool
can_be_tested (const merger *m, const ir_node *access)
{
  return !(access->flags & IR_UNALIGNED)
         || !ir_is_inside (pointer_base (ir_operand (access, 0)), m->branch);
}

static void
merge_all (merger *m, const ir_block *block, ir_op op)
{
  ir_nodes accesses = { 0 };
  IR_FOR_EACH_NODE (node, block)
    if (node->op == op && !(node->flags & IR_PRIVATE)
        && can_be_tested (m, node) && !ir_is_vector (ir_access_type (node)))
      VEC_PUSH (m->nest->arena, accesses, node);
  for (unsigned i = 0; i < accesses.count; i++)
    {
      ir_node *anchor
          = accesses.items[op == IR_LOAD ? i : accesses.count - 1 - i];
      unsigned count = anchor->block ? merge_around (m, anchor) : 0;
      m->merged += count;
      m->left += anchor->block != NULL;
    }
}

static void
merge_in (merger *m, const ir_block *block)
{
  merge_all (m, block, IR_LOAD);
  merge_all (m, block, IR_STORE);
  IR_FOR_EACH_NODE (node, block)
    for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
      merge_in (m, node->blocks[i]);
}

bool
merge_accesses (nest *n, ir_node *branch)
{
  merger m = { n, branch, ir_const (n->fn, IR_BOOL, 1),
               open_access_cache (n, branch->blocks[0]),
               .replaced.arena = n->arena };
  merge_in (&m, branch->blocks[0]);
  edit_update_block (&m.replaced, branch->blocks[0]);
  branch->operands.items[0] = m.condition;
  /* The edges are copies that seldom run.  */
  return 3 * m.merged >= m.left && m.merged;
}
