/* Taking the terms of an integer contraction two at a time.
   SPDX-License-Identifier: GPL-3.0-or-later

     for k                    for k in [0, n / 2)
       s += x[k] * w[k]         s += dot2 (x[2k] : x[2k + 1], w[2k] : w[2k +
   1])

   Each pair is one side's alone, so a tile packs it as it does any operand. */

#include "map/cpu/pairs.h"

#include "analysis/edit.h"

/* The product that SUM adds to its value number INDEX, or null.  */
static ir_node *
product_of (const ir_node *sum, unsigned index)
{
  const ir_node *next = *ir_next (sum, index),
                *total = ir_carried (sum, index);
  if (next->op != IR_ADD || next->type != IR_I32)
    return NULL;
  unsigned side = ir_operand (next, 0) == total;
  ir_node *term = ir_operand (next, side);
  return ir_operand (next, !side) == total && term->op == IR_MUL ? term : NULL;
}

static bool
is_pairable (const lane_view *view, const ir_node *sum,
             const node_set *by_rows)
{
  nest *n = view->nest;
  if (!is_counted (sum) || !sum->results.count
      || ir_is_inside (ir_lower (sum), n->version)
      || ir_is_inside (ir_upper (sum), n->version))
    return false;
  IR_FOR_EACH_NODE (node, ir_body (sum))
    if (node->op != IR_LOAD && node->op != IR_YIELD
        && !(ir_traits (node) & IR_PURE))
      return false;
  node_set factors = { .arena = n->arena };
  for (unsigned i = 0; i < sum->results.count; i++)
    {
      const ir_node *product = product_of (sum, i);
      if (!product)
        return false;
      VEC_FOR_EACH (factor, product->operands)
        {
          add_slice (&factors, *factor, sum);
          if (varies (view, *factor) == set_has (by_rows, *factor)
              || !range_within (range_of (n->algebra.ranges, *factor),
                                INT16_MIN, INT16_MAX))
            return false;
        }
    }
  for (unsigned i = 0; i < sum->results.count; i++)
    if (set_has (&factors, ir_carried (sum, i)))
      return false;
  return true;
}

ir_nodes
pairable_sums (const lane_view *view, const ir_node *rows)
{
  nest *n = view->nest;
  ir_nodes sums = { 0 };
  if (!cpu_is_x86 (&n->job->target) || !jit_enabled (n->job, DAVIT_STEP_PAIRS))
    return sums;
  node_set by_rows = varying_in (n->arena, rows);
  IR_FOR_EACH_NESTED (node, ir_body (view->loop))
    if (node->op == IR_FOR && is_pairable (view, node, &by_rows))
      VEC_PUSH (n->arena, sums, node);
  return sums;
}

static ir_node *
join (ir_builder *b, ir_node *low, ir_node *high)
{
  low = ir_binary_imm (b, IR_AND, low, UINT16_MAX);
  return ir_binary (b, IR_OR, low, ir_binary_imm (b, IR_SHL, high, 16));
}

/* FACTOR in the two iterations that MAPS have.  Neighbours in memory are
   loaded as one.  */
static ir_node *
emit_pair (nest *n, ir_builder *b, ir_node *factor, const ir_map maps[2])
{
  ir_node *load = ir_is_extension (factor) ? ir_operand (factor, 0) : factor;
  if (load == factor || load->op != IR_LOAD
      || walk_direction (n, nest_access (n, load)) != 1)
    return join (b, ir_mapped (&maps[0], factor),
                 ir_mapped (&maps[1], factor));
  unsigned bits = ir_bits (load->type);
  ir_node *both = emit_load_like (b, load, ir_int_type (2 * bits),
                                  ir_mapped (&maps[0], ir_operand (load, 0)));
  if (bits == 16)
    return both;
  both = ir_convert (b, IR_ZEXT, IR_I32, both);
  both = ir_binary (b, IR_OR, both, ir_binary_imm (b, IR_SHL, both, 8));
  both = ir_binary_imm (b, IR_AND, both, 0x00ff00ff);
  if (factor->op == IR_ZEXT)
    return both;
  /* (x ^ 0x80) − 0x80 in each half, with no borrow between them.  */
  both = ir_binary_imm (b, IR_XOR, both, 0x00800080);
  both = ir_binary_imm (b, IR_ADD, both, 0x7f807f80);
  return ir_binary_imm (b, IR_XOR, both, 0x80008000);
}

void
sum_in_pairs (nest *n, ir_node *sum)
{
  ir_builder ahead = ir_before (n->fn, n->version);
  ir_node *count
      = ir_binary_imm (&ahead, IR_UDIV, emit_trip_count (&ahead, sum), 2);
  ir_node *rest = edit_exact (&ahead, IR_ADD, ir_lower (sum),
                              edit_exact (&ahead, IR_ADD, count, count));

  ir_builder b = ir_before (n->fn, sum);
  ir_node *pairs = ir_for (&b, ir_i64 (&b, 0), count, 1);
  b = ir_at_end (n->fn, ir_body (pairs));
  ir_node *first = edit_exact (
      &b, IR_ADD, ir_lower (sum),
      edit_exact (&b, IR_MUL, ir_counter (pairs), ir_i64 (&b, 2)));
  ir_map maps[2] = { { .arena = n->arena }, { .arena = n->arena } };
  node_set factors = { .arena = n->arena };
  for (unsigned i = 0; i < sum->results.count; i++)
    VEC_FOR_EACH (factor, product_of (sum, i)->operands)
      add_slice (&factors, *factor, sum);
  for (unsigned half = 0; half < 2; half++)
    {
      ir_map_put (&maps[half], ir_counter (sum),
                  edit_exact (&b, IR_ADD, first, ir_i64 (&b, half)));
      clone_slice (&b, ir_body (sum), &factors, &maps[half]);
    }
  for (unsigned i = 0; i < sum->results.count; i++)
    {
      ir_node *product = product_of (sum, i);
      ir_node *left = emit_pair (n, &b, ir_operand (product, 0), maps);
      ir_node *right = emit_pair (n, &b, ir_operand (product, 1), maps);
      ir_add_carried (n->fn, pairs, *ir_initial (sum, i));
      *ir_next (pairs, i) = ir_binary (&b, IR_ADD, ir_carried (pairs, i),
                                       ir_binary (&b, IR_DOT2, left, right));
      *ir_initial (sum, i) = pairs->results.items[i];
    }
  sum->operands.items[0] = rest;
  nest_record (n, DAVIT_STEP_PAIRS, sum, "terms in pairs");
}
