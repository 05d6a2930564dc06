/* Writing one op for libgccjit.  The passes have left only those that it can
   express directly.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <float.h>
#include <string.h>

#include "abi/variant.h"
#include "codegen/cpu/gccjit/emit.h"
#include "target/libmvec.h"

static gcc_jit_rvalue *
as_integer (emitter *e, const ir_node *value, bool is_signed)
{
  return emit_bitcast (e, emit_use (e, value),
                       emit_integer_type (e, value->type, is_signed));
}

static gcc_jit_rvalue *
cast (emitter *e, gcc_jit_rvalue *value, gcc_jit_type *type)
{
  return gcc_jit_context_new_cast (e->context, NULL, value, type);
}

/* Arithmetic.  */

static enum gcc_jit_binary_op
binary_operator (ir_op op)
{
  static const enum gcc_jit_binary_op operators[IR_OP_LIMIT] = {
    [IR_ADD] = GCC_JIT_BINARY_OP_PLUS,
    [IR_SUB] = GCC_JIT_BINARY_OP_MINUS,
    [IR_MUL] = GCC_JIT_BINARY_OP_MULT,
    [IR_SDIV] = GCC_JIT_BINARY_OP_DIVIDE,
    [IR_UDIV] = GCC_JIT_BINARY_OP_DIVIDE,
    [IR_SREM] = GCC_JIT_BINARY_OP_MODULO,
    [IR_UREM] = GCC_JIT_BINARY_OP_MODULO,
    [IR_AND] = GCC_JIT_BINARY_OP_BITWISE_AND,
    [IR_OR] = GCC_JIT_BINARY_OP_BITWISE_OR,
    [IR_XOR] = GCC_JIT_BINARY_OP_BITWISE_XOR,
    [IR_SHL] = GCC_JIT_BINARY_OP_LSHIFT,
    [IR_LSHR] = GCC_JIT_BINARY_OP_RSHIFT,
    [IR_ASHR] = GCC_JIT_BINARY_OP_RSHIFT,
    [IR_PTRADD] = GCC_JIT_BINARY_OP_PLUS,
    [IR_FADD] = GCC_JIT_BINARY_OP_PLUS,
    [IR_FSUB] = GCC_JIT_BINARY_OP_MINUS,
    [IR_FMUL] = GCC_JIT_BINARY_OP_MULT,
    [IR_FDIV] = GCC_JIT_BINARY_OP_DIVIDE,
  };
  return operators[op];
}

static gcc_jit_rvalue *
binary (emitter *e, ir_op op, gcc_jit_rvalue *left, gcc_jit_rvalue *right)
{
  return gcc_jit_context_new_binary_op (
      e->context, e->location, binary_operator (op),
      gcc_jit_rvalue_get_type (left), left, right);
}

/* C's unsigned arithmetic wraps; its signed arithmetic promises what `nsw'
   does, which lets GCC widen and strength-reduce an index.  */
static bool
works_signed (const ir_node *node)
{
  if (node->op == IR_SDIV || node->op == IR_SREM || node->op == IR_ASHR)
    return true;
  return !ir_is_vector (node->type)
         && (node->flags & IR_NSW
             || ir_ops[node->op].shape == IR_SHAPE_BITWISE);
}

static gcc_jit_rvalue *
arithmetic (emitter *e, const ir_node *node)
{
  if (ir_is_float (node->type) || node->type == IR_BOOL)
    return binary (e, node->op, emit_operand (e, node, 0),
                   emit_operand (e, node, 1));
  bool is_signed = works_signed (node);
  return binary (e, node->op, as_integer (e, ir_operand (node, 0), is_signed),
                 as_integer (e, ir_operand (node, 1), is_signed));
}

static gcc_jit_rvalue *
compare (emitter *e, enum gcc_jit_comparison how, gcc_jit_rvalue *left,
         gcc_jit_rvalue *right)
{
  return gcc_jit_context_new_comparison (e->context, e->location, how, left,
                                         right);
}

static gcc_jit_rvalue *
comparison (emitter *e, const ir_node *node)
{
  static const enum gcc_jit_comparison comparisons[IR_OP_LIMIT] = {
    [IR_EQ] = GCC_JIT_COMPARISON_EQ,  [IR_NE] = GCC_JIT_COMPARISON_NE,
    [IR_SLT] = GCC_JIT_COMPARISON_LT, [IR_SLE] = GCC_JIT_COMPARISON_LE,
    [IR_ULT] = GCC_JIT_COMPARISON_LT, [IR_ULE] = GCC_JIT_COMPARISON_LE,
    [IR_FEQ] = GCC_JIT_COMPARISON_EQ, [IR_FNE] = GCC_JIT_COMPARISON_NE,
    [IR_FLT] = GCC_JIT_COMPARISON_LT, [IR_FLE] = GCC_JIT_COMPARISON_LE,
  };
  bool is_signed = node->op != IR_ULT && node->op != IR_ULE;
  gcc_jit_rvalue *sides[2];
  for (unsigned i = 0; i < 2; i++)
    sides[i] = ir_is_float (ir_operand (node, i)->type)
                   ? emit_operand (e, node, i)
                   : as_integer (e, ir_operand (node, i), is_signed);
  if (node->op != IR_FUNORD)
    return compare (e, comparisons[node->op], sides[0], sides[1]);
  return binary (e, IR_OR,
                 compare (e, GCC_JIT_COMPARISON_NE, sides[0], sides[0]),
                 compare (e, GCC_JIT_COMPARISON_NE, sides[1], sides[1]));
}

/* libgccjit has no conditional expression; GCC makes one of the branch.  */
static gcc_jit_rvalue *
choose (emitter *e, gcc_jit_rvalue *condition, gcc_jit_rvalue *if_true,
        gcc_jit_rvalue *if_false)
{
  gcc_jit_lvalue *chosen
      = emit_temporary (e, gcc_jit_rvalue_get_type (if_true));
  gcc_jit_block *then = emit_new_block (e), *after = emit_new_block (e);
  emit_assign (e, chosen, if_false);
  emit_branch (e, condition, then, after);
  emit_assign (e, chosen, if_true);
  emit_jump (e, after, after);
  return gcc_jit_lvalue_as_rvalue (chosen);
}

static gcc_jit_rvalue *
builtin (emitter *e, const char *name, const char *suffix, unsigned count,
         gcc_jit_rvalue **arguments)
{
  gcc_jit_function *function = gcc_jit_context_get_builtin_function (
      e->context, arena_printf (e->arena, "__builtin_%s%s", name, suffix));
  for (unsigned i = 0; function && i < count; i++)
    arguments[i]
        = emit_bitcast (e, arguments[i],
                        gcc_jit_rvalue_get_type (gcc_jit_param_as_rvalue (
                            gcc_jit_function_get_param (function, (int)i))));
  return gcc_jit_context_new_call (e->context, e->location, function,
                                   (int)count, arguments);
}

static gcc_jit_rvalue *
float_builtin (emitter *e, const ir_node *node)
{
  gcc_jit_rvalue *arguments[3];
  for (unsigned i = 0; i < node->operands.count; i++)
    arguments[i] = emit_operand (e, node, i);
  const char *name = node->op == IR_FTRUNC ? "trunc" : ir_ops[node->op].name;
  const char *suffix
      = node->type == IR_F32 ? "f" : (node->type == IR_F64 ? "" : "l");
  e->needs_libm |= node->op != IR_FABS && node->op != IR_COPYSIGN;
  /* GCC would take the liberty of swapping the operands, which decide a
     tie.  */
  if ((node->op == IR_FMIN || node->op == IR_FMAX)
      && (node->type == IR_FLONG || e->job->target.isa == CPU_PORTABLE))
    return emit_library_call (e, arena_printf (e->arena, "%s%s", name, suffix),
                              node->type, 2, arguments);
  return builtin (e, name, suffix, node->operands.count, arguments);
}

static gcc_jit_rvalue *
bit_builtin (emitter *e, const ir_node *node)
{
  bool is_long = node->type == IR_I64;
  gcc_jit_rvalue *value = emit_operand (e, node, 0), *argument = value;
  if (node->op == IR_BSWAP)
    return builtin (e, "bswap", is_long ? "64" : "32", 1, &argument);
  gcc_jit_rvalue *count
      = builtin (e, ir_ops[node->op].name, is_long ? "l" : "", 1, &argument);
  if (node->op != IR_POPCOUNT)
    count = choose (e,
                    compare (e, GCC_JIT_COMPARISON_NE, value,
                             emit_constant (e, node->type, 0)),
                    emit_bitcast (e, count, emit_type (e, IR_I32)),
                    emit_constant (e, IR_I32, ir_bits (node->type)));
  return cast (e, count, emit_type (e, node->type));
}

static gcc_jit_rvalue *
conversion (emitter *e, const ir_node *node)
{
  const ir_node *from = ir_operand (node, 0);
  gcc_jit_rvalue *value
      = ir_is_int (from->type)
            ? as_integer (e, from, node->op != IR_ZEXT && node->op != IR_UITOF)
            : emit_use (e, from);
  return cast (e, value,
               node->op == IR_FTOUI ? emit_integer_type (e, node->type, false)
                                    : emit_type (e, node->type));
}

/* Where long double is done in software, libgccjit 12 crashes on calling
   libgcc for one by itself.  Returns null if NODE needs no such call.  */
static gcc_jit_rvalue *
soft_long_double (emitter *e, const ir_node *node)
{
  static const char *const names[IR_OP_LIMIT]
      = { [IR_FADD] = "__addtf3",         [IR_FSUB] = "__subtf3",
          [IR_FMUL] = "__multf3",         [IR_FDIV] = "__divtf3",
          [IR_SITOF] = "__floatditf",     [IR_UITOF] = "__floatunditf",
          [IR_FCONVERT] = "__extenddftf2" };
  if (LDBL_MANT_DIG != 113 || node->type != IR_FLONG || !names[node->op])
    return NULL;
  const ir_node *first = ir_operand (node, 0);
  gcc_jit_rvalue *arguments[]
      = { emit_use (e, first),
          emit_operand (e, node, node->operands.count - 1) };
  if (ir_is_int (first->type))
    arguments[0] = cast (e, as_integer (e, first, node->op == IR_SITOF),
                         emit_type (e, IR_I64));
  else if (first->type == IR_F32)
    arguments[0] = cast (e, arguments[0], emit_type (e, IR_F64));
  return emit_library_call (e, names[node->op], IR_FLONG, node->operands.count,
                            arguments);
}

/* Vectors.  */

/* Piece number INDEX of the vector VALUE, cut into pieces of TYPE.  */
static gcc_jit_rvalue *
piece (emitter *e, const ir_node *value, ir_type type, unsigned index)
{
  unsigned count
      = register_bytes (value->type)
        / (ir_is_vector (type) ? register_bytes (type) : ir_bytes (type));
  gcc_jit_rvalue *whole = emit_use (e, value);
  if (count == 1)
    return whole;
  whole = emit_bitcast (e, whole, emit_array_type (e, type, count));
  return gcc_jit_lvalue_as_rvalue (gcc_jit_context_new_array_access (
      e->context, NULL, whole, emit_constant (e, IR_I32, index)));
}

/* A register of TYPE that starts with the COUNT SCALARS, and goes on with
   FILLER.  */
static gcc_jit_rvalue *
vector_of (emitter *e, ir_type type, unsigned count, ir_node *const *scalars,
           gcc_jit_rvalue *filler)
{
  gcc_jit_type *element
      = ir_is_float (type) ? emit_type (e, ir_element (type))
                           : emit_integer_type (e, ir_element (type), false);
  gcc_jit_rvalue *lanes[MAX_REGISTER_BYTES];
  unsigned total = 8 * register_bytes (type) / ir_bits (type);
  if (!filler)
    filler = emit_constant (e, ir_element (type), 0);
  filler = emit_bitcast (e, filler, element);
  for (unsigned i = 0; i < total; i++)
    lanes[i] = i < count ? emit_bitcast (e, emit_use (e, scalars[i]), element)
                         : filler;
  return gcc_jit_context_new_rvalue_from_vector (
      e->context, e->location, emit_type (e, type), total, lanes);
}

/* VALUE in the low part of a larger register, at no cost.  */
static gcc_jit_rvalue *
widen_register (emitter *e, ir_type type, const ir_node *value)
{
  gcc_jit_lvalue *wide = emit_temporary (e, emit_type (e, type));
  gcc_jit_rvalue *narrow = emit_use (e, value);
  gcc_jit_extended_asm *code
      = gcc_jit_block_add_extended_asm (e->current.block, e->location, "");
  gcc_jit_extended_asm_add_output_operand (code, NULL, "=v", wide);
  gcc_jit_extended_asm_add_input_operand (code, NULL, "0", narrow);
  return gcc_jit_lvalue_as_rvalue (wide);
}

static gcc_jit_rvalue *
recast (emitter *e, const ir_node *node)
{
  ir_node *from = ir_operand (node, 0);
  if (is_mask (from->type) || is_mask (node->type))
    return cast (e, emit_use (e, from), emit_type (e, node->type));
  if (!ir_is_vector (from->type))
    {
      if (!ir_is_vector (node->type) || ir_bytes (from->type) == BLOCK_BYTES)
        return emit_use (e, from);
      ir_type element = from->type == IR_F16 ? IR_I16 : from->type;
      return vector_of (e, vector_of_size (element, BLOCK_BYTES), 1, &from,
                        NULL);
    }
  if (register_bytes (node->type) > register_bytes (from->type))
    return widen_register (e, node->type, from);
  return piece (e, from, node->type, 0);
}

/* Memory and calls.  */

/* Whether an offset that is not constant is added to LOCAL.  */
static bool
is_indexed (const ir_node *local)
{
  IR_FOR_EACH_NESTED (node, local->block)
    if (node->op == IR_PTRADD && ir_operand (node, 1)->op != IR_CONST)
      {
        const ir_node *root = node;
        while (root->op == IR_PTRADD)
          root = ir_operand (root, 0);
        if (root == local)
          return true;
      }
  return false;
}

/* The IR may step outside an object and back in.  GCC takes a pointer to lie
   within the variable that it came from, unless it cannot see which.  */
static gcc_jit_rvalue *
hide_origin (emitter *e, gcc_jit_rvalue *pointer)
{
  gcc_jit_lvalue *copy = emit_temporary (e, emit_type (e, IR_PTR));
  emit_assign (e, copy, pointer);
  gcc_jit_extended_asm_add_output_operand (
      gcc_jit_block_add_extended_asm (e->current.block, e->location, ""), NULL,
      "+r", copy);
  return gcc_jit_lvalue_as_rvalue (copy);
}

static gcc_jit_rvalue *
local (emitter *e, const ir_node *node)
{
  const ir_node *size = ir_operand (node, 0);
  if (size->op != IR_CONST || size->imm < 0 || size->imm > INT32_MAX)
    e->error = "a local array has no small constant size";
  unsigned bytes = e->error || !size->imm ? 1 : (unsigned)size->imm;
  gcc_jit_lvalue *array
      = emit_temporary (e, emit_array_type (e, IR_I8, bytes));
  unsigned alignment = DAVIT_SCRATCH_ALIGNMENT;
  while (alignment / 2 >= bytes)
    alignment /= 2;
  gcc_jit_lvalue_set_alignment (array, alignment);
  gcc_jit_rvalue *address = emit_address (e, array);
  return is_indexed (node) ? hide_origin (e, address) : address;
}

static const char *
atomic_builtin (arena *memory, const ir_node *node)
{
  const char *stem = node->imm == IR_EQ     ? "__sync_val_compare_and_swap"
                     : node->imm == IR_LOAD ? "__atomic_load"
                     : node->imm == IR_STORE
                         ? "__atomic_exchange"
                         : arena_printf (memory, "__atomic_fetch_%s",
                                         ir_ops[node->imm].name);
  return arena_printf (memory, "%s_%u", stem, ir_bytes (node->type));
}

static gcc_jit_rvalue *
atomic (emitter *e, const ir_node *node)
{
  gcc_jit_function *function = gcc_jit_context_get_builtin_function (
      e->context, atomic_builtin (e->arena, node));
  /* GCC wants the expected value ahead of the new one.  */
  gcc_jit_rvalue *arguments[3] = { emit_operand (e, node, 0) };
  unsigned count = 1;
  for (unsigned i = node->operands.count; i-- > 1;)
    arguments[count++] = emit_operand (e, node, i);
  if (node->imm != IR_EQ)
    arguments[count++] = emit_constant (
        e, IR_I32,
        node->flags & IR_UNORDERED ? __ATOMIC_RELAXED : __ATOMIC_SEQ_CST);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = cast (e, arguments[i],
                         gcc_jit_rvalue_get_type (gcc_jit_param_as_rvalue (
                             gcc_jit_function_get_param (function, (int)i))));
  return gcc_jit_context_new_call (e->context, e->location, function,
                                   (int)count, arguments);
}

/* A half is passed in the low bits of a float's register.  */
static gcc_jit_rvalue *
argument (emitter *e, const ir_node *value)
{
  if (value->type != IR_F16)
    return emit_use (e, value);
  return emit_bitcast (e, cast (e, emit_use (e, value), emit_type (e, IR_I32)),
                       emit_type (e, IR_F32));
}

static gcc_jit_rvalue *
call (emitter *e, const ir_node *node)
{
  unsigned count = node->operands.count - 1;
  gcc_jit_rvalue **arguments = ARENA_ARRAY (e->arena, gcc_jit_rvalue *, count);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = argument (e, ir_operand (node, i + 1));
  if (ir_is_vector (node->type))
    {
      e->needs_libmvec = true;
      const char *name = vector_math_symbol (e->arena, &e->job->target,
                                             node->name, node->type, count);
      return emit_library_call (e, name, node->type, count, arguments);
    }
  bool is_half = node->type == IR_F16;
  gcc_jit_rvalue *result
      = emit_call (e, emit_operand (e, node, 0), is_half ? IR_F32 : node->type,
                   count, arguments, node->flags & IR_VARIADIC);
  if (!is_half)
    return result;
  return cast (e, emit_bitcast (e, result, emit_type (e, IR_I32)),
               emit_type (e, IR_I16));
}

/* Machine code.  */

/* Where operand INDEX of NODE is for an asm with CONSTRAINT.  One that the
   asm changes is a copy.  */
static gcc_jit_lvalue *
machine_place (emitter *e, const ir_node *node, unsigned index,
               const char *constraint)
{
  const ir_node *value = ir_operand (node, index);
  if (value->type == IR_PTR && strchr (constraint, 'm'))
    return emit_memory (e, emit_use (e, value),
                        emit_array_type (e, IR_I8, (unsigned)node->bytes));
  if (*constraint != '+')
    return NULL;
  gcc_jit_lvalue *copy = emit_temporary (e, emit_type (e, value->type));
  emit_assign (e, copy, emit_use (e, value));
  return copy;
}

static void
machine (emitter *e, const ir_node *node)
{
  enum
  {
    MAX_OPERANDS = 8
  };
  char *template = arena_strdup (e->arena, node->name);
  char *words = strsep (&template, ":");
  const char *result = node->type == IR_VOID ? NULL : strsep (&words, " ");
  const char *constraints[MAX_OPERANDS];
  gcc_jit_lvalue *places[MAX_OPERANDS];
  gcc_jit_rvalue *values[MAX_OPERANDS];
  for (unsigned i = 0; i < node->operands.count; i++)
    {
      constraints[i] = strsep (&words, " ");
      places[i] = machine_place (e, node, i, constraints[i]);
      values[i] = places[i] ? gcc_jit_lvalue_as_rvalue (places[i])
                            : emit_operand (e, node, i);
    }
  gcc_jit_lvalue *variable = result ? emit_variable (e, node) : NULL;

  /* libgccjit crashes on an operand that is made after its asm.  */
  gcc_jit_extended_asm *code = gcc_jit_block_add_extended_asm (
      e->current.block, e->location, template);
  if (result)
    gcc_jit_extended_asm_add_output_operand (code, NULL, result, variable);
  for (unsigned i = 0; i < node->operands.count; i++)
    if (strchr ("=+", *constraints[i]))
      gcc_jit_extended_asm_add_output_operand (code, NULL, constraints[i],
                                               places[i]);
    else
      gcc_jit_extended_asm_add_input_operand (code, NULL, constraints[i],
                                              values[i]);
  if (node->op == IR_MACHINE || node->bytes)
    return;
  gcc_jit_extended_asm_add_clobber (code, "memory");
  /* Or GCC would share two gathers that have a store between them.  */
  gcc_jit_extended_asm_set_volatile_flag (code, true);
}

static gcc_jit_rvalue *
special_value (emitter *e, const ir_node *node)
{
  switch (node->op)
    {
    case IR_SELECT:
      return choose (e, emit_operand (e, node, 0), emit_operand (e, node, 1),
                     emit_operand (e, node, 2));
    case IR_PTRADD:
      return ir_is_vector (node->type)
                 ? arithmetic (e, node)
                 : emit_offset (e, emit_operand (e, node, 0),
                                emit_operand (e, node, 1));
    case IR_LOAD:
      return gcc_jit_lvalue_as_rvalue (emit_memory (
          e, emit_operand (e, node, 0), emit_type (e, node->type)));
    case IR_LOCAL:
      return local (e, node);
    case IR_ERRNO_ADDRESS:
      return emit_library_call (e, "__errno_location", IR_PTR, 0, NULL);
    case IR_CALL:
      return call (e, node);
    case IR_ATOMIC:
      return atomic (e, node);
    case IR_SPLAT:
      return vector_of (e, node->type, 0, NULL, emit_operand (e, node, 0));
    case IR_BUILD:
      return vector_of (e, node->type, node->operands.count,
                        node->operands.items, NULL);
    case IR_EXTRACT:
      return piece (e, ir_operand (node, 0), node->type,
                    (unsigned)node->imm / ir_lanes (node->type));
    case IR_RECAST:
      return recast (e, node);
    case IR_PARAMETER:
      return e->current.parameters[node->imm];
    case IR_STRING:
      return cast (e,
                   gcc_jit_context_new_string_literal (e->context, node->name),
                   emit_type (e, IR_PTR));
    default:
      return NULL;
    }
}

/* NODE's value in any type of its size, or null if it should not be here.  */
static gcc_jit_rvalue *
value_of (emitter *e, const ir_node *node)
{
  switch (node->op)
    {
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV:
      return arithmetic (e, node);
    case IR_FNEG:
      return gcc_jit_context_new_unary_op (
          e->context, e->location, GCC_JIT_UNARY_OP_MINUS,
          emit_type (e, node->type), emit_operand (e, node, 0));
    case IR_BITCAST:
      return recast (e, node);
    default:
      break;
    }
  ir_shape shape = ir_ops[node->op].shape;
  if (shape == IR_SHAPE_SPECIAL)
    return special_value (e, node);
  if (shape == IR_SHAPE_INT_BINARY || shape == IR_SHAPE_BITWISE)
    return node->op == IR_ADD
                   || binary_operator (node->op) != GCC_JIT_BINARY_OP_PLUS
               ? arithmetic (e, node)
               : NULL;
  if (ir_is_vector (node->type))
    return NULL;
  if (shape == IR_SHAPE_CONVERT)
    return conversion (e, node);
  if (node->type == IR_BOOL)
    return comparison (e, node);
  return ir_is_float (node->type) ? float_builtin (e, node)
                                  : bit_builtin (e, node);
}

void
emit_operation (emitter *e, const ir_node *node)
{
  if (node->op >= IR_MACHINE)
    {
      machine (e, node);
      return;
    }
  if (node->op == IR_STORE)
    {
      gcc_jit_type *type = emit_type (e, ir_access_type (node));
      emit_assign (e, emit_memory (e, emit_operand (e, node, 0), type),
                   emit_operand (e, node, 1));
      return;
    }
  gcc_jit_rvalue *value = soft_long_double (e, node);
  if (!value)
    value = value_of (e, node);
  if (!value)
    e->error
        = arena_printf (e->arena, "cannot emit `%s'", ir_ops[node->op].name);
  else if (node->type == IR_VOID)
    gcc_jit_block_add_eval (e->current.block, e->location, value);
  else
    emit_assign (e, emit_variable (e, node),
                 emit_bitcast (e, value, emit_type (e, node->type)));
}
