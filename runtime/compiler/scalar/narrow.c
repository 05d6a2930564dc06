/* Doing integer arithmetic in fewer bits.
   SPDX-License-Identifier: GPL-3.0-or-later

     q = udiv i64 i, w                  =>     q = zext (udiv i32 i, w)

     s = add i32x32 (zext a), (zext b)         s = add i16x32 (zext a), (zext
   b) m = trunc i8x32 (lshr s, 1)        =>     m = trunc i8x32 (lshr s, 1)

   The low bits of a sum or product depend only on the low bits of its
   operands, so it can be narrowed whatever lies between; it is enough that the
   end of the chain fits, or is truncated anyway.  A division, a right shift or
   a comparison needs its operands whole, and narrows only as far as they fit.
   A narrow copy goes next to each wide node, which stays if anything else
   needs it.

   Scalar chains are left alone: a 64-bit register costs them nothing, and an
   address wants one.  That is not so when the scope is a GPU's `launch'.  */

#include "scalar/narrow.h"

#include "analysis/edit.h"
#include "analysis/premise.h"
#include "analysis/range-rules.h"
#include "scalar/opt.h"

enum
{
  WIDTHS = 3, /* 8, 16 and 32 bits.  */
  MAX_DEPTH = 64
};

/* A value's low bits at one width.  */
typedef struct narrow_form
{
  bool planned;
  unsigned op_bits; /* The width at which to do its op; 0 to truncate it.  */
  unsigned truncations; /* Of vectors, in the whole chain.  */
  ir_node *value;
} narrow_form;

typedef struct narrower
{
  ir_function *fn;
  const ir_block *scope;
  arena *scratch;
  range_analysis *ranges;
  unsigned register_bytes, depth;
  ir_map forms, replaced;
  ir_nodes narrowed;
} narrower;

static narrow_form *
form_of (narrower *self, const ir_node *value, unsigned bits)
{
  narrow_form *forms = ir_map_get (&self->forms, value);
  if (!forms)
    {
      forms = ARENA_ARRAY (self->scratch, narrow_form, WIDTHS);
      ir_map_put (&self->forms, value, forms);
    }
  return &forms[ir_int_type (bits) - IR_I8];
}

static ir_type
at_width (ir_type type, unsigned bits)
{
  return ir_vector (ir_int_type (bits), ir_lanes (type));
}

/* Ranges.  */

/* Whether VALUE, as USER sees it, is EXTENSION of its low BITS.  */
static bool
fits (narrower *self, const ir_node *value, const ir_node *user,
      ir_op extension, unsigned bits)
{
  ir_int most = int_type_max (ir_int_type (bits));
  value_range range = range_in (self->ranges, value, user->block);
  return extension == IR_SEXT ? range_within (range, -most - 1, most)
                              : range_within (range, 0, 2 * most + 1);
}

static bool
operands_fit (narrower *self, const ir_node *node, ir_op extension,
              unsigned bits)
{
  VEC_FOR_EACH (operand, node->operands)
    if (!fits (self, *operand, node, extension, bits))
      return false;
  return true;
}

/* The narrow op that gives, at OP_BITS, the low BITS of the shift NODE.  */
static ir_op
narrow_shift (narrower *self, const ir_node *node, unsigned bits,
              unsigned op_bits)
{
  const ir_node *shifted = ir_operand (node, 0);
  value_range count
      = range_in (self->ranges, ir_operand (node, 1), node->block);
  if (!range_within (count, 0, op_bits - 1))
    return IR_UNDEF;
  if (node->op == IR_SHL || bits + count.upper <= op_bits)
    return node->op;
  if (fits (self, shifted, node, IR_ZEXT, op_bits))
    return IR_LSHR;
  return node->op == IR_ASHR && fits (self, shifted, node, IR_SEXT, op_bits)
             ? IR_ASHR
             : IR_UNDEF;
}

/* The same for an op that only compares its operands.  */
static ir_op
narrow_ordering (narrower *self, const ir_node *node, unsigned bits)
{
  static const ir_op unsigned_op[IR_OP_LIMIT] = { [IR_SMIN] = IR_UMIN,
                                                  [IR_SMAX] = IR_UMAX,
                                                  [IR_SLT] = IR_ULT,
                                                  [IR_SLE] = IR_ULE };
  if (operands_fit (self, node, IR_SEXT, bits))
    return node->op;
  if (!operands_fit (self, node, IR_ZEXT, bits))
    return IR_UNDEF;
  return unsigned_op[node->op] ? unsigned_op[node->op] : node->op;
}

static ir_op
narrow_division (narrower *self, const ir_node *node, unsigned bits)
{
  const ir_node *divisor = ir_operand (node, 1);
  if (bits < 32 && divisor->op != IR_CONST && divisor->op != IR_SPLAT)
    return IR_UNDEF;
  if (node->op == IR_UDIV || node->op == IR_UREM)
    return operands_fit (self, node, IR_ZEXT, bits) ? node->op : IR_UNDEF;

  bool overflows
      = range_in (self->ranges, ir_operand (node, 0), node->block).lower
            == int_type_min (ir_int_type (bits))
        && range_in (self->ranges, divisor, node->block).lower < 0;
  return operands_fit (self, node, IR_SEXT, bits) && !overflows ? node->op
                                                                : IR_UNDEF;
}

/* The op that gives the low BITS of NODE from the low OP_BITS of its operands,
   or IR_UNDEF.  No machine multiplies or shifts bytes.  */
static ir_op
narrow_op (narrower *self, const ir_node *node, unsigned bits,
           unsigned op_bits)
{
  switch (node->op)
    {
    case IR_ADD:
    case IR_SUB:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SELECT:
    case IR_ASSUME:
      return node->op;
    case IR_FTOSI:
      return op_bits == 32 && fits (self, node, node, IR_SEXT, 32) ? IR_FTOSI
                                                                   : IR_UNDEF;
    case IR_MUL:
      return op_bits > 8 ? IR_MUL : IR_UNDEF;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
      return op_bits > 8 ? narrow_shift (self, node, bits, op_bits) : IR_UNDEF;
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
      return narrow_ordering (self, node, op_bits);
    case IR_ABS:
      return operands_fit (self, node, IR_SEXT, op_bits) ? IR_ABS : IR_UNDEF;
    default:
      return is_division (node) && op_bits > 8
                 ? narrow_division (self, node, op_bits)
                 : IR_UNDEF;
    }
}

/* Planning.  */

static bool
is_in_scope (const narrower *self, const ir_node *value)
{
  const ir_node *owner = self->scope->owner;
  if (!owner)
    return ir_block_of (value);
  while (ir_parent (value) && ir_parent (value) != owner)
    value = ir_parent (value);
  return ir_block_of (value) == self->scope;
}

/* Whether truncating VALUE folds away, or is done on scalars.  */
static bool
truncates_freely (const ir_node *value, unsigned bits)
{
  if (ir_is_extension (value))
    return ir_bits (ir_operand (value, 0)->type) <= bits;
  return !ir_is_vector (value->type) || is_constant (value)
         || value->op == IR_SPLAT || value->op == IR_UNDEF;
}

static const narrow_form *plan (narrower *, const ir_node *, unsigned bits);

static unsigned
operand_truncations (narrower *self, const ir_node *node, unsigned bits)
{
  unsigned total = 0;
  self->depth++;
  VEC_FOR_EACH (operand, node->operands)
    if (ir_is_int ((*operand)->type))
      total += plan (self, *operand, bits)->truncations;
  self->depth--;
  return total;
}

/* Finds the way to the low BITS of VALUE.  Its op is narrowed unless that
   takes more truncations than the one of its result, or than two if it gets
   rid of 64-bit lanes; a division is worth any number.  */
static const narrow_form *
plan (narrower *self, const ir_node *value, unsigned bits)
{
  narrow_form *form = form_of (self, value, bits);
  if (form->planned)
    return form;
  form->planned = true;
  const ir_node *narrowed = ir_map_get (&self->replaced, value);
  form->truncations = !truncates_freely (narrowed ? narrowed : value, bits);
  if (!form->truncations || self->depth == MAX_DEPTH
      || !is_in_scope (self, value))
    return form;
  unsigned allowed
      = is_division (value) || ir_bits (value->type) == 64 ? 2 : 1;
  for (unsigned at = bits; at < ir_bits (value->type); at *= 2)
    if (narrow_op (self, value, bits, at) != IR_UNDEF
        && operand_truncations (self, value, at) <= allowed)
      {
        form->op_bits = at;
        form->truncations = operand_truncations (self, value, at) || at > bits;
        break;
      }
  return form;
}

/* Building.  */

static ir_node *low_bits (narrower *, ir_node *value, unsigned bits,
                          ir_builder *user);

/* OP on the low BITS of the operands of NODE, ahead of it.  */
static ir_node *
emit_narrow (narrower *self, ir_node *node, ir_op op, unsigned bits)
{
  ir_builder b = ir_before (self->fn, node);
  ir_node *operands[3];
  for (unsigned i = 0; i < node->operands.count; i++)
    {
      operands[i] = ir_operand (node, i);
      if (ir_is_int (operands[i]->type))
        operands[i] = low_bits (self, operands[i], bits, &b);
    }
  if (op == IR_ASSUME
      && (operands[1]->imm != ir_operand (node, 1)->imm
          || operands[2]->imm != ir_operand (node, 2)->imm))
    return operands[0];
  /* Keep a hoisted division harmless.  */
  if ((op == IR_UDIV || op == IR_UREM) && ir_can_speculate (node)
      && operands[1]->op != IR_CONST)
    operands[1] = ir_binary_imm (&b, IR_UMAX, operands[1], 1);
  ir_type type
      = is_comparison (node) ? node->type : at_width (node->type, bits);
  ir_node *narrow = ir_emit (&b, op, type, node->operands.count, operands);
  narrow->name = node->name;
  return narrow;
}

/* The low BITS of VALUE, for a user that is built at USER.  */
static ir_node *
low_bits (narrower *self, ir_node *value, unsigned bits, ir_builder *user)
{
  narrow_form *form = form_of (self, value, bits);
  if (!plan (self, value, bits)->op_bits)
    return edit_resized (user, IR_SEXT, ir_int_type (bits), value);
  if (!form->value)
    {
      ir_op op = narrow_op (self, value, bits, form->op_bits);
      ir_node *narrow = emit_narrow (self, value, op, form->op_bits);
      ir_builder b = ir_before (self->fn, value);
      form->value = ir_resize (&b, IR_SEXT, ir_int_type (bits), narrow);
    }
  return form->value;
}

/* Where chains end.  Each of these returns what replaces NODE, or null.  */

static unsigned
narrowest_lanes (const narrower *self, ir_type type)
{
  bool spills = ir_is_vector (type)
                && ir_bytes (at_width (type, 32)) > self->register_bytes;
  return spills ? 8 : 32;
}

/* IR_SEXT or IR_ZEXT, if that restores NODE from its low BITS.  */
static ir_op
restoring_extension (narrower *self, const ir_node *node, unsigned bits)
{
  ir_op first = bits < 32 ? IR_ZEXT : IR_SEXT;
  ir_op second = bits < 32 ? IR_SEXT : IR_ZEXT;
  if (fits (self, node, node, first, bits))
    return first;
  return fits (self, node, node, second, bits) ? second : IR_UNDEF;
}

/* An op whose result fits.  */
static ir_node *
narrow_result (narrower *self, ir_node *node)
{
  for (unsigned bits = narrowest_lanes (self, node->type);
       bits < ir_bits (node->type); bits *= 2)
    {
      ir_op extension = restoring_extension (self, node, bits);
      ir_op op = extension == IR_UNDEF ? IR_UNDEF
                                       : narrow_op (self, node, bits, bits);
      if (op == IR_UNDEF
          || (!is_division (node) && operand_truncations (self, node, bits)))
        continue;
      ir_node *narrow = emit_narrow (self, node, op, bits);
      ir_builder b = ir_before (self->fn, node);
      return ir_convert (&b, extension, node->type, narrow);
    }
  return NULL;
}

static ir_node *
narrow_comparison (narrower *self, ir_node *node)
{
  ir_type type = ir_operand (node, 0)->type;
  if (!ir_is_int (type))
    return NULL;
  for (unsigned bits = narrowest_lanes (self, type); bits < ir_bits (type);
       bits *= 2)
    {
      ir_op op = narrow_ordering (self, node, bits);
      if (op != IR_UNDEF && !operand_truncations (self, node, bits))
        return emit_narrow (self, node, op, bits);
    }
  return NULL;
}

static ir_node *
narrow_truncation (narrower *self, ir_node *node)
{
  ir_node *wide = ir_operand (node, 0);
  unsigned bits = ir_bits (node->type),
           least = narrowest_lanes (self, node->type);
  bits = bits > least ? bits : least;
  if (bits >= ir_bits (wide->type) || !plan (self, wide, bits)->op_bits)
    return NULL;
  ir_builder b = ir_before (self->fn, node);
  return ir_resize (&b, IR_SEXT, node->type, low_bits (self, wide, bits, &b));
}

/* Makes operand number INDEX of USER, an i64, an i32 if it fits.  */
static bool
narrow_operand (narrower *self, ir_node *user, unsigned index)
{
  ir_node **operand = &user->operands.items[index];
  if (ir_element ((*operand)->type) != IR_I64
      || !fits (self, *operand, user, IR_SEXT, 32))
    return false;
  ir_builder b = ir_before (self->fn, user);
  *operand = low_bits (self, *operand, 32, &b);
  VEC_PUSH (self->fn->arena, self->narrowed, user);
  return true;
}

/* Moves the last step of the i64 offsets of ACCESS, a gather or scatter, into
   its pointer or its scale.  */
static bool
peel_offsets (narrower *self, ir_node *access)
{
  ir_node *offsets = ir_operand (access, 1);
  ir_builder b = ir_before (self->fn, access);
  if (ir_element (offsets->type) != IR_I64)
    return false;
  for (unsigned i = 0; i < 2 && offsets->op == IR_ADD; i++)
    {
      ir_node *common = ir_operand (offsets, i);
      if (common->op != IR_SPLAT && common->op != IR_CONST)
        continue;
      common = common->op == IR_SPLAT ? ir_operand (common, 0)
                                      : ir_i64 (&b, (int64_t)common->imm);
      access->operands.items[0]
          = ir_binary (&b, IR_PTRADD, ir_operand (access, 0),
                       ir_binary_imm (&b, IR_MUL, common, access->imm));
      access->operands.items[1] = ir_operand (offsets, !i);
      return true;
    }
  const ir_node *by = offsets->op == IR_MUL ? ir_operand (offsets, 1) : NULL;
  if (!by || by->op != IR_CONST || !int_is_power_of_two (by->imm)
      || by->imm * access->imm > 8)
    return false;
  access->imm *= by->imm;
  access->operands.items[1] = ir_operand (offsets, 0);
  return true;
}

static ir_node *
narrow_node (narrower *self, ir_node *node)
{
  const ir_node *owner = self->scope->owner;
  bool width_costs
      = ir_is_vector (node->type) || (owner && owner->op == IR_LAUNCH);
  if (node->op == IR_GATHER || node->op == IR_SCATTER)
    while (!narrow_operand (self, node, 1) && peel_offsets (self, node))
      continue;
  else if (node->op == IR_SITOF)
    narrow_operand (self, node, 0);
  else if (width_costs && is_comparison (node))
    return narrow_comparison (self, node);
  else if (width_costs && node->op == IR_TRUNC && ir_is_int (node->type))
    return narrow_truncation (self, node);
  else if (ir_is_int (node->type) && ir_bits (node->type) <= 64
           && (width_costs || is_division (node)))
    return narrow_result (self, node);
  return NULL;
}

ir_nodes
opt_narrow (ir_function *fn, ir_block *scope, unsigned register_bytes)
{
  arena *scratch = arena_new ();
  narrower self = { .fn = fn,
                    .scope = scope,
                    .scratch = scratch,
                    .ranges = range_analysis_in (scratch),
                    .register_bytes = register_bytes,
                    .forms = { .arena = scratch },
                    .replaced = { .arena = scratch } };
  /* The wide nodes stay until the end, as their ranges are the better.  */
  IR_FOR_EACH_NESTED (node, scope)
    {
      ir_node *narrow = narrow_node (&self, node);
      if (!narrow)
        continue;
      ir_map_put (&self.replaced, node, narrow);
      VEC_PUSH (fn->arena, self.narrowed, node);
    }
  edit_update_block (&self.replaced, scope);
  arena_free (scratch);
  opt_simplify (fn, scope);
  return self.narrowed;
}
