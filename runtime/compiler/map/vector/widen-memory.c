/* The vector forms of loads and stores.
   SPDX-License-Identifier: GPL-3.0-or-later

   Addresses are written anew from their polynomials, in 64 bits, because the
   first lane's may be needed when that lane does not run.  The only bytes read
   that the source does not read are those between neighbouring fields, which
   cannot fault.  An element that an iteration reads is
   written by no other thread, so a masked store owns it.  An access with
   IR_PRIVATE is to a buffer with room for every lane, and so needs no mask. */

#include "map/vector/widen-memory.h"

ir_node *
address_at (widener *w, const memory_access *a, const poly *offset,
            int64_t more)
{
  algebra *al = algebra_of (w);
  int64_t constant = poly_constant_term (offset);
  ir_node *address = ir_binary (
      &w->b, IR_PTRADD, ir_mapped (&w->scalars, a->base),
      poly_emit (&w->b, poly_shift (al, offset, -constant), &w->scalars));
  return ir_binary_imm (&w->b, IR_PTRADD, address, constant + more);
}

/* Adds an access like A with OP and OPERANDS, of which null ones are left
   out.  */
static ir_node *
emit_access (widener *w, const memory_access *a, ir_op op, ir_type type,
             ir_node *const operands[4])
{
  ir_node *node = ir_emit (&w->b, op, a->writes ? IR_VOID : type, 0, NULL);
  node->name = a->node->name;
  node->flags = a->writes ? a->node->flags & IR_PRIVATE : 0;
  for (unsigned i = 0; i < 4; i++)
    if (operands[i])
      ir_add_operand (w->b.fn, node, operands[i]);
  return node;
}

ir_node *
move_contiguous (widener *w, const memory_access *a, ir_node *address,
                 ir_node *value, ir_node *mask)
{
  return emit_access (w, a, a->node->op, wide_type (w, a),
                      (ir_node *[4]){ address, value, mask });
}

ir_node *
shuffle_mask (widener *w, ir_node *mask, const int *picks, ir_type element)
{
  ir_builder *b = &w->b;
  int *filled = new_picks (w);
  for (unsigned lane = 0; lane < w->lanes; lane++)
    filled[lane] = picks[lane] < 0 ? (int)w->lanes : picks[lane];
  ir_node *bits
      = ir_convert (b, IR_SEXT, ir_int_type (ir_bits (element)), mask);
  ir_node *sources[] = { bits, ir_const (b->fn, bits->type, 0) };
  return ir_binary_imm (b, IR_SLT,
                        ir_shuffle (b, w->lanes, filled, 2, sources), 0);
}

static ir_node *
move_reversed (widener *w, const memory_access *a, ir_node *value)
{
  ir_builder *b = &w->b;
  int *picks = new_picks (w);
  for (unsigned lane = 0; lane < w->lanes; lane++)
    picks[lane] = (int)(w->lanes - 1 - lane);
  ir_node *address
      = address_at (w, a, a->offset, -(int64_t)(w->lanes - 1) * a->bytes);
  ir_node *moved = move_contiguous (
      w, a, address, value ? ir_shuffle (b, w->lanes, picks, 1, &value) : NULL,
      w->mask ? shuffle_mask (w, w->mask, picks, wide_type (w, a)) : NULL);
  return value ? moved : ir_shuffle (b, w->lanes, picks, 1, &moved);
}

/* Gathers and scatters.  */

/* Lane I is at POINTER + OFFSETS[I] * SCALE.  */
typedef struct scattered
{
  ir_node *pointer, *offsets;
  int64_t scale;
} scattered;

/* Moves what is uniform in the old i64 value INDEX into AT's pointer, and
   constant factors into its scale.  Returns what is left.  */
static ir_node *
peel_index (widener *w, ir_node *index, scattered *at)
{
  for (;;)
    {
      bool is_exact = index->type == IR_I64 || index->flags & IR_NSW;
      if (index->op == IR_SEXT && ir_operand (index, 0)->type == IR_I32)
        {
          index = ir_operand (index, 0);
          continue;
        }
      if (index->operands.count != 2 || !is_exact)
        return index;
      bool swap
          = index->op == IR_ADD && !varies (w->view, ir_operand (index, 0));
      ir_node *moving = ir_operand (index, swap),
              *fixed = ir_operand (index, !swap);
      bool is_small
          = fixed->op == IR_CONST && fixed->imm > 0 && at->scale < 256;
      if (index->op == IR_ADD && !varies (w->view, fixed))
        at->pointer = ir_binary (
            &w->b, IR_PTRADD, at->pointer,
            ir_binary_imm (&w->b, IR_MUL,
                           ir_resize (&w->b, IR_SEXT, IR_I64,
                                      ir_mapped (&w->scalars, fixed)),
                           at->scale));
      else if (index->op == IR_MUL && is_small && fixed->imm < 256)
        at->scale *= (int64_t)fixed->imm;
      else if (index->op == IR_SHL && is_small && fixed->imm < 8)
        at->scale <<= fixed->imm;
      else
        return index;
      index = moving;
    }
}

static scattered
scattered_from_pointer (widener *w, ir_node *pointer)
{
  ir_builder *b = &w->b;
  if (pointer->op == IR_PTRADD && !varies (w->view, ir_operand (pointer, 1)))
    {
      scattered at = scattered_from_pointer (w, ir_operand (pointer, 0));
      at.pointer
          = ir_binary (b, IR_PTRADD, at.pointer,
                       ir_mapped (&w->scalars, ir_operand (pointer, 1)));
      return at;
    }
  if (pointer->op == IR_PTRADD && !varies (w->view, ir_operand (pointer, 0)))
    {
      scattered at
          = { ir_mapped (&w->scalars, ir_operand (pointer, 0)), NULL, 1 };
      at.offsets = widened (w, peel_index (w, ir_operand (pointer, 1), &at));
      return at;
    }
  return (scattered){ ir_const (b->fn, IR_PTR, 0),
                      ir_convert (b, IR_BITCAST, IR_I64, widened (w, pointer)),
                      1 };
}

static scattered
scattered_address (widener *w, const memory_access *a)
{
  const poly *stride = lane_stride (w->view, a);
  if (!stride)
    return scattered_from_pointer (w, ir_operand (a->node, 0));
  ir_builder *b = &w->b;
  ir_node *first = address_at (w, a, a->offset, 0);
  int64_t bytes;
  if (poly_is_constant (stride, &bytes) && bytes > -(1 << 22)
      && bytes < 1 << 22)
    return (scattered){ first, ramp (b, IR_I32, w->lanes, bytes), 1 };
  ir_node *step = ir_splat (b, poly_emit (b, stride, &w->scalars), w->lanes);
  return (scattered){
    first, ir_binary (b, IR_MUL, step, ramp (b, IR_I64, w->lanes, 1)), 1
  };
}

static ir_node *
move_scattered (widener *w, const memory_access *a, scattered at,
                ir_node *value)
{
  ir_node *node
      = emit_access (w, a, value ? IR_SCATTER : IR_GATHER, wide_type (w, a),
                     (ir_node *[4]){ at.pointer, at.offsets, value, w->mask });
  node->imm = at.scale;
  return node;
}

/* Loads all the FIELDS of A's record, unless an earlier one has.  */
static ir_node *
load_record (widener *w, const memory_access *a,
             const memory_access *const *fields)
{
  ir_builder *b = &w->b;
  unsigned size = TRANSPOSE_BYTES / a->bytes, own = 0;
  for (unsigned i = 0; i < size; i++)
    if (fields[i]->position < a->position)
      return widened (w, a->node);
    else if (fields[i] == a)
      own = i;

  scattered at = scattered_address (w, a);
  ir_node *first
      = ir_binary_imm (b, IR_PTRADD, at.pointer, -(int64_t)own * a->bytes);
  ir_node **starts = ARENA_ARRAY (b->fn->arena, ir_node *, w->lanes),
          *columns[TRANSPOSE_BYTES / 4];
  for (unsigned lane = 0; lane < w->lanes; lane++)
    starts[lane] = ir_index (
        b, first,
        ir_resize (b, IR_SEXT, IR_I64, ir_extract (b, at.offsets, lane, 1)),
        at.scale);
  load_columns (w, a->node->type, size, starts, columns);
  for (unsigned i = 0; i < size; i++)
    ir_map_put (&w->vectors, fields[i]->node, columns[i]);
  return columns[own];
}

/* Gathers one word for A and the narrow loads around it, unless an earlier one
   has.  */
static ir_node *
load_from_word (widener *w, const memory_access *a, const word *whole)
{
  ir_builder *b = &w->b;
  ir_node *words = ir_map_get (&w->words, whole->leader->node);
  if (whole->leader == a)
    {
      scattered at = scattered_address (w, a);
      at.pointer = ir_binary_imm (b, IR_PTRADD, at.pointer, -whole->place);
      words = move_scattered (w, a, at, NULL);
      words->type = ir_vector (ir_int_type (8 * whole->bytes), w->lanes);
      ir_map_put (&w->words, a->node, words);
    }
  return ir_convert (b, IR_TRUNC, a->node->type,
                     ir_binary_imm (b, IR_LSHR, words, 8 * whole->place));
}

/* Locals.  Element E of lane L is element E * LANES + L.  */

/* P in each lane, modulo the size of the integer TYPE.  */
static ir_node *
widen_poly (widener *w, const poly *p, ir_type type)
{
  ir_builder *b = &w->b;
  ir_type wide = ir_vector (type, w->lanes);
  ir_node *sum = ir_const (b->fn, wide, 0);
  POLY_FOR_EACH (term, p)
  {
    ir_node *product = ir_const (b->fn, wide, term->coefficient);
    for (unsigned i = 0; i < term->degree; i++)
      product = ir_binary (
          b, IR_MUL, ir_resize (b, IR_SEXT, type, widened (w, term->atoms[i])),
          product);
    sum = ir_binary (b, IR_ADD, sum, product);
  }
  return sum;
}

/* Goes through all COUNT elements, for the lanes that want each.  */
static ir_node *
sweep_local (widener *w, const memory_access *a, unsigned count,
             ir_node *value)
{
  ir_builder *b = &w->b;
  ir_node *index
      = widen_poly (w, poly_divide (algebra_of (w), a->offset, a->bytes),
                    ir_int_type (a->bytes < 4 ? 8 * a->bytes : 32));
  if (value && w->mask)
    index = ir_select (b, w->mask, index, ir_const (b->fn, index->type, -1));
  ir_node *found = ir_const (b->fn, wide_type (w, a), 0);
  for (unsigned i = 0; i < count; i++)
    {
      ir_node *address
          = ir_binary_imm (b, IR_PTRADD, ir_mapped (&w->scalars, a->base),
                           (ir_int)i * w->lanes * a->bytes);
      ir_node *is_wanted = ir_binary_imm (b, IR_EQ, index, i),
              *held = ir_load (b, wide_type (w, a), address);
      if (value)
        ir_store (b, address, ir_select (b, is_wanted, value, held));
      else
        found = ir_select (b, is_wanted, held, found);
    }
  return found;
}

static ir_node *
move_local (widener *w, const memory_access *a, ir_node *value)
{
  ir_builder *b = &w->b;
  ir_node *local = ir_mapped (&w->scalars, a->base);
  if (!poly_has_atom_in (a->offset, &w->view->varying))
    {
      ir_node *address = address_at (
          w, a, poly_scale (algebra_of (w), a->offset, w->lanes), 0);
      if (value && w->mask)
        value
            = ir_select (b, w->mask, value, ir_load (b, value->type, address));
      return move_contiguous (w, a, address, value, NULL);
    }
  if (swept_elements (w->view, a))
    return sweep_local (w, a, swept_elements (w->view, a), value);

  ir_node *addresses = ir_convert (b, IR_BITCAST, IR_I64,
                                   widened (w, ir_operand (a->node, 0)));
  ir_node *start
      = ir_splat (b, ir_convert (b, IR_BITCAST, IR_I64, local), w->lanes);
  ir_node *offsets = ir_convert (b, IR_TRUNC, IR_I32,
                                 ir_binary (b, IR_SUB, addresses, start));
  offsets = ir_binary (b, IR_ADD, ir_binary_imm (b, IR_MUL, offsets, w->lanes),
                       ramp (b, IR_I32, w->lanes, a->bytes));
  return move_scattered (w, a, (scattered){ local, offsets, 1 }, value);
}

/* A mask that is mostly full is worth a test.  */
static ir_node *
store_under_branch (widener *w, const memory_access *a, ir_node *value)
{
  ir_builder *b = &w->b;
  ir_node *address = address_at (w, a, a->offset, 0);
  ir_node *if_some
      = ir_if (b, IR_EMIT (b, IR_ANY, IR_BOOL, ir_not (b, w->mask)));
  ir_builder after = *b;
  *b = ir_at_end (b->fn, if_some->blocks[1]);
  move_contiguous (w, a, address, value, NULL);
  *b = ir_at_end (b->fn, if_some->blocks[0]);
  ir_node *store = move_contiguous (w, a, address, value, w->mask);
  *b = after;
  return store;
}

/* Whether A is a store that a branch masks, and that is then microcoded.  */
static bool
is_slow_under_branch (const widener *w, const memory_access *a)
{
  return a->writes && w->mask && a->bytes >= 4
         && ir_parent (a->node)->op == IR_IF && !(a->node->flags & IR_PRIVATE)
         && has_slow_masked_stores (w->view->nest)
         && !is_reached_with (w->view, a, 0, &w->unmasked);
}

/* Most strips have all their lanes, and need no slow mask.  */
static void
store_in_strip (widener *w, const memory_access *a, ir_node *value)
{
  ir_node *address = address_at (w, a, a->offset, 0);
  ir_node *branch = ir_if (&w->b, w->is_full);
  ir_builder after = w->b;
  for (unsigned arm = 0; arm < 2; arm++)
    {
      w->b = ir_at_end (after.fn, branch->blocks[arm]);
      move_contiguous (w, a, address, value, arm ? w->mask : NULL);
    }
  w->b = after;
}

void
widen_access (widener *w, const memory_access *a)
{
  ir_node *value = a->writes ? widened (w, ir_operand (a->node, 1)) : NULL;
  ir_node *moved = NULL;
  lane_layout layout = layout_of (w->view, a);
  const memory_access *fields[TRANSPOSE_BYTES / 4];
  word whole;
  if (layout == LAYOUT_CONTIGUOUS && value && w->is_full
      && w->mask == w->strip_mask && !(a->node->flags & IR_PRIVATE)
      && has_slow_masked_stores (w->view->nest))
    {
      store_in_strip (w, a, value);
      return;
    }
  if (layout == LAYOUT_CONTIGUOUS && is_slow_under_branch (w, a))
    moved = store_under_branch (w, a, value);
  else if (layout == LAYOUT_CONTIGUOUS)
    moved = move_contiguous (w, a, address_at (w, a, a->offset, 0), value,
                             a->node->flags & IR_PRIVATE ? NULL : w->mask);
  else if (layout == LAYOUT_REVERSED)
    moved = move_reversed (w, a, value);
  else if (layout == LAYOUT_LOCAL)
    moved = move_local (w, a, value);
  else if (layout == LAYOUT_UNIFORM && !value)
    moved = ir_splat (
        &w->b, ir_load (&w->b, a->node->type, address_at (w, a, a->offset, 0)),
        w->lanes);
  else if (!w->mask && a->bytes * w->lanes >= TRANSPOSE_BYTES
           && find_record (w->view, a, fields))
    {
      moved = load_record (w, a, fields);
      nest_record (w->view->nest, DAVIT_STEP_GATHER_FIELDS, w->view->loop,
                   "fields gathered together");
    }
  else if (find_word (w->view, a, &whole))
    {
      moved = load_from_word (w, a, &whole);
      nest_record (w->view->nest, DAVIT_STEP_GATHER_WORDS, w->view->loop,
                   "words gathered");
    }
  else if (layout != LAYOUT_INTERLEAVED
           || (w->mask && !value && !can_mask (w->view->nest, a)))
    moved = move_scattered (w, a, scattered_address (w, a), value);
  else if (!value)
    moved = load_interleaved (w, a);
  else
    store_interleaved (w, a);
  if (!value)
    ir_map_put (&w->vectors, a->node, moved);
  else if (layout == LAYOUT_CONTIGUOUS && ir_access_mask (moved)
           && is_reached_with (w->view, a, 0, &w->unmasked))
    moved->flags |= IR_OWNED;
  ir_map_put (&w->unmasked, a->node, w->mask ? NULL : a->node);
}
