/* Terms: what machine code computes, as a graph with no control flow.
   SPDX-License-Identifier: GPL-3.0-or-later

   A term is one scalar op of the IR.  Null stands for a value that is not
   known, and whatever is made from one is null too.  Each term can give its
   *column*, which is its value on each of a batch of sample arguments.  */

#ifndef DAVIT_MATH_LIFT_TERM_H
#define DAVIT_MATH_LIFT_TERM_H

#include "abi/libm.h"
#include "ir/ir.h"

enum
{
  SAMPLES = 2048,
  MAX_BLOCKS = 256,
  MAX_ARGUMENTS = 2,
  /* For the BITS of an `fma'.  */
  NEGATED_PRODUCT = 1,
  NEGATED_ADDEND = 2
};

typedef struct term term;

typedef struct block_set
{
  uint64_t words[MAX_BLOCKS / 64];
} block_set;

/* The blocks of machine code that a term is computed in.  For an argument that
   does not pass through one, its value does not matter.  */
typedef struct place
{
  block_set blocks, history; /* The latter adds all that may come before.  */
  term *reach;               /* Whether the argument passes through.  */
  unsigned samples;          /* How many of the first batch do.  */
} place;

struct term
{
  /* The BITS of an `input' are the argument's number.  A `load' has the i32
     index of its element in libm's constants, and BITS is a typical one.  So
     has a `gather' of two i64s, which an `extract' takes number BITS of.  */
  ir_op op;
  ir_type type;
  uint64_t bits;
  unsigned count, id;
  term *operands[3];
  const place *place; /* Null if it matters for every argument.  */

  uint64_t *column;
  unsigned batch; /* That which COLUMN is for.  */
};

typedef VEC (term *) terms;

typedef struct graph
{
  arena *arena;
  struct davit_libm libm;
  const place *place; /* For new terms.  */
  terms constants;
  unsigned id_limit;

  unsigned least_samples; /* That an edge needs, to be followed.  */
  unsigned batch;         /* From 1 up.  */
  uint64_t arguments[MAX_ARGUMENTS][SAMPLES];

  /* The function's result, which is wrong wherever IS_LOST is true.  */
  term *result, *is_lost;
} graph;

/* These fold constants, and a few identities.  */
term *term_constant (graph *, ir_type, uint64_t bits);
term *term_input (graph *, ir_type, unsigned number);
term *term_unary (graph *, ir_op, term *);
term *term_binary (graph *, ir_op, term *, term *);
term *term_binary_imm (graph *, ir_op, term *, uint64_t bits);
term *term_fma (graph *, unsigned negations, term *, term *, term *);
term *term_select (graph *, term *condition, term *if_true, term *if_false);
term *term_not (graph *, term *);
term *term_convert (graph *, ir_op, ir_type, term *);

/* VALUE's bits as a TYPE, cut or padded with zeros.  */
term *term_as (graph *, ir_type type, term *value);

/* The integer of TYPE at ADDRESS, an offset from libm's base.  */
term *term_load (graph *, ir_type type, term *address);

/* INDEX is what this returns, and a constant that it adds to *OFFSET.  */
term *strip_offset (term *index, uint32_t *offset);

/* The last index that a `load' of TYPE may have.  Larger ones mean that.  */
uint64_t last_index (const graph *, ir_type type);

/* What VALUE gives on OPERANDS.  Values are padded with zeros.  */
uint64_t term_evaluate (const graph *, const term *value,
                        const uint64_t *operands);

const uint64_t *term_column (graph *, term *);

/* The terms that the result and IS_LOST need, each after its operands.  */
terms live_terms (const graph *);

/* About how many instructions VALUE takes for a register of lanes.  */
unsigned term_cost (const term *value);

static inline bool
term_is (const term *value, uint64_t bits)
{
  return value && value->op == IR_CONST && value->bits == bits;
}

static inline bool
term_is_constant (const term *value)
{
  return value && value->op == IR_CONST;
}

static inline bool
reads_table (const term *value)
{
  return value->op == IR_LOAD || value->op == IR_GATHER;
}

static inline uint64_t
all_ones (ir_type type)
{
  return UINT64_MAX >> (64 - ir_bits (type));
}

/* A place that is in either of two.  */
place *place_union (graph *, const place *, const place *);

/* Whether no argument passes through both.  */
bool are_exclusive (const place *, const place *);

#endif
