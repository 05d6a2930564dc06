/* Choosing x86 instructions that make or use masks.  AVX-512 keeps a mask in
   a register of bits; before it, a mask is a vector of integers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/cpu/x86/x86.h"
#include "ir/syntax.h"

/* Comparisons.  */

/* The immediate that `cmpps' and `vpcmp' take for OP.  */
static int
predicate (ir_op op)
{
  static const char predicates[IR_OP_LIMIT] = {
    [IR_SLT] = 1, [IR_ULT] = 1,    [IR_FLT] = 1, [IR_SLE] = 2, [IR_ULE] = 2,
    [IR_FLE] = 2, [IR_FUNORD] = 3, [IR_NE] = 4,  [IR_FNE] = 4
  };
  return predicates[op];
}

static ir_node *
compare_into_lanes (rewriter *r, ir_type type, const ir_node *test)
{
  ir_node *left = ir_operand (test, 0), *right = ir_operand (test, 1);
  if (ir_is_float (left->type))
    return x86_binary (r, type, x86_mnemonic (r, "cmp", left->type),
                       predicate (test->op), left, right);
  if (ir_bits (type) == 64 && r->target->isa < CPU_SSE4)
    return NULL;
  return x86_binary (
      r, type, x86_mnemonic (r, test->op == IR_EQ ? "cmpeq" : "cmpgt", type),
      X86_NO_IMMEDIATE, right, left);
}

/* TEST, or its opposite if NEGATED; and only within the mask WITHIN, unless
   that is null.  */
static ir_node *
compare_into_mask (rewriter *r, const ir_node *test, bool negated,
                   ir_node *within)
{
  enum
  {
    OPPOSITE = 4
  };
  ir_node *left = ir_operand (test, 0), *right = ir_operand (test, 1);
  bool is_unsigned = test->op == IR_ULT || test->op == IR_ULE;
  const char *code = X86_TEXT (
      r, "=k v vm%s:v%s $%d, %%2, %%1, %%0%s", within ? " Yk" : "",
      x86_mnemonic (r, is_unsigned ? "cmpu" : "cmp", left->type),
      predicate (test->op) ^ (negated ? OPPOSITE : 0), within ? "%{%3%}" : "");
  return within ? X86_MACHINE (r, test->type, code, left, right, within)
                : X86_MACHINE (r, test->type, code, left, right);
}

/* Mask registers.  */

static char
mask_letter (ir_type type)
{
  return x86_letter (ir_lanes (type) < 8 ? 8 : ir_lanes (type));
}

static ir_node *
mask_binary (rewriter *r, ir_type type, const char *stem, ir_node *left,
             ir_node *right)
{
  return X86_MACHINE (
      r, type,
      X86_TEXT (r, "=k k k:k%s%c %%2, %%1, %%0", stem, mask_letter (type)),
      left, right);
}

static ir_node *
mask_logic (rewriter *r, const ir_node *node)
{
  ir_node *negated = negated_operand (node);
  if (negated && ir_is_compare (negated->op))
    return compare_into_mask (r, negated, true, NULL);
  if (negated)
    return X86_MACHINE (
        r, node->type,
        X86_TEXT (r, "=k k:knot%c %%1, %%0", mask_letter (node->type)),
        negated);
  for (unsigned i = 2; node->op == IR_AND && i-- > 0;)
    {
      ir_node *one = ir_operand (node, i), *other = ir_operand (node, 1 - i);
      if (negated_operand (one))
        return mask_binary (r, node->type, "andn", negated_operand (one),
                            other);
      if (ir_is_compare (one->op) && is_only_for (r, one, node))
        return compare_into_mask (r, one, false, other);
    }
  return mask_binary (r, node->type, ir_ops[node->op].name,
                      ir_operand (node, 0), ir_operand (node, 1));
}

static ir_node *
join_masks (rewriter *r, const ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *low = ir_operand (node, 0), *high = ir_operand (node, 1);
  if (ir_lanes (low->type) >= 8)
    return mask_binary (r, node->type,
                        X86_TEXT (r, "unpck%c", mask_letter (low->type)), high,
                        low);
  ir_node *upper = ir_binary_imm (b, IR_SHL, make_recast (b, IR_I64, high),
                                  ir_lanes (low->type));
  return make_recast (b, node->type,
                      ir_binary (b, IR_OR, upper, make_mask_bits (b, low)));
}

static ir_node *
constant_mask (ir_builder *b, const ir_node *build)
{
  uint64_t bits = 0;
  for (unsigned i = 0; i < build->operands.count; i++)
    bits |= (uint64_t)ir_operand (build, i)->imm << i;
  return make_recast (b, build->type, ir_i64 (b, (int64_t)bits));
}

static ir_node *
make_mask (rewriter *r, const ir_node *node)
{
  ir_node *first = ir_operand (node, 0);
  if (ir_is_compare (node->op))
    return compare_into_mask (r, node, false, NULL);
  switch (node->op)
    {
    case IR_SPLAT:
      return make_recast (r->b, node->type,
                          ir_convert (r->b, IR_SEXT, IR_I64, first));
    case IR_BUILD:
      return constant_mask (r->b, node);
    case IR_CONCAT:
      return join_masks (r, node);
    case IR_EXTRACT:
      if (!node->imm)
        return make_recast (r->b, node->type, first);
      return X86_MACHINE (r, node->type,
                          X86_TEXT (r, "=k k:kshiftr%c $%d, %%1, %%0",
                                    mask_letter (first->type), (int)node->imm),
                          first);
    case IR_RECAST:
      return NULL;
    default:
      return mask_logic (r, node);
    }
}

/* The top bit of each of LANES.  */
static ir_node *
move_mask (rewriter *r, ir_node *lanes)
{
  if (ir_bits (lanes->type) == 16)
    {
      lanes = ir_convert (r->b, IR_PACK, IR_I8, lanes);
      lanes->flags = IR_NSW;
    }
  unsigned bits = ir_bits (lanes->type);
  return X86_MACHINE (r, IR_I64,
                      X86_TEXT (r, "=r x:%s%s %%1, %%k0",
                                r->target->isa >= CPU_AVX2 ? "v" : "",
                                bits == 8    ? "pmovmskb"
                                : bits == 32 ? "movmskps"
                                             : "movmskpd"),
                      lanes);
}

/* Selection.  */

/* The comparison that MASK is, or null.  */
static const ir_node *
comparison_in (const ir_node *mask)
{
  if (mask->op == IR_TRUNC && mask_lanes (mask)->op == IR_SEXT)
    mask = ir_operand (mask_lanes (mask), 0);
  return ir_is_compare (mask->op) ? mask : NULL;
}

/* `minps' is a < b ? a : b to the letter, NaNs and zeros included.  */
static ir_node *
float_extreme (rewriter *r, const ir_node *select)
{
  const ir_node *test = comparison_in (ir_operand (select, 0));
  ir_node *if_true = ir_operand (select, 1),
          *if_false = ir_operand (select, 2);
  for (unsigned i = 0; test && test->op == IR_FLT && i < 2; i++)
    if (ir_operand (test, i) == if_true
        && ir_operand (test, 1 - i) == if_false)
      return x86_binary (r, select->type,
                         x86_mnemonic (r, i ? "max" : "min", select->type),
                         X86_NO_IMMEDIATE, if_true, if_false);
  return NULL;
}

ir_node *
x86_blend_by_mask (rewriter *r, unsigned bits, ir_node *mask, ir_node *if_true,
                   ir_node *if_false)
{
  if (ir_is_const (if_false, 0))
    return X86_MACHINE (
        r, if_true->type,
        X86_TEXT (r, "=v Yk v:vmovdqu%u %%2, %%0%%{%%1%%}%%{z%%}", bits), mask,
        if_true);
  return X86_MACHINE (r, if_true->type,
                      X86_TEXT (r,
                                "=v Yk vm v:vpblendm%c %%2, %%3, %%0%%{%%1%%}",
                                x86_letter (bits)),
                      mask, if_true, if_false);
}

/* mask ? s ± x * y : s.  For any other such sum, GCC's contraction saves as
   much as a mask would.  */
static ir_node *
masked_fma (rewriter *r, const ir_node *select)
{
  ir_node *work = ir_operand (select, 1), *sum = ir_operand (select, 2);
  unsigned side = work->op == IR_FADD && ir_operand (work, 1) == sum;
  ir_node *product = ir_operand (work, !side);
  if ((work->op != IR_FADD && work->op != IR_FSUB)
      || ir_operand (work, side) != sum || product->op != IR_FMUL)
    return NULL;
  const char *stem = work->op == IR_FADD ? "fmadd231" : "fnmadd231";
  return X86_MACHINE (r, select->type,
                      X86_TEXT (r, "=v Yk 0 v vm:v%s %%4, %%3, %%0%%{%%1%%}",
                                x86_mnemonic (r, stem, work->type)),
                      ir_operand (select, 0), sum, ir_operand (product, 0),
                      ir_operand (product, 1));
}

/* With AVX-512, most arithmetic can leave the lanes outside a mask alone.  */
static ir_node *
masked_arithmetic (rewriter *r, const ir_node *select)
{
  static const char *const stems[IR_OP_LIMIT]
      = { [IR_ADD] = "add",   [IR_SUB] = "sub",   [IR_SMIN] = "mins",
          [IR_SMAX] = "maxs", [IR_UMIN] = "minu", [IR_UMAX] = "maxu",
          [IR_FADD] = "add",  [IR_FSUB] = "sub",  [IR_FMUL] = "mul",
          [IR_FDIV] = "div" };
  const ir_node *work = ir_operand (select, 1);
  if (!stems[work->op] || !is_only_for (r, work, select))
    return NULL;
  ir_node *left = ir_operand (work, 0), *right = ir_operand (work, 1);
  if (r->job->may_contract && (left->op == IR_FMUL || right->op == IR_FMUL))
    return masked_fma (r, select);
  return X86_MACHINE (r, select->type,
                      X86_TEXT (r, "=v Yk 0 v vm:v%s %%4, %%3, %%0%%{%%1%%}",
                                x86_mnemonic (r, stems[work->op], work->type)),
                      ir_operand (select, 0), ir_operand (select, 2), left,
                      right);
}

static ir_node *
select_lanes (rewriter *r, const ir_node *select)
{
  ir_node *done = float_extreme (r, select), *mask = ir_operand (select, 0);
  ir_node *if_true = ir_operand (select, 1),
          *if_false = ir_operand (select, 2);
  unsigned bits = ir_bits (select->type);
  if (!done && has_mask_registers (r))
    done = masked_arithmetic (r, select);
  if (done)
    return done;
  if (has_mask_registers (r))
    return x86_blend_by_mask (r, bits, mask, if_true, if_false);
  if (r->target->isa < CPU_AVX2 || ir_is_const (if_true, 0)
      || ir_is_const (if_false, 0))
    return NULL;
  return X86_MACHINE (r, select->type,
                      X86_TEXT (r, "=x x xm x:v%s %%1, %%2, %%3, %%0",
                                bits < 32 ? "pblendvb" : "blendvps"),
                      mask_lanes (mask), if_true, if_false);
}

ir_node *
x86_select_mask (rewriter *r, ir_node *node)
{
  if (is_mask (node->type))
    return make_mask (r, node);
  ir_node *first = ir_operand (node, 0);
  switch (node->op)
    {
    case IR_SEXT:
      if (!has_mask_registers (r))
        return compare_into_lanes (r, node->type, first);
      return X86_MACHINE (r, node->type,
                          X86_TEXT (r, "=v k:vpmovm2%c %%1, %%0",
                                    x86_letter (ir_bits (node->type))),
                          first);
    case IR_RECAST:
      return has_mask_registers (r) ? NULL : move_mask (r, mask_lanes (first));
    case IR_SELECT:
      return select_lanes (r, node);
    default:
      return NULL;
    }
}
