/* Finding room for large and variable `local's.
   SPDX-License-Identifier: GPL-3.0-or-later

   They are laid out in frames as on a stack, so those that are never alive
   together share their bytes: one frame for the calling thread, and one for
   each worker.  The memory is asked for ahead of the nest, while there is
   still a slow path to take if there is none.  */

#include "loop/guard/locals.h"

#include "abi/variant.h"
#include "analysis/edit.h"

enum
{
  /* Keeps arrays whose size is a power of two in different cache sets.  */
  STAGGER = 5 * DAVIT_SCRATCH_ALIGNMENT
};

typedef struct frame
{
  ir_nodes locals, offsets;
  ir_nodes parallels; /* What these hold is not in the frame.  */
} frame;

ir_node *
emit_largest_size (nest *n, const ir_node *local)
{
  algebra *al = &n->algebra;
  bounder bd = nest_bounder (n);
  const poly *most = upper_bound (&bd, poly_of (al, ir_operand (local, 0)),
                                  domain_of (al, local->block));
  ir_node *bytes = most ? bound_value (&bd, most) : ir_i64 (&bd.b, 0);
  nest_require (n, most ? bd.valid : ir_bool (&bd.b, false),
                DAVIT_REASON_NO_SCRATCH, local->location);
  return edit_folded (&bd.b, IR_SMAX, 0, bytes, ir_i64 (&bd.b, 0));
}

static bool
is_too_large_for_stack (const ir_node *node)
{
  return node->op == IR_LOCAL
         && (ir_operand (node, 0)->op != IR_CONST
             || ir_operand (node, 0)->imm > LARGEST_ON_STACK);
}

static ir_node *
larger (ir_builder *b, ir_node *first, ir_node *second)
{
  if (first == second || ir_is_const (second, 0))
    return first;
  return ir_is_const (first, 0) ? second
                                : edit_folded (b, IR_SMAX, 0, first, second);
}

/* Adds the locals of BLOCK to F, from offset TOP on.  Returns where the last
   of them ends.  */
static ir_node *
lay_out (nest *n, const ir_block *block, ir_node *top, frame *f)
{
  ir_builder ahead = ir_before (n->fn, n->version), *b = &ahead;
  ir_node *end = top;
  IR_FOR_EACH_NODE (node, block)
    if (is_too_large_for_stack (node))
      {
        VEC_PUSH (n->arena, f->locals, node);
        VEC_PUSH (n->arena, f->offsets, top);
        ir_node *padded = edit_folded (
            b, IR_ADD, 0, emit_largest_size (n, node), ir_i64 (b, STAGGER));
        top = edit_folded (b, IR_ADD, 0, top,
                           edit_folded (b, IR_AND, 0, padded,
                                        ir_i64 (b, -DAVIT_SCRATCH_ALIGNMENT)));
        end = larger (b, end, top);
      }
    else if (node->op == IR_PARALLEL)
      VEC_PUSH (n->arena, f->parallels, node);
    else if (node->blocks[0])
      {
        ir_node *first = lay_out (n, node->blocks[0], top, f);
        ir_node *second
            = node->blocks[1] ? lay_out (n, node->blocks[1], top, f) : first;
        if (first == top && second == top)
          continue;
        /* An arm that this call never takes needs no room.  */
        end = larger (
            b, end,
            first == second || ir_is_inside (ir_operand (node, 0), n->version)
                ? larger (b, first, second)
                : ir_select (b, ir_operand (node, 0), first, second));
      }
  return end;
}

ir_node *
emit_locals_fit (nest *n, const ir_block *block, int64_t bytes)
{
  ir_builder b = ir_before (n->fn, n->version);
  algebra_reset (&n->algebra, n->fn);
  ir_node *size = lay_out (n, block, ir_i64 (&b, 0), &(frame){ 0 });
  return size->op == IR_CONST ? ir_bool (&b, size->imm <= bytes)
                              : ir_binary_imm (&b, IR_SLE, size, bytes);
}

static ir_node *
worker_around (const ir_node *node)
{
  while (node->op != IR_PARALLEL)
    node = ir_parent (node);
  return ir_body (node)->args.items[1];
}

/* Moves F's locals to MEMORY, where each worker has PITCH bytes; or, if that
   is null, the calling thread has all.  */
static void
move_frame (nest *n, const frame *f, ir_node *memory, ir_node *pitch)
{
  for (unsigned i = 0; i < f->locals.count; i++)
    {
      ir_node *local = f->locals.items[i], *offset = f->offsets.items[i];
      ir_builder b = ir_before (n->fn, local);
      if (pitch)
        offset
            = ir_binary (&b, IR_ADD, offset,
                         ir_binary (&b, IR_MUL, pitch, worker_around (local)));
      ir_replace (local, ir_binary (&b, IR_PTRADD, memory, offset));
      ir_remove (local);
    }
}

void
place_locals (nest *n)
{
  ir_builder b = ir_before (n->fn, n->version);
  algebra_reset (&n->algebra, n->fn);
  frame caller = { 0 }, worker = { 0 };
  ir_node *zero = ir_i64 (&b, 0), *pitch = zero;
  ir_node *size = lay_out (n, nest_body (n), zero, &caller);
  VEC_FOR_EACH (parallel, caller.parallels)
    pitch
        = larger (&b, pitch, lay_out (n, ir_body (*parallel), zero, &worker));
  if (caller.locals.count)
    move_frame (n, &caller, nest_scratch (n, size), NULL);
  if (!worker.locals.count)
    return;
  ir_node *threads = ir_emit (&b, IR_THREADS, IR_I64, 0, NULL);
  move_frame (n, &worker,
              nest_scratch (n, ir_binary (&b, IR_MUL, pitch, threads)), pitch);
}
