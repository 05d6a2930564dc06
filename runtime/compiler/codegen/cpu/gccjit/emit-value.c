/* Types, constants, variables and calls in libgccjit's terms.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "codegen/cpu/gccjit/emit.h"

/* libgccjit takes two vector or array types for different ones even if they
   were made alike, so each is made once.  */
struct emit_type
{
  gcc_jit_type *element;
  unsigned count;
  bool is_array;
  gcc_jit_type *type;
};

struct emit_import
{
  const char *name;
  gcc_jit_function *function;
};

static gcc_jit_type *
derived_type (emitter *e, gcc_jit_type *element, unsigned count, bool is_array)
{
  VEC_FOR_EACH (known, e->types)
    if (known->element == element && known->count == count
        && known->is_array == is_array)
      return known->type;
  gcc_jit_type *type = is_array ? gcc_jit_context_new_array_type (
                           e->context, NULL, element, (int)count)
                                : gcc_jit_type_get_vector (element, count);
  VEC_PUSH (e->arena, e->types,
            (struct emit_type){ element, count, is_array, type });
  return type;
}

static gcc_jit_type *
vector_type (emitter *e, gcc_jit_type *element, ir_type type)
{
  return derived_type (e, element, 8 * register_bytes (type) / ir_bits (type),
                       false);
}

gcc_jit_type *
emit_array_type (emitter *e, ir_type element, unsigned count)
{
  return derived_type (e, emit_type (e, element), count, true);
}

gcc_jit_type *
emit_integer_type (emitter *e, ir_type type, bool is_signed)
{
  static const enum gcc_jit_types types[][2]
      = { { GCC_JIT_TYPE_UINT8_T, GCC_JIT_TYPE_INT8_T },
          { GCC_JIT_TYPE_UINT16_T, GCC_JIT_TYPE_INT16_T },
          { GCC_JIT_TYPE_UINT32_T, GCC_JIT_TYPE_INT32_T },
          { GCC_JIT_TYPE_UINT64_T, GCC_JIT_TYPE_INT64_T },
          { GCC_JIT_TYPE_UINT128_T, GCC_JIT_TYPE_INT128_T } };
  gcc_jit_type *element = gcc_jit_context_get_type (
      e->context, types[ir_int_type (ir_bits (type)) - IR_I8][is_signed]);
  return ir_is_vector (type) ? vector_type (e, element, type) : element;
}

/* The integer that holds the bits of the mask TYPE.  */
static ir_type
mask_holder (ir_type type)
{
  return ir_int_type (ir_lanes (type) < 8 ? 8 : ir_lanes (type));
}

gcc_jit_type *
emit_type (emitter *e, ir_type type)
{
  if (is_mask (type))
    return emit_integer_type (e, mask_holder (type), false);
  if (ir_is_vector (type))
    return ir_is_float (type)
               ? vector_type (e, emit_type (e, ir_element (type)), type)
               : emit_integer_type (e, type, false);
  switch (type)
    {
    case IR_VOID:
      return gcc_jit_context_get_type (e->context, GCC_JIT_TYPE_VOID);
    case IR_BOOL:
      return gcc_jit_context_get_type (e->context, GCC_JIT_TYPE_BOOL);
    case IR_PTR:
      return gcc_jit_type_get_pointer (emit_integer_type (e, IR_I8, false));
    case IR_F32:
      return gcc_jit_context_get_type (e->context, GCC_JIT_TYPE_FLOAT);
    case IR_F64:
      return gcc_jit_context_get_type (e->context, GCC_JIT_TYPE_DOUBLE);
    case IR_FLONG:
      return gcc_jit_context_get_type (e->context, GCC_JIT_TYPE_LONG_DOUBLE);
    default:
      return emit_integer_type (e, type, true);
    }
}

gcc_jit_rvalue *
emit_bitcast (emitter *e, gcc_jit_rvalue *value, gcc_jit_type *type)
{
  if (gcc_jit_rvalue_get_type (value) == type)
    return value;
  return gcc_jit_context_new_bitcast (e->context, NULL, value, type);
}

static gcc_jit_rvalue *
integer (emitter *e, gcc_jit_type *type, ir_int value)
{
  return gcc_jit_context_new_rvalue_from_long (e->context, type, (long)value);
}

/* libgccjit takes at most a long at once.  */
static gcc_jit_rvalue *
wide_integer (emitter *e, ir_int value)
{
  gcc_jit_type *type = emit_integer_type (e, IR_I128, false);
  gcc_jit_rvalue *whole = integer (e, type, 0);
  for (int shift = 96; shift >= 0; shift -= 32)
    {
      whole = gcc_jit_context_new_binary_op (e->context, NULL,
                                             GCC_JIT_BINARY_OP_LSHIFT, type,
                                             whole, integer (e, type, 32));
      whole = gcc_jit_context_new_binary_op (
          e->context, NULL, GCC_JIT_BINARY_OP_BITWISE_OR, type, whole,
          integer (e, type, (uint32_t)(value >> shift)));
    }
  return whole;
}

static gcc_jit_rvalue *
constant_vector (emitter *e, ir_type type, ir_int value)
{
  ir_type bits = integer_like (type);
  gcc_jit_rvalue *lanes[MAX_REGISTER_BYTES];
  unsigned count = 8 * register_bytes (type) / ir_bits (type);
  lanes[0]
      = integer (e, emit_integer_type (e, ir_element (bits), false), value);
  for (unsigned i = 1; i < count; i++)
    lanes[i] = lanes[0];
  return gcc_jit_context_new_rvalue_from_vector (
      e->context, NULL, emit_type (e, bits), count, lanes);
}

gcc_jit_rvalue *
emit_constant (emitter *e, ir_type type, ir_int value)
{
  if (ir_element (type) == IR_BOOL)
    return integer (e, emit_type (e, type), is_mask (type) ? -value : value);
  gcc_jit_rvalue *bits
      = ir_is_vector (type) ? constant_vector (e, type, value)
        : ir_bits (type) == 128
            ? wide_integer (e, value)
            : integer (e, emit_integer_type (e, type, true), value);
  return emit_bitcast (e, bits, emit_type (e, type));
}

const char *
emit_name (emitter *e, const char *stem)
{
  return arena_printf (e->arena, "%s_%u", stem, e->name_count++);
}

gcc_jit_lvalue *
emit_temporary (emitter *e, gcc_jit_type *type)
{
  return gcc_jit_function_new_local (e->current.function, NULL, type,
                                     emit_name (e, "t"));
}

gcc_jit_lvalue *
emit_variable (emitter *e, const ir_node *value)
{
  gcc_jit_lvalue *variable = ir_map_get (&e->current.variables, value);
  if (!variable)
    {
      variable = emit_temporary (e, emit_type (e, value->type));
      ir_map_put (&e->current.variables, value, variable);
    }
  return variable;
}

gcc_jit_rvalue *
emit_use (emitter *e, const ir_node *node)
{
  if (node->op == IR_CONST || node->op == IR_UNDEF)
    return emit_constant (e, node->type, node->imm);
  return gcc_jit_lvalue_as_rvalue (emit_variable (e, node));
}

void
emit_assign (emitter *e, gcc_jit_lvalue *to, gcc_jit_rvalue *from)
{
  gcc_jit_block_add_assignment (e->current.block, e->location, to, from);
}

gcc_jit_block *
emit_new_block (emitter *e)
{
  return gcc_jit_function_new_block (e->current.function, NULL);
}

void
emit_jump (emitter *e, gcc_jit_block *target, gcc_jit_block *next)
{
  gcc_jit_block_end_with_jump (e->current.block, e->location, target);
  e->current.block = next;
}

void
emit_branch (emitter *e, gcc_jit_rvalue *condition, gcc_jit_block *if_true,
             gcc_jit_block *if_false)
{
  gcc_jit_block_end_with_conditional (e->current.block, e->location, condition,
                                      if_true, if_false);
  e->current.block = if_true;
}

gcc_jit_lvalue *
emit_memory (emitter *e, gcc_jit_rvalue *pointer, gcc_jit_type *type)
{
  pointer = gcc_jit_context_new_cast (
      e->context, NULL, pointer,
      gcc_jit_type_get_pointer (gcc_jit_type_get_aligned (type, 1)));
  return gcc_jit_rvalue_dereference (pointer, NULL);
}

gcc_jit_rvalue *
emit_address (emitter *e, gcc_jit_lvalue *object)
{
  return gcc_jit_context_new_cast (e->context, NULL,
                                   gcc_jit_lvalue_get_address (object, NULL),
                                   emit_type (e, IR_PTR));
}

gcc_jit_rvalue *
emit_offset (emitter *e, gcc_jit_rvalue *pointer, gcc_jit_rvalue *bytes)
{
  return gcc_jit_lvalue_get_address (
      gcc_jit_context_new_array_access (e->context, NULL, pointer, bytes),
      NULL);
}

/* Both ABIs pass a variadic function's arguments as they do any other's.  */
gcc_jit_rvalue *
emit_call (emitter *e, gcc_jit_rvalue *pointer, ir_type result, unsigned count,
           gcc_jit_rvalue **arguments, bool variadic)
{
  gcc_jit_type **types = ARENA_ARRAY (e->arena, gcc_jit_type *, count);
  for (unsigned i = 0; i < count; i++)
    types[i] = gcc_jit_rvalue_get_type (arguments[i]);
  gcc_jit_type *function = gcc_jit_context_new_function_ptr_type (
      e->context, NULL, emit_type (e, result), (int)count, types, variadic);
  return gcc_jit_context_new_call_through_ptr (
      e->context, e->location,
      gcc_jit_context_new_cast (e->context, NULL, pointer, function),
      (int)count, arguments);
}

static gcc_jit_function *
import (emitter *e, const char *name, ir_type type, unsigned count,
        gcc_jit_rvalue **arguments)
{
  VEC_FOR_EACH (known, e->imports)
    if (strcmp (known->name, name) == 0)
      return known->function;
  gcc_jit_param **parameters = ARENA_ARRAY (e->arena, gcc_jit_param *, count);
  for (unsigned i = 0; i < count; i++)
    parameters[i] = gcc_jit_context_new_param (
        e->context, NULL, gcc_jit_rvalue_get_type (arguments[i]),
        emit_name (e, "x"));
  gcc_jit_function *function = gcc_jit_context_new_function (
      e->context, NULL, GCC_JIT_FUNCTION_IMPORTED, emit_type (e, type), name,
      (int)count, parameters, false);
  VEC_PUSH (e->arena, e->imports, (struct emit_import){ name, function });
  return function;
}

gcc_jit_rvalue *
emit_library_call (emitter *e, const char *name, ir_type type, unsigned count,
                   gcc_jit_rvalue **arguments)
{
  return gcc_jit_context_new_call (e->context, e->location,
                                   import (e, name, type, count, arguments),
                                   (int)count, arguments);
}
