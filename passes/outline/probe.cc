/* Translating a survey's probe from the kernel IR to GIMPLE.
   SPDX-License-Identifier: GPL-3.0-or-later

   Integers are unsigned, so that they wrap, except while an op needs their
   sign.  */

#include "passes/outline/probe.h"

#include <gimplify.h>
#include <varasm.h>

#include "passes/outline/types.h"

namespace davit
{
namespace
{

const struct
{
  ir_op op;
  tree_code code;
  bool is_signed; /* Of the operands.  */
} operators[] = {
  { IR_ADD, PLUS_EXPR, false },       { IR_SUB, MINUS_EXPR, false },
  { IR_MUL, MULT_EXPR, false },       { IR_SDIV, TRUNC_DIV_EXPR, true },
  { IR_UDIV, TRUNC_DIV_EXPR, false }, { IR_SREM, TRUNC_MOD_EXPR, true },
  { IR_UREM, TRUNC_MOD_EXPR, false }, { IR_AND, BIT_AND_EXPR, false },
  { IR_OR, BIT_IOR_EXPR, false },     { IR_XOR, BIT_XOR_EXPR, false },
  { IR_SHL, LSHIFT_EXPR, false },     { IR_LSHR, RSHIFT_EXPR, false },
  { IR_ASHR, RSHIFT_EXPR, true },     { IR_SMIN, MIN_EXPR, true },
  { IR_SMAX, MAX_EXPR, true },        { IR_UMIN, MIN_EXPR, false },
  { IR_UMAX, MAX_EXPR, false },       { IR_ABS, ABSU_EXPR, true },
  { IR_EQ, EQ_EXPR, false },          { IR_NE, NE_EXPR, false },
  { IR_SLT, LT_EXPR, true },          { IR_SLE, LE_EXPR, true },
  { IR_ULT, LT_EXPR, false },         { IR_ULE, LE_EXPR, false },
  { IR_SEXT, NOP_EXPR, true },        { IR_ZEXT, NOP_EXPR, false },
  { IR_TRUNC, NOP_EXPR, false },      { IR_BITCAST, NOP_EXPR, false },
};

tree
as_signed (const writer &out, tree value)
{
  return out.convert (build_nonstandard_integer_type (
                          TYPE_PRECISION (TREE_TYPE (value)), false),
                      value);
}

/* CODE on OPERANDS, as a TYPE.  */
tree
apply (const writer &out, tree_code code, tree type,
       std::vector<tree> operands)
{
  tree first = operands[0];
  if (code == NOP_EXPR)
    return out.convert (type, first);
  if (code == ABSU_EXPR)
    return out.compute (code, type, first);
  if (TREE_CODE_CLASS (code) == tcc_comparison)
    return out.compute (code, type, first, operands[1]);
  /* The IR's shifts are harmless whatever the count.  */
  tree own = TREE_TYPE (first);
  if (code == LSHIFT_EXPR || code == RSHIFT_EXPR)
    operands[1] = out.evaluate (
        fold_build2 (BIT_AND_EXPR, own, operands[1],
                     build_int_cst (own, TYPE_PRECISION (own) - 1)));
  return out.convert (type, out.compute (code, own, first, operands[1]));
}

/* OP, which counts or moves the bits of OPERAND; or null if it is another.  */
tree
apply_bit_function (const writer &out, ir_op op, tree operand)
{
  tree type = TREE_TYPE (operand), wide = long_long_unsigned_type_node;
  unsigned width = TYPE_PRECISION (type),
           spare = TYPE_PRECISION (wide) - width;
  tree value = out.convert (wide, operand);
  tree high = out.compute (LSHIFT_EXPR, wide, value, size_int (spare));
  built_in_function code = op == IR_POPCOUNT ? BUILT_IN_POPCOUNTLL
                           : op == IR_CLZ    ? BUILT_IN_CLZLL
                           : op == IR_CTZ    ? BUILT_IN_CTZLL
                                             : BUILT_IN_BSWAP64;
  tree result = out.convert (
      type, out.call (builtin_decl_explicit (code),
                      { op == IR_CLZ || op == IR_BSWAP ? high : value }));
  if (op != IR_CLZ && op != IR_CTZ)
    return result;
  tree is_zero = out.compute (EQ_EXPR, boolean_type_node, operand,
                              build_zero_cst (type));
  return out.compute (COND_EXPR, type, is_zero, build_int_cst (type, width),
                      result);
}

/* Where a speculative load that is not safe reads, which saves a branch.  */
tree
address_of_zero ()
{
  return build_fold_addr_expr (
      tree_output_constant_def (build_zero_cst (uint64_type_node)));
}

const ir_node *
output_of (const ir_function *probe, unsigned slot)
{
  IR_FOR_EACH_NODE (node, probe->body)
    if (node->op == IR_OUTPUT && node->imm == slot)
      return ir_operand (node, 0);
  gcc_unreachable ();
}

} // namespace

tree
probe_emitter::input (const writer &out, unsigned slot)
{
  tree &known = m_inputs[slot];
  if (!known)
    known = m_source (out, slot);
  return known;
}

tree
probe_emitter::output (const writer &out, unsigned slot)
{
  return value (out, output_of (m_probe, slot));
}

unsigned
probe_emitter::size_of (unsigned slot) const
{
  std::set<const ir_node *> seen;
  unsigned size = 0;
  for (std::vector<const ir_node *> work = { output_of (m_probe, slot) };
       !work.empty ();)
    {
      const ir_node *node = work.back ();
      work.pop_back ();
      if (!node->operands.count || !seen.insert (node).second)
        continue;
      size += node->op != IR_ASSUME && !ir_is_extension (node);
      work.insert (work.end (), node->operands.items,
                   node->operands.items + node->operands.count);
    }
  return size;
}

tree
probe_emitter::value (const writer &out, const ir_node *node)
{
  tree &known = m_values[node];
  if (!known)
    known = emit (out, node);
  return unshare_expr (known);
}

tree
probe_emitter::emit_speculative_load (const writer &out,
                                      const ir_node *speculative)
{
  tree address = value (out, ir_operand (speculative, 0));
  bool is_safe = ir_is_const (ir_operand (speculative, 1), 1);
  if (!is_safe)
    address = out.compute (COND_EXPR, ptr_type_node,
                           value (out, ir_operand (speculative, 1)), address,
                           out.convert (ptr_type_node, address_of_zero ()));
  tree load = raw_access (address, 0, tree_type (speculative->type));
  /* Otherwise GCC 12 combines `c ? *(c ? p : q) : k' into a conditional move
     from *p, which on x86 loads whatever the condition.  */
  TREE_THIS_VOLATILE (load) = !is_safe;
  return out.evaluate (load);
}

tree
probe_emitter::emit (const writer &out, const ir_node *node)
{
  tree type = tree_type (node->type);
  if (node->op == IR_CONST || node->op == IR_UNDEF)
    return build_int_cst (type, int64_t (node->imm));
  if (node->op == IR_INPUT)
    return out.convert (type, input (out, unsigned (node->imm)));
  if (node->op == IR_SPECULATIVE_LOAD)
    return emit_speculative_load (out, node);

  std::vector<tree> operands;
  VEC_FOR_EACH (operand, node->operands)
    operands.push_back (value (out, *operand));
  if (node->op == IR_ASSUME)
    return operands[0];
  if (node->op == IR_SELECT)
    return out.compute (COND_EXPR, type, operands[0], operands[1],
                        operands[2]);
  if (node->op == IR_PTRADD)
    return out.compute (POINTER_PLUS_EXPR, type, operands[0],
                        out.convert (sizetype, operands[1]));
  for (const auto &entry : operators)
    if (entry.op == node->op)
      {
        for (tree &operand : operands)
          operand = entry.is_signed ? as_signed (out, operand) : operand;
        return apply (out, entry.code, type, operands);
      }
  gcc_assert (ir_ops[node->op].shape == IR_SHAPE_INT_UNARY);
  return apply_bit_function (out, node->op, operands[0]);
}

} // namespace davit
