/* A launch while it is being filled.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_KERNEL_H
#define DAVIT_MAP_GPU_KERNEL_H

#include "loop/analysis/nest.h"
#include "loop/analysis/reduction.h"
#include "target/gpu.h"

typedef struct kernel
{
  nest *nest;
  ir_node *launch;
  unsigned threads;
  ir_node *blocks;         /* How many; known ahead of the launch.  */
  ir_node *block, *thread; /* Their numbers, as i64.  */
  unsigned shared_bytes;
  /* The most blocks that get memory for their locals at once; null while none
     needs any.  */
  ir_node *batch;
} kernel;

/* Makes a launch of BLOCKS, which may be too many, just ahead of BEFORE.  */
kernel open_kernel (nest *, ir_node *before, ir_node *blocks,
                    unsigned threads);

/* The i32 NUMBER, known to lie from zero up to LIMIT, as an i64.  */
ir_node *number_below (ir_builder *, ir_node *number, int64_t limit);

/* START + COUNT * EACH, which does not overflow.  */
ir_node *plus_times (ir_builder *, ir_node *start, ir_node *count,
                     int64_t each);

/* A builder at the end of its body.  */
ir_builder in_kernel (const kernel *);

/* Finds room for its threads' large locals, and marks what it only reads.  */
void close_kernel (kernel *);

ir_node *share_memory (kernel *, unsigned bytes);

/* Makes LOCAL, which the threads of a block use together, theirs.  */
void share_local (kernel *, ir_node *local);

/* Adds an `if' that only the block's first thread enters.  */
ir_node *if_first_thread (const kernel *, ir_builder *);

void emit_barrier (ir_builder *);

/* Records hold scalars of any type, one in each RECORD_BYTES.  They are the
   mapping's own, and so no part of any array.  */
enum
{
  RECORD_BYTES = 16
};
void store_record (ir_builder *, ir_node *records, unsigned index,
                   ir_node *value);
ir_node *load_record (ir_builder *, ir_node *records, unsigned index, ir_type);

/* Makes FIRST and the rest of its block use REPLACEMENTS for OLD values.  */
void replace_uses_from (nest *, ir_node *first, const ir_nodes *old,
                        ir_node *const *replacements);

/* Device records for VALUES, made ahead of FIRST.  All that comes after LAST
   takes the values from there.  Null if there are none.  */
ir_node *export_values (nest *, ir_node *first, ir_node *last,
                        const ir_nodes *values);

#endif
