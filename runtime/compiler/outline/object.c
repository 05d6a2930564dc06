/* How a region uses a variable that it is given by address.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "outline/object.h"

#include "analysis/edit.h"

enum
{
  /* Each field may become a slot of the frame.  */
  MAX_FIELDS = 48
};

/* Notes an ACCESS at OFFSET in an object of EXTENT bytes.  Returns false if
   it does not fit the fields so far.  */
static bool
add_field (arena *memory, object_use *use, const ir_node *access,
           const ir_node *offset, uint64_t extent)
{
  ir_type type = ir_access_type (access);
  if (offset->op != IR_CONST || offset->imm < 0
      || offset->imm + ir_bytes (type) > extent)
    return false;

  object_field added
      = { { (int64_t)offset->imm, type }, access->op == IR_STORE };
  VEC_FOR_EACH (field, use->fields)
    {
      int64_t distance = added.piece.offset - field->piece.offset;
      if (distance == 0 && field->piece.type == type)
        {
          field->written |= added.written;
          return true;
        }
      if (distance < ir_bytes (field->piece.type)
          && -distance < ir_bytes (type))
        return false;
    }
  VEC_PUSH (memory, use->fields, added);
  return use->fields.count <= MAX_FIELDS;
}

/* OFFSET + STEP if both are constants, or else undef.  */
static ir_node *
advance (ir_function *fn, const ir_node *offset, const ir_node *step)
{
  return offset->op == IR_CONST && step->op == IR_CONST
             ? ir_const (fn, IR_I64, offset->imm + step->imm)
             : ir_undef (fn, IR_I64);
}

object_use
object_find_use (ir_function *fn, ir_node *object)
{
  object_use use = { .is_fields = true };
  ir_map offsets = { .arena = fn->arena };
  ir_map_put (&offsets, object, ir_const (fn, IR_I64, 0));

  IR_FOR_EACH_NESTED (node, fn->body)
    for (unsigned i = 0; i < node->operands.count; i++)
      {
        ir_node *offset = ir_map_get (&offsets, ir_operand (node, i));
        if (!offset)
          continue;
        if (node->op == IR_PTRADD)
          ir_map_put (&offsets, node,
                      advance (fn, offset, ir_operand (node, 1)));
        else if (i == 0 && ir_is_load_or_store (node))
          {
            use.written |= node->op == IR_STORE;
            use.is_fields = use.is_fields
                            && add_field (fn->arena, &use, node, offset,
                                          object->object_bytes);
          }
        else
          use.escapes = true;
      }
  use.is_fields &= !use.escapes;
  return use;
}

void
object_align (ir_function *fn, ir_node *local, unsigned bytes)
{
  ir_builder b = ir_before (fn, local);
  ir_node *size
      = edit_exact (&b, IR_ADD, ir_operand (local, 0), ir_i64 (&b, bytes - 1));
  ir_node *room = IR_EMIT (&b, IR_LOCAL, IR_PTR, size);
  room->name = local->name;
  ir_node *negated = ir_binary (&b, IR_SUB, ir_i64 (&b, 0),
                                ir_convert (&b, IR_BITCAST, IR_I64, room));
  ir_replace (local,
              ir_binary (&b, IR_PTRADD, room,
                         ir_binary_imm (&b, IR_AND, negated, bytes - 1)));
  ir_remove (local);
}
