/* Which inputs a region's accesses go through.
   SPDX-License-Identifier: GPL-3.0-or-later

     store (c ? a : b) + i, load x + i          a, b: written; x: read
     load (load rows + i) + j                   rows: read; indirect

   libdavit relies on this to bring back just those resident arrays that a call
   on the CPU needs.  */

#include "outline/reach.h"

#include "analysis/edit.h"
#include "analysis/premise.h"

typedef struct tracer
{
  arena *scratch;
  region_frame *frame;
  unsigned role;
  ir_map seen;
  ir_nodes pending;
} tracer;

static void
follow (tracer *self, ir_node *pointer)
{
  if (ir_map_get (&self->seen, pointer))
    return;
  ir_map_put (&self->seen, pointer, pointer);
  VEC_PUSH (self->scratch, self->pending, pointer);
}

static void
trace (tracer *self, ir_node *pointer)
{
  choice either;
  unsigned index;
  const ir_node *loop = carrying_loop (pointer, &index);
  if (match_choice (pointer, &either))
    {
      follow (self, either.values[0]);
      follow (self, either.values[1]);
    }
  else if (loop)
    {
      follow (self, *ir_initial (loop, index));
      follow (self, *ir_next (loop, index));
    }
  else if (pointer->op == IR_PTRADD)
    follow (self, ir_operand (pointer, 0));
  else if (pointer->op == IR_INPUT)
    self->frame->slots.items[pointer->imm].roles |= self->role;
  else if (pointer->op != IR_LOCAL
           && !(pointer->op == IR_CONST && pointer->imm == 0))
    self->frame->is_indirect = true;
}

static void
trace_accesses (const ir_function *fn, region_frame *frame, unsigned trait,
                unsigned role)
{
  tracer self = { arena_new (), frame, .role = role };
  self.seen.arena = self.scratch;
  IR_FOR_EACH_NESTED (node, fn->body)
    if (!(ir_traits (node) & trait) || ir_traits (node) & IR_CONTROL)
      continue;
    else if (node->op == IR_CALL)
      frame->is_indirect = true;
    else
      follow (&self, ir_operand (node, 0));
  while (self.pending.count)
    trace (&self, self.pending.items[--self.pending.count]);
  arena_free (self.scratch);
}

void
reach_find (const ir_function *fn, region_frame *frame)
{
  trace_accesses (fn, frame, IR_READS, DAVIT_ROLE_READ);
  trace_accesses (fn, frame, IR_WRITES, DAVIT_ROLE_WRITTEN);
}
