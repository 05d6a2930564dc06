/* A launch while it is being filled.
   SPDX-License-Identifier: GPL-3.0-or-later

   A `local' that stands outside any launch becomes device memory in the end,
   so that is how a kernel gets some.  */

#include "map/gpu/kernel.h"

#include "analysis/alias.h"
#include "analysis/edit.h"
#include "map/gpu/access.h"
#include "map/gpu/host.h"
#include "map/gpu/order.h"

enum
{
  LARGEST_THREAD_LOCAL = 2 << 10,
  /* Leaves room for what reductions need.  */
  SHARED_LOCAL_BYTES = 40 << 10,
  /* For each large local, in all the blocks of one batch.  */
  BATCH_BYTES = 256 << 20
};

ir_node *
number_below (ir_builder *b, ir_node *argument, int64_t limit)
{
  ir_node *known
      = IR_EMIT (b, IR_ASSUME, IR_I32, argument, ir_const (b->fn, IR_I32, 0),
                 ir_const (b->fn, IR_I32, limit - 1));
  return ir_convert (b, IR_ZEXT, IR_I64, known);
}

ir_node *
plus_times (ir_builder *b, ir_node *start, ir_node *count, int64_t each)
{
  return edit_exact (b, IR_ADD, start,
                     edit_exact (b, IR_MUL, count, ir_i64 (b, each)));
}

kernel
open_kernel (nest *n, ir_node *before, ir_node *blocks, unsigned threads)
{
  ir_function *fn = n->fn;
  ir_builder b = ir_before (fn, before);
  decline_unless (&b, ir_binary_imm (&b, IR_ULE, blocks, INT32_MAX),
                  DAVIT_REASON_GPU_LIMIT);
  kernel k = { n, IR_EMIT (&b, IR_LAUNCH, IR_VOID, blocks), threads,
               .blocks = blocks };
  k.launch->imm = threads;
  ir_block *body = ir_body (k.launch);
  b = in_kernel (&k);
  k.block = number_below (&b, ir_add_arg (fn, body, IR_I32), INT32_MAX);
  k.thread = number_below (&b, ir_add_arg (fn, body, IR_I32), threads);
  ir_emit (&b, IR_YIELD, IR_VOID, 0, NULL);
  return k;
}

ir_builder
in_kernel (const kernel *k)
{
  ir_builder b = ir_at_end (k->nest->fn, ir_body (k->launch));
  b.location = k->launch->location;
  return b;
}

ir_node *
if_first_thread (const kernel *k, ir_builder *b)
{
  return ir_if (b, ir_binary_imm (b, IR_EQ, k->thread, 0));
}

void
emit_barrier (ir_builder *b)
{
  ir_emit (b, IR_BARRIER, IR_VOID, 0, NULL);
}

/* Memory.  */

ir_node *
share_memory (kernel *k, unsigned bytes)
{
  ir_builder b = ir_before (k->nest->fn, ir_body (k->launch)->first);
  ir_node *memory = ir_emit (&b, IR_SHARED, IR_PTR, 0, NULL);
  memory->bytes
      = bytes ? (bytes + WIDEST_ACCESS - 1) & -WIDEST_ACCESS : WIDEST_ACCESS;
  k->shared_bytes += memory->bytes;
  return memory;
}

/* Replaces LOCAL by a slice of device memory, for each block or thread.  Its
   size is known ahead of the nest.  */
static void
slice_local (kernel *k, ir_node *local, bool for_each_thread)
{
  ir_function *fn = k->nest->fn;
  ir_builder b = ir_before (fn, k->launch);
  if (!k->batch)
    k->batch = ir_binary_imm (&b, IR_SMAX, k->blocks, 1);
  b = ir_before (fn, k->batch);
  ir_node *pitch = ir_binary_imm (
      &b, IR_AND,
      ir_binary_imm (&b, IR_ADD, ir_operand (local, 0), WIDEST_ACCESS),
      -WIDEST_ACCESS);
  ir_node *each
      = ir_binary_imm (&b, IR_MUL, pitch, for_each_thread ? k->threads : 1);
  ir_node *fit = ir_binary (&b, IR_UDIV, ir_i64 (&b, BATCH_BYTES),
                            ir_binary_imm (&b, IR_UMAX, each, 1));
  k->batch->operands.items[0]
      = ir_binary (&b, IR_SMIN, ir_operand (k->batch, 0), fit);
  b = ir_before (fn, k->launch);
  ir_node *all
      = IR_EMIT (&b, IR_LOCAL, IR_PTR, ir_binary (&b, IR_MUL, k->batch, each));

  b = ir_before (fn, local);
  ir_node *slice
      = ir_convert (&b, IR_ZEXT, IR_I64, ir_body (k->launch)->args.items[0]);
  if (for_each_thread)
    slice = ir_binary (&b, IR_ADD, k->thread,
                       ir_binary_imm (&b, IR_MUL, slice, k->threads));
  ir_replace (local, ir_binary (&b, IR_PTRADD, all,
                                ir_binary (&b, IR_MUL, slice, pitch)));
  ir_remove (local);
  algebra_reset (&k->nest->algebra, fn);
}

static bool
fits_in (const ir_node *local, int64_t bytes)
{
  const ir_node *size = ir_operand (local, 0);
  return size->op == IR_CONST && size->imm <= bytes;
}

void
share_local (kernel *k, ir_node *local)
{
  if (!fits_in (local, (int64_t)SHARED_LOCAL_BYTES - k->shared_bytes))
    {
      slice_local (k, local, false);
      return;
    }
  ir_replace (local, share_memory (k, (unsigned)ir_operand (local, 0)->imm));
  ir_remove (local);
  algebra_reset (&k->nest->algebra, k->nest->fn);
}

static void
launch_in_batches (const kernel *k)
{
  ir_function *fn = k->nest->fn;
  ir_builder b = ir_before (fn, k->launch);
  ir_node *each = ir_for (&b, ir_i64 (&b, 0),
                          ceiling_quotient (&b, k->blocks, k->batch), 1);
  ir_move_before (k->launch, ir_body (each)->last);
  b = ir_before (fn, k->launch);
  ir_node *first = ir_binary (&b, IR_MUL, ir_counter (each), k->batch);
  k->launch->operands.items[0] = ir_binary (
      &b, IR_SMIN, k->batch, ir_binary (&b, IR_SUB, k->blocks, first));

  ir_node *known = ir_operand (k->block, 0);
  b = ir_before (fn, known);
  known->operands.items[0]
      = ir_binary (&b, IR_ADD, ir_operand (known, 0),
                   ir_convert (&b, IR_TRUNC, IR_I32, first));
}

void
close_kernel (kernel *k)
{
  ir_nodes large = { 0 };
  load_early (k->nest, k->launch);
  mod_ref all = mod_ref_of (k->launch);
  IR_FOR_EACH_NESTED (node, ir_body (k->launch))
    if (node->op == IR_LOCAL && !fits_in (node, LARGEST_THREAD_LOCAL))
      VEC_PUSH (k->nest->arena, large, node);
    else if (node->op == IR_LOAD && node->alias_scope
             && !mod_refs_conflict (mod_ref_of (node), all))
      {
        const ir_node *base = pointer_base (ir_operand (node, 0));
        if (base->op != IR_SHARED && base->op != IR_LOCAL)
          node->flags |= IR_READONLY;
      }
  VEC_FOR_EACH (local, large)
    slice_local (k, *local, true);
  if (k->batch)
    launch_in_batches (k);
}

/* Records.  */

static ir_node *
record_address (ir_builder *b, ir_node *records, unsigned index)
{
  return ir_binary_imm (b, IR_PTRADD, records, (ir_int)index * RECORD_BYTES);
}

void
store_record (ir_builder *b, ir_node *records, unsigned index, ir_node *value)
{
  if (value->type == IR_BOOL)
    value = ir_convert (b, IR_ZEXT, IR_I8, value);
  ir_store (b, record_address (b, records, index), value)->flags = IR_PRIVATE;
}

static ir_node *
load_flagged (ir_builder *b, ir_node *records, unsigned index, ir_type type,
              unsigned flags)
{
  ir_node *value = ir_load (b, type == IR_BOOL ? IR_I8 : type,
                            record_address (b, records, index));
  value->flags = flags;
  return type == IR_BOOL ? ir_binary_imm (b, IR_NE, value, 0) : value;
}

ir_node *
load_record (ir_builder *b, ir_node *records, unsigned index, ir_type type)
{
  return load_flagged (b, records, index, type, IR_PRIVATE);
}

void
replace_uses_from (nest *n, ir_node *first, const ir_nodes *old,
                   ir_node *const *replacements)
{
  ir_map replaced = { .arena = n->arena };
  for (unsigned i = 0; i < old->count; i++)
    ir_map_put (&replaced, old->items[i], replacements[i]);
  for (ir_node *node = first; node; node = ir_next_nested (node, first->block))
    edit_update (&replaced, node);
  algebra_reset (&n->algebra, n->fn);
}

ir_node *
export_values (nest *n, ir_node *first, ir_node *last, const ir_nodes *values)
{
  if (!values->count)
    return NULL;
  ir_builder b = ir_before (n->fn, first);
  ir_node *records
      = IR_EMIT (&b, IR_LOCAL, IR_PTR,
                 ir_i64 (&b, (int64_t)values->count * RECORD_BYTES));
  b = ir_after (n->fn, last);
  ir_node **loaded = ARENA_ARRAY (n->arena, ir_node *, values->count);
  for (unsigned i = 0; i < values->count; i++)
    loaded[i]
        = load_flagged (&b, records, i, values->items[i]->type, IR_READONLY);
  replace_uses_from (n, last->next, values, loaded);
  return records;
}
