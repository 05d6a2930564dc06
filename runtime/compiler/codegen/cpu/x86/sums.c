/* Finding sums over lanes that x86 can start on as it widens them.
   SPDX-License-Identifier: GPL-3.0-or-later

       s += sext a * sext b            =>    s += (pmaddwd a, b; zeros)
       s += abs (zext a - zext b)      =>    s += (psadbw a, b; zeros)

   If all that is ever asked of a vector is the total of its lanes, it does
   not matter which lane a term goes to.  The parts of the accumulator that
   get only zeros then fold away.  */

#include "codegen/cpu/cpu.h"
#include "codegen/cpu/x86/x86.h"
#include "scalar/opt.h"

/* Which vectors are only totalled.  */

typedef struct tally
{
  ir_map apart; /* The vectors whose lanes matter one by one.  */
  bool changed;
} tally;

/* The vector whose two halves SUM adds, or null.  */
static const ir_node *
halved (const ir_node *sum)
{
  if (sum->op != IR_ADD)
    return NULL;
  const ir_node *first = ir_operand (sum, 0), *second = ir_operand (sum, 1);
  if (first->op != IR_EXTRACT || second->op != IR_EXTRACT
      || ir_operand (first, 0) != ir_operand (second, 0))
    return NULL;
  const ir_node *whole = ir_operand (first, 0);
  unsigned half = ir_lanes (sum->type);
  return ir_lanes (whole->type) == 2 * half && first->imm * second->imm == 0
                 && first->imm + second->imm == half
             ? whole
             : NULL;
}

static bool
is_apart (const tally *t, const ir_node *value)
{
  return ir_map_get (&t->apart, value);
}

static void
set_apart (tally *t, ir_node *value)
{
  t->changed |= !is_apart (t, value);
  ir_map_put (&t->apart, value, value);
}

/* Whether USER needs the lanes of its operand number INDEX one by one.  */
static bool
needs_lanes (const tally *t, const ir_node *user, unsigned index)
{
  const ir_node *control = user->op == IR_YIELD ? user->block->owner : user;
  if (control && control->blocks[0])
    {
      unsigned skipped = user->operands.count - control->results.count;
      return index < skipped
             || is_apart (t, control->results.items[index - skipped])
             || (ir_is_loop (control)
                 && is_apart (t, ir_carried (control, index - skipped)));
    }
  if (user->op == IR_EXTRACT)
    return is_apart (t, user);
  if (user->op != IR_ADD)
    return true;
  if (halved (user))
    return ir_is_vector (user->type) && is_apart (t, user);
  return is_apart (t, user) || ir_operand (user, index)->op == IR_EXTRACT;
}

static tally
find_totals (ir_function *fn)
{
  tally t = { .apart.arena = fn->arena, .changed = true };
  while (t.changed)
    {
      t.changed = false;
      IR_FOR_EACH_NESTED (node, fn->body)
        for (unsigned i = 0; i < node->operands.count; i++)
          {
            ir_node *operand = ir_operand (node, i);
            bool is_part = operand->op == IR_EXTRACT && !halved (node);
            if (is_part
                || ((ir_is_vector (operand->type) || operand->op == IR_EXTRACT)
                    && needs_lanes (&t, node, i)))
              set_apart (&t, operand);
          }
    }
  return t;
}

/* Folding terms.  */

/* VALUE in lanes of ELEMENT, which hold it; null if that would take work.  */
static ir_node *
narrow_form (ir_builder *b, ir_type element, ir_node *value)
{
  if (value->op == IR_CONST || ir_bits (value->type) == ir_bits (element))
    return value->op == IR_CONST ? ir_const (
               b->fn, ir_vector (element, ir_lanes (value->type)), value->imm)
                                 : value;
  if (ir_is_extension (value) && !is_mask (ir_operand (value, 0)->type))
    return ir_bits (ir_operand (value, 0)->type) > ir_bits (element)
               ? narrow_form (b, element, ir_operand (value, 0))
               : ir_resize (b, value->op, element, ir_operand (value, 0));
  if (value->op != IR_ADD && value->op != IR_SUB)
    return NULL;
  ir_node *left = narrow_form (b, element, ir_operand (value, 0));
  ir_node *right = narrow_form (b, element, ir_operand (value, 1));
  return left && right ? ir_binary (b, value->op, left, right) : NULL;
}

/* MNEMONIC on two vectors of ELEMENTs from LEAST to MOST, giving lanes of
   GROUP; or null.  */
static ir_node *
fold_pair (rewriter *r, const char *mnemonic, ir_type element,
           value_range range, ir_type group, ir_node *const pair[2])
{
  ir_node *narrow[2];
  if (ir_lanes (pair[0]->type) * ir_bytes (element) < BLOCK_BYTES)
    return NULL;
  ir_type type
      = vector_of_size (group, ir_lanes (pair[0]->type) * ir_bytes (element));
  for (unsigned i = 0; i < 2; i++)
    {
      narrow[i] = range_within (range_of (r->ranges, pair[i]), range.lower,
                                range.upper)
                      ? narrow_form (r->b, element, pair[i])
                      : NULL;
      if (!narrow[i])
        return NULL;
      narrow[i] = make_bitcast (r->b, type, narrow[i]);
    }
  return x86_binary (r, type, mnemonic, X86_NO_IMMEDIATE, narrow[0],
                     narrow[1]);
}

/* Fewer lanes of TERM's element that have the same total; or null.  */
static ir_node *
fold_bytes (rewriter *r, ir_node *term)
{
  ir_node *value = term;
  while (ir_is_extension (value)
         && range_of (r->ranges, ir_operand (value, 0)).lower >= 0
         && ir_bits (ir_operand (value, 0)->type) > 8)
    value = ir_operand (value, 0);
  ir_node *zero = ir_const (r->b->fn, value->type, 0);
  bool is_distance = value->op == IR_ABS && ir_operand (value, 0)->op == IR_SUB
                     && ir_bits (value->type) > 8;
  ir_node *sums = fold_pair (
      r, "psadbw", IR_I8, (value_range){ 0, UINT8_MAX, 0 }, IR_I64,
      is_distance ? ir_operand (value, 0)->operands.items
                  : (ir_node *[]){ value, zero });
  return sums ? make_bitcast (
             r->b,
             vector_of_size (ir_element (term->type), ir_bytes (sums->type)),
             sums)
              : NULL;
}

static ir_node *
fold_products (rewriter *r, ir_node *term)
{
  ir_node *product = ir_is_extension (term) ? ir_operand (term, 0) : term;
  if (product->op != IR_MUL || ir_bits (term->type) < 32)
    return NULL;
  /* An extension must give the true product, and find a pair's sum whole.  */
  value_range left = range_of (r->ranges, ir_operand (product, 0)),
              right = range_of (r->ranges, ir_operand (product, 1));
  if (product != term
      && (!(product->flags & (term->op == IR_SEXT ? IR_NSW : IR_NUW))
          || (left.lower == INT16_MIN && right.lower == INT16_MIN)
          || (term->op == IR_ZEXT && (left.lower < 0 || right.lower < 0))))
    return NULL;
  if (product == term && ir_bits (term->type) > 32)
    return NULL;
  ir_node *sums = fold_pair (r, "pmaddwd", IR_I16,
                             (value_range){ INT16_MIN, INT16_MAX, 0 }, IR_I32,
                             product->operands.items);
  return sums ? ir_resize (r->b, IR_SEXT, ir_element (term->type), sums)
              : NULL;
}

void
cpu_fold_sums (jit_job *job)
{
  if (!cpu_is_x86 (&job->target) || !jit_enabled (job, DAVIT_STEP_SUMS))
    return;
  ir_function *fn = job->fn;
  tally t = find_totals (fn);
  ir_builder b;
  rewriter r = { &b, &job->target, job, .ranges = range_analysis_new (fn) };
  IR_FOR_EACH_NESTED (sum, fn->body)
    if (sum->op == IR_ADD && ir_is_vector (sum->type)
        && ir_bits (sum->type) > 8 && !is_apart (&t, sum) && !halved (sum))
      VEC_FOR_EACH (term, sum->operands)
        {
          b = ir_before (fn, sum);
          ir_node *folded = fold_bytes (&r, *term);
          folded = folded ? folded : fold_products (&r, *term);
          if (folded)
            *term = make_padded (&b, sum->type, folded);
        }
  /* Lanes now hold other values than their flags speak of.  */
  IR_FOR_EACH_NESTED (sum, fn->body)
    if (sum->op == IR_ADD
        && (halved (sum) || (ir_is_vector (sum->type) && !is_apart (&t, sum))))
      sum->flags = 0;
  opt_remove_dead (fn, fn->body);
}
