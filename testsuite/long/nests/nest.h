/* A generator of random loop nests that are free of undefined behaviour.
   SPDX-License-Identifier: GPL-3.0-or-later

   A seed gives one kernel, and code that calls it a few times.  The sizes of
   those calls are chosen first.  So the range of each subscript is known, and
   each array can be given just the memory that it needs.  Integer expressions
   carry a bound on their size, and are cut down before they could overflow. */

#ifndef DAVIT_NEST_H
#define DAVIT_NEST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "support/arena.h"

enum
{
  CALLS = 3,
  MAX_RANK = 3,
  MAX_FIELDS = 5,
  MAX_DEPTH = 7,
  SIZES = 3
};

/* In the order of the usual arithmetic conversions, from I32 on.  */
typedef enum
{
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F32,
  F64,
  TYPES
} type;

struct type_info
{
  const char *name;
  char code; /* As support.h spells it.  */
  int bits;
  bool is_signed;
};

extern const struct type_info types[TYPES];

static inline bool
is_float (type t)
{
  return t >= F32;
}

/* An expression.  An integer's magnitude is at most 2 to the power BITS.  */
typedef struct
{
  const char *text;
  type type;
  int bits;
} value;

/* An expression that is never negative, and its range in each call.  */
typedef struct
{
  const char *text;
  long low[CALLS], high[CALLS];
} subscript;

struct loop
{
  subscript counter;
  subscript limit; /* The counter is always below it.  */
  bool may_continue;
  long trips[CALLS]; /* At most, with the loops around it.  */
};

enum layout
{
  FLAT,  /* a[i * pitch + j] */
  TRUE,  /* a[i][j], of variable length */
  ROWS,  /* a[i][j], through row pointers */
  LOCAL, /* A small array on the stack.  */
};

/* Arrays that share a shape may be swapped, or passed the same memory.  */
struct shape
{
  const char *name, *element;
  enum layout layout;
  int rank;
  int field_count; /* More than one makes a struct.  */
  type fields[MAX_FIELDS];
  long extent[MAX_RANK][CALLS];
  /* How far a step in the dimension before moves.  A pitch with no text is a
     parameter of its own, whose value follows from the extent.  */
  subscript pitch[MAX_RANK];
  /* For an array of indices, the arguments that nest_indices takes.  */
  const char *indices;
};

struct array
{
  const char *name, *text;
  struct shape *shape;
  bool is_written;
  /* The depths of the loops whose counters most often subscript it.  */
  int home[MAX_RANK];
};

/* Where the kernel finds its sizes and arrays.  */
enum storage
{
  IN_PARAMETERS,
  IN_STRUCT,
  IN_GLOBAL
};

struct nest
{
  arena *arena;
  unsigned seed;
  uint64_t random;
  int names;

  /* The style of this nest.  */
  type palette[3];
  const char *index_type;
  bool index_is_signed, allows_rank3, has_plain_loops;
  int wildness; /* The percentage of choices that invite a dependence.  */
  enum storage storage;

  subscript sizes[SIZES], step, radius;
  VEC (struct shape *) shapes;
  VEC (struct array *) arrays;

  /* What is in scope.  LOOPS[0] stands for the kernel itself.  */
  struct loop loops[MAX_DEPTH + 1];
  int depth;
  VEC (value) scalars;
  VEC (struct array *) locals;

  /* The kernel's body, in three parts.  */
  FILE *before, *body, *after;
  int indent;
};

/* nest.c */

int pick (struct nest *, int count);
bool chance (struct nest *, int percent);
type pick_type (struct nest *);
const char *new_name (struct nest *, const char *stem);
const char *stored_name (struct nest *, const char *name);
void choose_style (struct nest *);
void line (struct nest *, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

#define TEXT(nest, ...) arena_printf ((nest)->arena, __VA_ARGS__)
#define COUNT(array) ((int)(sizeof (array) / sizeof *(array)))
#define ONE_OF(nest, type, ...)                                               \
  ((type[]){ __VA_ARGS__ }[pick (nest, COUNT (((type[]){ __VA_ARGS__ })))])
#define ONE_TEXT(nest, ...) ONE_OF (nest, const char *, __VA_ARGS__)

/* access.c */

subscript ranged (const char *text, long low, long high);
subscript below (const char *text, subscript limit);
subscript shifted (struct nest *, subscript, long by);
subscript odd_subscript (struct nest *, int depth);
value index_element (struct nest *, const char *indices, subscript);
struct array *new_array (struct nest *, int rank, const int *home);
struct array *new_plain_array (struct nest *, type);
struct array *new_twin (struct nest *, const struct array *);
struct array *new_local (struct nest *, type, int length);
value element (struct nest *, struct array *, const subscript *);
value element_at_home (struct nest *, struct array *);
value element_nearby (struct nest *, struct array *);
value random_read (struct nest *);
value random_target (struct nest *);

/* expression.c */

value variable (const char *name, type);
value convert (struct nest *, value, type);
value shrink (struct nest *, value, int bits);
value combine (struct nest *, value, char op, value);
value random_constant (struct nest *, type);
value random_value (struct nest *, type, int depth);
const char *random_condition (struct nest *, int depth);

/* loop.c */

void open_block (struct nest *);
void close_block (struct nest *);
void open_loop (struct nest *, subscript limit, int margin);
void open_triangular_loop (struct nest *, int outer);
void open_random_loop (struct nest *);
void open_fixed_loop (struct nest *, int trips);
void close_loop (struct nest *);
void close_loops (struct nest *, int depth);
int sum_bits (const struct nest *, type);

/* statement.c */

value declare (struct nest *, value initial);
value new_result (struct nest *, type, int initial);
void assign (struct nest *, value target, value);
void accumulate (struct nest *, value target, value);
void random_statements (struct nest *, int loops_left);
void random_loop (struct nest *, int loops_left);

/* pattern.c */

void random_kernel_body (struct nest *);

/* buffers.c */

void reuse_buffers (struct nest *);

/* single.c */

void single_loops (struct nest *);

/* print.c */

void print_kernel (struct nest *, const char *body);
void print_calls (struct nest *);

#endif
