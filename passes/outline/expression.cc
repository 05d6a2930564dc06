/* Translating GIMPLE's operators.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "passes/outline/bfloat.h"
#include "passes/outline/thunk.h"

namespace davit
{
namespace
{

/* The IR's op for a tree code, by the kind of its operands.  IR_UNDEF stands
   where there is none.  */
struct operator_spec
{
  tree_code code;
  ir_op if_signed, if_unsigned, if_float;
};

const operator_spec operators[] = {
  { PLUS_EXPR, IR_ADD, IR_ADD, IR_FADD },
  { MINUS_EXPR, IR_SUB, IR_SUB, IR_FSUB },
  { POINTER_DIFF_EXPR, IR_SUB, IR_SUB, IR_UNDEF },
  { MULT_EXPR, IR_MUL, IR_MUL, IR_FMUL },
  { RDIV_EXPR, IR_UNDEF, IR_UNDEF, IR_FDIV },
  { TRUNC_DIV_EXPR, IR_SDIV, IR_UDIV, IR_UNDEF },
  { EXACT_DIV_EXPR, IR_SDIV, IR_UDIV, IR_UNDEF },
  { TRUNC_MOD_EXPR, IR_SREM, IR_UREM, IR_UNDEF },
  { MIN_EXPR, IR_SMIN, IR_UMIN, IR_FMIN },
  { MAX_EXPR, IR_SMAX, IR_UMAX, IR_FMAX },
  { BIT_AND_EXPR, IR_AND, IR_AND, IR_UNDEF },
  { BIT_IOR_EXPR, IR_OR, IR_OR, IR_UNDEF },
  { BIT_XOR_EXPR, IR_XOR, IR_XOR, IR_UNDEF },
  { LSHIFT_EXPR, IR_SHL, IR_SHL, IR_UNDEF },
  { RSHIFT_EXPR, IR_ASHR, IR_LSHR, IR_UNDEF },
  { ABS_EXPR, IR_ABS, IR_UNDEF, IR_FABS },
  { ABSU_EXPR, IR_ABS, IR_UNDEF, IR_UNDEF },
  { EQ_EXPR, IR_EQ, IR_EQ, IR_FEQ },
  { NE_EXPR, IR_NE, IR_NE, IR_FNE },
  { LT_EXPR, IR_SLT, IR_ULT, IR_FLT },
  { LE_EXPR, IR_SLE, IR_ULE, IR_FLE },
  { UNORDERED_EXPR, IR_UNDEF, IR_UNDEF, IR_FUNORD },
};

ir_op
find_operator (tree_code code, tree type)
{
  for (const operator_spec &spec : operators)
    if (spec.code == code)
      return FLOAT_TYPE_P (type)    ? spec.if_float
             : TYPE_UNSIGNED (type) ? spec.if_unsigned
                                    : spec.if_signed;
  return IR_UNDEF;
}

components
refuse_operator (activation &body, tree_code code, tree type)
{
  return refuse (body, DAVIT_REASON_OPERATION,
                 std::string ("GCC's ") + get_tree_code_name (code), type);
}

/* Integers.  */

/* VALUE, an integer, a bool or a pointer, as an integer.  */
ir_node *
as_integer (ir_builder *b, ir_node *value)
{
  if (value->type == IR_PTR)
    return ir_convert (b, IR_BITCAST, IR_I64, value);
  return value->type == IR_BOOL ? ir_convert (b, IR_ZEXT, IR_I8, value)
                                : value;
}

/* The integer VALUE, extended by EXTENSION or cut, as a TYPE.  */
ir_node *
from_integer (activation &body, ir_node *value, ir_op extension, tree type)
{
  ir_type wanted = checked_type (body, type);
  if (wanted == IR_PTR)
    return ir_convert (body.b, IR_BITCAST, IR_PTR,
                       ir_resize (body.b, extension, IR_I64, value));
  return normalise (body, ir_resize (body.b, extension, wanted, value), type);
}

/* Gives NODE what the source says about signed overflow in TYPE.  */
void
mark_overflow (activation &body, ir_node *node, tree type)
{
  bool may_wrap
      = node->op == IR_ADD || node->op == IR_SUB || node->op == IR_MUL;
  if (TYPE_UNSIGNED (type) || !(may_wrap || node->op == IR_ABS))
    return;
  if (opt_for_fn (body.fun->decl, flag_trapv))
    refuse (body, DAVIT_REASON_CHECKED, "-ftrapv");
  else if (may_wrap && !opt_for_fn (body.fun->decl, flag_wrapv))
    node->flags |= IR_NSW;
}

/* One component of an assignment: a TYPE from operands of which the first is
   an OPERAND_TYPE.  */
struct operation
{
  tree_code code;
  tree type, operand_type;
  components operands;
};

ir_node *
emit_operator (activation &body, const operation &work,
               const components &operands)
{
  ir_op op = find_operator (work.code, work.operand_type);
  if (op == IR_UNDEF)
    return refuse_operator (body, work.code, work.type)[0];
  if (operands.size () == 1)
    return ir_unary (body.b, op, operands[0]);
  ir_node *result = ir_binary (body.b, op, operands[0], operands[1]);
  return op == IR_FMIN || op == IR_FMAX ? result : as_in_source (body, result);
}

ir_node *
rotate (activation &body, const operation &work, ir_node *value,
        ir_node *count)
{
  if (!type_has_mode_precision_p (work.type))
    return refuse_operator (body, work.code, work.type)[0];
  if (work.code == RROTATE_EXPR)
    count = ir_binary (body.b, IR_SUB, ir_const (body.job.fn, count->type, 0),
                       count);
  return idiom_rotate_left (body.b, value, count);
}

ir_node *
integer_operation (activation &body, const operation &work)
{
  ir_builder *b = body.b;
  components operands;
  for (ir_node *operand : work.operands)
    operands.push_back (as_integer (b, operand));
  ir_node *first = operands[0], *result;
  /* A shift's count has a type of its own.  */
  operands.back () = ir_resize (b, IR_ZEXT, first->type, operands.back ());
  /* One that is too large is undefined, but common.  Scalar instructions take
     its low bits, and those for vectors do not.  */
  if (work.code == LSHIFT_EXPR || work.code == RSHIFT_EXPR)
    operands[1] = edit_folded (
        b, IR_AND, 0, operands[1],
        ir_const (b->fn, first->type, ir_bits (first->type) - 1));

  if (work.code == NEGATE_EXPR)
    result = ir_binary (b, IR_SUB, ir_const (b->fn, first->type, 0), first);
  else if (work.code == BIT_NOT_EXPR)
    result = ir_not (b, first);
  else if (work.code == LROTATE_EXPR || work.code == RROTATE_EXPR)
    result = rotate (body, work, first, operands[1]);
  else
    result = emit_operator (body, work, operands);
  if (work.code != POINTER_DIFF_EXPR)
    mark_overflow (body, result, work.type);
  return from_integer (body, result, extension_of (work.type), work.type);
}

/* Comparisons.  */

ir_node *
compare_scalars (activation &body, tree_code code, tree type, ir_node *left,
                 ir_node *right)
{
  ir_builder *b = body.b;
  auto compare = [&] (tree_code other) {
    return compare_scalars (body, other, type, left, right);
  };
  switch (code)
    {
    case GT_EXPR:
    case GE_EXPR:
      return compare_scalars (body, swap_tree_comparison (code), type, right,
                              left);
    case UNLT_EXPR:
    case UNLE_EXPR:
    case UNGT_EXPR:
    case UNGE_EXPR:
    case UNEQ_EXPR:
    case ORDERED_EXPR:
      {
        ir_node *opposite = compare (invert_tree_comparison (code, false));
        opposite->flags &= ~IR_RAISES;
        return ir_not (b, opposite);
      }
    case LTGT_EXPR:
      {
        ir_node *less = compare (LT_EXPR);
        return ir_binary (b, IR_OR, less, compare (GT_EXPR));
      }
    default:
      break;
    }
  if (left->type == IR_BOOL && (code == EQ_EXPR || code == NE_EXPR))
    {
      ir_node *differ = ir_binary (b, IR_XOR, left, right);
      return code == NE_EXPR ? differ : ir_not (b, differ);
    }
  components operands = { left, right };
  for (ir_node *&operand : operands)
    operand = operand->type == IR_BOOL ? as_integer (b, operand) : operand;
  return emit_operator (body, { code, boolean_type_node, type, {} }, operands);
}

/* The bool TRUTH as a TYPE.  In a vector, true is all ones.  */
ir_node *
truth_as (activation &body, ir_node *truth, tree type, bool in_vector)
{
  return ir_resize (body.b, in_vector ? IR_SEXT : IR_ZEXT,
                    checked_type (body, type), truth);
}

components
comparison_value (activation &body, tree_code code, tree type, tree left,
                  tree right)
{
  if (!VECTOR_TYPE_P (type))
    return { truth_as (body, translate_comparison (body, code, left, right),
                       type, false) };
  components value = value_of (body, left), other = value_of (body, right);
  for (size_t i = 0; i < value.size (); i++)
    value[i] = truth_as (body,
                         compare_scalars (body, code,
                                          component_type (TREE_TYPE (left)),
                                          value[i], other[i]),
                         type, true);
  return value;
}

/* One component.  */

ir_node *
scalar_operation (activation &body, const operation &work)
{
  ir_builder *b = body.b;
  ir_node *first = work.operands[0];
  switch (work.code)
    {
    CASE_CONVERT:
    case FLOAT_EXPR:
    case FIX_TRUNC_EXPR:
    case PAREN_EXPR:
      return convert_scalar (body, first, work.operand_type, work.type);
    case POINTER_PLUS_EXPR:
      return ir_binary (b, IR_PTRADD, first, work.operands[1]);
    case COND_EXPR:
    case VEC_COND_EXPR:
      if (first->type != IR_BOOL)
        first = ir_binary_imm (b, IR_NE, first, 0);
      return ir_select (b, first, work.operands[1], work.operands[2]);
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
      if (first->type == IR_BOOL)
        return emit_operator (body, work, work.operands);
      break;
    case BIT_NOT_EXPR:
      if (first->type == IR_BOOL)
        return ir_not (b, first);
      break;
    case NEGATE_EXPR:
      if (ir_is_float (first->type))
        return ir_unary (b, IR_FNEG, first);
      break;
    default:
      break;
    }
  return ir_is_float (first->type) ? emit_operator (body, work, work.operands)
                                   : integer_operation (body, work);
}

/* Whole values.  */

/* Before GCC 13 a condition may be a comparison.  */
components
operand_value (activation &body, tree operand)
{
  if (!COMPARISON_CLASS_P (operand))
    return value_of (body, operand);
  return comparison_value (body, TREE_CODE (operand), TREE_TYPE (operand),
                           TREE_OPERAND (operand, 0),
                           TREE_OPERAND (operand, 1));
}

/* A scalar operand, such as a shift's count, serves every component.  */
components
componentwise (activation &body, const gassign *statement, tree type)
{
  std::vector<components> operands;
  for (unsigned i = 1; i < gimple_num_ops (statement); i++)
    operands.push_back (operand_value (body, gimple_op (statement, i)));

  components value;
  for (unsigned i = 0; i < component_count (type); i++)
    {
      operation work
          = { gimple_assign_rhs_code (statement),
              component_type (type),
              component_type (TREE_TYPE (gimple_assign_rhs1 (statement))),
              {} };
      for (const components &operand : operands)
        work.operands.push_back (operand[i < operand.size () ? i : 0]);
      value.push_back (scalar_operation (body, work));
    }
  return value;
}

components
complex_product (activation &body, tree type, tree left, tree right)
{
  components x = value_of (body, left), y = value_of (body, right);
  bool careful = FLOAT_TYPE_P (type) && flag_complex_method == 2;
  ir_node *start = ir_unary (body.b, IR_ABS, ir_i64 (body.b, 0));
  complex_value product
      = (careful ? idiom_careful_product : idiom_complex_product) (
          body.b, { x[0], x[1] }, { y[0], y[1] });
  for (ir_node *node = start; node && node != body.b->before;
       node = ir_next_nested (node, start->block))
    as_in_source (body, node);
  return { product.real, product.imaginary };
}

components
conjugate (activation &body, tree type, tree operand)
{
  components value = value_of (body, operand);
  value[1] = scalar_operation (body, { NEGATE_EXPR,
                                       component_type (type),
                                       component_type (type),
                                       { value[1] } });
  return value;
}

components
permutation (activation &body, const gassign *statement, tree type)
{
  components sources = value_of (body, gimple_assign_rhs1 (statement));
  for (ir_node *component : value_of (body, gimple_assign_rhs2 (statement)))
    sources.push_back (component);
  components value = value_of (body, gimple_assign_rhs3 (statement));
  for (ir_node *&pick : value)
    {
      if (pick->op != IR_CONST)
        return refuse_operator (body, VEC_PERM_EXPR, type);
      pick = sources[size_t (pick->imm) % sources.size ()];
    }
  return value;
}

components
insertion (activation &body, const gassign *statement, tree type)
{
  tree inserted = gimple_assign_rhs2 (statement);
  if (!VECTOR_TYPE_P (type)
      || !types_compatible_p (TREE_TYPE (inserted), component_type (type)))
    return refuse_operator (body, BIT_INSERT_EXPR, type);
  components value = value_of (body, gimple_assign_rhs1 (statement));
  value[tree_to_uhwi (gimple_assign_rhs3 (statement))
        / vector_element_bits (type)]
      = scalar_of (body, inserted);
  return value;
}

components
computed_value (activation &body, const gassign *statement, tree type)
{
  tree_code code = gimple_assign_rhs_code (statement);
  tree first = gimple_assign_rhs1 (statement);
  tree second = gimple_assign_rhs2 (statement);
  bool is_complex = TREE_CODE (type) == COMPLEX_TYPE;
  if (gimple_assign_single_p (statement))
    return value_of (body, first);
  if (TREE_CODE_CLASS (code) == tcc_comparison)
    return comparison_value (body, code, type, first, second);
  if (code == COMPLEX_EXPR)
    return { scalar_of (body, first), scalar_of (body, second) };
  if (code == CONJ_EXPR)
    return conjugate (body, type, first);
  if (code == MULT_EXPR && is_complex)
    return complex_product (body, type, first, second);
  /* How libgcc divides differs from one version to the next.  */
  if ((code == RDIV_EXPR || code == TRUNC_DIV_EXPR) && is_complex)
    return leave_to_gcc (body, build2 (code, type, first, second));
  if (code == VEC_PERM_EXPR)
    return permutation (body, statement, type);
  if (code == BIT_INSERT_EXPR)
    return insertion (body, statement, type);
  return componentwise (body, statement, type);
}

bool
can_convert_to_unsigned ()
{
#ifdef TARGET_AVX512F
  return TARGET_AVX512F;
#else
  return true;
#endif
}

/* A value that does not fit is undefined, but common.  So this goes the way
   that the original does: by an int to what is narrower, and by a long to what
   is unsigned, unless the target has an instruction for that.  */
ir_node *
float_to_integer (activation &body, ir_node *value, tree type)
{
  ir_builder *b = body.b;
  ir_type wanted = checked_type (body, type);
  ir_node *whole;
  if (ir_bits (wanted) < 32)
    whole = ir_convert (b, IR_FTOSI, IR_I32, value);
  else if (!TYPE_UNSIGNED (type))
    whole = ir_convert (b, IR_FTOSI, wanted, value);
  else if (wanted == IR_I128 || value->type == IR_F16
           || (can_convert_to_unsigned () && value->type != IR_FLONG))
    whole = ir_convert (b, IR_FTOUI, wanted, value);
  else
    whole = wanted == IR_I32 ? ir_convert (b, IR_FTOSI, IR_I64, value)
                             : idiom_unsigned_long (b, value);
  return from_integer (body, as_in_source (body, whole), IR_SEXT, type);
}

} // namespace

ir_node *
normalise (activation &body, ir_node *value, tree type)
{
  if (!INTEGRAL_TYPE_P (type) || !ir_is_int (value->type)
      || TYPE_PRECISION (type) >= ir_bits (value->type))
    return value;
  return bits_extract (body.b, value, 0, TYPE_PRECISION (type),
                       extension_of (type));
}

ir_node *
convert_scalar (activation &body, ir_node *value, tree from, tree to)
{
  ir_builder *b = body.b;
  ir_type wanted = checked_type (body, to);
  if (value->type == wanted)
    return normalise (body, value, to);
  if (ir_is_float (value->type))
    return ir_is_float (wanted) ? as_in_source (
               body, ir_convert (b, IR_FCONVERT, wanted, value))
                                : float_to_integer (body, value, to);
  if (ir_is_float (wanted))
    return as_in_source (
        body, ir_convert (b, TYPE_UNSIGNED (from) ? IR_UITOF : IR_SITOF,
                          wanted, as_integer (b, value)));
  return from_integer (body,
                       value->type == IR_PTR ? as_integer (b, value) : value,
                       extension_of (from), to);
}

ir_node *
scalar_as (activation &body, tree type, tree operand)
{
  return convert_scalar (body, scalar_of (body, operand), TREE_TYPE (operand),
                         type);
}

ir_node *
translate_comparison (activation &body, tree_code code, tree left, tree right)
{
  if (ir_node *first = bfloat_as_float (body, left))
    if (ir_node *second = bfloat_as_float (body, right))
      return compare_scalars (body, code, float_type_node, first, second);
  components x = value_of (body, left), y = value_of (body, right);
  ir_node *all = nullptr;
  for (size_t i = 0; i < x.size (); i++)
    {
      ir_node *one = compare_scalars (
          body, code, component_type (TREE_TYPE (left)), x[i], y[i]);
      all = all ? ir_binary (body.b, code == NE_EXPR ? IR_OR : IR_AND, all,
                             one)
                : one;
    }
  return all;
}

void
translate_assignment (activation &body, const gassign *statement)
{
  tree target = gimple_assign_lhs (statement), type = TREE_TYPE (target);
  tree_code code = gimple_assign_rhs_code (statement);
  if (translate_bfloat (body, statement))
    return;
  if (code == RDIV_EXPR && COMPLEX_FLOAT_TYPE_P (type)
      && translate_as_constant (body, statement))
    return;
  if ((code == MIN_EXPR || code == MAX_EXPR) && SCALAR_FLOAT_TYPE_P (type))
    settle_tie (body, statement, find_operator (code, type));
  if (AGGREGATE_TYPE_P (type))
    copy_aggregate (body, address_of (body, target), type,
                    gimple_assign_rhs1 (statement));
  else if (checked_type (body, type) == scalar_type (type))
    assign (body, target, computed_value (body, statement, type));
}

} // namespace davit
