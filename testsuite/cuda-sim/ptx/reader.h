/* The state of reading one module: its tokens and its names.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CUDA_SIM_READER_H
#define CUDA_SIM_READER_H

#include "ptx/code.h"

enum symbol_kind
{
  SYMBOL_REGISTER,
  SYMBOL_RANGE, /* As in %r<10>.  */
  SYMBOL_VARIABLE,
  SYMBOL_FUNCTION,
  SYMBOL_LABEL
};

struct symbol
{
  const char *name;
  enum symbol_kind kind;
  int depth; /* Of its scope.  */
  enum type type;
  int number; /* Of a register or instruction; or how many a range has.  */
  struct symbol **members; /* Of a range, made when first named.  */
  struct variable *variable;
  struct function *function;
  /* If a register holds a product that may be fused: the stretch of code in
     which it does, and copies of the factors.  */
  int product_stretch;
  struct operand factors[2];
  struct symbol *next_in_bucket, *previous;
};

struct jump
{
  const char *label;
  int instruction, depth;
  struct jump *next;
};

struct reader
{
  struct module *module;
  int device, architecture;
  const char *cursor;
  int line, token_line;
  char token[256]; /* Empty at the end.  */

  struct symbol *buckets[1024], *newest;
  int depth;
  struct jump *jumps; /* Whose labels are still to be found.  */
  struct function *function;
  int stretch; /* Changes at each label.  */
  int code_room;
};

/* token.c  */

_Noreturn void reject (const struct reader *, const char *format, ...)
    PRINTF_LIKE (2);
void advance (struct reader *);
bool looking_at (const struct reader *, const char *token);
bool accept (struct reader *, const char *token);
void expect (struct reader *, const char *token);
void skip_line (struct reader *);
bool at_number (const struct reader *);
const char *read_name (struct reader *);
int64_t read_integer (struct reader *);
/* The bits of a literal, as a value of TYPE.  */
uint64_t read_literal (struct reader *, enum type);
enum type type_named (const char *name);
const char *type_name (enum type);

/* symbol.c  */

struct symbol *declare (struct reader *, const char *name, enum symbol_kind);
struct symbol *look_up (struct reader *, const char *name);
void open_scope (struct reader *);
void close_scope (struct reader *);
int new_register (struct reader *);
struct operand register_operand (const struct symbol *);
struct operand constant_operand (struct reader *, uint64_t value);
void note_use (struct reader *, struct variable *, struct function *);
/* Makes the next instruction go to LABEL.  */
void note_jump (struct reader *, const char *label);

/* decode.c  */

/* Reads the rest of an instruction, of which GUARDED has the guard.  */
void decode (struct reader *, const char *mnemonic,
             const struct instruction *guarded);
struct operand read_source (struct reader *, enum type);
void emit (struct reader *, const struct instruction *);

#endif
