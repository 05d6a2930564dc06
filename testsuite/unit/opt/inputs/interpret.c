/* An interpreter of the IR's integer and memory ops, for tests.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "interpret.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/fold.h"

typedef struct lanes
{
  ir_int at[MACHINE_LANES];
} lanes;

typedef struct run
{
  machine *state;
  lanes *values;
  unsigned local_bytes;
  const char *fault;
} run;

static const ir_int local_base = 0x123456789a00;
static const ir_int misleading = 0x5a5a5a5a5a5a5a5b;

static ir_int
lane_of (const run *self, const ir_node *value, unsigned lane)
{
  if (value->op == IR_CONST || value->op == IR_UNDEF)
    return value->op == IR_CONST ? value->imm : ir_wrap (value->type, 77);
  return self->values[value->id].at[ir_is_vector (value->type) ? lane : 0];
}

static ir_int
operand (const run *self, const ir_node *node, unsigned index, unsigned lane)
{
  return lane_of (self, ir_operand (node, index), lane);
}

static unsigned char *
locate (run *self, ir_int address, unsigned bytes)
{
  ir_int offset = ir_wrap (IR_PTR, address) - MACHINE_BASE;
  if (offset >= 0 && offset + bytes <= MACHINE_BYTES)
    return self->state->memory + offset;
  offset = address - local_base;
  if (offset >= 0 && offset + bytes <= self->local_bytes)
    return self->state->memory + MACHINE_BYTES + offset;
  return NULL;
}

static ir_int
access (run *self, const ir_node *node, unsigned lane)
{
  bool scattered = node->op == IR_GATHER || node->op == IR_SCATTER;
  unsigned bytes = ir_bytes (ir_element (ir_access_type (node)));
  ir_int offset = scattered ? operand (self, node, 1, lane) * node->imm
                            : (ir_int)lane * bytes;
  unsigned char *at
      = locate (self, operand (self, node, 0, 0) + offset, bytes);
  ir_int value = 0;
  if (!at && (node->op != IR_SPECULATIVE_LOAD || operand (self, node, 1, 0)))
    self->fault = "a bad address";
  else if (at && node->type != IR_VOID)
    memcpy (&value, at, bytes);
  else if (at)
    {
      value = operand (self, node, 1 + scattered, lane);
      memcpy (at, &value, bytes);
    }
  return value;
}

static ir_int
arithmetic (run *self, const ir_node *node, unsigned lane)
{
  ir_int result, right = operand (self, node, node->operands.count - 1, lane);
  if (fold_int (int_operation_of (node), operand (self, node, 0, lane), right,
                &result))
    return result;
  if (self->state->strict || ir_ops[node->op].traits & IR_TRAPS)
    self->fault = "an undefined operation";
  return misleading;
}

static ir_int
advance_pointer (run *self, const ir_node *node)
{
  ir_int address = operand (self, node, 0, 0) + operand (self, node, 1, 0);
  if (address < 0 && self->state->strict)
    self->fault = "a pointer that wraps";
  return address;
}

static ir_int
moved_lane (const run *self, const ir_node *node, unsigned pick)
{
  unsigned width = ir_lanes (ir_operand (node, 0)->type);
  return operand (self, node, pick / width, pick % width);
}

static ir_int
evaluate (run *self, const ir_node *node, unsigned lane)
{
  switch (node->op)
    {
    case IR_INPUT:
      return self->state->slots[node->imm];
    case IR_OUTPUT:
      return self->state->slots[node->imm] = operand (self, node, 0, 0);
    case IR_LOCAL:
      self->local_bytes += (unsigned)operand (self, node, 0, 0);
      return local_base + self->local_bytes - operand (self, node, 0, 0);
    case IR_LOAD:
    case IR_SPECULATIVE_LOAD:
    case IR_STORE:
    case IR_GATHER:
    case IR_SCATTER:
      return access (self, node, lane);
    case IR_PTRADD:
      return advance_pointer (self, node);
    case IR_SELECT:
      return operand (self, node, operand (self, node, 0, lane) ? 1 : 2, lane);
    case IR_ASSUME:
    case IR_BITCAST:
    case IR_SPLAT:
      return operand (self, node, 0, lane);
    case IR_BUILD:
    case IR_CONCAT:
      return moved_lane (self, node, lane);
    case IR_EXTRACT:
      return moved_lane (self, node, lane + (unsigned)node->imm);
    case IR_SHUFFLE:
      return moved_lane (self, node, (unsigned)node->picks[lane]);
    default:
      return arithmetic (self, node, lane);
    }
}

/* Sets each of TARGETS to the value that SOURCES has in its place.  */
static void
assign (run *self, ir_node *const *targets, ir_node *const *sources,
        unsigned count)
{
  lanes copies[count + 1];
  for (unsigned i = 0; i < count; i++)
    for (unsigned lane = 0; lane < ir_lanes (sources[i]->type); lane++)
      copies[i].at[lane] = lane_of (self, sources[i], lane);
  for (unsigned i = 0; i < count; i++)
    memcpy (&self->values[targets[i]->id], &copies[i],
            ir_lanes (targets[i]->type) * sizeof (ir_int));
}

static void run_block (run *, const ir_block *);

static void
run_loop (run *self, const ir_node *loop)
{
  unsigned count = loop->results.count, counted = loop->op == IR_FOR;
  ir_node **results = loop->results.items;
  ir_int at = counted ? lane_of (self, ir_lower (loop), 0) : 0;
  ir_int end = counted ? lane_of (self, ir_upper (loop), 0) : 1;
  if (count)
    assign (self, results, ir_initial (loop, 0), count);
  for (bool go_on = true; go_on && at < end && !self->fault; at += loop->imm)
    {
      if (counted)
        self->values[ir_counter (loop)->id].at[0] = at;
      if (count)
        assign (self, ir_body (loop)->args.items + counted, results, count);
      run_block (self, ir_body (loop));
      go_on = lane_of (self, ir_go_on (loop), 0);
      assign (self, results, ir_next (loop, 0), count);
    }
}

static void
run_node (run *self, const ir_node *node)
{
  if (node->op == IR_IF)
    {
      const ir_block *arm = node->blocks[!operand (self, node, 0, 0)];
      run_block (self, arm);
      assign (self, node->results.items, arm->last->operands.items,
              node->results.count);
    }
  else if (ir_is_loop (node))
    run_loop (self, node);
  else if (node->op != IR_YIELD)
    {
      bool stores = node->op == IR_STORE || node->op == IR_SCATTER;
      ir_type type = stores ? ir_access_type (node) : node->type;
      for (unsigned lane = 0; lane < ir_lanes (type); lane++)
        {
          ir_int value = evaluate (self, node, lane);
          if (node->type != IR_VOID)
            self->values[node->id].at[lane] = ir_wrap (type, value);
        }
    }
}

static void
run_block (run *self, const ir_block *block)
{
  for (const ir_node *node = block->first; node && !self->fault;
       node = node->next)
    if (self->state->fuel-- == 0)
      self->fault = "no end";
    else
      run_node (self, node);
}

const char *
interpret (const ir_function *fn, machine *state)
{
  run self = { state, calloc (fn->id_limit, sizeof (lanes)), 0, NULL };
  run_block (&self, fn->body);
  free (self.values);
  return self.fault;
}
