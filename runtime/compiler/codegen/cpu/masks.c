/* Turning masks into integers whose lanes are all ones or all zeros, for
   targets that have no mask registers.
   SPDX-License-Identifier: GPL-3.0-or-later

     %a = flt f64x8 %x, %y             %a = flt f64x8 %x, %y
     %b = slt i32x8 %i, %n             %b = slt i32x8 %i, %n
     %c = and boolx8 %a, %b      =>    %c = and i32x8 (trunc (sext %a)), (sext
   %b) select f32x8 %c, ...              select f32x8 (trunc %c), ...

   Afterwards a mask is either a comparison that is only sign-extended to its
   operands' width, or the `trunc' of such integers, as wide as the data that
   it governs.  */

#include "codegen/cpu/masks.h"

#include "codegen/cpu/cpu.h"
#include "codegen/legalise/rewrite.h"
#include "ir/syntax.h"

enum
{
  DEFAULT_WIDTH = 32
};

/* The value that stands for MASK and for all that must be as wide.  */
static const ir_node *
representative (const ir_node *mask)
{
  if (mask->op != IR_ARG)
    return mask;
  const ir_node *loop = mask->block->owner;
  return loop->results.items[mask->imm - (loop->op == IR_FOR)];
}

/* The mask that operand INDEX of USER flows into, or null.  */
static const ir_node *
destination (const ir_node *user, unsigned index)
{
  const ir_node *control = user->op == IR_YIELD ? user->block->owner : user;
  if (control->blocks[0])
    return control->results
        .items[index - (user->operands.count - control->results.count)];
  return ir_ops[user->op].shape == IR_SHAPE_BITWISE ? user : NULL;
}

/* Returns whether that changed anything.  */
static bool
narrow_to (mask_widths *widths, const ir_node *mask, unsigned bits)
{
  unsigned char *known = &widths->bits[mask->id];
  if (!bits || (*known && *known <= bits))
    return false;
  *known = (unsigned char)bits;
  return true;
}

static bool
propagate (mask_widths *widths, const ir_node *node)
{
  if (is_mask (node->type)
      && (ir_is_compare (node->op) || node->op == IR_TRUNC))
    return narrow_to (widths, node, ir_bits (ir_operand (node, 0)->type));
  bool changed = false;
  for (unsigned i = 0; i < node->operands.count; i++)
    if (is_mask (ir_operand (node, i)->type) && destination (node, i))
      changed |= narrow_to (
          widths, destination (node, i),
          widths->bits[representative (ir_operand (node, i))->id]);
  return changed;
}

mask_widths
mask_widths_of (ir_function *fn)
{
  mask_widths widths
      = { ARENA_ARRAY (fn->arena, unsigned char, fn->id_limit), fn->id_limit };
  for (bool changed = true; changed;)
    {
      changed = false;
      IR_FOR_EACH_NESTED (node, fn->body)
        changed |= propagate (&widths, node);
    }
  return widths;
}

unsigned
mask_width (const mask_widths *widths, const ir_node *mask)
{
  unsigned id = representative (mask)->id;
  return id < widths->id_limit && widths->bits[id] ? widths->bits[id]
                                                   : DEFAULT_WIDTH;
}

typedef struct widener
{
  ir_function *fn;
  mask_widths widths;
  ir_nodes retyped; /* Masks that will be integers, once all is done.  */
  ir_nodes dropped;
  ir_map replacements;
} widener;

static ir_type
lanes_of_width (const ir_node *mask, unsigned bits)
{
  return ir_vector (ir_int_type (bits), ir_lanes (mask->type));
}

/* MASK as integers of BITS.  */
static ir_node *
as_integers (widener *self, ir_builder *b, ir_node *mask, unsigned bits)
{
  ir_type type = lanes_of_width (mask, bits);
  if (mask->op == IR_CONST || mask->op == IR_UNDEF)
    return ir_const (b->fn, type, -mask->imm);
  if (mask->op == IR_BUILD)
    {
      int *lanes = ARENA_ARRAY (b->fn->arena, int, ir_lanes (type));
      for (unsigned i = 0; i < ir_lanes (type); i++)
        lanes[i] = -(int)ir_operand (mask, i)->imm;
      return make_constants (b, type, lanes);
    }
  if (mask->op == IR_SPLAT)
    {
      ir_builder there = ir_before (b->fn, mask);
      return ir_splat (
          &there, ir_convert (&there, IR_SEXT, type, ir_operand (mask, 0)),
          ir_lanes (type));
    }

  unsigned own = mask_width (&self->widths, mask);
  if (ir_is_compare (mask->op))
    mask = IR_EMIT (b, IR_SEXT, lanes_of_width (mask, own), mask);
  if (own == bits)
    return mask;
  ir_node *resized = IR_EMIT (b, own < bits ? IR_SEXT : IR_TRUNC, type, mask);
  resized->flags = own < bits ? 0 : IR_NSW;
  return resized;
}

static ir_node *
convert_use (widener *self, const ir_node *user, unsigned index)
{
  ir_builder b = ir_before (self->fn, (ir_node *)user);
  ir_node *mask = ir_operand (user, index);
  if (destination (user, index))
    return as_integers (self, &b, mask,
                        mask_width (&self->widths, destination (user, index)));
  if (user->op == IR_SEXT)
    return as_integers (self, &b, mask, ir_bits (user->type));
  unsigned bits = user->op == IR_ANY ? mask_width (&self->widths, mask)
                                     : ir_bits (ir_access_type (user));
  return IR_EMIT (&b, IR_TRUNC, mask->type,
                  as_integers (self, &b, mask, bits));
}

static void
retype_masks (widener *self, const ir_nodes *values)
{
  VEC_FOR_EACH (value, *values)
    if (is_mask ((*value)->type))
      VEC_PUSH (self->fn->arena, self->retyped, *value);
}

static void
widen_in_node (widener *self, ir_node *node)
{
  for (unsigned i = 0; i < node->operands.count; i++)
    if (is_mask (ir_operand (node, i)->type))
      {
        ir_node *converted = convert_use (self, node, i);
        if (node->op != IR_SEXT)
          {
            node->operands.items[i] = converted;
            continue;
          }
        ir_map_put (&self->replacements, node, converted);
        VEC_PUSH (self->fn->arena, self->dropped, node);
      }
  if (ir_ops[node->op].shape == IR_SHAPE_BITWISE)
    retype_masks (self, &(ir_nodes){ &node, 1, 1 });
  retype_masks (self, &node->results);
  if (node->blocks[0])
    retype_masks (self, &node->blocks[0]->args);
}

void
cpu_widen_masks (jit_job *job)
{
  if (job->target.isa == CPU_AVX512)
    return;
  widener self = { .fn = job->fn,
                   .widths = mask_widths_of (job->fn),
                   .replacements = { .arena = job->fn->arena } };
  IR_FOR_EACH_NESTED (node, job->fn->body)
    widen_in_node (&self, node);
  VEC_FOR_EACH (mask, self.retyped)
    (*mask)->type = lanes_of_width (*mask, mask_width (&self.widths, *mask));
  finish_rewriting (job->fn, &self.replacements, &self.dropped);
}
