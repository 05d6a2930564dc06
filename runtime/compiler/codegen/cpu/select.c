/* Choosing instructions for vectors that fit a register.
   SPDX-License-Identifier: GPL-3.0-or-later

     %m = flt f32x8 %a, %b
     %x = select f32x8 %m, %a, %b   =>   %x = machine f32x8 %a, %b
                                                  name="...:vminps %2, %1, %0"

   libgccjit can do arithmetic on vectors, and little else.  For the rest, each
   target has its own rules.  What is still left is done lane by lane, which
   suits any target; on aarch64 GCC forms the vector instruction again.  */

#include "codegen/cpu/select.h"

#include "codegen/cpu/cpu.h"
#include "codegen/legalise/expand.h"

enum
{
  /* No system has smaller pages.  */
  PAGE_BYTES = 4096
};

/* Ones for the lanes of TYPE.  */
static ir_int
all_lanes (ir_type type)
{
  return ((ir_int)1 << ir_lanes (type)) - 1;
}

ir_node *
make_mask_bits (ir_builder *b, ir_node *mask)
{
  return ir_binary_imm (b, IR_AND, make_recast (b, IR_I64, mask),
                        all_lanes (mask->type));
}

ir_node *
make_register (ir_builder *b, ir_type element, ir_node *value)
{
  return make_recast (
      b, vector_of_size (element, register_bytes (value->type)), value);
}

ir_node *
make_bit_select (ir_builder *b, ir_node *mask, ir_node *if_true,
                 ir_node *if_false)
{
  ir_node *taken
      = ir_binary (b, IR_AND, mask, make_bitcast (b, mask->type, if_true));
  ir_node *others = ir_not (b, mask);
  ir_node *left
      = ir_binary (b, IR_AND, others, make_bitcast (b, mask->type, if_false));
  return make_bitcast (b, if_true->type, ir_binary (b, IR_OR, taken, left));
}

/* Memory.  */

/* A vector shorter than a register moves as an integer.  */
static ir_node *
access_short (ir_builder *b, const ir_node *access)
{
  ir_type type = ir_access_type (access);
  if (ir_bytes (type) >= BLOCK_BYTES)
    return NULL;
  ir_type whole = ir_int_type (8 * ir_bytes (type));
  ir_node *pointer = ir_operand (access, 0);
  if (access->op == IR_LOAD)
    return make_recast (b, type, ir_load (b, whole, pointer));
  return ir_store (b, pointer, make_recast (b, whole, ir_operand (access, 1)));
}

/* Copies the ELEMENTs that have a one in BITS.  */
static void
copy_lanes (ir_builder *b, ir_type element, ir_node *to, ir_node *from,
            ir_node *bits)
{
  ir_builder some
      = in_arm (b, ir_if (b, ir_binary_imm (b, IR_NE, bits, 0)), 0);
  ir_node *loop = ir_while (&some);
  ir_node *left = ir_carried (loop, ir_add_carried (b->fn, loop, bits));
  ir_builder body = ir_at_end (b->fn, ir_body (loop));
  ir_node *offset = ir_binary_imm (
      &body, IR_MUL, ir_unary (&body, IR_CTZ, left), ir_bytes (element));
  ir_node *value
      = ir_load (&body, element, ir_binary (&body, IR_PTRADD, from, offset));
  ir_store (&body, ir_binary (&body, IR_PTRADD, to, offset), value);
  left = ir_binary (&body, IR_AND, left,
                    ir_binary_imm (&body, IR_SUB, left, 1));
  *ir_next (loop, 0) = left;
  ir_body (loop)->last->operands.items[0]
      = ir_binary_imm (&body, IR_NE, left, 0);
}

/* If one lane may be reached, so may all that are on its page.  Opens a branch
   on that holding for ACCESS, whose mask has BITS.  */
static ir_node *
if_all_in_reach (ir_builder *b, const ir_node *access, ir_node *bits)
{
  ir_node *in_page = ir_binary_imm (
      b, IR_AND, make_bitcast (b, IR_I64, ir_operand (access, 0)),
      PAGE_BYTES - 1);
  ir_node *fits = ir_binary_imm (
      b, IR_ULE, in_page, PAGE_BYTES - ir_bytes (ir_access_type (access)));
  return ir_if (
      b, ir_binary (b, IR_AND, fits, ir_binary_imm (b, IR_NE, bits, 0)));
}

static ir_node *
emulate_masked_load (ir_builder *b, const ir_node *load)
{
  ir_node *pointer = ir_operand (load, 0), *mask = ir_access_mask (load);
  ir_node *bits = make_mask_bits (b, mask),
          *zero = ir_const (b->fn, load->type, 0);
  ir_node *branch = if_all_in_reach (b, load, bits);

  ir_builder fast = in_arm (b, branch, 0), slow = in_arm (b, branch, 1);
  ir_node *whole
      = ir_select (&fast, mask, ir_load (&fast, load->type, pointer), zero);
  ir_node *buffer = ir_spill (&slow, zero);
  copy_lanes (&slow, ir_element (load->type), buffer, pointer, bits);
  return ir_merge (b->fn, branch, whole, ir_load (&slow, load->type, buffer));
}

/* Unless the store owns the other lanes, they are not even rewritten.  */
static ir_node *
emulate_masked_store (ir_builder *b, const ir_node *store)
{
  ir_node *pointer = ir_operand (store, 0), *value = ir_operand (store, 1);
  ir_node *bits = make_mask_bits (b, ir_access_mask (store));
  bool owns = store->flags & IR_OWNED;
  ir_node *branch = owns ? if_all_in_reach (b, store, bits)
                         : ir_if (b, ir_binary_imm (b, IR_EQ, bits,
                                                    all_lanes (value->type)));
  ir_builder fast = in_arm (b, branch, 0), slow = in_arm (b, branch, 1);
  ir_store (&fast, pointer,
            owns ? ir_select (&fast, ir_access_mask (store), value,
                              ir_load (&fast, value->type, pointer))
                 : value);
  copy_lanes (&slow, ir_element (value->type), pointer,
              ir_spill (&slow, value), bits);
  return branch;
}

static ir_node *
select_access (ir_builder *b, const ir_node *access)
{
  if (!ir_access_mask (access))
    return access_short (b, access);
  return access->op == IR_LOAD ? emulate_masked_load (b, access)
                               : emulate_masked_store (b, access);
}

/* Masks, as integers.  */

static ir_node *
gather_mask_bits (ir_builder *b, const ir_node *mask)
{
  ir_node *bits = ir_i64 (b, 0);
  for (unsigned lane = 0; lane < ir_lanes (mask->type); lane++)
    {
      ir_node *on = ir_resize (b, IR_SEXT, IR_I64,
                               make_lane (b, mask_lanes (mask), lane));
      bits = ir_binary (b, IR_OR, bits,
                        ir_binary_imm (b, IR_AND, on, 1 << lane));
    }
  return bits;
}

static ir_node *
select_any (rewriter *r, ir_node *mask)
{
  ir_builder *b = r->b;
  if (cpu_is_x86 (r->target))
    return ir_binary_imm (b, IR_NE, make_mask_bits (b, mask), 0);
  ir_node *lanes = mask_lanes (mask);
  ir_type whole = ir_int_type (8 * ir_bytes (lanes->type));
  return ir_binary_imm (b, IR_NE, make_recast (b, whole, lanes), 0);
}

static ir_node *
compare_lanewise (ir_builder *b, const ir_node *extension)
{
  ir_node *tests = make_lanewise (b, ir_operand (extension, 0));
  ir_node *lanes[BLOCK_BYTES];
  for (unsigned i = 0; i < tests->operands.count; i++)
    lanes[i] = ir_convert (b, IR_SEXT, extension->type, ir_operand (tests, i));
  return ir_emit (b, IR_BUILD, extension->type, tests->operands.count, lanes);
}

/* Moving lanes.  */

/* Lane I of the result is lane FIRST + I * STRIDE of NODE's operands, seen as
   lanes of NODE's element.  */
static ir_node *
strided_shuffle (ir_builder *b, const ir_node *node, unsigned first,
                 unsigned stride)
{
  ir_node *sources[MAX_REGISTER_BYTES];
  int picks[MAX_REGISTER_BYTES];
  ir_type type
      = vector_of_size (node->type, ir_bytes (ir_operand (node, 0)->type));
  for (unsigned i = 0; i < node->operands.count; i++)
    sources[i] = make_bitcast (b, type, ir_operand (node, i));
  for (unsigned i = 0; i < ir_lanes (node->type); i++)
    picks[i] = (int)(first + i * stride);
  return ir_shuffle (b, ir_lanes (node->type), picks, node->operands.count,
                     sources);
}

static ir_node *
shuffle_lanewise (ir_builder *b, const ir_node *shuffle)
{
  ir_node *lanes[MAX_REGISTER_BYTES];
  int width = (int)ir_lanes (ir_operand (shuffle, 0)->type);
  for (unsigned i = 0; i < ir_lanes (shuffle->type); i++)
    {
      int pick = shuffle->picks[i] < 0 ? 0 : shuffle->picks[i];
      lanes[i] = make_lane (b, ir_operand (shuffle, (unsigned)(pick / width)),
                            (unsigned)(pick % width));
    }
  return ir_emit (b, IR_BUILD, shuffle->type, ir_lanes (shuffle->type), lanes);
}

/* Whether libgccjit takes NODE, which gives a vector, as it is.  */
static bool
is_direct (const ir_node *node)
{
  static const bool direct[IR_OP_LIMIT] = {
    [IR_ADD] = true,  [IR_SUB] = true,  [IR_MUL] = true,    [IR_SDIV] = true,
    [IR_UDIV] = true, [IR_SREM] = true, [IR_UREM] = true,   [IR_AND] = true,
    [IR_OR] = true,   [IR_XOR] = true,  [IR_SHL] = true,    [IR_LSHR] = true,
    [IR_ASHR] = true, [IR_FADD] = true, [IR_FSUB] = true,   [IR_FMUL] = true,
    [IR_FDIV] = true, [IR_FNEG] = true, [IR_BITCAST] = true
  };
  return direct[node->op] || ir_ops[node->op].shape == IR_SHAPE_SPECIAL;
}

static ir_node *
select_portably (rewriter *r, ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *first = ir_operand (node, 0);
  switch (node->op)
    {
    case IR_LOAD:
    case IR_STORE:
      return select_access (b, node);
    case IR_ANY:
      return select_any (r, first);
    case IR_RECAST:
      return is_mask (first->type) && first->op == IR_TRUNC
                 ? gather_mask_bits (b, first)
                 : NULL;
    case IR_SELECT:
      return is_mask (first->type)
                 ? make_bit_select (b, mask_lanes (first),
                                    ir_operand (node, 1), ir_operand (node, 2))
                 : NULL;
    case IR_SEXT:
      return is_mask (first->type) ? compare_lanewise (b, node)
                                   : make_lanewise (b, node);
    case IR_EXTRACT:
      if (!ir_is_vector (node->type))
        return NULL;
      return node->imm ? strided_shuffle (b, node, (unsigned)node->imm, 1)
                       : make_recast (b, node->type, first);
    case IR_CONCAT:
    case IR_PACK:
      return strided_shuffle (b, node, 0,
                              ir_bits (first->type) / ir_bits (node->type));
    case IR_SHUFFLE:
      return shuffle_lanewise (b, node);
    default:
      return is_direct (node) ? NULL : make_lanewise (b, node);
    }
}

ir_node *
fuse_dot (rewriter *r, const ir_node *sum,
          ir_node *add_dot (rewriter *, ir_node *addend, const ir_node *dot))
{
  for (unsigned i = 0; i < 2; i++)
    if (ir_is_dot (ir_operand (sum, i)->op)
        && is_only_for (r, ir_operand (sum, i), sum))
      return add_dot (r, ir_operand (sum, !i), ir_operand (sum, i));
  return NULL;
}

static ir_node *
select_rule (rewriter *r, ir_node *node)
{
  if (node->blocks[0] || node->op == IR_YIELD || node->op >= IR_MACHINE)
    return NULL;
  bool has_vector = ir_is_vector (node->type);
  VEC_FOR_EACH (operand, node->operands)
    has_vector |= ir_is_vector ((*operand)->type);
  if (!has_vector)
    return expand_rule (r, node);
  /* Without mask registers, a mask has been taken care of by its users.  */
  if (is_mask (node->type) && r->target->isa != CPU_AVX512)
    return NULL;
  ir_node *chosen = cpu_is_x86 (r->target)       ? x86_select (r, node)
                    : r->target->isa == CPU_NEON ? neon_select (r, node)
                                                 : NULL;
  return chosen ? chosen : select_portably (r, node);
}

void
cpu_select (jit_job *job)
{
  rewrite_function (job, select_rule);
  hoist_legal (job->fn->body);
}
