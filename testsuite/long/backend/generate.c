/* Making cases.  Each is a loop over a few rounds of inputs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "cases.h"
#include "ir/verify.h"

enum
{
  ROUNDS = 6,
  LANE_COUNTS = 9, /* From 1 to MAX_LANES.  */
  /* No load starts further into a pool, but for one at its very end.  */
  POOL_ELEMENTS = 2048
};

static uint64_t
random_bits (random_state *state)
{
  uint64_t bits = state->bits += 0x9e3779b97f4a7c15u;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93u;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93u;
  return bits ^ bits >> 32;
}

unsigned
random_below (random_state *state, unsigned limit)
{
  return (unsigned)(random_bits (state) % limit);
}

static ir_int
random_integer (random_state *state, unsigned width)
{
  ir_uint bits = (ir_uint)random_bits (state) << 64;
  bits |= random_bits (state);
  ir_uint power = (ir_uint)1 << random_below (state, width);
  ir_uint near = bits % 3 - 1;
  ir_uint choices[] = { bits,
                        bits,
                        bits & (power - 1),
                        -(bits & (power - 1)),
                        power + near,
                        near,
                        ((ir_uint)1 << (width - 1)) + near };
  return (ir_int)choices[random_below (state, 7)];
}

static ir_int
random_float (random_state *state, ir_type type)
{
  static const long double edges[]
      = { 0,          0,       0.5,      1,        1.5,     2.5,
          INFINITY,   NAN,     0x1p-24L, 0x1p-14L, 65520,   0x1p-140L,
          0x1p-1060L, 0x1p23L, 0x1p31L,  0x1p32L,  0x1p52L, 0x1p63L };
  long double whole = (long double)(int64_t)random_integer (state, 64);
  long double edge = edges[random_below (state, sizeof edges / sizeof *edges)];
  long double choices[] = { edge, edge, whole, fmodl (whole, 1024) / 4,
                            ldexpl ((long double)random_bits (state),
                                    -(int)random_below (state, 90)) };
  unsigned choice = random_below (state, 5);
  long double value
      = random_below (state, 3) ? choices[choice] : -choices[choice];
  /* The neighbour below, of a number that has an ordinary one.  */
  bool nudged = choice == 0 && type != IR_FLONG && edge > 0x1p-20L;
  return float_to_bits (type, value) - nudged;
}

ir_int
random_value (random_state *state, ir_type type)
{
  type = ir_element (type);
  return ir_is_float (type)
             ? random_float (state, type)
             : ir_wrap (type, random_integer (state, ir_bits (type)));
}

/* The forms of an op: the elements that it gives and takes.  */

typedef struct form
{
  ir_op op;
  ir_type type, from;
} form;

static VEC (form) forms;

static unsigned
arity (ir_op op)
{
  switch (ir_ops[op].shape)
    {
    case IR_SHAPE_INT_UNARY:
    case IR_SHAPE_FLOAT_UNARY:
    case IR_SHAPE_CONVERT:
      return 1;
    case IR_SHAPE_FLOAT_TERNARY:
      return 3;
    default:
      return 2;
    }
}

static bool
is_valid (form f)
{
  if (ir_ops[f.op].shape == IR_SHAPE_SPECIAL)
    {
      bool in_memory = ir_ops[f.op].traits & (IR_READS | IR_WRITES);
      return f.type == f.from && !(in_memory && f.type == IR_BOOL)
             && (f.op != IR_ANY || f.type == IR_BOOL)
             && (f.op != IR_PTRADD || f.type == IR_PTR);
    }
  if (f.op == IR_BITCAST)
    return f.type != IR_BOOL && f.from != IR_BOOL;
  arena *memory = arena_new ();
  ir_function *probe = ir_function_new (memory, "probe");
  ir_builder b = ir_at_end (probe, probe->body);
  ir_node *x = ir_undef (probe, f.from);
  ir_emit (&b, f.op, f.type, arity (f.op), (ir_node *[]){ x, x, x });
  ir_emit (&b, IR_YIELD, IR_VOID, 0, NULL);
  bool valid = !ir_verify (probe);
  arena_free (memory);
  return valid;
}

static bool
is_tested (ir_op op)
{
  return (op >= IR_IF && op <= IR_WHILE) || (op >= IR_ADD && op <= IR_SELECT)
         || (op >= IR_PTRADD && op <= IR_STORE)
         || (op >= IR_SPLAT && op <= IR_SCATTER)
         || (op >= IR_DOT2 && op <= IR_USDOT4);
}

unsigned
grid_size (void)
{
  static arena *memory;
  if (!memory)
    {
      memory = arena_new ();
      for (unsigned op = 0; op < IR_OP_LIMIT; op++)
        for (ir_type type = IR_BOOL; type < IR_SCALAR_COUNT; type++)
          for (ir_type from = IR_BOOL; from < IR_SCALAR_COUNT; from++)
            if (is_tested (op) && is_valid ((form){ op, type, from }))
              VEC_PUSH (memory, forms, (form){ op, type, from });
    }
  return forms.count * LANE_COUNTS;
}

/* Expressions.  */

typedef struct generator
{
  ir_builder b;
  random_state random;
  ir_node *pools[IR_SCALAR_COUNT], *output, *round;
  unsigned output_bytes;
  bool aligned;
  unsigned depth;  /* How many more ops an expression may nest.  */
  ir_nodes values; /* Those that can be used again.  */
} generator;

static ir_node *expression (generator *, ir_type);

static unsigned
below (generator *g, unsigned limit)
{
  return random_below (&g->random, limit);
}

static ir_node *
constant (generator *g, ir_type type, ir_int value)
{
  return ir_const (g->b.fn, type, value);
}

static bool
can_be_vector (ir_type element)
{
  return ir_bits (element) <= 64;
}

static ir_type
mask_for (ir_type type)
{
  return ir_vector (IR_BOOL, ir_lanes (type));
}

/* START + ROUND * STEP bytes past BASE.  */
static ir_node *
address (generator *g, ir_node *base, unsigned start, unsigned step)
{
  ir_node *offset = ir_binary_imm (&g->b, IR_MUL, g->round, step);
  return ir_binary (&g->b, IR_PTRADD, base,
                    ir_binary_imm (&g->b, IR_ADD, offset, start));
}

static ir_node *
input_address (generator *g, ir_type type)
{
  unsigned size = ir_bytes (ir_element (type));
  unsigned unit = g->aligned ? ir_bytes (type) : size;
  unsigned step = size * (1 + below (g, 150));
  unsigned start = size * below (g, POOL_ELEMENTS / 2);
  return address (g, g->pools[ir_element (type)], start / unit * unit,
                  (step + unit - 1) / unit * unit);
}

static ir_node *
output_address (generator *g, unsigned bytes)
{
  unsigned gap = g->aligned ? bytes & -bytes : 1;
  unsigned start = (g->output_bytes / gap + 1) * gap;
  g->output_bytes = start - 1 + ROUNDS * (bytes + gap);
  return address (g, g->output, start, bytes + gap);
}

static ir_node *
constant_lanes (generator *g, ir_type type, bool counting)
{
  ir_node *lanes[MAX_LANES];
  for (unsigned i = 0; i < ir_lanes (type); i++)
    lanes[i] = constant (g, ir_element (type),
                         counting ? i : random_value (&g->random, type));
  return ir_is_vector (type)
             ? ir_emit (&g->b, IR_BUILD, type, ir_lanes (type), lanes)
             : lanes[0];
}

/* A mask that is all on or all off as often as it is mixed.  */
static ir_node *
input_mask (generator *g, ir_type type)
{
  ir_type numbers = ir_vector (IR_I8 + below (g, 4), ir_lanes (type));
  ir_node *left = ir_load (&g->b, numbers, input_address (g, numbers));
  ir_node *right
      = ir_load (&g->b, ir_element (numbers), input_address (g, numbers));
  if (ir_is_vector (type))
    right = IR_EMIT (&g->b, IR_SPLAT, numbers, right);
  return ir_binary (&g->b, below (g, 2) ? IR_SLT : IR_ULE, left, right);
}

static ir_node *
leaf (generator *g, ir_type type)
{
  unsigned choice = below (g, 12);
  if (choice == 0)
    return constant (g, type, random_value (&g->random, type));
  if (choice == 1)
    return constant_lanes (g, type, false);
  if (choice == 2 && ir_is_vector (type))
    return IR_EMIT (&g->b, IR_SPLAT, type, leaf (g, ir_element (type)));
  return ir_element (type) == IR_BOOL
             ? input_mask (g, type)
             : ir_load (&g->b, type, input_address (g, type));
}

/* VALUE, or else a constant where it would make OP trap or go astray.  */
static ir_node *
tame (generator *g, ir_op op, ir_node *value)
{
  ir_builder *b = &g->b;
  if (op == IR_SHL || op == IR_LSHR || op == IR_ASHR)
    return value->op == IR_CONST
               ? constant (g, value->type,
                           value->imm & (ir_bits (value->type) - 1))
               : ir_binary_imm (b, IR_AND, value, ir_bits (value->type) - 1);
  if (!(ir_ops[op].traits & IR_TRAPS)
      || (value->op == IR_CONST && value->imm != 0 && value->imm != -1))
    return value;
  ir_node *bad
      = ir_binary_imm (b, IR_ULE, ir_binary_imm (b, IR_ADD, value, 1), 1);
  return ir_select (b, bad, constant (g, value->type, 3), value);
}

/* VALUE clamped to fit TYPE, and then narrowed with a flag that says so.  */
static ir_node *
saturate (generator *g, ir_type type, ir_node *value)
{
  bool is_signed = below (g, 2);
  ir_int half = (ir_int)1 << (ir_bits (type) - 1);
  value = ir_binary_imm (&g->b, IR_SMAX, value, is_signed ? -half : 0);
  value = ir_binary_imm (&g->b, IR_SMIN, value,
                         (is_signed ? half : 2 * half) - 1);
  value = ir_convert (&g->b, IR_TRUNC, type, value);
  value->flags = is_signed ? IR_NSW : IR_NUW;
  return value;
}

/* A sum of two TYPEs, made in the type WIDE, and halved or clamped.  */
static ir_node *
widened_sum (generator *g, ir_type type, ir_type wide)
{
  ir_builder *b = &g->b;
  ir_op extension = below (g, 2) ? IR_SEXT : IR_ZEXT;
  ir_node *left = ir_convert (b, extension, wide, expression (g, type));
  ir_node *right = ir_convert (b, extension, wide, expression (g, type));
  ir_node *sum = ir_binary (b, below (g, 3) ? IR_ADD : IR_SUB, left, right);
  if (below (g, 3))
    return saturate (g, type, sum);
  return ir_convert (
      b, IR_TRUNC, type,
      ir_binary_imm (b, IR_LSHR, ir_binary_imm (b, IR_ADD, sum, 1), 1));
}

static ir_node *
regular (generator *g, ir_op op, ir_type type, ir_type from)
{
  ir_node *operands[3];
  for (unsigned i = 0; i < arity (op); i++)
    operands[i] = expression (g, from);
  if (op == IR_TRUNC && ir_is_int (type) && below (g, 3))
    return below (g, 2) ? saturate (g, type, operands[0])
                        : widened_sum (g, type, from);
  if (ir_ops[op].shape == IR_SHAPE_INT_BINARY)
    operands[1] = tame (g, op, operands[1]);
  return ir_emit (&g->b, op, type, arity (op), operands);
}

static ir_node *
selection (generator *g, ir_type type)
{
  ir_node *left = expression (g, type), *right = expression (g, type);
  unsigned choice = below (g, 6);
  ir_node *condition
      = choice < 2 && ir_is_float (type)
            ? ir_binary (&g->b, IR_FLT, choice ? left : right,
                         choice ? right : left)
            : expression (g, choice == 2 ? IR_BOOL : mask_for (type));
  if (choice == 4)
    left = ir_select (&g->b, expression (g, mask_for (type)), left, right);
  if (choice == 5 && (ir_is_int (type) || ir_is_float (type)))
    left = ir_binary (&g->b,
                      ir_is_int (type) ? IR_ADD + below (g, 2)
                                       : IR_FADD + below (g, 4),
                      left, right);
  return ir_select (&g->b, condition, left,
                    choice == 3 ? constant (g, type, 0) : right);
}

/* Memory.  */

/* A masked access whose last lanes are off, and lie in a guard page.  */
static ir_node *
straddle (generator *g, ir_node *area, ir_type type, ir_node **mask)
{
  unsigned inside = below (g, ir_lanes (type) + 1);
  ir_node *numbers
      = constant_lanes (g, ir_vector (IR_I32, ir_lanes (type)), true);
  *mask = ir_binary (&g->b, IR_AND, *mask,
                     ir_binary_imm (&g->b, IR_SLT, numbers, inside));
  return address (g, area, AREA_BYTES - inside * ir_bytes (ir_element (type)),
                  0);
}

/* Offsets that stay within 64 elements, unless MASK turns them off.  */
static ir_node *
offsets (generator *g, ir_type type, ir_node *mask)
{
  ir_builder *b = &g->b;
  type = ir_vector (below (g, 2) ? IR_I32 : IR_I64, ir_lanes (type));
  ir_node *wild = expression (g, type);
  ir_node *tamed = ir_binary_imm (b, IR_AND, wild, 63);
  if (below (g, 2))
    tamed = ir_binary_imm (b, IR_ADD, tamed, -(int)below (g, 32));
  if (tamed->op == IR_ADD)
    tamed->flags = IR_NSW;
  return mask ? ir_select (b, mask, tamed, wild) : tamed;
}

static ir_node *
access (generator *g, ir_op op, ir_type type, ir_node *value)
{
  bool indexed = op == IR_GATHER || op == IR_SCATTER;
  unsigned size = ir_bytes (ir_element (type));
  ir_node *mask = below (g, 3) ? expression (g, mask_for (type)) : NULL;
  ir_node *operands[4];
  unsigned count = 1;
  if (mask && !indexed && (!value || !g->depth) && below (g, 2))
    operands[0] = straddle (g, value ? g->output : g->pools[ir_element (type)],
                            type, &mask);
  else
    operands[0]
        = value ? output_address (g, indexed ? 3 * 97 * size : ir_bytes (type))
                : input_address (g, type);
  if (indexed)
    {
      operands[0] = ir_binary_imm (
          &g->b, IR_PTRADD, operands[0],
          3 * 32 * size + (size == 2 && !g->aligned ? below (g, 2) : 0));
      operands[count++] = offsets (g, type, mask);
    }
  if (value)
    operands[count++] = value;
  if (mask)
    operands[count++] = mask;
  ir_node *node = ir_emit (&g->b, op, value ? IR_VOID : type, count, operands);
  node->imm = indexed ? size * (1 + below (g, 3)) : 0;
  return value ? value : node;
}

/* Moving lanes.  */

enum
{
  DEINTERLEAVE,
  INTERLEAVE,
  REVERSE,
  SLIDE,
  TRANSPOSE_BLOCKS,
  SWAP_GROUPS,
  BLEND
};

/* Lane I of a shuffle of COUNT sources of WIDTH lanes, in a common pattern. */
static unsigned
pattern_pick (unsigned pattern, unsigned i, unsigned count, unsigned width,
              unsigned phase, unsigned block)
{
  unsigned shifted = i + phase % count * width;
  switch (pattern)
    {
    case DEINTERLEAVE:
      return i * count + phase % count;
    case INTERLEAVE:
      return shifted % count * width + shifted / count;
    case REVERSE:
      return width - 1 - i % width;
    case SLIDE:
      return i + phase;
    case TRANSPOSE_BLOCKS:
      return i % count * width + i / block * block + phase % block;
    case SWAP_GROUPS:
      return i ^ 1u << phase % 6;
    default:
      return (i * phase >> 3) % count * width + i;
    }
}

static ir_node *
in_pattern (generator *g, unsigned pattern, unsigned phase, unsigned count,
            ir_node **sources)
{
  unsigned lanes = ir_lanes (sources[0]->type);
  int *picks = ARENA_ARRAY (g->b.fn->arena, int, lanes);
  for (unsigned i = 0; i < lanes; i++)
    picks[i] = (int)pattern_pick (pattern, i, count, lanes, phase, 1);
  ir_node *node
      = ir_emit (&g->b, IR_SHUFFLE, sources[0]->type, count, sources);
  node->picks = picks;
  return node;
}

static ir_node *
shuffle (generator *g, ir_type type)
{
  unsigned lanes = ir_lanes (type), count = 1 + below (g, 4);
  unsigned width = below (g, 3) ? lanes : 2u << below (g, 7);
  ir_node *sources[4];
  for (unsigned i = 0; i < count; i++)
    sources[i] = expression (g, ir_vector (type, width));

  int *picks = ARENA_ARRAY (g->b.fn->arena, int, lanes);
  unsigned pattern = below (g, 10), phase = below (g, 64);
  unsigned block = 16 / ir_bytes (ir_element (type)),
           group = 1u << below (g, 4);
  bool has_holes = below (g, 4) == 0;
  for (unsigned i = 0, start = 0; i < lanes; i++)
    {
      if (i % group == 0)
        start = below (g, MAX_LANES) * group;
      unsigned pick = pattern <= BLEND ? pattern_pick (pattern, i, count,
                                                       width, phase, block)
                                       : start + i % group;
      picks[i]
          = has_holes && below (g, 3) ? -1 : (int)(pick % (count * width));
    }
  ir_node *node = ir_emit (&g->b, IR_SHUFFLE, type, count, sources);
  node->picks = picks;
  return node;
}

static ir_node *
extraction (generator *g, ir_type type)
{
  unsigned lanes = ir_lanes (type), from = lanes << (1 + below (g, 6));
  from = from > MAX_LANES ? MAX_LANES : from;
  ir_node *whole = expression (g, ir_vector (type, from));
  ir_node *node = IR_EMIT (&g->b, IR_EXTRACT, type, whole);
  node->imm = below (g, from - lanes + 1);
  node->imm -= below (g, 2) ? node->imm % lanes : 0;
  return node;
}

/* A `build' or a `concat'.  */
static ir_node *
join (generator *g, ir_op op, ir_type type)
{
  unsigned lanes = ir_lanes (type);
  unsigned count = op == IR_BUILD ? lanes : lanes > 4 && below (g, 2) ? 4 : 2;
  ir_node *parts[MAX_LANES];
  for (unsigned i = 0; i < count; i++)
    parts[i] = i < 5 ? expression (g, ir_vector (type, lanes / count))
                     : parts[below (g, 5)];
  return ir_emit (&g->b, op, type, count, parts);
}

/* Control.  */

static ir_node *
expression_in (generator *g, ir_block *block, ir_type type)
{
  ir_builder outer = g->b;
  unsigned known = g->values.count;
  g->b = ir_at_end (g->b.fn, block);
  for (unsigned i = block->owner->op == IR_FOR; i < block->args.count; i++)
    for (unsigned often = 0; often < 3; often++)
      VEC_PUSH (g->b.fn->arena, g->values, block->args.items[i]);
  ir_node *value = expression (g, type);
  g->values.count = known;
  g->b = outer;
  return value;
}

static ir_node *
branch (generator *g, ir_type type)
{
  ir_node *node = ir_if (&g->b, expression (g, IR_BOOL));
  ir_node *then = expression_in (g, node->blocks[0], type);
  return ir_merge (g->b.fn, node, then,
                   expression_in (g, node->blocks[1], type));
}

/* A loop that carries two values of TYPE, which change places, and a mask.  */
static ir_node *
loop (generator *g, ir_op op, ir_type type)
{
  ir_function *fn = g->b.fn;
  ir_node *initial[4] = { g->round };
  for (unsigned i = 1; i < 4; i++)
    initial[i] = expression (g, i < 3 ? type : mask_for (type));
  ir_node *node = op == IR_FOR ? ir_for (&g->b, ir_i64 (&g->b, 1), g->round,
                                         1 + below (g, 3))
                               : ir_while (&g->b);
  for (unsigned i = 0; i < 4; i++)
    ir_add_carried (fn, node, initial[i]);

  ir_node *fresh = expression_in (g, ir_body (node), type);
  *ir_next (node, 3) = expression_in (g, ir_body (node), mask_for (type));
  ir_builder body = ir_at_end (fn, ir_body (node));
  *ir_next (node, 0) = ir_binary_imm (&body, IR_SUB, ir_carried (node, 0), 1);
  *ir_next (node, 1)
      = ir_select (&body, ir_carried (node, 3), ir_carried (node, 2), fresh);
  *ir_next (node, 2) = ir_carried (node, 1);
  if (op == IR_WHILE || below (g, 2))
    ir_body (node)->last->operands.items[0]
        = ir_binary (&body, IR_SLT, ir_i64 (&body, 1), ir_carried (node, 0));
  return node->results.items[1];
}

static ir_node *
special (generator *g, ir_op op, ir_type type)
{
  ir_node *first;
  switch (op)
    {
    case IR_IF:
      return branch (g, type);
    case IR_FOR:
    case IR_WHILE:
      return loop (g, op, type);
    case IR_SELECT:
      return selection (g, type);
    case IR_PTRADD:
      first = expression (g, type);
      return ir_binary (&g->b, op, first,
                        expression (g, ir_vector (IR_I64, ir_lanes (type))));
    case IR_LOAD:
    case IR_GATHER:
      return access (g, op, type, NULL);
    case IR_STORE:
    case IR_SCATTER:
      return access (g, op, type, expression (g, type));
    case IR_SPLAT:
      return IR_EMIT (&g->b, op, type, expression (g, ir_element (type)));
    case IR_EXTRACT:
      return extraction (g, type);
    case IR_SHUFFLE:
      return shuffle (g, type);
    case IR_ANY:
      first = IR_EMIT (&g->b, op, IR_BOOL, expression (g, type));
      return IR_EMIT (&g->b, IR_SPLAT, type, first);
    default:
      return join (g, op, type);
    }
}

/* F on so many LANES, or null if there is no such thing.  */
static ir_node *
apply (generator *g, form f, unsigned lanes)
{
  ir_type type = ir_vector (f.type, lanes);
  unsigned from_lanes
      = f.op == IR_BITCAST ? ir_bytes (type) / ir_bytes (f.from) : lanes;
  unsigned least
      = f.op == IR_CONCAT ? 4 : 1 + (f.op >= IR_SPLAT && f.op != IR_EXTRACT);
  if (lanes < least || !from_lanes || from_lanes > MAX_LANES
      || ((lanes > 1 || f.op == IR_EXTRACT) && !can_be_vector (f.type))
      || (from_lanes > 1 && !can_be_vector (f.from)))
    return NULL;
  return ir_ops[f.op].shape == IR_SHAPE_SPECIAL
             ? special (g, f.op, type)
             : regular (g, f.op, type, ir_vector (f.from, from_lanes));
}

static ir_node *
expression (generator *g, ir_type type)
{
  for (unsigned tries = 0; g->values.count && tries < 3; tries++)
    {
      ir_node *old = g->values.items[below (g, g->values.count)];
      if (old->type == type)
        return old;
    }
  if (!g->depth || !below (g, 8))
    return leaf (g, type);
  g->depth--;
  ir_node *value = NULL;
  while (!value)
    {
      form f = forms.items[below (g, forms.count)];
      if (f.type == ir_element (type))
        value = apply (g, f, ir_lanes (type));
    }
  g->depth++;
  VEC_PUSH (g->b.fn->arena, g->values, value);
  return value;
}

/* Cases.  */

static void
write_out (generator *g, ir_node *value)
{
  if (ir_element (value->type) == IR_BOOL)
    value = ir_convert (&g->b, below (g, 2) ? IR_SEXT : IR_ZEXT,
                        IR_I8 + below (g, 4), value);
  ir_store (&g->b, output_address (g, ir_bytes (value->type)), value);
}

static ir_node *
input (generator *g, unsigned slot)
{
  ir_node *node = ir_emit (&g->b, IR_INPUT, IR_PTR, 0, NULL);
  node->imm = slot;
  return node;
}

static void
random_program (generator *g)
{
  unsigned lanes = 1u << below (g, 7);
  for (unsigned stores = 1 + below (g, 3); stores; stores--)
    {
      ir_type element = IR_BOOL + below (g, IR_SCALAR_COUNT - 1);
      g->depth = 2 + below (g, 3);
      write_out (
          g, expression (g, ir_vector (can_be_vector (element) || lanes == 1
                                           ? element
                                           : IR_F32,
                                       lanes)));
    }
}

/* Takes structures apart, does much the same to each field, and puts them
   together again.  */
static void
fields_program (generator *g)
{
  unsigned count = 2 + below (g, 3), lanes = 2u << below (g, 5);
  ir_type type
      = ir_vector (below (g, 2) ? IR_F32 : IR_I8 + below (g, 4), lanes);
  ir_node *loaded[4], *fields[4];
  for (unsigned i = 0; i < count; i++)
    loaded[i] = ir_load (&g->b, type, input_address (g, type));
  random_state common = { random_bits (&g->random) };
  ir_op first = ir_is_float (type) ? IR_FADD : IR_ADD;
  for (unsigned i = 0; i < count; i++)
    {
      random_state ops = below (g, 8) ? common : g->random;
      ir_node *field = in_pattern (g, DEINTERLEAVE, i, count, loaded),
              *value = field;
      for (unsigned steps = random_below (&ops, 4); steps; steps--)
        {
          unsigned choice = random_below (&ops, 4);
          ir_node *other
              = choice == 0 ? leaf (g, type)
                : choice == 1
                    ? field
                    : constant (g, type, random_value (&g->random, type));
          ir_node *next = ir_binary (&g->b, first + random_below (&ops, 3),
                                     value, other);
          value
              = random_below (&ops, 3)
                    ? next
                    : ir_select (
                        &g->b,
                        ir_binary (&g->b, ir_is_float (type) ? IR_FLT : IR_ULT,
                                   next, field),
                        next, other);
        }
      fields[i] = value;
    }
  for (unsigned i = 0; i < count; i++)
    write_out (g, in_pattern (g, INTERLEAVE, i, count, fields));
}

ir_function *
empty_function (arena *memory)
{
  ir_function *fn = ir_function_new (memory, "cases");
  ir_builder b = ir_at_end (fn, fn->body);
  ir_emit (&b, IR_YIELD, IR_VOID, 0, NULL);
  return fn;
}

ir_node *
generate_case (ir_function *fn, unsigned number, unsigned slot, bool aligned)
{
  generator g = { .b = ir_at_end (fn, fn->body),
                  .random = { number },
                  .aligned = aligned };
  for (ir_type type = IR_I8; type < IR_SCALAR_COUNT; type++)
    g.pools[type] = input (&g, type);
  g.output = input (&g, slot);
  ir_node *rounds = ir_for (&g.b, ir_i64 (&g.b, 0), ir_i64 (&g.b, ROUNDS), 1);
  g.round = ir_counter (rounds);
  g.b = ir_at_end (fn, ir_body (rounds));

  if (number >= grid_size ())
    (number % 8 ? random_program : fields_program) (&g);
  else
    {
      ir_node *value = apply (&g, forms.items[number / LANE_COUNTS],
                              1u << number % LANE_COUNTS);
      if (value)
        write_out (&g, value);
    }
  if (g.output_bytes && g.output_bytes < AREA_BYTES - 4096)
    return rounds;
  ir_remove (rounds);
  return NULL;
}
