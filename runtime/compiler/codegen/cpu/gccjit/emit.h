/* What the files of the libgccjit emitter share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_CPU_GCCJIT_EMIT_H
#define DAVIT_CODEGEN_CPU_GCCJIT_EMIT_H

#include <libgccjit.h>

#include "codegen/cpu/cpu.h"
#include "codegen/legalise/rewrite.h"

/* The function that is being written: the entry, or a task.  */
typedef struct emit_function
{
  gcc_jit_function *function;
  gcc_jit_block *block;
  ir_map variables; /* From IR values to lvalues.  */
  gcc_jit_rvalue *parameters[2];
} emit_function;

struct emit_type;
struct emit_import;
struct emit_task;

typedef struct emitter
{
  jit_job *job;
  arena *arena;
  gcc_jit_context *context;
  gcc_jit_location *location;
  emit_function current;
  VEC (struct emit_type) types;
  VEC (struct emit_import) imports;
  VEC (struct emit_task) tasks;
  unsigned name_count;
  bool needs_libm, needs_libmvec;
  const char *error;
} emitter;

/* How a value of TYPE is held: a scalar integer as a signed one, a vector in
   a whole register of unsigned lanes, a mask as an integer of bits.  */
gcc_jit_type *emit_type (emitter *, ir_type type);

/* The same for integers or pointers, as integers with a chosen sign.  */
gcc_jit_type *emit_integer_type (emitter *, ir_type type, bool is_signed);

gcc_jit_type *emit_array_type (emitter *, ir_type element, unsigned count);
gcc_jit_rvalue *emit_constant (emitter *, ir_type type, ir_int value);

/* The value of NODE, which is a constant or has been emitted.  */
gcc_jit_rvalue *emit_use (emitter *, const ir_node *node);

static inline gcc_jit_rvalue *
emit_operand (emitter *e, const ir_node *node, unsigned index)
{
  return emit_use (e, ir_operand (node, index));
}

/* VALUE's bits as a TYPE of the same size.  */
gcc_jit_rvalue *emit_bitcast (emitter *, gcc_jit_rvalue *value,
                              gcc_jit_type *type);

/* A name that nothing else has, which starts with STEM.  */
const char *emit_name (emitter *, const char *stem);

gcc_jit_lvalue *emit_temporary (emitter *, gcc_jit_type *);

/* The variable that holds VALUE in the current function.  */
gcc_jit_lvalue *emit_variable (emitter *, const ir_node *value);

void emit_assign (emitter *, gcc_jit_lvalue *to, gcc_jit_rvalue *from);
gcc_jit_block *emit_new_block (emitter *);

/* Ends the current block with a jump to TARGET, and goes on in NEXT.  */
void emit_jump (emitter *, gcc_jit_block *target, gcc_jit_block *next);

/* Ends the current block, and goes on in IF_TRUE.  */
void emit_branch (emitter *, gcc_jit_rvalue *condition, gcc_jit_block *if_true,
                  gcc_jit_block *if_false);

/* The object of TYPE at POINTER, which need not be aligned.  */
gcc_jit_lvalue *emit_memory (emitter *, gcc_jit_rvalue *pointer,
                             gcc_jit_type *type);

/* POINTER, BYTES further on.  */
gcc_jit_rvalue *emit_offset (emitter *, gcc_jit_rvalue *pointer,
                             gcc_jit_rvalue *bytes);

/* The address of OBJECT, as a `ptr'.  */
gcc_jit_rvalue *emit_address (emitter *, gcc_jit_lvalue *object);

/* Calls the function at POINTER.  */
gcc_jit_rvalue *emit_call (emitter *, gcc_jit_rvalue *pointer, ir_type result,
                           unsigned count, gcc_jit_rvalue **arguments,
                           bool variadic);

/* Calls the library function NAME, which gives a TYPE.  */
gcc_jit_rvalue *emit_library_call (emitter *, const char *name, ir_type type,
                                   unsigned count, gcc_jit_rvalue **arguments);

/* Writes NODE, which holds no block and ends none.  */
void emit_operation (emitter *, const ir_node *node);

/* Writes the entry and its tasks.  */
void emit_functions (emitter *);

#endif
