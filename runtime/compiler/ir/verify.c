/* Checking that a function obeys ops.def.  Nothing about FN is taken for
   granted but that its pointers point at something.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ir/verify.h"

#include "abi/reason.h"
#include "abi/variant.h"
#include "ir/syntax.h"

typedef struct verifier
{
  const ir_function *fn;
  const ir_node **by_id; /* Each node met so far.  */
  bool *visible;         /* By id: whether the value can be used here.  */
  unsigned depth;
  bool in_parallel;
  const ir_node *culprit;
} verifier;

/* Each check returns null, or what is wrong.  */
#define REQUIRE(condition, cause)                                             \
  do                                                                          \
    if (!(condition))                                                         \
      return cause;                                                           \
  while (0)

#define CHECK(check)                                                          \
  do                                                                          \
    {                                                                         \
      const char *cause_ = check;                                             \
      REQUIRE (!cause_, cause_);                                              \
    }                                                                         \
  while (0)

static const char wrong_count[] = "has the wrong number of operands";
static const char wrong_operand[] = "has an operand of the wrong type";
static const char wrong_type[] = "has the wrong type";

static const char *check_block (verifier *, const ir_block *,
                                const ir_node *owner);

static bool
is_value_type (ir_type type)
{
  ir_type element = ir_element (type);
  unsigned lanes = ir_lanes (type);
  if (element == IR_VOID || element >= IR_SCALAR_COUNT)
    return false;
  return lanes == 1
         || (lanes <= IR_MAX_LANES && !(lanes & (lanes - 1))
             && ir_bits (type) <= 64);
}

static ir_type
operand_type (const ir_node *node, unsigned index)
{
  return ir_operand (node, index)->type;
}

/* The type of a mask for TYPE.  */
static ir_type
mask_type (ir_type type)
{
  return ir_vector (IR_BOOL, ir_lanes (type));
}

/* That NODE has type RESULT and COUNT operands, of TYPES.  */
static const char *
check_types (const ir_node *node, ir_type result, unsigned count,
             const ir_type *types)
{
  REQUIRE (node->operands.count == count, wrong_count);
  for (unsigned i = 0; i < count; i++)
    REQUIRE (operand_type (node, i) == types[i], wrong_operand);
  return node->type == result ? NULL : wrong_type;
}

#define SIGNATURE(node, result, ...)                                          \
  check_types (node, result,                                                  \
               sizeof ((ir_type[]){ __VA_ARGS__ }) / sizeof (ir_type),        \
               (ir_type[]){ __VA_ARGS__ })

static bool
can_convert (ir_op op, ir_type from, ir_type to)
{
  bool from_bool = ir_element (from) == IR_BOOL;
  bool to_bool = ir_element (to) == IR_BOOL;
  if (op == IR_BITCAST)
    return !from_bool && !to_bool && ir_bytes (from) == ir_bytes (to);
  if (ir_lanes (from) != ir_lanes (to))
    return false;
  switch (op)
    {
    case IR_SEXT:
    case IR_ZEXT:
      return (from_bool || ir_is_int (from)) && ir_is_int (to)
             && ir_bits (from) < ir_bits (to);
    case IR_TRUNC:
      return ir_is_int (from) && (to_bool || ir_is_int (to))
             && ir_bits (from) > ir_bits (to);
    case IR_TO_BFLOAT:
      return from == IR_F32 && to == IR_I16;
    case IR_SITOF:
    case IR_UITOF:
    case IR_FROM_HALF:
      return ir_is_int (from) && ir_is_float (to);
    case IR_FTOSI:
    case IR_FTOUI:
    case IR_TO_HALF:
      return ir_is_float (from) && ir_is_int (to);
    default:
      return ir_is_float (from) && ir_is_float (to) && from != to;
    }
}

/* An op whose shape says it all.  */
static const char *
check_regular (const ir_node *node)
{
  REQUIRE (node->operands.count > 0, wrong_count);
  ir_type type = operand_type (node, 0);
  bool is_int = ir_is_int (type), is_float = ir_is_float (type);
  switch (ir_ops[node->op].shape)
    {
    case IR_SHAPE_INT_UNARY:
      return is_int ? SIGNATURE (node, type, type) : wrong_operand;
    case IR_SHAPE_INT_BINARY:
      if (node->op == IR_SMULH || node->op == IR_UMULH)
        is_int &= type != IR_I128;
      if (ir_is_dot (node->op))
        is_int = ir_element (type) == IR_I32;
      return is_int ? SIGNATURE (node, type, type, type) : wrong_operand;
    case IR_SHAPE_BITWISE:
      REQUIRE (is_int || ir_element (type) == IR_BOOL, wrong_operand);
      return SIGNATURE (node, type, type, type);
    case IR_SHAPE_INT_COMPARE:
      REQUIRE (is_int || ir_element (type) == IR_PTR, wrong_operand);
      return SIGNATURE (node, mask_type (type), type, type);
    case IR_SHAPE_FLOAT_UNARY:
      return is_float ? SIGNATURE (node, type, type) : wrong_operand;
    case IR_SHAPE_FLOAT_BINARY:
      return is_float ? SIGNATURE (node, type, type, type) : wrong_operand;
    case IR_SHAPE_FLOAT_TERNARY:
      REQUIRE (is_float, wrong_operand);
      return SIGNATURE (node, type, type, type, type);
    case IR_SHAPE_FLOAT_COMPARE:
      REQUIRE (is_float, wrong_operand);
      return SIGNATURE (node, mask_type (type), type, type);
    case IR_SHAPE_FLOAT_DOT:
      REQUIRE (ir_element (type) == IR_I32, wrong_operand);
      return SIGNATURE (node, ir_vector (IR_F32, ir_lanes (type)), type, type);
    case IR_SHAPE_CONVERT:
      REQUIRE (node->operands.count == 1, wrong_count);
      REQUIRE (can_convert (node->op, type, node->type),
               "cannot convert between these types");
      break;
    case IR_SHAPE_LEAF:
    case IR_SHAPE_SPECIAL:
      break;
    }
  return NULL;
}

static const char *
check_access (const ir_node *node)
{
  bool indexed = node->op == IR_GATHER || node->op == IR_SCATTER;
  bool writes = node->op == IR_STORE || node->op == IR_SCATTER;
  unsigned unmasked = 1 + indexed + writes;
  REQUIRE (node->operands.count - unmasked <= 1, wrong_count);
  REQUIRE (writes == (node->type == IR_VOID), wrong_type);
  REQUIRE (operand_type (node, 0) == IR_PTR, wrong_operand);

  ir_type type = ir_access_type (node);
  const ir_node *mask = ir_access_mask (node);
  REQUIRE (type == IR_BOOL || ir_element (type) != IR_BOOL, "moves a mask");
  REQUIRE (!mask || mask->type == mask_type (type), "has the wrong mask");
  if (!indexed)
    return NULL;
  ir_type offsets = operand_type (node, 1);
  REQUIRE (ir_is_vector (type), wrong_type);
  REQUIRE (offsets == ir_vector (IR_I32, ir_lanes (type))
               || offsets == ir_vector (IR_I64, ir_lanes (type)),
           wrong_operand);
  return node->imm && node->imm == (int64_t)node->imm ? NULL : "has no scale";
}

static bool
can_pass (const ir_node *call, ir_type type)
{
  return (ir_is_float (type) || ir_bits (type) >= 32)
         && (!ir_is_vector (type) || call->flags & IR_LIBM);
}

static const char *
check_call (const ir_node *node)
{
  REQUIRE (node->operands.count > 0, wrong_count);
  REQUIRE (operand_type (node, 0) == IR_PTR, wrong_operand);
  VEC_FOR_EACH (operand, node->operands)
    REQUIRE (can_pass (node, (*operand)->type), wrong_operand);
  REQUIRE (node->name || !(node->flags & (IR_LIBM | IR_LIBC)), "has no name");
  REQUIRE (!(node->flags & IR_ARGMEM) || node->operands.count <= 64,
           wrong_count);
  REQUIRE (node->type == IR_VOID || can_pass (node, node->type), wrong_type);
  return NULL;
}

/* An op that moves lanes about.  */
static const char *
check_lanes (const ir_node *node)
{
  REQUIRE (node->operands.count > 0, wrong_count);
  ir_type part = operand_type (node, 0);
  VEC_FOR_EACH (operand, node->operands)
    REQUIRE ((*operand)->type == part, wrong_operand);
  REQUIRE (ir_element (part) == ir_element (node->type), wrong_type);
  bool takes_scalars = node->op == IR_SPLAT || node->op == IR_BUILD;
  REQUIRE (takes_scalars != ir_is_vector (part), wrong_operand);
  REQUIRE (ir_is_vector (node->type) || node->op == IR_EXTRACT, wrong_type);

  ir_int lanes = ir_lanes (node->type);
  ir_int given = (ir_int)ir_lanes (part) * node->operands.count;
  if (node->op == IR_BUILD || node->op == IR_CONCAT)
    return given == lanes ? NULL : wrong_count;
  if (node->op != IR_SHUFFLE)
    REQUIRE (node->operands.count == 1, wrong_count);
  if (node->op == IR_EXTRACT)
    REQUIRE (node->imm >= 0 && node->imm <= given - lanes,
             "takes lanes that are not there");
  for (unsigned i = 0; node->op == IR_SHUFFLE && i < lanes; i++)
    REQUIRE (node->picks && node->picks[i] < given,
             "picks a lane that is not there");
  return NULL;
}

/* That VALUES, but for the first SKIPPED, are typed as CONTROL's results.  */
static bool
matches_results (const ir_nodes *values, unsigned skipped,
                 const ir_node *control)
{
  if (values->count != skipped + control->results.count)
    return false;
  for (unsigned i = 0; i < control->results.count; i++)
    if (values->items[skipped + i]->type != control->results.items[i]->type)
      return false;
  return true;
}

static const char *
check_loop (const ir_node *loop)
{
  unsigned counters = loop->op == IR_FOR;
  REQUIRE (loop->type == IR_VOID, wrong_type);
  REQUIRE (matches_results (&loop->operands, 2 * counters, loop),
           "has initial values that do not match its results");
  REQUIRE (matches_results (&ir_body (loop)->args, counters, loop),
           "has arguments that do not match its results");
  if (!counters)
    return NULL;
  REQUIRE (ir_lower (loop)->type == IR_I64 && ir_upper (loop)->type == IR_I64
               && ir_counter (loop)->type == IR_I64,
           "does not count in i64");
  return loop->imm > 0 && loop->imm <= INT64_MAX ? NULL : "has a bad step";
}

static const char *
check_yield (const ir_node *yield)
{
  const ir_node *owner = yield->block->owner;
  REQUIRE (!yield->next, "is not the last of its block");
  if (!owner)
    return check_types (yield, IR_VOID, 0, NULL);
  REQUIRE (yield->type == IR_VOID, wrong_type);
  REQUIRE (matches_results (&yield->operands, ir_is_loop (owner), owner),
           "does not match the results");
  REQUIRE (!ir_is_loop (owner) || operand_type (yield, 0) == IR_BOOL,
           "does not say whether to go on");
  return NULL;
}

static const char *
check_parallel (const ir_node *node)
{
  const ir_nodes *args = &ir_body (node)->args;
  ir_type number = node->op == IR_LAUNCH ? IR_I32 : IR_I64;
  REQUIRE (args->count == 2 && args->items[0]->type == number
               && args->items[1]->type == number,
           node->op == IR_LAUNCH ? "needs a block and a thread"
                                 : "needs a chunk and a worker");
  REQUIRE (node->op != IR_LAUNCH
               || (node->imm > 0 && node->imm <= 1024 && node->imm % 32 == 0),
           "has a bad number of threads");
  REQUIRE (node->results.count == 0, "has results");
  return SIGNATURE (node, IR_VOID, IR_I64);
}

static const char *
check_frame (const ir_node *node)
{
  bool is_input = node->op == IR_INPUT;
  REQUIRE (!node->block->owner, "is not in the function's body");
  REQUIRE (node->operands.count == !is_input, wrong_count);
  REQUIRE (is_input == (node->type != IR_VOID), wrong_type);
  REQUIRE (!ir_is_vector (is_input ? node->type : operand_type (node, 0)),
           "moves a vector");
  return NULL;
}

static const char *
check_checkpoint (const ir_node *node)
{
  REQUIRE (node->type == IR_VOID, wrong_type);
  REQUIRE (node->operands.count % 2 == 0, wrong_count);
  for (unsigned i = 1; i < node->operands.count; i += 2)
    REQUIRE (ir_operand (node, i)->op == IR_CONST
                 && ir_operand (node, i)->imm >= 0,
             "names no slot");
  return NULL;
}

static const char *
check_assume (const ir_node *node)
{
  ir_type type = node->type;
  CHECK (SIGNATURE (node, type, type, type, type));
  REQUIRE (ir_operand (node, 1)->op == IR_CONST
               && ir_operand (node, 2)->op == IR_CONST,
           "has a bound that is not constant");
  return ir_is_int (type) ? NULL : wrong_type;
}

static const char *
check_atomic (const ir_node *node)
{
  ir_type type = node->type;
  REQUIRE (type != IR_BOOL && !ir_is_vector (type), wrong_type);
  if (node->imm == IR_LOAD)
    return SIGNATURE (node, type, IR_PTR);
  return node->imm == IR_EQ ? SIGNATURE (node, type, IR_PTR, type, type)
                            : SIGNATURE (node, type, IR_PTR, type);
}

static const char *
check_service (const ir_node *node)
{
  ir_type type = node->type;
  VEC_FOR_EACH (operand, node->operands)
    REQUIRE (ir_bits ((*operand)->type) == 64, wrong_operand);
  return type == IR_I64 ? NULL : wrong_type;
}

/* An op that only a back end makes.  */
static const char *
check_lowered (const ir_node *node)
{
  REQUIRE ((node->type == IR_VOID) == (node->op == IR_MACHINE_STORE),
           wrong_type);
  if (node->op == IR_RECAST)
    return node->operands.count == 1 ? NULL : wrong_count;
  if (node->op == IR_PACK)
    {
      ir_type part
          = ir_vector (node->operands.count ? operand_type (node, 0) : IR_VOID,
                       ir_lanes (node->type));
      REQUIRE (can_convert (IR_TRUNC, part, node->type), wrong_operand);
      return node->operands.count * ir_lanes (operand_type (node, 0))
                     == ir_lanes (part)
                 ? NULL
                 : wrong_count;
    }
  REQUIRE (node->name || node->op == IR_PARAMETER, "has no name");
  return node->op >= IR_MACHINE ? NULL : check_types (node, IR_PTR, 0, NULL);
}

static const char *
check_special (const ir_node *node)
{
  ir_type type = node->type;
  switch (node->op)
    {
    case IR_INPUT:
    case IR_OUTPUT:
      return check_frame (node);
    case IR_CHECKPOINT:
      return check_checkpoint (node);
    case IR_IF:
      REQUIRE (!node->blocks[0]->args.count && !node->blocks[1]->args.count,
               "has arguments");
      return SIGNATURE (node, IR_VOID, IR_BOOL);
    case IR_FOR:
    case IR_WHILE:
      return check_loop (node);
    case IR_YIELD:
      return check_yield (node);
    case IR_SELECT:
      return SIGNATURE (node, type, IR_BOOL, type, type)
                 ? SIGNATURE (node, type, mask_type (type), type, type)
                 : NULL;
    case IR_ASSUME:
      return check_assume (node);
    case IR_PTRADD:
      REQUIRE (ir_element (type) == IR_PTR, wrong_type);
      return SIGNATURE (node, type, type, ir_vector (IR_I64, ir_lanes (type)));
    case IR_LOAD:
    case IR_STORE:
    case IR_GATHER:
    case IR_SCATTER:
      return check_access (node);
    case IR_SPECULATIVE_LOAD:
      REQUIRE (type != IR_VOID && !ir_is_vector (type), wrong_type);
      return SIGNATURE (node, type, IR_PTR, IR_BOOL);
    case IR_SCRATCH:
      REQUIRE (node->imm >= 0 && node->imm < DAVIT_SCRATCH_BUFFERS,
               "names no buffer");
      return SIGNATURE (node, IR_PTR, IR_I64);
    case IR_MULTIPLY_TILES:
      return SIGNATURE (node, IR_I64, IR_PTR, IR_PTR, IR_I64, IR_PTR, IR_I64);
    case IR_APART:
      return SIGNATURE (node, IR_BOOL, IR_PTR, IR_I64);
    case IR_LOCAL:
      return SIGNATURE (node, IR_PTR, IR_I64);
    case IR_CALL:
      return check_call (node);
    case IR_ANY:
      REQUIRE (node->operands.count == 1, wrong_count);
      return SIGNATURE (node, IR_BOOL, mask_type (operand_type (node, 0)));
    case IR_ATOMIC:
      return check_atomic (node);
    case IR_SERVICE:
      return check_service (node);
    case IR_SHARED:
      return check_types (node, IR_PTR, 0, NULL);
    case IR_CHECKED:
      return SIGNATURE (node, type, type, mask_type (type), IR_PTR);
    case IR_BARRIER:
    case IR_LEAVE:
    case IR_SET_ERRNO:
      return check_types (node, IR_VOID, 0, NULL);
    case IR_RERUN:
      REQUIRE (node->operands.count, wrong_count);
      REQUIRE (operand_type (node, 0) == IR_I64, wrong_operand);
      return type == IR_VOID ? NULL : wrong_type;
    case IR_MMA:
      REQUIRE (node->operands.count == 3, wrong_count);
      return operand_type (node, 2) == type ? NULL : wrong_type;
    case IR_EXCHANGE:
      return SIGNATURE (node, type, type, IR_I32);
    case IR_PARALLEL:
    case IR_LAUNCH:
      return check_parallel (node);
    case IR_THREADS:
    case IR_GRAIN:
    case IR_TRACE:
      return check_types (node, IR_I64, 0, NULL);
    case IR_LIBM_BASE:
    case IR_ERRNO_ADDRESS:
      return check_types (node, IR_PTR, 0, NULL);
    case IR_GUARD:
      REQUIRE (node->imm > 0 && node->imm <= INT32_MAX, "has no reason");
      return check_types (node, IR_VOID, 1, (ir_type[]){ IR_BOOL });
    case IR_DECLINE:
    case IR_NOTE:
      REQUIRE (node->imm > 0 && node->imm <= INT32_MAX, "has no reason");
      return check_types (node, IR_VOID, 0, NULL);
    default:
      return node->op >= IR_PARAMETER ? check_lowered (node)
                                      : check_lanes (node);
    }
}

static unsigned
allowed_flags (ir_op op)
{
  static const unsigned flags[IR_OP_LIMIT] = {
    [IR_ADD] = IR_NSW | IR_NUW,
    [IR_SUB] = IR_NSW | IR_NUW,
    [IR_MUL] = IR_NSW | IR_NUW,
    [IR_SHL] = IR_NSW | IR_NUW,
    [IR_TRUNC] = IR_NSW | IR_NUW,
    [IR_PACK] = IR_NSW | IR_NUW,
    [IR_INPUT] = IR_RESTRICT | IR_OBJECT | IR_READONLY | IR_PRIVATE,
    [IR_LOAD] = IR_HINTED | IR_PRIVATE | IR_READONLY | IR_UNALIGNED,
    [IR_SPECULATIVE_LOAD] = IR_HINTED,
    [IR_STORE] = IR_PRIVATE | IR_UNALIGNED | IR_OWNED,
    [IR_SCATTER] = IR_PRIVATE,
    [IR_CALL] = IR_CONST_CALL | IR_LIBM | IR_FATAL | IR_VARIADIC | IR_MESSAGE
                | IR_ARGMEM | IR_PROBE | IR_LIFTED | IR_UNSEEN | IR_LIBC
                | IR_ORDERED | IR_BOUNDED,
    [IR_ATOMIC] = IR_UNORDERED,
    [IR_FOR]
    = IR_INDEPENDENT | IR_PARALLEL_SAFE | IR_RARE | IR_UNROLLED | IR_STRIPS,
    [IR_WHILE] = IR_INDEPENDENT | IR_RARE,
    [IR_IF] = IR_RARE | IR_VERSIONED,
  };
  return flags[op] | (ir_may_raise (op) ? IR_RAISES : 0)
         | (ir_may_be_relaxed (op) ? IR_RELAXED : 0)
         | (op == IR_SQRT || op == IR_CALL ? IR_ERRNO : 0);
}

static const char *
check_operand (const verifier *v, const ir_node *operand)
{
  REQUIRE (operand, "has a null operand");
  REQUIRE (is_value_type (operand->type), "uses something with no value");
  if (operand->op == IR_CONST || operand->op == IR_UNDEF)
    return operand->imm == ir_wrap (operand->type, operand->imm)
               ? NULL
               : "uses a constant that does not fit its type";
  REQUIRE (operand->id < v->fn->id_limit && v->by_id[operand->id] == operand
               && v->visible[operand->id],
           "uses a value that does not dominate it");
  return NULL;
}

static const char *
meet (verifier *v, const ir_node *node)
{
  REQUIRE (node->id < v->fn->id_limit && !v->by_id[node->id],
           "has an id that is not its own");
  v->by_id[node->id] = node;
  return NULL;
}

/* Meets the arguments of BLOCK, or else the results of CONTROL.  */
static const char *
meet_leaves (verifier *v, const ir_block *block, const ir_node *control)
{
  const ir_nodes *leaves = block ? &block->args : &control->results;
  for (unsigned i = 0; i < leaves->count; i++)
    {
      const ir_node *leaf = leaves->items[i];
      REQUIRE (leaf->imm == i && is_value_type (leaf->type)
                   && (block
                           ? leaf->op == IR_ARG && leaf->block == block
                           : leaf->op == IR_RESULT && leaf->owner == control),
               "has a malformed argument or result");
      CHECK (meet (v, leaf));
    }
  return NULL;
}

static void
show (verifier *v, const ir_nodes *values, bool visible)
{
  VEC_FOR_EACH (value, *values)
    v->visible[(*value)->id] = visible;
}

/* What holds whatever the op is.  */
static const char *
check_form (verifier *v, const ir_node *node)
{
  const ir_op_info *info = &ir_ops[node->op];
  REQUIRE (info->name && info->shape != IR_SHAPE_LEAF,
           "cannot stand in a block");
  CHECK (meet (v, node));
  REQUIRE (node->type == IR_VOID || is_value_type (node->type), wrong_type);
  REQUIRE (!(node->flags & ~allowed_flags (node->op)),
           "has a flag that is not for it");
  REQUIRE (!node->blocks[0] == !(info->traits & IR_CONTROL)
               && !node->blocks[1] == (node->op != IR_IF),
           "has the wrong blocks");
  REQUIRE (node->blocks[0] || !node->results.count, "has results");
  VEC_FOR_EACH (operand, node->operands)
    CHECK (check_operand (v, *operand));
  if (node->op == IR_INPUT || node->op == IR_OUTPUT || node->flags & IR_HINTED)
    REQUIRE (node->imm >= 0 && node->imm < IR_MAX_SLOTS, "names no slot");
  if (ir_is_concurrent (node) || node->op == IR_SCRATCH
      || (node->op == IR_DECLINE && node->imm != DAVIT_REASON_GPU_LIBM)
      || node->op == IR_SERVICE)
    REQUIRE (!v->in_parallel, "is inside `parallel'");
  return meet_leaves (v, NULL, node);
}

static const char *
check_node (verifier *v, const ir_node *node)
{
  CHECK (check_form (v, node));
  CHECK (ir_ops[node->op].shape == IR_SHAPE_SPECIAL ? check_special (node)
                                                    : check_regular (node));
  bool in_parallel = v->in_parallel;
  v->in_parallel |= ir_is_concurrent (node);
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    CHECK (check_block (v, node->blocks[i], node));
  v->in_parallel = in_parallel;
  v->visible[node->id] = true;
  show (v, &node->results, true);
  return NULL;
}

static const char *
check_block (verifier *v, const ir_block *block, const ir_node *owner)
{
  v->culprit = owner;
  REQUIRE (++v->depth <= IR_MAX_DEPTH, "is nested too deeply");
  REQUIRE (block->owner == owner, "has a block of another's");
  REQUIRE (block->last && block->last->op == IR_YIELD,
           "has a block that does not end with a yield");
  CHECK (meet_leaves (v, block, NULL));
  show (v, &block->args, true);

  const ir_node *previous = NULL;
  IR_FOR_EACH_NODE (node, block)
    {
      v->culprit = node;
      REQUIRE (node->block == block && node->prev == previous,
               "is not linked into its block");
      CHECK (check_node (v, node));
      previous = node;
    }
  REQUIRE (previous == block->last, "is not linked to the end of its block");

  show (v, &block->args, false);
  IR_FOR_EACH_NODE (node, block)
    {
      v->visible[node->id] = false;
      show (v, &node->results, false);
    }
  v->depth--;
  return NULL;
}

/* NODE in words, as "add i32 (i32, i64) `sum' at a.c:3".  */
static const char *
describe (arena *memory, const ir_node *node)
{
  const char *text = ir_ops[node->op].name ? ir_ops[node->op].name : "a node";
  if (node->type != IR_VOID)
    text = arena_printf (memory, "%s %s", text,
                         ir_type_name (memory, node->type));
  unsigned shown = node->operands.count < 8 ? node->operands.count : 8;
  for (unsigned i = 0; i < shown; i++)
    text = arena_printf (memory, "%s%s%s%s", text, i ? ", " : " (",
                         ir_operand (node, i)
                             ? ir_type_name (memory, operand_type (node, i))
                             : "null",
                         i + 1 == shown ? ")" : "");
  if (node->name)
    text = arena_printf (memory, "%s `%s'", text, node->name);
  if (node->location.file)
    text = arena_printf (memory, "%s at %s:%u", text, node->location.file,
                         node->location.line);
  return text;
}

const char *
ir_verify (const ir_function *fn)
{
  arena *scratch = arena_new ();
  verifier v = { .fn = fn,
                 .by_id = ARENA_ARRAY (scratch, const ir_node *, fn->id_limit),
                 .visible = ARENA_ARRAY (scratch, bool, fn->id_limit) };
  const char *cause = fn->body->args.count ? "has arguments"
                                           : check_block (&v, fn->body, NULL);
  arena_free (scratch);
  if (!cause)
    return NULL;
  return arena_printf (
      fn->arena, "%s %s",
      v.culprit ? describe (fn->arena, v.culprit) : "the function", cause);
}
