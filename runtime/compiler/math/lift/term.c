/* Making terms.
   SPDX-License-Identifier: GPL-3.0-or-later

   The scalar passes will simplify what is made of them.  Here, just enough is
   folded to keep the stack pointer and addresses constant, and to see through
   the moves between registers of different kinds.  */

#include "math/lift/term.h"

static term *
new_term (graph *g, term model)
{
  term *made = ARENA_NEW (g->arena, term);
  *made = model;
  made->id = g->id_limit++;
  made->place = model.count ? g->place : NULL;
  return made;
}

term *
term_constant (graph *g, ir_type type, uint64_t bits)
{
  bits &= all_ones (type);
  VEC_FOR_EACH (known, g->constants)
    if ((*known)->bits == bits && (*known)->type == type)
      return *known;
  term *made = new_term (g, (term){ IR_CONST, type, .bits = bits });
  VEC_PUSH (g->arena, g->constants, made);
  return made;
}

term *
term_input (graph *g, ir_type type, unsigned number)
{
  return new_term (g, (term){ IR_INPUT, type, .bits = number });
}

static bool
is_choice_of_constants (const term *value)
{
  return term_is_constant (value)
         || (value->op == IR_SELECT
             && is_choice_of_constants (value->operands[1])
             && is_choice_of_constants (value->operands[2]));
}

/* MODEL, folded if its operands are constants, or the first a choice of
   them.  */
static term *
make (graph *g, term model)
{
  uint64_t values[3] = { 0 };
  bool rest_is_constant = true;
  for (unsigned i = 0; i < model.count; i++)
    {
      if (!model.operands[i])
        return NULL;
      rest_is_constant &= i == 0 || term_is_constant (model.operands[i]);
      values[i] = model.operands[i]->bits;
    }
  const term *first = model.operands[0];
  if (rest_is_constant && term_is_constant (first))
    return term_constant (g, model.type, term_evaluate (g, &model, values));
  if (!rest_is_constant || !is_choice_of_constants (first))
    return new_term (g, model);

  term other = model;
  model.operands[0] = first->operands[1];
  other.operands[0] = first->operands[2];
  return term_select (g, first->operands[0], make (g, model), make (g, other));
}

term *
term_unary (graph *g, ir_op op, term *value)
{
  return value ? make (
             g, (term){ op, value->type, .count = 1, .operands = { value } })
               : NULL;
}

static bool
is_extended_bool (const term *value)
{
  return (value->op == IR_SEXT || value->op == IR_ZEXT)
         && value->operands[0]->type == IR_BOOL;
}

/* LEFT OP RIGHT, if that is plain without a new term; else null.  */
static term *
identity (graph *g, ir_op op, term *left, term *right)
{
  bool is_zero = term_is (right, 0),
       is_ones = term_is (right, all_ones (right->type));
  switch (op)
    {
    case IR_AND:
      return is_zero ? right : is_ones || left == right ? left : NULL;
    case IR_OR:
      return is_ones ? right : is_zero || left == right ? left : NULL;
    case IR_XOR:
      if (left->op == IR_XOR && left->operands[1] == right)
        return left->operands[0];
      return is_zero ? left : NULL;
    case IR_ADD:
    case IR_SUB:
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
      return is_zero ? left : NULL;
    case IR_EQ:
      return is_zero && is_extended_bool (left)
                 ? term_not (g, left->operands[0])
                 : NULL;
    case IR_SLT:
      return is_zero && is_extended_bool (left) && left->op == IR_SEXT
                 ? left->operands[0]
                 : NULL;
    default:
      return NULL;
    }
}

term *
term_binary (graph *g, ir_op op, term *left, term *right)
{
  if (!left || !right)
    return NULL;
  if (ir_ops[op].traits & IR_COMMUTES && term_is_constant (left)
      && !term_is_constant (right))
    return term_binary (g, op, right, left);
  ir_shape shape = ir_ops[op].shape;
  bool compares
      = shape == IR_SHAPE_INT_COMPARE || shape == IR_SHAPE_FLOAT_COMPARE;
  term *plain = identity (g, op, left, right);
  return plain ? plain
               : make (g, (term){ op, compares ? IR_BOOL : left->type,
                                  .count = 2, .operands = { left, right } });
}

term *
term_binary_imm (graph *g, ir_op op, term *left, uint64_t bits)
{
  return left ? term_binary (g, op, left, term_constant (g, left->type, bits))
              : NULL;
}

term *
term_not (graph *g, term *value)
{
  return term_binary_imm (g, IR_XOR, value, UINT64_MAX);
}

term *
term_fma (graph *g, unsigned negations, term *left, term *right, term *addend)
{
  return left ? make (g, (term){ IR_FMA, left->type, negations, 3,
                                 .operands = { left, right, addend } })
              : NULL;
}

term *
term_select (graph *g, term *condition, term *if_true, term *if_false)
{
  if (term_is_constant (condition))
    return condition->bits ? if_true : if_false;
  if (if_true == if_false)
    return if_true;
  if (!condition || !if_true || !if_false)
    return NULL;
  if (if_true->type == IR_BOOL)
    return term_binary (
        g, IR_OR, term_binary (g, IR_AND, condition, if_true),
        term_binary (g, IR_AND, term_not (g, condition), if_false));
  ir_type type = (term_is_constant (if_true) ? if_false : if_true)->type;
  return new_term (g,
                   (term){ IR_SELECT, type, .count = 3,
                           .operands = { condition, term_as (g, type, if_true),
                                         term_as (g, type, if_false) } });
}

term *
term_convert (graph *g, ir_op op, ir_type type, term *value)
{
  if (!value || value->type == type)
    return value;
  if (op == IR_BITCAST && value->op == IR_BITCAST)
    return term_convert (g, op, type, value->operands[0]);
  if (op == IR_TRUNC && (value->op == IR_SEXT || value->op == IR_ZEXT))
    {
      term *inner = value->operands[0];
      return term_convert (
          g, ir_bits (inner->type) < ir_bits (type) ? value->op : op, type,
          inner);
    }
  return make (g, (term){ op, type, .count = 1, .operands = { value } });
}

term *
term_as (graph *g, ir_type type, term *value)
{
  if (!value)
    return NULL;
  unsigned from = ir_bits (value->type), to = ir_bits (type);
  if (from != to && value->type != IR_BOOL)
    value = term_convert (g, IR_BITCAST, ir_int_type (from), value);
  if (from != to)
    value = term_convert (g, from < to ? IR_ZEXT : IR_TRUNC, ir_int_type (to),
                          value);
  return term_convert (g, IR_BITCAST, type, value);
}

/* Tables.  */

/* The low 32 bits of OFFSET >> SHIFT, made from the parts of OFFSET; null
   unless each is plainly a multiple.  */
static term *
scale_down (graph *g, term *offset, unsigned shift)
{
  term *const *parts = offset->operands;
  if (offset->op == IR_ADD)
    return term_binary (g, IR_ADD, scale_down (g, parts[0], shift),
                        scale_down (g, parts[1], shift));
  if (offset->op == IR_SHL && term_is_constant (parts[1])
      && parts[1]->bits < 32)
    {
      unsigned spent = parts[1]->bits < shift ? parts[1]->bits : shift;
      return term_binary_imm (g, IR_SHL,
                              scale_down (g, parts[0], shift - spent),
                              parts[1]->bits - spent);
    }
  if (term_is_constant (offset) && offset->bits % (1u << shift) == 0)
    return term_constant (g, IR_I32, offset->bits >> shift);
  return shift ? NULL : term_as (g, IR_I32, offset);
}

term *
strip_offset (term *index, uint32_t *offset)
{
  for (; index->op == IR_ADD && term_is_constant (index->operands[1]);
       index = index->operands[0])
    *offset += (uint32_t)index->operands[1]->bits;
  return index;
}

uint64_t
last_index (const graph *g, ir_type type)
{
  /* The element after it can be read too.  */
  return g->libm.constants.size / ir_bytes (type) - 2;
}

/* The first sample that comes this way stands for all.  */
static uint64_t
typical_value (graph *g, term *value)
{
  const uint64_t *passes = term_column (g, g->place->reach),
                 *is_lost = term_column (g, g->is_lost);
  unsigned i = 0;
  while (i < SAMPLES - 1 && (!passes[i] || is_lost[i]))
    i++;
  return term_column (g, value)[i];
}

term *
term_load (graph *g, ir_type type, term *address)
{
  struct davit_segment constants = g->libm.constants;
  unsigned bytes = ir_bytes (type), shift = (unsigned)__builtin_ctz (bytes);
  if (!address)
    return NULL;
  uint64_t typical = term_is_constant (address) ? address->bits
                                                : typical_value (g, address);
  if (!davit_segment_holds (constants, typical, bytes)
      || (typical - constants.start) % bytes != 0)
    return NULL;
  term *offset = term_binary_imm (g, IR_ADD, address, -constants.start);
  term *index = scale_down (g, offset, shift);
  if (!index)
    index = term_binary_imm (g, IR_LSHR, term_as (g, IR_I32, offset), shift);
  return make (g, (term){ IR_LOAD, type, (typical - constants.start) >> shift,
                          1, .operands = { index } });
}

/* The graph.  */

static void
visit (const graph *g, term *value, bool *seen, terms *order)
{
  if (seen[value->id])
    return;
  seen[value->id] = true;
  for (unsigned i = 0; i < value->count; i++)
    visit (g, value->operands[i], seen, order);
  VEC_PUSH (g->arena, *order, value);
}

terms
live_terms (const graph *g)
{
  terms order = { 0 };
  bool *seen = ARENA_ARRAY (g->arena, bool, g->id_limit);
  visit (g, g->result, seen, &order);
  visit (g, g->is_lost, seen, &order);
  return order;
}

unsigned
term_cost (const term *value)
{
  if (!value->count || value->op == IR_BITCAST)
    return 0;
  return reads_table (value)                            ? 24
         : value->op == IR_FDIV || value->op == IR_SQRT ? 16
                                                        : 1;
}

/* Places.  */

place *
place_union (graph *g, const place *one, const place *other)
{
  const place *current = g->place;
  place *both = ARENA_NEW (g->arena, place);
  for (unsigned i = 0; i < MAX_BLOCKS / 64; i++)
    {
      both->blocks.words[i] = one->blocks.words[i] | other->blocks.words[i];
      both->history.words[i] = one->history.words[i] | other->history.words[i];
    }
  g->place = NULL;
  both->reach = term_binary (g, IR_OR, one->reach, other->reach);
  g->place = current;
  both->samples = one->samples + other->samples;
  return both;
}

bool
are_exclusive (const place *one, const place *other)
{
  uint64_t common = 0;
  for (unsigned i = 0; i < MAX_BLOCKS / 64; i++)
    common |= (one->blocks.words[i] & other->history.words[i])
              | (other->blocks.words[i] & one->history.words[i]);
  return !common;
}
