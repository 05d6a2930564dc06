/* Lowering C's block moves and bit-fields to scalar loads and stores.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_MEMORY_H
#define DAVIT_OUTLINE_MEMORY_H

#include "ir/build.h"

/* An address, and the name of its array in the source, or null.  */
typedef struct memory_place
{
  ir_node *address;
  const char *name;
} memory_place;

/* A scalar inside something larger.  */
typedef struct memory_piece
{
  int64_t offset;
  ir_type type;
} memory_piece;

/* One element of a block of memory.  Moving it piece by piece, with the types
   that the rest of the code uses, lets later passes see what is moved.  */
typedef struct memory_layout
{
  int64_t size;
  VEC (memory_piece) pieces;
} memory_layout;

/* Adds integers to LAYOUT that cover the bytes from BEGIN up to END.  */
void memory_cover (arena *, memory_layout *layout, int64_t begin, int64_t end);

memory_place memory_offset (ir_builder *, memory_place, int64_t bytes);
ir_node *memory_load (ir_builder *, ir_type, memory_place);
void memory_store (ir_builder *, memory_place, ir_node *value);

/* memcpy, memmove and memset of the i64 BYTES.  They work by ELEMENT if BYTES
   is plainly a multiple of its size.  BYTE is an i8.  */
void memory_copy (ir_builder *, memory_place to, memory_place from,
                  ir_node *bytes, memory_layout element);
void memory_move (ir_builder *, memory_place to, memory_place from,
                  ir_node *bytes, memory_layout element);
void memory_fill (ir_builder *, memory_place to, ir_node *byte, ir_node *bytes,
                  memory_layout element);

/* WIDTH bits that start at bit FIRST of the BYTES, at most 16, at PLACE.  An
   access touches all those bytes, and no others.  */
typedef struct bit_field
{
  memory_place place;
  unsigned bytes, first, width;
} bit_field;

/* FIELD as an integer of TYPE; EXTENSION is IR_SEXT or IR_ZEXT.  */
ir_node *bit_field_load (ir_builder *, bit_field field, ir_op extension,
                         ir_type type);
void bit_field_store (ir_builder *, bit_field, ir_node *value);

/* WIDTH bits of WORD from bit FIRST on, extended to WORD's type.  */
ir_node *bits_extract (ir_builder *, ir_node *word, unsigned first,
                       unsigned width, ir_op extension);

#endif
