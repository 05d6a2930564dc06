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

#include "jit/ptx/launch.h"
#include "opt/alias.h"
#include "opt/edit.h"
#include "opt/fold.h"

enum
{
  /* Each takes two registers.  */
  MAX_CARRIED_POINTERS = 8
};

static bool
is_access (const ir_node *node)
{
  return node->op == IR_LOAD || node->op == IR_STORE || node->op == IR_ATOMIC;
}

/* The address of ACCESS is *BASE + FORM.  Fails if it is no such sum.  */
static bool
take_apart (const ir_node *access, ir_node **base, linear_form *form)
{
  *base = pointer_base (ir_operand (access, 0));
  return linear_difference (ir_operand (access, 0), *base, form);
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
follow_product (ir_builder *b, ir_node *loop, linear_term term, progression *p)
{
  ir_node *product = term.value;
  if (product->op != IR_MUL
      || (product->type != IR_I64
          && !(product->flags & (term.is_unsigned ? IR_NUW : IR_NSW))))
    return false;
  unsigned fixed = ir_is_inside (ir_operand (product, 0), loop);
  if (ir_is_inside (ir_operand (product, fixed), loop))
    return false;
  ir_builder inside = ir_before (b->fn, product);
  linear_form form = linear_form_of (
      widened (&inside, ir_operand (product, !fixed), term.is_unsigned));
  if (!follow_form (b, loop, &form, p))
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
               && !follow_product (b, loop, term, &p))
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

static const ir_node *
innermost_loop (const ir_node *node)
{
  const ir_node *up = ir_parent (node);
  return !up || ir_is_loop (up) ? up : innermost_loop (up);
}

static void
carry_pointers_of (ir_function *fn, ir_node *loop)
{
  carried_pointer carried[MAX_CARRIED_POINTERS];
  unsigned count = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      carried_pointer wanted = { 0 };
      if (!is_access (node) || innermost_loop (node) != loop
          || !take_apart (node, &wanted.base, &wanted.form))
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
  ptx_tidy (job);
  IR_FOR_EACH_NESTED (node, job->fn->body)
    if (node->op == IR_FOR && launch_around (node)
        && jit_enabled (job, "addresses"))
      carry_pointers_of (job->fn, node);
  ptx_tidy (job);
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
common_scale (const linear_form *form)
{
  int64_t bits = 1 << 30;
  for (unsigned i = 0; i < form->count; i++)
    bits |= form->terms[i].scale;
  return bits & -bits;
}

/* SUM + the terms of FORM, each divided by UNIT.  */
static ir_node *
add_terms (ir_builder *b, ir_node *sum, const linear_form *form, int64_t unit)
{
  for (const linear_term *term = form->terms; term < form->terms + form->count;
       term++)
    sum = add_product (b, sum, widened (b, term->value, term->is_unsigned),
                       ir_i64 (b, term->scale / unit));
  return sum;
}

/* An index that fits 32 bits serves every array that it goes into.  One that
   may not is better added term by term.  */
static ir_node *
advance (rewriter *r, ir_node *pointer, const linear_form *form)
{
  ir_builder *b = r->b;
  int64_t unit = common_scale (form);
  ir_node *index = add_terms (b, ir_i64 (b, 0), form, unit);
  value_range range = range_in (r->ranges, index, b->block);
  return range_within (range, INT32_MIN, INT32_MAX)
                 || range_within (range, 0, UINT32_MAX)
             ? add_product (b, pointer, index, ir_i64 (b, unit))
             : add_terms (b, pointer, form, 1);
}

/* Whether FORM only takes a carried POINTER on by its stride.  */
static bool
is_striding (const ir_node *pointer, const linear_form *form)
{
  return pointer->op == IR_ARG && !terms_at (form, level_of (pointer)).count;
}

static ir_node *
regroup (rewriter *r, ir_node *node)
{
  ir_node *pointer;
  linear_form form;
  if (!is_access (node) || !take_apart (node, &pointer, &form)
      || is_striding (pointer, &form))
    return NULL;
  for (unsigned level = 0; level <= level_of (node); level++)
    {
      linear_form some = terms_at (&form, level);
      pointer = advance (r, pointer, &some);
    }
  node->operands.items[0] = make_offset (r->b, pointer, form.constant);
  return NULL;
}

void
ptx_regroup_addresses (jit_job *job)
{
  if (jit_enabled (job, "addresses"))
    ptx_rewrite (job, regroup);
  ptx_tidy (job);
}
