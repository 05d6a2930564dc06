/* Making addresses cheap.
   SPDX-License-Identifier: GPL-3.0-or-later

   ptx_carry_pointers: where a loop steps through memory by a stride that is
   no constant, it carries the pointer.

     for %k ... {                        for %k ... with %q = %p + 4 * %j {
       load %p + 4 * (%k * %n + %j)  =>    load %q
     }                                     yield true, %q + 4 * %n

   ptx_regroup_addresses: every address becomes a sum of what the host knows,
   what each loop adds, and a constant.  A GPU adds a 32-bit index times a
   constant to a pointer in one instruction, and an access adds the constant.

     load %p + 4 * (%i + %m + 1)     =>    load ((%p + 4 * %m) + 4 * %i) + 4 */

#include "analysis/alias.h"
#include "analysis/edit.h"
#include "codegen/ptx/launch.h"
#include "scalar/opt.h"

enum
{
  /* Each takes two registers.  */
  MAX_CARRIED_POINTERS = 8
};

static bool
is_access (const ir_node *node)
{
  return ir_is_load_or_store (node) || node->op == IR_ATOMIC;
}

/* IR_SEXT or IR_ZEXT, if that restores VALUE in BLOCK from its low 32 bits;
   else IR_UNDEF.  */
static ir_op
extension_for (range_analysis *ranges, const ir_node *value,
               const ir_block *block)
{
  value_range range = range_in (ranges, value, block);
  if (range_within (range, INT32_MIN, INT32_MAX))
    return IR_SEXT;
  return range_within (range, 0, UINT32_MAX) ? IR_ZEXT : IR_UNDEF;
}

static unsigned
wide_terms (range_analysis *ranges, const linear_form *form,
            const ir_block *block)
{
  unsigned count = 0;
  for (unsigned i = 0; i < form->count; i++)
    count += extension_for (ranges, form->terms[i].value, block) == IR_UNDEF;
  return count;
}

/* An `assume' hides constants, and keeps what uses it from leaving a loop.
   This opens one, unless that costs the knowledge that a term is narrow.  */
static bool
open_assumption (range_analysis *ranges, linear_form *form,
                 const ir_block *block)
{
  for (unsigned i = 0; i < form->count; i++)
    {
      linear_form opened = *form;
      const ir_node *value = form->terms[i].value;
      if (value->op == IR_ASSUME && launch_around (value)
          && linear_substitute (&opened, i, ir_operand (value, 0))
          && wide_terms (ranges, &opened, block)
                 <= wide_terms (ranges, form, block))
        {
          *form = opened;
          return true;
        }
    }
  return false;
}

/* ADDRESS, which is used in BLOCK, is *BASE + FORM.  Fails if it is no such
 * sum.  */
static bool
take_apart (range_analysis *ranges, ir_node *address, const ir_block *block,
            ir_node **base, linear_form *form)
{
  *base = pointer_base (address);
  if (!linear_difference (address, *base, form))
    return false;
  while (open_assumption (ranges, form, block))
    continue;
  return true;
}

static ir_node *
widened (ir_builder *b, ir_node *value, bool is_unsigned)
{
  return edit_resized (b, is_unsigned ? IR_ZEXT : IR_SEXT, IR_I64, value);
}

/* SUM + VALUE * FACTOR.  */
static ir_node *
add_product (ir_builder *b, ir_node *sum, ir_node *value, ir_node *factor)
{
  return edit_folded (b, sum->type == IR_PTR ? IR_PTRADD : IR_ADD, 0, sum,
                      edit_folded (b, IR_MUL, 0, value, factor));
}

/* Carrying pointers.  */

/* An i64 that is START in a loop's first iteration, and STEP more in each
   that follows.  Both are built ahead of the loop.  */
typedef struct progression
{
  ir_node *start, *step;
} progression;

static bool follow_form (ir_builder *, ir_node *loop, const linear_form *,
                         progression *);

static bool
follow_value (ir_builder *b, ir_node *loop, ir_node *value, bool is_unsigned,
              progression *p)
{
  linear_form form = { { { value, is_unsigned, 1 } }, .count = 1 };
  return linear_substitute (&form, 0, value)
         && follow_form (b, loop, &form, p);
}

/* TERM changes in LOOP, and is not its counter.  */
static bool
follow_term (ir_builder *b, ir_node *loop, linear_term term, progression *p)
{
  if (term.value->op == IR_ASSUME)
    return follow_value (b, loop, ir_operand (term.value, 0), term.is_unsigned,
                         p);
  ir_node *product = term.value;
  if (product->op != IR_MUL
      || (product->type != IR_I64
          && !(product->flags & (term.is_unsigned ? IR_NUW : IR_NSW))))
    return false;
  unsigned fixed = ir_is_inside (ir_operand (product, 0), loop);
  if (ir_is_inside (ir_operand (product, fixed), loop))
    return false;
  if (!follow_value (b, loop, ir_operand (product, !fixed), term.is_unsigned,
                     p))
    return false;
  ir_node *factor = widened (b, ir_operand (product, fixed), term.is_unsigned);
  p->start = edit_folded (b, IR_MUL, 0, factor, p->start);
  p->step = edit_folded (b, IR_MUL, 0, factor, p->step);
  return true;
}

static bool
follow_form (ir_builder *b, ir_node *loop, const linear_form *form,
             progression *sum)
{
  *sum = (progression){ ir_i64 (b, form->constant), ir_i64 (b, 0) };
  for (unsigned i = 0; i < form->count; i++)
    {
      linear_term term = form->terms[i];
      progression p = { ir_lower (loop), ir_i64 (b, (int64_t)loop->imm) };
      if (!ir_is_inside (term.value, loop))
        p = (progression){ widened (b, term.value, term.is_unsigned),
                           ir_i64 (b, 0) };
      else if (term.value != ir_counter (loop)
               && !follow_term (b, loop, term, &p))
        return false;
      sum->start
          = add_product (b, sum->start, p.start, ir_i64 (b, term.scale));
      sum->step = add_product (b, sum->step, p.step, ir_i64 (b, term.scale));
    }
  return true;
}

typedef struct carried_pointer
{
  ir_node *base, *pointer;
  linear_form form;
} carried_pointer;

/* The pointer that LOOP now carries for WANTED, but for its constant; or
   null.  */
static ir_node *
carry (ir_function *fn, ir_node *loop, carried_pointer wanted)
{
  ir_builder ahead = ir_before (fn, loop);
  progression p;
  wanted.form.constant = 0;
  if (ir_is_inside (wanted.base, loop)
      || !follow_form (&ahead, loop, &wanted.form, &p)
      || p.step->op == IR_CONST)
    return NULL;
  unsigned index = ir_add_carried (
      fn, loop, edit_folded (&ahead, IR_PTRADD, 0, wanted.base, p.start));
  ir_builder body = ir_at_end (fn, ir_body (loop));
  *ir_next (loop, index)
      = ir_binary (&body, IR_PTRADD, ir_carried (loop, index), p.step);
  return ir_carried (loop, index);
}

static void
carry_pointers_of (ir_function *fn, range_analysis *ranges, ir_node *loop)
{
  carried_pointer carried[MAX_CARRIED_POINTERS];
  unsigned count = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      carried_pointer wanted = { 0 };
      if (!is_access (node) || ir_loop_around (node) != loop
          || !take_apart (ranges, ir_operand (node, 0), node->block,
                          &wanted.base, &wanted.form))
        continue;
      for (unsigned i = 0; i < count; i++)
        if (carried[i].base == wanted.base
            && linear_same_terms (&carried[i].form, &wanted.form))
          wanted.pointer = carried[i].pointer;
      if (!wanted.pointer && count < MAX_CARRIED_POINTERS
          && (wanted.pointer = carry (fn, loop, wanted)))
        carried[count++] = wanted;
      ir_builder b = ir_before (fn, node);
      if (wanted.pointer)
        node->operands.items[0]
            = make_offset (&b, wanted.pointer, wanted.form.constant);
    }
}

void
ptx_carry_pointers (jit_job *job)
{
  ir_function *fn = job->fn;
  range_analysis *ranges = range_analysis_new (fn);
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_FOR && launch_around (node)
        && jit_enabled (job, DAVIT_STEP_PTX_ADDRESSES))
      {
        carry_pointers_of (fn, ranges, node);
        opt_remove_dead (fn, ir_body (node));
      }
  ptx_hoist (job);
}

/* Regrouping.  */

/* Zero on the host, and more for each loop of a launch around VALUE.  */
static unsigned
level_of (const ir_node *value)
{
  const ir_node *launch = launch_around (value);
  return launch ? 1 + ir_loop_depth (value) - ir_loop_depth (launch) : 0;
}

static linear_form
terms_at (const linear_form *form, unsigned level)
{
  linear_form some = { 0 };
  for (unsigned i = 0; i < form->count; i++)
    if (level_of (form->terms[i].value) == level)
      some.terms[some.count++] = form->terms[i];
  return some;
}

/* The greatest power of two that divides every scale.  */
static int64_t
common_scale (const linear_term *terms, unsigned count)
{
  int64_t bits = 1 << 30;
  for (unsigned i = 0; i < count; i++)
    bits |= terms[i].scale;
  return bits & -bits;
}

/* The sum of the COUNT TERMS, as an index times their common scale.  Returns
   null, unless COUNT is 1, if that index may need more than 32 bits.  */
static ir_node *
offset_of (rewriter *r, const linear_term *terms, unsigned count)
{
  ir_builder *b = r->b;
  int64_t unit = count == 1 ? terms->scale : common_scale (terms, count);
  ir_node *index = ir_i64 (b, 0);
  for (const linear_term *term = terms; term < terms + count; term++)
    index = add_product (b, index, widened (b, term->value, term->is_unsigned),
                         ir_i64 (b, count == 1 ? 1 : term->scale / unit));
  ir_op extension = extension_for (r->ranges, index, b->block);
  if (extension == IR_UNDEF && count > 1)
    return NULL;
  /* The branches that prove it narrow may soon be around it no longer.  */
  if (extension != IR_UNDEF)
    index = edit_resized (b, extension, IR_I64,
                          edit_resized (b, extension, IR_I32, index));
  return edit_folded (b, IR_MUL, 0, index, ir_i64 (b, unit));
}

/* Adds the terms of FORM, as many at a time as make an index of 32 bits.  */
static ir_node *
advance (rewriter *r, ir_node *pointer, const linear_form *form)
{
  for (unsigned first = 0, count; first < form->count; first += count)
    {
      ir_node *offset;
      count = form->count - first;
      while (!(offset = offset_of (r, form->terms + first, count)))
        count--;
      pointer = ir_binary (r->b, IR_PTRADD, pointer, offset);
    }
  return pointer;
}

/* Whether FORM only takes a carried POINTER on by its stride.  */
static bool
is_striding (const ir_node *pointer, const linear_form *form)
{
  return pointer->op == IR_ARG && !terms_at (form, level_of (pointer)).count;
}

static void
regroup (rewriter *r, ir_node **address)
{
  ir_node *pointer;
  linear_form form;
  if (!take_apart (r->ranges, *address, r->b->block, &pointer, &form)
      || is_striding (pointer, &form))
    return;
  for (unsigned level = 0; level <= level_of (r->b->before); level++)
    {
      linear_form some = terms_at (&form, level);
      pointer = advance (r, pointer, &some);
    }
  *address = make_offset (r->b, pointer, form.constant);
}

static ir_node *
regroup_operands (rewriter *r, ir_node *node)
{
  if (is_access (node))
    regroup (r, node->operands.items);
  for (unsigned i = 0; ir_is_loop (node) && i < node->results.count; i++)
    if (node->results.items[i]->type == IR_PTR)
      regroup (r, ir_initial (node, i));
  return NULL;
}

void
ptx_regroup_addresses (jit_job *job)
{
  if (jit_enabled (job, DAVIT_STEP_PTX_ADDRESSES))
    ptx_rewrite (job, regroup_operands);
  ptx_hoist (job);
  ptx_tidy (job);
}
