/* Looking up in small tables by permuting registers.
   SPDX-License-Identifier: GPL-3.0-or-later

     gather table, digits        =>    pshufb (load table), digits

   That reads the whole of what the indices' range allows, and the table may be
   shorter.  So unless it is a variable that is known to be long enough, the
   gather stays for when those bytes do not lie in one page.  */

#include "analysis/alias.h"
#include "codegen/cpu/cpu.h"
#include "codegen/cpu/x86/x86.h"

enum
{
  PAGE_BYTES = 4096
};

typedef struct table
{
  ir_node *start;
  ir_type type; /* A register of its elements, as integers.  */
  unsigned entries;
  unsigned per_step; /* The entries that one instruction chooses from.  */
} table;

static ir_node *
load_entries (rewriter *r, const table *t, unsigned first)
{
  ir_node *address
      = make_offset (r->b, t->start, (int64_t)first * ir_bits (t->type) / 8);
  if (ir_bits (t->type) > 8 || ir_bytes (t->type) == BLOCK_BYTES)
    return ir_load (r->b, t->type, address);
  ir_node *load = IR_EMIT (r->b, IR_MACHINE_LOAD, t->type, address);
  load->bytes = BLOCK_BYTES;
  return x86_code (has_mask_registers (r) ? "=v m:vbroadcasti32x4 %1, %0"
                                          : "=x m:vbroadcasti128 %1, %0",
                   load);
}

static ir_node *
permute (rewriter *r, const table *t, unsigned first, ir_node *indices)
{
  ir_node *low = load_entries (r, t, first);
  char letter = x86_letter (ir_bits (t->type));
  if (letter == 'b')
    return x86_binary (r, t->type, "pshufb", X86_NO_IMMEDIATE, low,
                       ir_binary_imm (r->b, IR_AND, indices, 15));
  unsigned second = first + ir_lanes (t->type);
  if (t->per_step == ir_lanes (t->type) || second >= t->entries)
    return X86_MACHINE (r, t->type,
                        X86_TEXT (r, "=v v vm:vperm%c %%2, %%1, %%0", letter),
                        indices, low);
  return X86_MACHINE (
      r, t->type, X86_TEXT (r, "=v 0 v vm:vpermt2%c %%3, %%2, %%0", letter),
      low, indices, load_entries (r, t, second));
}

/* Chooses among the COUNT entries from FIRST on, by the low bits of INDICES.
 */
static ir_node *
choose (rewriter *r, const table *t, unsigned first, unsigned count,
        ir_node *indices)
{
  if (count <= t->per_step)
    return permute (r, t, first, indices);
  ir_node *low = choose (r, t, first, count / 2, indices);
  if (first + count / 2 >= t->entries)
    return low;
  ir_node *high = choose (r, t, first + count / 2, count / 2, indices);
  ir_node *bit = ir_binary_imm (r->b, IR_AND, indices, count / 2);
  return ir_select (r->b, ir_binary_imm (r->b, IR_EQ, bit, 0), low, high);
}

/* INDICES have the width of the entries, and any number of lanes.  */
static ir_node *
look_up (rewriter *r, const table *t, ir_node *indices)
{
  unsigned lanes = ir_lanes (indices->type), each = ir_lanes (t->type),
           count = t->per_step;
  while (count < t->entries)
    count *= 2;
  if (lanes < each)
    return ir_extract (
        r->b, look_up (r, t, make_padded (r->b, t->type, indices)), 0, lanes);
  if (lanes == each)
    return choose (r, t, 0, count, indices);
  ir_node **parts = ARENA_ARRAY (r->b->fn->arena, ir_node *, lanes / each);
  for (unsigned i = 0; i < lanes / each; i++)
    parts[i]
        = choose (r, t, 0, count, ir_extract (r->b, indices, i * each, each));
  return ir_emit (r->b, IR_CONCAT, indices->type, lanes / each, parts);
}

/* INDICES, less LEAST, in lanes of ELEMENT, which can count the entries.  */
static ir_node *
rebase (ir_builder *b, ir_node *indices, ir_int least, ir_type element)
{
  while (ir_is_extension (indices)
         && ir_bits (ir_operand (indices, 0)->type) >= ir_bits (element)
         && !is_mask (ir_operand (indices, 0)->type))
    indices = ir_operand (indices, 0);
  if (ir_is_extension (indices) && !is_mask (ir_operand (indices, 0)->type))
    indices = ir_resize (b, indices->op, element, ir_operand (indices, 0));
  indices = ir_resize (b, IR_SEXT, element, indices);
  return least ? ir_binary_imm (b, IR_SUB, indices, least) : indices;
}

static table
describe_table (rewriter *r, const ir_node *gather, value_range range)
{
  unsigned bits = ir_bits (gather->type),
           entries = (unsigned)(range.upper - range.lower + 1);
  table t = { .start = make_offset (r->b, ir_operand (gather, 0),
                                    (int64_t)(range.lower * gather->imm)) };
  bool in_pairs
      = bits == 8 && entries > MOST_SHUFFLED && has_mask_registers (r);
  t.entries = in_pairs ? (entries + 1) / 2 : entries;
  t.type = vector_of_size (ir_int_type (in_pairs ? 16 : bits),
                           r->target->vector_bytes);
  t.per_step = ir_bits (t.type) == 8
                   ? BLOCK_BYTES
                   : ir_lanes (t.type) * (has_mask_registers (r) ? 2 : 1);
  return t;
}

static ir_node *
gather_from_registers (rewriter *r, const ir_node *gather, const table *t,
                       ir_int least)
{
  ir_builder *b = r->b;
  ir_node *indices
      = rebase (b, ir_operand (gather, 1), least, ir_element (t->type)),
      *found;
  if (ir_bits (t->type) == ir_bits (gather->type))
    found = make_bitcast (b, gather->type, look_up (r, t, indices));
  else
    {
      ir_node *pairs = look_up (r, t, ir_binary_imm (b, IR_LSHR, indices, 1));
      ir_node *is_even
          = ir_binary_imm (b, IR_EQ, ir_binary_imm (b, IR_AND, indices, 1), 0);
      found = ir_convert (
          b, IR_TRUNC, IR_I8,
          ir_select (b, is_even, pairs, ir_binary_imm (b, IR_LSHR, pairs, 8)));
    }
  ir_node *mask = ir_access_mask (gather);
  return mask ? ir_select (b, mask, found, ir_const (b->fn, found->type, 0))
              : found;
}

static unsigned
bytes_read (const table *t)
{
  unsigned unit = ir_bits (t->type) == 8 ? BLOCK_BYTES : ir_bytes (t->type);
  return (t->entries * ir_bits (t->type) / 8 + unit - 1) / unit * unit;
}

static bool
lies_in_variable (const table *t)
{
  linear_form address = linear_form_of (t->start);
  const ir_node *base = pointer_base (t->start);
  return ir_is_input_with (base, IR_OBJECT) && address.count == 1
         && address.constant >= 0
         && (uint64_t)address.constant + bytes_read (t) <= base->object_bytes;
}

/* A bool for: T lies in a page that GATHER reads.  */
static ir_node *
emit_is_in_reach (ir_builder *b, const ir_node *gather, const table *t)
{
  ir_node *place = ir_binary_imm (
      b, IR_AND, make_bitcast (b, IR_I64, t->start), PAGE_BYTES - 1);
  ir_node *fits
      = ir_binary_imm (b, IR_ULE, place, PAGE_BYTES - bytes_read (t));
  ir_node *mask = ir_access_mask (gather);
  return mask ? ir_binary (b, IR_AND, fits, IR_EMIT (b, IR_ANY, IR_BOOL, mask))
              : fits;
}

static void
replace_gather (rewriter *r, ir_node *gather, value_range range)
{
  ir_builder *b = r->b;
  table t = describe_table (r, gather, range);
  if (lies_in_variable (&t))
    {
      ir_replace (gather, gather_from_registers (r, gather, &t, range.lower));
      return;
    }
  ir_node *branch = ir_if (b, ir_not (b, emit_is_in_reach (b, gather, &t)));
  branch->flags = IR_RARE;
  ir_map map = { .arena = b->fn->arena };
  *b = in_arm (b, branch, 0);
  ir_node *slow = ir_clone (b, gather, &map);
  *b = in_arm (b, branch, 1);
  ir_replace (gather,
              ir_merge (b->fn, branch, slow,
                        gather_from_registers (r, gather, &t, range.lower)));
}

void
cpu_permute_tables (jit_job *job)
{
  ir_function *fn = job->fn;
  ir_builder b;
  rewriter r = { &b, &job->target, job, .ranges = range_analysis_new (fn) };
  ir_nodes replaced = { 0 };
  IR_FOR_EACH_NESTED (node, fn->body)
    {
      if (node->op != IR_GATHER || node->imm * 8 != ir_bits (node->type)
          || !jit_enabled (job, DAVIT_STEP_TABLES))
        continue;
      value_range range = range_of (r.ranges, ir_operand (node, 1));
      if (range.lower < INT32_MIN || range.upper > INT32_MAX
          || !cpu_lookup_steps (r.target, (unsigned)node->imm,
                                range.upper - range.lower + 1))
        continue;
      b = ir_before (fn, node);
      replace_gather (&r, node, range);
      jit_record (job, DAVIT_STEP_TABLES, node, "a table in registers");
      VEC_PUSH (fn->arena, replaced, node);
    }
  VEC_FOR_EACH (gather, replaced)
    ir_remove (*gather);
}
