/* PTX, decoded.
   SPDX-License-Identifier: GPL-3.0-or-later

   There is no recursion, so each function's registers and variables have one
   place in each thread.  A kernel numbers its registers upwards from the
   special ones, and all other functions share the negative numbers.  */

#ifndef CUDA_SIM_CODE_H
#define CUDA_SIM_CODE_H

#include "ptx/ptx.h"

enum
{
  WARP_SIZE = 32
};

/* A value for each thread of a warp, zero-extended.  */
typedef uint64_t lanes[WARP_SIZE];

/* Name, spelling and bits.  */
#define TYPES(X)                                                              \
  X (PRED, "pred", 1)                                                         \
  X (B8, "b8", 8)                                                             \
  X (B16, "b16", 16)                                                          \
  X (B32, "b32", 32)                                                          \
  X (B64, "b64", 64)                                                          \
  X (U8, "u8", 8)                                                             \
  X (U16, "u16", 16)                                                          \
  X (U32, "u32", 32)                                                          \
  X (U64, "u64", 64)                                                          \
  X (S8, "s8", 8)                                                             \
  X (S16, "s16", 16)                                                          \
  X (S32, "s32", 32)                                                          \
  X (S64, "s64", 64)                                                          \
  X (F16, "f16", 16)                                                          \
  X (F32, "f32", 32)                                                          \
  X (F64, "f64", 64)

enum type
{
  TYPE_NONE,
#define X(name, spelling, bits) TYPE_##name,
  TYPES (X)
#undef X
};

/* Sets of types.  */
enum
{
  NO_TYPE = 1 << TYPE_NONE,
#define X(name, spelling, bits) name = 1 << TYPE_##name,
  TYPES (X)
#undef X
      BITS
  = B16 | B32 | B64,
  UNSIGNED = U16 | U32 | U64,
  SIGNED = S16 | S32 | S64,
  INTEGERS = UNSIGNED | SIGNED,
  LONG_INTEGERS = U32 | U64 | S32 | S64,
  REALS = F16 | F32 | F64,
  NUMBERS = INTEGERS | U8 | S8 | REALS,
  MOVABLE = BITS | INTEGERS | F32 | F64,
  STORABLE = MOVABLE | B8 | U8 | S8
};

static inline bool
type_in (enum type type, unsigned set)
{
  return set >> type & 1;
}

static inline int
type_bits (enum type type)
{
#define X(name, spelling, bits) bits,
  static const unsigned char widths[] = { 0, TYPES (X) };
#undef X
  return widths[type];
}

/* The lowest BITS bits, from 0 to 64.  */
static inline uint64_t
low_bits (int bits)
{
  return bits >= 64 ? UINT64_MAX : (UINT64_C (1) << bits) - 1;
}

/* A generic address has its space in the top byte.  */
enum space
{
  SPACE_GLOBAL,
  SPACE_SHARED,
  SPACE_LOCAL,
  SPACE_PARAM,
  SPACE_GENERIC
};

enum
{
  SPACE_SHIFT = 56,
  /* Outside global memory, an address has its variable's number from this bit
     on, so no variable can be reached from another.  */
  VARIABLE_SHIFT = 20
};

/* The suffixes of an instruction that are not part of its name.  */
enum modifier
{
  ROUND = 1 << 0,       /* .rn and its kin.  */
  ROUND_WHOLE = 1 << 1, /* .rni and its kin.  */
  FTZ = 1 << 2,
  SAT = 1 << 3,
  SPACE = 1 << 4,
  VECTOR = 1 << 5,
  NONCOHERENT = 1 << 6,
  ORDERED = 1 << 7, /* .volatile, .relaxed, a scope, and so on.  */
  HINT = 1 << 8,
  COMPARE = 1 << 9,
  CARRY_OUT = 1 << 10,
  /* These two are said of a form, and have no spelling.  */
  MUST_ROUND = 1 << 11,
  COLLECTIVE = 1 << 12 /* The last source says which threads take part.  */
};

/* A comparison is the set of outcomes for which it holds.  */
enum outcome
{
  LESS = 1,
  EQUAL = 2,
  GREATER = 4,
  UNORDERED = 8
};

enum special_register
{
  SPECIAL_TID = 0, /* These four have three each.  */
  SPECIAL_NTID = 3,
  SPECIAL_CTAID = 6,
  SPECIAL_NCTAID = 9,
  SPECIAL_LANEID = 12,
  SPECIAL_WARPID,
  SPECIAL_LANEMASK_LT,
  SPECIAL_DYNAMIC_SMEM_SIZE,
  SPECIAL_COUNT
};

struct operand
{
  const uint64_t *constant; /* Null for a register.  */
  const char *name;
  int number;
  unsigned char bits;
  bool negated;
};

struct step;
typedef void handler (const struct step *);

/* One way to write an instruction.  OPERANDS has a letter for each, a capital
   for a result:

     t  of the instruction's type    w  of twice that width
     s  of its second type           u  a 32-bit integer
     x  as t, but a vector if there is .v2 or .v4, and may be wider
     y  as s, but may be wider       p  a predicate
     m  an address in brackets       l  a label
     2, 4  the next is a vector of so many, and 1 one in braces
     |  a second result, a predicate, may follow a bar
     ?  the rest may be left out  */
struct form
{
  const char *name;
  unsigned types;
  unsigned modifiers;
  const char *operands;
  handler *run;
};

/* Each ends with a null name.  */
extern const struct form integer_forms[], real_forms[], access_forms[],
    control_forms[];

enum
{
  MOST_SOURCES = 10
};

/* Fills in IN and gives its operands, if MNEMONIC is a product of matrices. */
struct instruction;
const char *matrix_form (const char *mnemonic, struct instruction *in);

struct instruction
{
  handler *run;
  enum type type, second_type;
  unsigned modifiers;
  enum space space;
  int rounding; /* As for fesetround.  */
  unsigned outcomes;
  unsigned factors[2]; /* Their formats, in a product of matrices.  */
  int elements;
  bool is_guarded;
  bool synchronises; /* It acquires or releases.  */
  bool copies;       /* It may move a value that was never set.  */
  int result_count, source_count;
  struct operand guard, results[4], sources[MOST_SOURCES];
  int64_t offset; /* Of an address; or the bytes that a call passes.  */
  int target;
  struct function *function; /* That is called, or returned from.  */
  int line;
};

struct variable
{
  const char *name;
  enum space space;
  uint64_t address;
  size_t size, alignment;
  bool is_dynamic;               /* The launch gives its size.  */
  struct allocation *allocation; /* In global memory.  */
  size_t offset;                 /* In the block's or the thread's memory.  */
  uint64_t layout;               /* The last that gave it an offset.  */
  struct variable *next;
};

/* A register, or else a variable.  */
struct parameter
{
  struct variable *variable;
  struct operand operand;
  enum type type;
};

/* A variable or a function that a function names.  */
struct use
{
  struct variable *variable;
  struct function *callee;
  struct use *next;
};

struct function
{
  const char *name;
  struct module *module;
  bool is_kernel, is_defined, has_barrier;
  int entry;
  int register_count; /* Of a kernel.  */
  int return_register;
  struct parameter *parameters; /* The results come first.  */
  int result_count, parameter_count;
  size_t parameter_bytes;
  unsigned max_threads, required_threads;
  struct use *uses;
  uint64_t layout;
  struct function *next;
};

struct module
{
  const char *text;
  struct instruction *code;
  int code_count;
  struct function *functions;
  struct variable *globals;
  /* By space and number.  Number zero is not used.  */
  struct variable **variables[SPACE_GENERIC];
  size_t variable_count[SPACE_GENERIC];
  int function_registers;
  unsigned specials; /* A bit for each that is read.  */
  uint64_t layout;
  struct chunk *chunks;
};

/* What a kernel needs, with all that it calls.  */
struct layout
{
  size_t shared_bytes, local_bytes;
  bool has_barrier;
};

/* Gives offsets to the variables that KERNEL can reach.  */
struct layout kernel_lay_out (struct function *kernel, size_t dynamic_shared);

/* Zeroed memory that lasts as long as the module.  */
void *module_allocate (struct module *, size_t bytes);

/* The instructions that decoding makes up.  */
handler run_move, run_pack, run_unpack, run_select, run_copy_parameter;
handler run_call, run_return, run_exit;
handler run_fma, run_fms, run_fnma;

#endif
