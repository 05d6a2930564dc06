/* Counting in shared memory first.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                            for bin: own[bin] = 0
       atomic add (h[x[i]], 1)        for i: atomic add (own[x[i]], 1)
                                      for bin
                                        if (own[bin]) atomic add (h[bin], ...)

   A block keeps the first few bins, so their number need not be known.  It
   touches none of the real ones that the loop would not.  */

#include "map/gpu/histogram.h"

#include "analysis/slice.h"
#include "map/gpu/access.h"

enum
{
  KEPT_BYTES = 8 << 10,
  MAX_HISTOGRAMS = 4
};

typedef struct histogram
{
  const ir_node *model;
  ir_node *base;
  const poly *start; /* From BASE.  */
  int64_t bytes;
  ir_node *own;
} histogram;

typedef struct counter
{
  kernel *kernel;
  ir_node *loop;
  histogram all[MAX_HISTOGRAMS];
  unsigned count;
} counter;

/* Whether the atomics only add, to arrays that nothing else looks at.  */
static bool
only_counts (const ir_node *loop)
{
  uint64_t counted = 0, others = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      VEC_FOR_EACH (operand, node->operands)
        if ((*operand)->op == IR_ATOMIC)
          return false;
      if (node->op == IR_ATOMIC
          && (node->imm != IR_ADD || !(node->flags & IR_UNORDERED)))
        return false;
      mod_ref here = node->blocks[0] ? (mod_ref){ 0 } : mod_ref_of (node);
      *(node->op == IR_ATOMIC ? &counted : &others)
          |= here.read | here.written;
    }
  return counted && !(counted & others);
}

/* Makes B's block run over the kept bins, and returns their offset.  */
static ir_node *
for_each_bin (const kernel *k, ir_builder *b, const histogram *h)
{
  int64_t size = ir_bytes (h->model->type);
  ir_node *loop = ir_for (b, ir_binary_imm (b, IR_MUL, k->thread, size),
                          ir_i64 (b, h->bytes), k->threads * size);
  *b = ir_at_end (b->fn, ir_body (loop));
  return ir_counter (loop);
}

static void
clear_bins (const kernel *k, ir_builder b, const histogram *h)
{
  ir_node *offset = for_each_bin (k, &b, h);
  store_record (&b, ir_binary (&b, IR_PTRADD, h->own, offset), 0,
                ir_const (b.fn, h->model->type, 0));
}

static ir_node *
add_like (ir_builder *b, const ir_node *model, ir_node *address,
          ir_node *value)
{
  ir_node *update = ir_emit_like (b, model, model->type);
  ir_add_operand (b->fn, update, address);
  ir_add_operand (b->fn, update, value);
  return update;
}

static void
flush_bins (const kernel *k, ir_builder b, const histogram *h)
{
  ir_node *real
      = ir_binary (&b, IR_PTRADD, h->base, poly_emit (&b, h->start, NULL));
  ir_node *offset = for_each_bin (k, &b, h);
  ir_node *sum = load_record (&b, ir_binary (&b, IR_PTRADD, h->own, offset), 0,
                              h->model->type);
  b = ir_at_end (b.fn,
                 ir_if (&b, ir_binary_imm (&b, IR_NE, sum, 0))->blocks[0]);
  add_like (&b, h->model, ir_binary (&b, IR_PTRADD, real, offset), sum);
}

static histogram *
histogram_for (counter *c, const histogram *wanted)
{
  for (histogram *h = c->all; h < c->all + c->count; h++)
    if (h->base == wanted->base && poly_equal (h->start, wanted->start)
        && h->model->type == wanted->model->type)
      return h;
  if (c->count == MAX_HISTOGRAMS
      || c->kernel->shared_bytes > MAX_HISTOGRAMS * KEPT_BYTES)
    return NULL;
  c->all[c->count] = *wanted;
  c->all[c->count].own = share_memory (c->kernel, (unsigned)wanted->bytes);
  return &c->all[c->count++];
}

static void
redirect (counter *c, ir_node *update)
{
  algebra *al = &c->kernel->nest->algebra;
  const poly *offset;
  int64_t size = ir_bytes (update->type);
  histogram wanted
      = { update, poly_of_address (al, ir_operand (update, 0), &offset),
          .start = poly_constant (al, 0) };
  POLY_FOR_EACH (term, offset)
  if (!poly_term_varies (term, c->loop))
    wanted.start = poly_add (al, wanted.start, poly_from_term (al, term));
  else if (term->coefficient % size)
    return;
  const poly *bin = poly_subtract (al, offset, wanted.start);
  if (!bin || ir_is_inside (wanted.base, c->loop) || size < 4)
    return;
  ir_int most = poly_range (al, bin).upper;
  wanted.bytes
      = most >= 0 && most < KEPT_BYTES ? (int64_t)most + size : KEPT_BYTES;
  const histogram *h = histogram_for (c, &wanted);
  if (!h)
    return;

  ir_builder b = ir_before (al->fn, update);
  ir_node *at = poly_emit (&b, bin, NULL);
  ir_node *is_kept = ir_if (&b, ir_binary_imm (&b, IR_ULT, at, h->bytes));
  ir_move_before (update, is_kept->blocks[1]->last);
  b = ir_at_end (al->fn, is_kept->blocks[0]);
  add_like (&b, update, ir_binary (&b, IR_PTRADD, h->own, at),
            ir_operand (update, 1));
}

void
count_in_shared_memory (kernel *k, ir_node *loop)
{
  nest *n = k->nest;
  if (!jit_enabled (n->job, DAVIT_STEP_HISTOGRAMS) || !only_counts (loop))
    return;
  counter c = { k, .loop = loop };
  ir_nodes updates = { 0 };
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_ATOMIC)
      VEC_PUSH (n->arena, updates, node);
  VEC_FOR_EACH (update, updates)
    redirect (&c, *update);
  if (!c.count)
    return;

  ir_builder before = ir_before (n->fn, loop), after = in_kernel (k);
  for (unsigned i = 0; i < c.count; i++)
    clear_bins (k, before, &c.all[i]);
  emit_barrier (&before);
  emit_barrier (&after);
  for (unsigned i = 0; i < c.count; i++)
    flush_bins (k, after, &c.all[i]);
}
