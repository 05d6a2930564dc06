/* Choosing NEON instructions where GCC does not find them in lanewise code:
   wherever lanes move or change their width.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/cpu/select.h"

/* How the assembler spells lanes of BITS in a whole register, or a HALF.  */
static const char *
arrangement (unsigned bits, bool half)
{
  static const char *const names[][2]
      = { { "16b", "8b" }, { "8h", "4h" }, { "4s", "2s" }, { "2d", "1d" } };
  return names[ir_int_type (bits) - IR_I8][half];
}

/* MNEMONIC on whole registers of TYPE's lanes.  RIGHT may be null.  */
static ir_node *
instruction (ir_builder *b, ir_type type, const char *mnemonic, ir_node *left,
             ir_node *right)
{
  const char *lanes = arrangement (ir_bits (type), false);
  ir_node *node = ir_emit (b, IR_MACHINE, type, right ? 2 : 1,
                           (ir_node *[]){ left, right });
  node->name = arena_printf (b->fn->arena,
                             right ? "=w w w:%s %%0.%s, %%1.%s, %%2.%s"
                                   : "=w w:%s %%0.%s, %%1.%s",
                             mnemonic, lanes, lanes, lanes);
  return node;
}

/* VALUE with ELEMENTs of twice or half the width.  */
static ir_node *
resize (ir_builder *b, ir_type element, const char *mnemonic, ir_node *value)
{
  unsigned from = ir_bits (value->type), to = ir_bits (element);
  ir_node *node = ir_convert (b, IR_MACHINE, element, value);
  node->name = arena_printf (b->fn->arena, "=w w:%s %%0.%s, %%1.%s", mnemonic,
                             arrangement (to, to < from),
                             arrangement (from, from < to));
  return node;
}

static ir_node *
extend (ir_builder *b, const ir_node *node)
{
  ir_node *value = ir_operand (node, 0);
  value = resize (b, ir_int_type (2 * ir_bits (value->type)),
                  node->op == IR_SEXT ? "sxtl" : "uxtl", value);
  return ir_resize (b, node->op, node->type, value);
}

/* Halves the width, and leaves the rest to another `pack'.  */
static ir_node *
pack (ir_builder *b, const ir_node *node)
{
  ir_node *parts[8], *first = ir_operand (node, 0);
  ir_type half = ir_int_type (ir_bits (first->type) / 2);
  unsigned count = node->operands.count / 2;
  for (unsigned i = 0; i < count; i++)
    parts[i]
        = instruction (b, vector_of_size (half, BLOCK_BYTES), "uzp1",
                       ir_operand (node, 2 * i), ir_operand (node, 2 * i + 1));
  if (!count)
    parts[count++] = resize (b, half, "xtn", first);
  return half == ir_element (node->type)
             ? parts[0]
             : ir_emit (b, IR_PACK, node->type, count, parts);
}

/* Looks bytes up in each source in turn.  `tbx' keeps those whose index is out
   of range.  */
static ir_node *
shuffle (ir_builder *b, const ir_node *node)
{
  unsigned size = ir_bytes (ir_element (node->type));
  unsigned width = ir_lanes (ir_operand (node, 0)->type);
  ir_node *result = NULL;
  for (unsigned source = 0; source < node->operands.count; source++)
    {
      int bytes[BLOCK_BYTES] = { 0 };
      for (unsigned i = 0; i < ir_bytes (node->type); i++)
        {
          unsigned lane = (unsigned)node->picks[i / size] - source * width;
          bytes[i] = lane < width ? (int)(lane * size + i % size) : -1;
        }
      ir_node *table
          = make_constants (b, ir_vector (IR_I8, BLOCK_BYTES), bytes);
      result = ir_emit (
          b, IR_MACHINE, node->type, source ? 3 : 2,
          (ir_node *[]){ ir_operand (node, source), table, result });
      result->name = source ? "=w w w 0:tbx %0.16b, {%1.16b}, %2.16b"
                            : "=w w w:tbl %0.16b, {%1.16b}, %2.16b";
    }
  return result;
}

static ir_node *
add_dot (rewriter *r, ir_node *sum, const ir_node *dot)
{
  ir_node *node = IR_EMIT (r->b, IR_MACHINE, dot->type, sum,
                           ir_operand (dot, 0), ir_operand (dot, 1));
  node->name = dot->op == IR_SDOT4 ? "=w 0 w w:sdot %0.4s, %2.16b, %3.16b"
                                   : "=w 0 w w:udot %0.4s, %2.16b, %3.16b";
  return node;
}

ir_node *
neon_select (rewriter *r, ir_node *node)
{
  ir_node *first = ir_operand (node, 0);
  switch (node->op)
    {
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
      return instruction (r->b, node->type, ir_ops[node->op].name, first,
                          ir_operand (node, 1));
    case IR_SDOT4:
    case IR_UDOT4:
      return add_dot (r, ir_const (r->b->fn, node->type, 0), node);
    case IR_ADD:
      return fuse_dot (r, node, add_dot);
    case IR_ABS:
      return instruction (r->b, node->type, "abs", first, NULL);
    case IR_SEXT:
    case IR_ZEXT:
      return is_mask (first->type) ? NULL : extend (r->b, node);
    case IR_FCONVERT:
      return resize (r->b, node->type,
                     ir_bits (node->type) == 64 ? "fcvtl" : "fcvtn", first);
    case IR_PACK:
      return pack (r->b, node);
    case IR_SHUFFLE:
      return shuffle (r->b, node);
    default:
      return NULL;
    }
}
