/* Writing one launch as a PTX entry.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_PTX_EMIT_H
#define DAVIT_CODEGEN_PTX_EMIT_H

#include "codegen/ptx/launch.h"
#include "codegen/ptx/spaces.h"

typedef enum register_class
{
  REGISTER_PREDICATE,
  REGISTER_HALF,
  REGISTER_WORD,
  REGISTER_LONG,
  REGISTER_FLOAT,
  REGISTER_DOUBLE,
  REGISTER_CLASSES
} register_class;

/* A part of a value from the host, and where it lies in the parameter.  */
typedef struct capture
{
  ir_node *value;
  unsigned part, offset;
} capture;

/* Text that grows.  */
typedef VEC (const char *) text_lines;

typedef struct entry_writer
{
  ir_function *fn;
  arena *arena;
  ir_node *launch;
  space_analysis *spaces;
  ir_map needed;       /* The nodes whose values some instruction takes.  */
  ir_map signed_loads; /* Those whose values go into a `sext'.  */
  ir_map names;        /* From a value to the names of its registers.  */
  unsigned registers[REGISTER_CLASSES], labels;
  unsigned parameter_bytes;
  uint64_t shared_bytes, local_bytes;
  VEC (capture) captures;
  text_lines variables, prologue, code;
  const ir_node *refused; /* One that turns out not to be possible.  */
} entry_writer;

/* Values.  */

/* Adds an instruction to the code.  */
void put (entry_writer *, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* The type of the registers for a part of TYPE, as `mov' writes it.  */
const char *register_type (ir_type type);

const char *new_register (entry_writer *, ir_type type);

/* The register or the constant that is part INDEX of VALUE.  */
const char *part_name (entry_writer *, ir_node *value, unsigned index);

/* Gives VALUE the registers of OTHER.  */
void share_registers (entry_writer *, ir_node *value, ir_node *other);

/* Defines part INDEX of VALUE as part FROM of SOURCE, with no instruction if
   it can.  */
void copy_part (entry_writer *, ir_node *value, unsigned index,
                ir_node *source, unsigned from);

void declare_registers (entry_writer *, text_lines *);

/* Operations.  */

/* POINTER without the constant that an access can add to it, which goes to
 *OFFSET.  */
ir_node *address_base (ir_node *pointer, int32_t *offset);

/* NODE is no control node.  */
void write_operation (entry_writer *, ir_node *node);

#endif
