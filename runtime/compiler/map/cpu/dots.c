/* Taking the terms of a contraction a word at a time.
   SPDX-License-Identifier: GPL-3.0-or-later

     for k                    for k in [0, n / 4)
       s += x[k] * w[k]         s += dot (x[4k … 4k + 3], w[4k … 4k + 3])

   Each word is one side's alone, so a tile packs it as it does any operand.
   Where no dot takes the rows' bytes as they are, 128 is added to each or
   taken from it.  What that adds to the sum depends on the columns alone.  */

#include "map/cpu/dots.h"

#include "analysis/edit.h"

/* Finding the forms.  */

/* What OP takes as its operand number INDEX, or would if that IS_BIASED.  */
static enum davit_factor
format_for (ir_op op, unsigned index, bool is_biased)
{
  if (ir_dot_parts (op) == 2)
    return op == IR_BFDOT2 ? DAVIT_FACTOR_BF16 : DAVIT_FACTOR_S16;
  return ir_dot_is_signed (op, index) != is_biased ? DAVIT_FACTOR_S8
                                                   : DAVIT_FACTOR_U8;
}

/* Looks for a dot of so many PARTS.  */
static bool
choose_form (nest *n, ir_node *const factors[2], unsigned parts,
             dot_form *form)
{
  for (unsigned is_biased = 0; is_biased <= (parts == 4); is_biased++)
    for (ir_op op = IR_DOT2; ir_is_dot (op); op++)
      for (unsigned side = 0; side < 2; side++)
        {
          *form = (dot_form){ op, .of_rows = side, .is_biased = is_biased };
          form->factors[side]
              = factor_as (n, factors[0], format_for (op, side, is_biased));
          form->factors[!side]
              = factor_as (n, factors[1], format_for (op, !side, false));
          if (ir_dot_parts (op) == parts && cpu_has_dot (&n->job->target, op)
              && form->factors[0] && form->factors[1])
            return true;
        }
  return false;
}

static bool
find_forms (nest *n, const sides *s, dot_loop *it)
{
  for (unsigned i = 0; i < it->loop->results.count; i++)
    {
      ir_node *factors[2];
      dot_form form;
      if (!find_factors (s, it->loop, i, factors)
          || !choose_form (n, factors, it->parts, &form))
        return false;
      VEC_PUSH (n->arena, it->forms, form);
    }
  return true;
}

static bool
is_plain_sum (const ir_node *loop, const ir_node *rows)
{
  if (loop->op != IR_FOR || !is_counted (loop) || !loop->results.count
      || ir_is_inside (ir_lower (loop), rows)
      || ir_is_inside (ir_upper (loop), rows))
    return false;
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (node->op != IR_LOAD && node->op != IR_YIELD
        && !(ir_traits (node) & IR_PURE))
      return false;
  return true;
}

dot_loops
find_dot_loops (nest *n, const ir_node *rows, const ir_node *columns)
{
  dot_loops found = { 0 };
  if (!jit_enabled (n->job, DAVIT_STEP_DOTS))
    return found;
  sides s = find_sides (n, rows, columns);
  IR_FOR_EACH_NESTED (node, ir_body (columns))
    for (unsigned parts = 4; parts > 1 && is_plain_sum (node, rows);
         parts /= 2)
      {
        dot_loop it = { node, rows, .parts = parts };
        if (most_trips (n, node) >= parts && find_forms (n, &s, &it))
          {
            VEC_PUSH (n->arena, found, it);
            break;
          }
      }
  return found;
}

/* Rewriting.  */

enum
{
  MOST_PARTS = 4
};

typedef struct word_maker
{
  nest *nest;
  ir_builder b;
  unsigned parts;
  ir_map maps[MOST_PARTS]; /* To the iterations of one word.  */
} word_maker;

/* The two bytes of BOTH as halves, by the extension OP.  */
static ir_node *
spread_bytes (ir_builder *b, ir_op op, ir_node *both)
{
  both = ir_convert (b, IR_ZEXT, IR_I32, both);
  both = ir_binary (b, IR_OR, both, ir_binary_imm (b, IR_SHL, both, 8));
  both = ir_binary_imm (b, IR_AND, both, 0x00ff00ff);
  if (op == IR_ZEXT)
    return both;
  /* (x ^ 0x80) − 0x80 in each half, with no borrow between them.  */
  both = ir_binary_imm (b, IR_XOR, both, 0x00800080);
  both = ir_binary_imm (b, IR_ADD, both, 0x7f807f80);
  return ir_binary_imm (b, IR_XOR, both, 0x80008000);
}

/* Neighbours in memory are loaded as one.  */
static ir_node *
make_word (word_maker *m, ir_node *value)
{
  ir_node *load = forward_load (m->nest, value), *parts[MOST_PARTS];
  unsigned bits = load ? m->parts * ir_bits (load->type) : 0;
  for (unsigned i = 0; i < m->parts; i++)
    parts[i] = ir_mapped (&m->maps[i], value);
  if (!load || bits > 32)
    return join_parts (&m->b, parts, m->parts);
  ir_node *all
      = emit_load_like (&m->b, load, ir_int_type (bits),
                        ir_mapped (&m->maps[0], ir_operand (load, 0)));
  return bits == 32 ? all : spread_bytes (&m->b, value->op, all);
}

static word_maker
open_word (nest *n, const dot_loop *it, ir_node *words)
{
  word_maker m = { n, ir_at_end (n->fn, ir_body (words)), .parts = it->parts };
  ir_node *first = edit_exact (
      &m.b, IR_ADD, ir_lower (it->loop),
      edit_exact (&m.b, IR_MUL, ir_counter (words), ir_i64 (&m.b, m.parts)));
  node_set needed = { .arena = n->arena };
  VEC_FOR_EACH (form, it->forms)
    for (unsigned side = 0; side < 2; side++)
      add_slice (&needed, form->factors[side], it->loop);
  for (unsigned i = 0; i < m.parts; i++)
    {
      m.maps[i].arena = n->arena;
      ir_map_put (&m.maps[i], ir_counter (it->loop),
                  edit_exact (&m.b, IR_ADD, first, ir_i64 (&m.b, i)));
      clone_slice (&m.b, ir_body (it->loop), &needed, &m.maps[i]);
    }
  return m;
}

/* Makes LOOP, which B ends, add up a dot from INITIAL on.  */
static ir_node *
add_up (ir_builder *b, ir_node *loop, ir_node *initial, ir_op op,
        ir_node *const words[2])
{
  unsigned index = loop->results.count;
  bool is_float = ir_is_float (initial->type);
  ir_add_carried (b->fn, loop, initial);
  *ir_next (loop, index) = edit_flagged (
      b, is_float ? IR_FADD : IR_ADD, is_float ? IR_RELAXED : 0,
      ir_carried (loop, index), ir_emit (b, op, initial->type, 2, words));
  return loop->results.items[index];
}

ir_node *
sum_in_dots (nest *n, const dot_loop *it)
{
  ir_node *sum = it->loop;
  ir_builder b = ir_before (n->fn, (ir_node *)it->rows);
  ir_node *count
      = ir_binary_imm (&b, IR_UDIV, emit_trip_count (&b, sum), it->parts);
  ir_node *rest
      = edit_exact (&b, IR_ADD, ir_lower (sum),
                    edit_exact (&b, IR_MUL, count, ir_i64 (&b, it->parts)));

  b = ir_before (n->fn, sum);
  ir_node *loop = ir_for (&b, ir_i64 (&b, 0), count, 1),
          *bias = ir_const (n->fn, IR_I32, 0x80808080);
  word_maker m = open_word (n, it, loop);
  for (unsigned i = 0; i < it->forms.count; i++)
    {
      const dot_form *form = &it->forms.items[i];
      ir_node *words[2];
      for (unsigned side = 0; side < 2; side++)
        words[side] = make_word (&m, form->factors[side]);
      if (form->is_biased)
        words[form->of_rows]
            = ir_binary (&m.b, IR_XOR, words[form->of_rows], bias);
      *ir_initial (sum, i)
          = add_up (&m.b, loop, *ir_initial (sum, i), form->op, words);
    }
  for (unsigned i = 0; i < it->forms.count; i++)
    if (it->forms.items[i].is_biased)
      {
        const ir_node *dot = term_of (loop, i);
        ir_node *words[2] = { ir_operand (dot, 0), ir_operand (dot, 1) };
        words[it->forms.items[i].of_rows] = bias;
        ir_node *excess
            = add_up (&m.b, loop, ir_const (n->fn, IR_I32, 0), dot->op, words);
        *ir_initial (sum, i)
            = ir_binary (&b, IR_SUB, *ir_initial (sum, i), excess);
      }
  sum->operands.items[0] = rest;
  nest_record (n, DAVIT_STEP_DOTS, sum,
               it->parts == 2 ? "terms in pairs" : "terms in fours");
  return loop;
}
