/* Lowering C's block moves and bit-fields to scalar loads and stores.
   SPDX-License-Identifier: GPL-3.0-or-later

   With `float *to, *from':

     memcpy (to, from, n * 4);     for (k = 0; k < n; k++) to[k] = from[k];
     memcpy (to, from, 8);         a = from[0]; b = from[1];
                                   to[0] = a; to[1] = b;  */

#include "outline/memory.h"

enum
{
  /* A move of more scalars than this is a loop.  */
  MAX_STRAIGHT_PIECES = 32,
  MAX_QUOTIENT_DEPTH = 6
};

void
memory_cover (arena *memory, memory_layout *layout, int64_t begin, int64_t end)
{
  while (begin < end)
    {
      unsigned bytes = 8;
      while (begin % bytes || begin + bytes > end)
        bytes /= 2;
      VEC_PUSH (memory, layout->pieces,
                (memory_piece){ begin, ir_int_type (bytes * 8) });
      begin += bytes;
    }
}

memory_place
memory_offset (ir_builder *b, memory_place place, int64_t bytes)
{
  if (bytes)
    place.address = ir_binary_imm (b, IR_PTRADD, place.address, bytes);
  return place;
}

ir_node *
memory_load (ir_builder *b, ir_type type, memory_place place)
{
  ir_node *load = ir_load (b, type, place.address);
  load->name = place.name;
  return load;
}

void
memory_store (ir_builder *b, memory_place place, ir_node *value)
{
  ir_store (b, place.address, value)->name = place.name;
}

/* Block moves.  */

/* A move of COUNT times ELEMENT.  It is a fill if BYTE is not null.  */
typedef struct move
{
  memory_place to, from;
  ir_node *byte;
  ir_node *count;
  memory_layout element;
} move;

/* BYTES / SIZE, if the form of BYTES shows that nothing remains; or null.  */
static ir_node *
exact_quotient (ir_builder *b, ir_node *bytes, int64_t size, unsigned depth)
{
  if (size == 1)
    return bytes;
  if (bytes->op == IR_CONST)
    return bytes->imm % size ? NULL : ir_i64 (b, (int64_t)(bytes->imm / size));
  if (depth == MAX_QUOTIENT_DEPTH
      || (bytes->op != IR_MUL && bytes->op != IR_ADD && bytes->op != IR_SUB))
    return NULL;

  ir_node *left = ir_operand (bytes, 0), *right = ir_operand (bytes, 1);
  ir_node *left_part = exact_quotient (b, left, size, depth + 1);
  ir_node *right_part = exact_quotient (b, right, size, depth + 1);
  if (bytes->op != IR_MUL)
    return left_part && right_part
               ? ir_binary (b, bytes->op, left_part, right_part)
               : NULL;
  if (right_part)
    return ir_binary (b, IR_MUL, left, right_part);
  return left_part ? ir_binary (b, IR_MUL, left_part, right) : NULL;
}

/* Sets M's count, falling back on integers if BYTES is not a multiple of its
   element.  */
static void
divide_into_elements (ir_builder *b, move *m, ir_node *bytes)
{
  if (m->element.size > 0)
    m->count = exact_quotient (b, bytes, m->element.size, 0);
  for (int64_t size = 8; !m->count; size /= 2)
    {
      m->element = (memory_layout){ .size = size };
      memory_cover (b->fn->arena, &m->element, 0, size);
      m->count = exact_quotient (b, bytes, size, 0);
    }
}

/* A value of TYPE whose every byte is BYTE.  */
static ir_node *
repeat_byte (ir_builder *b, ir_node *byte, ir_type type)
{
  ir_uint ones = (ir_uint)-1 / 0xff;
  if (byte->op == IR_CONST)
    return ir_const (b->fn, type,
                     (ir_int)(ones * ir_unsigned (IR_I8, byte->imm)));
  ir_type bits = ir_int_type (ir_bits (type));
  ir_node *value = ir_binary_imm (
      b, IR_MUL, ir_resize (b, IR_ZEXT, bits, byte), (ir_int)ones);
  return bits == type ? value : ir_convert (b, IR_BITCAST, type, value);
}

/* Moves the first COUNT elements.  All loads come first, so they may
   overlap.  */
static void
move_straight (ir_builder *b, const move *m, unsigned count)
{
  ir_nodes values = { 0 };
  for (unsigned i = 0; i < count; i++)
    VEC_FOR_EACH (piece, m->element.pieces)
      {
        int64_t offset = i * m->element.size + piece->offset;
        VEC_PUSH (b->fn->arena, values,
                  m->byte ? repeat_byte (b, m->byte, piece->type)
                          : memory_load (b, piece->type,
                                         memory_offset (b, m->from, offset)));
      }
  for (unsigned i = 0; i < count; i++)
    VEC_FOR_EACH (piece, m->element.pieces)
      memory_store (
          b, memory_offset (b, m->to, i * m->element.size + piece->offset),
          *values.items++);
}

static ir_node *
no_wrap (ir_node *node)
{
  node->flags |= IR_NSW;
  return node;
}

static void
move_element (ir_builder *b, move m, ir_node *index)
{
  ir_node *offset = no_wrap (ir_binary_imm (b, IR_MUL, index, m.element.size));
  m.to.address = ir_binary (b, IR_PTRADD, m.to.address, offset);
  if (!m.byte)
    m.from.address = ir_binary (b, IR_PTRADD, m.from.address, offset);
  move_straight (b, &m, 1);
}

/* The loop has the form that a C `for' gets.  */
static void
move_in_loop (ir_builder *b, const move *m, bool backwards)
{
  ir_node *loop = ir_while (b);
  ir_add_carried (b->fn, loop, ir_i64 (b, 0));
  ir_node *done = ir_carried (loop, 0);
  ir_builder body = ir_at_end (b->fn, ir_body (loop));
  ir_node *more = ir_binary (&body, IR_SLT, done, m->count);
  ir_node *branch = ir_if (&body, more);

  ir_builder arm = ir_at_end (b->fn, branch->blocks[0]);
  ir_node *next = no_wrap (ir_binary_imm (&arm, IR_ADD, done, 1));
  move_element (&arm, *m,
                backwards ? no_wrap (ir_binary (&arm, IR_SUB, m->count, next))
                          : done);
  ir_body (loop)->last->operands.items[0] = more;
  *ir_next (loop, 0) = ir_merge (b->fn, branch, next, done);
}

static void
move_overlapping (ir_builder *b, const move *m, ir_node *bytes)
{
  ir_node *distance = ir_binary (
      b, IR_SUB, ir_convert (b, IR_BITCAST, IR_I64, m->to.address),
      ir_convert (b, IR_BITCAST, IR_I64, m->from.address));
  ir_node *branch = ir_if (b, ir_binary (b, IR_ULT, distance, bytes));
  for (unsigned i = 0; i < 2; i++)
    {
      ir_builder arm = ir_at_end (b->fn, branch->blocks[i]);
      move_in_loop (&arm, m, i == 0);
    }
}

static void
emit_move (ir_builder *b, move m, ir_node *bytes, bool may_overlap)
{
  divide_into_elements (b, &m, bytes);
  if (m.count->op == IR_CONST && m.count->imm >= 0
      && (m.count->imm <= 1
          || m.count->imm * m.element.pieces.count <= MAX_STRAIGHT_PIECES))
    move_straight (b, &m, (unsigned)m.count->imm);
  else if (may_overlap)
    move_overlapping (b, &m, bytes);
  else
    move_in_loop (b, &m, false);
}

void
memory_copy (ir_builder *b, memory_place to, memory_place from, ir_node *bytes,
             memory_layout element)
{
  emit_move (b, (move){ .to = to, .from = from, .element = element }, bytes,
             false);
}

void
memory_move (ir_builder *b, memory_place to, memory_place from, ir_node *bytes,
             memory_layout element)
{
  emit_move (b, (move){ .to = to, .from = from, .element = element }, bytes,
             true);
}

void
memory_fill (ir_builder *b, memory_place to, ir_node *byte, ir_node *bytes,
             memory_layout element)
{
  emit_move (b, (move){ .to = to, .byte = byte, .element = element }, bytes,
             false);
}

/* Bit-fields.  Both supported targets are little-endian.  */

ir_node *
bits_extract (ir_builder *b, ir_node *word, unsigned first, unsigned width,
              ir_op extension)
{
  unsigned spare = ir_bits (word->type) - width;
  if (spare == 0)
    return word;
  if (extension == IR_SEXT)
    return ir_binary_imm (
        b, IR_ASHR, ir_binary_imm (b, IR_SHL, word, spare - first), spare);
  return ir_binary_imm (b, IR_AND, ir_binary_imm (b, IR_LSHR, word, first),
                        (ir_int)(((ir_uint)1 << width) - 1));
}

/* The integer that holds FIELD's bytes.  */
static ir_type
word_type (bit_field field)
{
  ir_type type = IR_I8;
  while (ir_bytes (type) < field.bytes)
    type++;
  return type;
}

static memory_layout
word_pieces (ir_builder *b, bit_field field)
{
  memory_layout layout = { .size = field.bytes };
  memory_cover (b->fn->arena, &layout, 0, field.bytes);
  return layout;
}

static ir_node *
load_word (ir_builder *b, bit_field field)
{
  memory_layout layout = word_pieces (b, field);
  ir_node *word = ir_const (b->fn, word_type (field), 0);
  VEC_FOR_EACH (piece, layout.pieces)
    {
      ir_node *part = memory_load (
          b, piece->type, memory_offset (b, field.place, piece->offset));
      part = ir_resize (b, IR_ZEXT, word->type, part);
      word = ir_binary (
          b, IR_OR, word,
          ir_binary_imm (b, IR_SHL, part, (ir_int)piece->offset * 8));
    }
  return word;
}

ir_node *
bit_field_load (ir_builder *b, bit_field field, ir_op extension, ir_type type)
{
  return ir_resize (b, extension, type,
                    bits_extract (b, load_word (b, field), field.first,
                                  field.width, extension));
}

void
bit_field_store (ir_builder *b, bit_field field, ir_node *value)
{
  ir_uint mask = (ir_uint)-1 >> (128 - field.width) << field.first;
  value = ir_resize (b, IR_ZEXT, word_type (field), value);
  value = ir_binary_imm (b, IR_SHL, value, field.first);
  ir_node *word = ir_binary (
      b, IR_OR, ir_binary_imm (b, IR_AND, load_word (b, field), (ir_int)~mask),
      ir_binary_imm (b, IR_AND, value, (ir_int)mask));

  memory_layout layout = word_pieces (b, field);
  VEC_FOR_EACH (piece, layout.pieces)
    {
      ir_node *part
          = ir_binary_imm (b, IR_LSHR, word, (ir_int)piece->offset * 8);
      memory_store (b, memory_offset (b, field.place, piece->offset),
                    ir_resize (b, IR_ZEXT, piece->type, part));
    }
}
