/* The kernel IR: typed, structured SSA.
   SPDX-License-Identifier: GPL-3.0-or-later

   A function is a block; a block is a list of nodes that ends with a yield;
   control nodes hold further blocks.  A node is its own value, which the rest
   of its block can use, at any depth.  ops.def says what each op means.  */

#ifndef DAVIT_IR_IR_H
#define DAVIT_IR_IR_H

#include <stdint.h>

#include "ir/type.h"
#include "support/arena.h"

__extension__ typedef __int128 ir_int;
__extension__ typedef unsigned __int128 ir_uint;

typedef enum ir_op
{
#define IR_OP(id, code, name, shape, traits) IR_##id = (code),
#include "ir/ops.def"
#undef IR_OP
} ir_op;

enum
{
  IR_OP_LIMIT = 256,
  IR_LOCAL_ALIGNMENT = 64
};

enum ir_flag
{
#define IR_FLAG(id, bit, name) IR_##id = 1 << (bit),
#include "ir/flags.def"
#undef IR_FLAG
};

/* How an op's operands and result are typed.  */
typedef enum ir_shape
{
  IR_SHAPE_LEAF,
  IR_SHAPE_INT_UNARY,
  IR_SHAPE_INT_BINARY,
  IR_SHAPE_BITWISE,     /* Two integers, or two bools.  */
  IR_SHAPE_INT_COMPARE, /* Two integers or pointers, giving a bool.  */
  IR_SHAPE_FLOAT_UNARY,
  IR_SHAPE_FLOAT_BINARY,
  IR_SHAPE_FLOAT_TERNARY,
  IR_SHAPE_FLOAT_COMPARE,
  IR_SHAPE_FLOAT_DOT, /* Two i32s, giving an f32.  */
  IR_SHAPE_CONVERT,
  IR_SHAPE_SPECIAL /* As its entry in ops.def says.  */
} ir_shape;

enum ir_trait
{
  IR_PURE = 1 << 0,     /* A function of its operands.  */
  IR_COMMUTES = 1 << 1, /* Its two operands may change places.  */
  IR_TRAPS = 1 << 2,    /* Must not run where the source would not.  */
  IR_PINNED = 1 << 3,   /* Must not leave its block.  */
  IR_READS = 1 << 4,
  IR_WRITES = 1 << 5,
  IR_EFFECT = 1 << 6, /* Matters for another reason than memory.  */
  IR_CONTROL = 1 << 7 /* Holds blocks.  */
};

typedef struct ir_op_info
{
  const char *name; /* Null for a code that no op has.  */
  ir_shape shape;
  unsigned traits;
} ir_op_info;

extern const ir_op_info ir_ops[IR_OP_LIMIT];

typedef struct ir_location
{
  const char *file; /* Null if unknown.  */
  unsigned line, column;
} ir_location;

typedef struct ir_node ir_node;
typedef struct ir_block ir_block;
typedef VEC (ir_node *) ir_nodes;

struct ir_node
{
  ir_op op;
  ir_type type; /* IR_VOID for control nodes, whose values are RESULTS.  */
  unsigned flags;
  unsigned id; /* Unique in the function, and below its ID_LIMIT.  */

  /* An integer constant, sign-extended (a bool is 0 or 1); a float constant's
     bits; else as ops.def says.  */
  ir_int imm;
  /* The op says which of these it has.  Zero always says nothing.  */
  union
  {
    uint64_t object_bytes; /* input: the size of its IR_OBJECT.  */
    uint64_t unroll_limit; /* for, while.  */
    /* load, store, atomic: guards keep apart two accesses that have different
       ones.  A new access that is given none may meet any other.  */
    uint64_t alias_scope;
    /* call, with IR_ARGMEM: bit I says that it may write through argument I.
     */
    uint64_t written_arguments;
    uint64_t min_blocks; /* launch.  */
    uint64_t bytes;      /* shared, and machine code.  */
    uint64_t attribute;  /* Whichever it is, for copying and storing.  */
  };
  const int *picks; /* See `shuffle'.  */

  ir_nodes operands;
  ir_nodes results;
  ir_block *blocks[2];

  /* Where the node stands.  Null for constants, undefs and results; use
     ir_block_of.  */
  ir_block *block;
  ir_node *owner; /* The control node that a result belongs to.  */
  ir_node *prev, *next;

  const char *name; /* From the source, or null.  */
  ir_location location;
};

struct ir_block
{
  ir_node *owner; /* Null for the function's body.  */
  ir_nodes args;
  ir_node *first, *last;
};

typedef struct ir_function
{
  arena *arena;
  const char *name;
  ir_location location;
  ir_block *body;
  unsigned id_limit;
  struct ir_leaf_table *leaves;
} ir_function;

/* Making things.  */

/* A function whose body is empty, without even its yield.  */
ir_function *ir_function_new (arena *, const char *name);

/* A node with no operands that stands nowhere yet.  A control node comes with
   its empty blocks.  */
ir_node *ir_node_new (ir_function *, ir_op, ir_type);
void ir_add_operand (ir_function *, ir_node *, ir_node *operand);
ir_node *ir_add_arg (ir_function *, ir_block *, ir_type);
ir_node *ir_add_result (ir_function *, ir_node *control, ir_type);

/* Constants and undefs are shared, so they compare with ==.  ir_const wraps
   VALUE to the type; for a float type VALUE is the bits.  */
ir_node *ir_const (ir_function *, ir_type, ir_int value);
ir_node *ir_const_float (ir_function *, ir_type, long double value);
ir_node *ir_undef (ir_function *, ir_type);

/* VALUE as a constant of TYPE holds it, and as an unsigned number.  */
ir_int ir_wrap (ir_type, ir_int value);
ir_uint ir_unsigned (ir_type, ir_int value);
long double ir_float_value (const ir_node *constant);

/* Moving things.  */

/* Puts NODE into BLOCK ahead of BEFORE, or last if that is null.  */
void ir_insert (ir_block *block, ir_node *before, ir_node *node);
void ir_remove (ir_node *);
void ir_move_before (ir_node *node, ir_node *before);

/* Makes every use of OLD in BLOCK, at any depth, a use of REPLACEMENT.  */
void ir_replace_in (ir_block *block, const ir_node *old, ir_node *replacement);
void ir_replace (const ir_node *old, ir_node *replacement);

/* Gives LOOP one more carried value, which starts as INITIAL and which the
   body, if it has its yield, passes on unchanged.  Returns its number.  */
unsigned ir_add_carried (ir_function *, ir_node *loop, ir_node *initial);

/* Drops result INDEX of CONTROL, with what feeds it.  Nothing may use it, nor
   a loop's carried value.  */
void ir_remove_result (ir_node *control, unsigned index);

/* Asking.  */

static inline ir_node *
ir_operand (const ir_node *node, unsigned index)
{
  return node->operands.items[index];
}

static inline bool
ir_is_const (const ir_node *node, ir_int value)
{
  return node->op == IR_CONST && node->imm == value;
}

static inline bool
ir_is_loop (const ir_node *node)
{
  return node->op == IR_FOR || node->op == IR_WHILE;
}

static inline bool
ir_is_load_or_store (const ir_node *node)
{
  return node->op == IR_LOAD || node->op == IR_STORE;
}

static inline bool
ir_is_extension (const ir_node *node)
{
  return node->op == IR_SEXT || node->op == IR_ZEXT;
}

/* Whether OP is the minimum or the maximum of integers.  */
static inline bool
ir_is_extreme (ir_op op)
{
  return op == IR_SMIN || op == IR_SMAX || op == IR_UMIN || op == IR_UMAX;
}

/* Whether NODE is an input that has any of FLAGS.  */
static inline bool
ir_is_input_with (const ir_node *node, unsigned flags)
{
  return node->op == IR_INPUT && node->flags & flags;
}

/* Whether other threads run NODE's body.  */
static inline bool
ir_is_concurrent (const ir_node *node)
{
  return node->op == IR_PARALLEL || node->op == IR_LAUNCH;
}

/* The block that defines VALUE; null for a constant or undef.  */
static inline ir_block *
ir_block_of (const ir_node *value)
{
  return value->op == IR_RESULT ? value->owner->block : value->block;
}

/* The node in a block that gives VALUE.  */
static inline ir_node *
ir_statement_of (const ir_node *value)
{
  return value->op == IR_RESULT ? value->owner : (ir_node *)value;
}

/* The control node around VALUE, or null.  */
static inline ir_node *
ir_parent (const ir_node *value)
{
  ir_block *block = ir_block_of (value);
  return block ? block->owner : NULL;
}

/* Whether VALUE is defined in a block of CONTROL, at any depth.  */
bool ir_is_inside (const ir_node *value, const ir_node *control);

/* The innermost loop around VALUE, or null.  */
ir_node *ir_loop_around (const ir_node *value);

/* How many loops are around VALUE.  */
unsigned ir_loop_depth (const ir_node *value);

/* The traits of this very node: a division by a safe constant does not trap,
   nor does a const call write.  Blocks are not looked into.  */
unsigned ir_traits (const ir_node *);

/* The union of the traits of NODE and of all inside it, yields aside.  */
unsigned ir_nested_traits (const ir_node *);

/* Whether OP may raise an exception flag on other operands than a signalling
   NaN.  */
bool ir_may_raise (ir_op op);

static inline bool
ir_is_dot (ir_op op)
{
  return op >= IR_DOT2 && op <= IR_BFDOT2;
}

/* How many parts the dot OP finds in each operand.  */
static inline unsigned
ir_dot_parts (ir_op op)
{
  return op >= IR_SDOT4 && op <= IR_USDOT4 ? 4 : 2;
}

/* Whether those of its operand number INDEX are signed integers.  */
static inline bool
ir_dot_is_signed (ir_op op, unsigned index)
{
  return op == IR_DOT2 || op == IR_SDOT4 || (op == IR_USDOT4 && index == 1);
}

static inline bool
ir_may_be_relaxed (ir_op op)
{
  return op == IR_FADD || op == IR_FSUB || op == IR_FMUL || op == IR_FDIV
         || op == IR_FMA || op == IR_CALL || op == IR_ATOMIC;
}

/* Whether the body of CONTROL has OP, at any depth.  */
bool ir_holds_op (const ir_node *control, ir_op op);

/* Whether a node of BLOCK, at any depth, has any of FLAGS.  */
bool ir_has_flags_inside (const ir_block *block, unsigned flags);

/* Whether NODE may run anywhere that its operands are known.  */
bool ir_can_speculate (const ir_node *);

/* The mask of a load, store, gather or scatter, or null.  */
ir_node *ir_access_mask (const ir_node *);

/* The type that a load, speculative load, store, gather or scatter moves.  */
ir_type ir_access_type (const ir_node *);

/* The parts of a loop.  Its RESULTS.count is the number of carried values.
   Those that return a pointer to a pointer can be assigned through.  */

static inline ir_block *
ir_body (const ir_node *loop)
{
  return loop->blocks[0];
}

static inline ir_node *
ir_counter (const ir_node *loop)
{
  return ir_body (loop)->args.items[0];
}

static inline ir_node *
ir_lower (const ir_node *loop)
{
  return ir_operand (loop, 0);
}

static inline ir_node *
ir_upper (const ir_node *loop)
{
  return ir_operand (loop, 1);
}

static inline ir_node *
ir_go_on (const ir_node *loop)
{
  return ir_operand (ir_body (loop)->last, 0);
}

static inline ir_node *
ir_carried (const ir_node *loop, unsigned index)
{
  return ir_body (loop)->args.items[index + (loop->op == IR_FOR)];
}

static inline ir_node **
ir_initial (const ir_node *loop, unsigned index)
{
  return &loop->operands.items[index + (loop->op == IR_FOR ? 2 : 0)];
}

static inline ir_node **
ir_next (const ir_node *loop, unsigned index)
{
  return &ir_body (loop)->last->operands.items[index + 1];
}

/* The `for' whose counter VALUE is, or null.  */
static inline ir_node *
ir_counted_loop (const ir_node *value)
{
  ir_node *owner = value->op == IR_ARG ? value->block->owner : NULL;
  return owner && owner->op == IR_FOR && value->imm == 0 ? owner : NULL;
}

/* Walking.  */

#define IR_FOR_EACH_NODE(node, block)                                         \
  for (ir_node *node = (block)->first; node; (node) = (node)->next)

/* The body may remove or move NODE.  */
#define IR_FOR_EACH_NODE_SAFE(node, block)                                    \
  for (ir_node *node = (block)->first, *after_##node;                         \
       (node) && (after_##node = (node)->next, true); (node) = after_##node)

/* From the last to the first.  The body may remove or move NODE.  */
#define IR_FOR_EACH_NODE_REVERSE(node, block)                                 \
  for (ir_node *node = (block)->last, *before_##node;                         \
       (node) && (before_##node = (node)->prev, true);                        \
       (node) = before_##node)

/* The node after NODE in the text of BLOCK, or null.  */
ir_node *ir_next_nested (const ir_node *node, const ir_block *block);

/* Every node of BLOCK at any depth, in the order of the text.  */
#define IR_FOR_EACH_NESTED(node, block)                                       \
  for (ir_node *node = (block)->first; node;                                  \
       (node) = ir_next_nested (node, block))

/* A table from nodes to pointers.  Start it as { ARENA }.  */
typedef struct ir_map
{
  arena *arena;
  struct ir_map_entry *entries;
  unsigned count, capacity;
} ir_map;

void *ir_map_get (const ir_map *, const ir_node *key);
void ir_map_put (ir_map *, const ir_node *key, void *value);

#endif
