/* What the plugin tells a graph about the memory that a function touches.
   SPDX-License-Identifier: MIT

   A footprint is the function's address arithmetic, as a list of steps with no
   control flow.  libdavit runs it on intervals: each step's holds every value
   that the step has during one call.

     for (i = 0; i < n; i++)        n = argument 8      [1000, 1000]
       y[i] = 0;                    i = counter 0, n    [0, 999]
                                    o = mul i, 4        [0, 3996]
                                    write y, o, 4 bytes

   Objects outlive runtimes: a released layout never changes.  */

#ifndef DAVIT_ABI_FOOTPRINT_H
#define DAVIT_ABI_FOOTPRINT_H

#include <stddef.h>
#include <stdint.h>

/* A public kernel's davit_footprint has the kernel's name, and this.  */
#define DAVIT_FOOTPRINT_SUFFIX ".davit_footprint"

enum
{
  DAVIT_FOOTPRINT_VERSION = 1,
  DAVIT_MAX_STEPS = 2048,
  /* Arguments are packed in order, each at a multiple of this.  */
  DAVIT_ARGUMENT_ALIGNMENT = 8
};

/* A, B and C are the operands, and K is the constant.  */
enum davit_step_op
{
  DAVIT_STEP_UNKNOWN,
  DAVIT_STEP_CONSTANT, /* K.  */
  DAVIT_STEP_ARGUMENT, /* What lies K bytes into the arguments.  */
  DAVIT_STEP_OBJECT,   /* The address of variable number K.  */
  DAVIT_STEP_GRID,     /* The size of the grid along axis K.  */
  DAVIT_STEP_LOAD,     /* What lies at A.  */
  DAVIT_STEP_COUNTER,  /* From A, in steps of K, while it is below B.  */

  /* These wrap.  */
  DAVIT_STEP_CONVERT,
  DAVIT_STEP_ADD,
  DAVIT_STEP_SUB,
  DAVIT_STEP_MUL,
  DAVIT_STEP_DIV,
  DAVIT_STEP_REM,
  DAVIT_STEP_SHL,
  DAVIT_STEP_SHR,
  DAVIT_STEP_AND,
  DAVIT_STEP_OR,
  DAVIT_STEP_XOR,
  DAVIT_STEP_MIN,
  DAVIT_STEP_MAX,
  DAVIT_STEP_EQUAL,
  DAVIT_STEP_LESS,   /* Whether A + K <= B.  */
  DAVIT_STEP_SELECT, /* B if A, else C.  */

  DAVIT_STEP_AT_MOST,  /* A, where A + K <= B is known.  */
  DAVIT_STEP_AT_LEAST, /* A, where B + K <= A is known.  */

  /* How often some code runs.  They are sure only as to whether that is zero.
   */
  DAVIT_STEP_LOOP,   /* A times about B times, and at least A.  */
  DAVIT_STEP_BRANCH, /* A times, if B can be K.  */

  /* These have no value, and happen A times.  */
  DAVIT_STEP_WORK, /* K operations.  */
  DAVIT_STEP_READ, /* K bytes at the pointer B plus C.  */
  DAVIT_STEP_WRITE
};

enum davit_step_flag
{
  /* The operands count as unsigned.  */
  DAVIT_STEP_UNSIGNED = 1 << 0,
  /* The access may lie outside every region, and then the CPU makes it.  */
  DAVIT_STEP_ON_HOST = 1 << 1,
  /* The footprint holds only if the call does not write what this reads.  */
  DAVIT_STEP_STEADY = 1 << 2
};

struct davit_step
{
  uint8_t op;   /* An enum davit_step_op.  */
  uint8_t bits; /* Of its value; a bool has one.  */
  uint8_t flags;
  uint8_t padding[5];
  uint16_t operands[4]; /* Earlier steps, or else zero.  */
  int64_t constant;
};

enum davit_footprint_flag
{
  /* It holds for a launch only, and covers all programs.  */
  DAVIT_FOOTPRINT_GRID = 1 << 0,
  /* Its bits may depend on the calls that came before it.  */
  DAVIT_FOOTPRINT_RELAXED = 1 << 1,
  DAVIT_FOOTPRINT_PREFERS_GPU = 1 << 2,
  /* It has a "cpu" option, or loops that are in no region.  */
  DAVIT_FOOTPRINT_CPU_ONLY = 1 << 3
};

/* STEP_COUNT steps follow it.  The first is unknown.  */
struct davit_footprint_code
{
  uint32_t version, flags, argument_bytes, step_count;
};

struct davit_footprint
{
  /* The definition that it describes, which need not be the one that the
     dynamic linker chooses.  */
  void (*function) (void);
  const struct davit_footprint_code *code;
  const void *const *objects;
};

/* The plugin calls this between davit_graph_open_ and the function that that
   gives.  FOOTPRINT may be null.  */
void davit_graph_describe_ (const struct davit_footprint *footprint,
                            const void *arguments, size_t bytes);

#endif
