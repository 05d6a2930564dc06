/* Spelling out how a variant reaches its frame and libdavit.
   SPDX-License-Identifier: GPL-3.0-or-later

     %n = input i32 slot=2           %0 = ptradd ptr %frame, 16
                                     %n = load i32 %0
     %t = threads i64          =>    %t = load i64 %host
     %x = speculative_load           %x = if %safe or host->readable (%p, 4)
            f32 %p, %safe                   { load } else { 0.0 }

   For DAVIT_SIGNATURE_VERIFY, each visible write first tells will_write.
   Ahead of a loop, the variant posts its account.  */

#include <math.h>
#include <stddef.h>

#include "abi/variant.h"
#include "codegen/cpu/cpu.h"
#include "codegen/legalise/rewrite.h"
#include "pass/accounts.h"

enum
{
  FRAME_PARAMETER,
  HOST_PARAMETER
};

static ir_node *
parameter (ir_builder *b, int number)
{
  ir_node *node = ir_emit (b, IR_PARAMETER, IR_PTR, 0, NULL);
  node->imm = number;
  return node;
}

#define HOST_MEMBER(b, member)                                                \
  make_offset (b, parameter (b, HOST_PARAMETER),                              \
               offsetof (struct davit_host, member))

/* Calls a member of the host, with the host as its first argument.  */
#define CALL_HOST(b, type, member, ...)                                       \
  IR_EMIT (b, IR_CALL, type, ir_load (b, IR_PTR, HOST_MEMBER (b, member)),    \
           parameter (b, HOST_PARAMETER), __VA_ARGS__)

static ir_node *
lower_service (ir_builder *b, const ir_node *service)
{
  ir_node *device = ir_load (b, IR_PTR, HOST_MEMBER (b, device));
  ir_node *function
      = ir_load (b, IR_PTR, make_offset (b, device, (int64_t)service->imm));
  ir_node *call
      = IR_EMIT (b, IR_CALL, IR_I64, function, parameter (b, HOST_PARAMETER));
  VEC_FOR_EACH (operand, service->operands)
    ir_add_operand (b->fn, call, *operand);
  return call;
}

static ir_node *
slot_address (ir_builder *b, const ir_node *node)
{
  return make_offset (b, parameter (b, FRAME_PARAMETER),
                      (int64_t)(node->imm * sizeof (davit_slot)));
}

static ir_node *
store_privately (ir_builder *b, ir_node *pointer, ir_node *value)
{
  ir_node *store = ir_store (b, pointer, value);
  store->flags = IR_PRIVATE;
  return store;
}

static ir_node *
lower_input (ir_builder *b, const ir_node *input)
{
  ir_node *value = ir_load (b, input->type, slot_address (b, input));
  value->name = input->name;
  return value;
}

static ir_node *
lower_output (ir_builder *b, const ir_node *output)
{
  ir_node *value = ir_operand (output, 0);
  if (!ir_is_float (value->type) && ir_bits (value->type) < 64)
    value = ir_convert (b, value->type == IR_BOOL ? IR_ZEXT : IR_SEXT, IR_I64,
                        value);
  return store_privately (b, slot_address (b, output), value);
}

static ir_node *
is_readable (ir_builder *b, const ir_node *speculative)
{
  ir_node *vouched = ir_if (b, ir_operand (speculative, 1));
  ir_builder ask = in_arm (b, vouched, 1);
  ir_node *answer
      = CALL_HOST (&ask, IR_I64, readable, ir_operand (speculative, 0),
                   ir_i64 (b, ir_bytes (speculative->type)));
  return ir_merge (b->fn, vouched, ir_bool (b, true),
                   ir_binary_imm (&ask, IR_NE, answer, 0));
}

static ir_node *
lower_speculative_load (ir_builder *b, const ir_node *speculative)
{
  if (ir_is_const (ir_operand (speculative, 1), 1))
    return ir_load (b, speculative->type, ir_operand (speculative, 0));
  ir_node *branch = ir_if (b, is_readable (b, speculative));
  ir_builder then = in_arm (b, branch, 0);
  return ir_merge (
      b->fn, branch,
      ir_load (&then, speculative->type, ir_operand (speculative, 0)),
      ir_const (b->fn, speculative->type, 0));
}

/* The call loses its flags, so that nothing is moved past it.  */
static ir_node *
lower_probe (ir_builder *b, const ir_node *probe)
{
  ir_node *place = ir_emit (b, IR_ERRNO_ADDRESS, IR_PTR, 0, NULL);
  ir_node *saved = ir_load (b, IR_I32, place);
  store_privately (b, place, ir_const (b->fn, IR_I32, 0));
  ir_node *call = ir_clone (b, probe, &(ir_map){ .arena = b->fn->arena });
  call->flags = 0;
  ir_node *fails = ir_binary_imm (b, IR_NE, ir_load (b, IR_I32, place), 0);
  store_privately (b, place, saved);
  return ir_select (b, fails, ir_const_float (b->fn, call->type, NAN), call);
}

static ir_node *
lower_checked (ir_builder *b, const ir_node *checked)
{
  ir_node *fails = ir_not (b, ir_operand (checked, 1));
  ir_node *branch = ir_if (b, make_any (b, fails));
  branch->flags = IR_RARE;
  ir_builder then = in_arm (b, branch, 0);
  store_privately (&then, ir_operand (checked, 2),
                   ir_const (b->fn, IR_I32, 1));
  ir_emit (&then, IR_LEAVE, IR_VOID, 0, NULL);
  return ir_operand (checked, 0);
}

/* Announces that WRITE is about to change COUNT elements at ADDRESS.  */
static void
announce (ir_builder *b, const ir_node *write, ir_node *address,
          unsigned count)
{
  ir_type element = ir_element (ir_access_type (write));
  enum davit_value_class value_class = element == IR_PTR ? DAVIT_VALUE_POINTER
                                       : ir_is_float (element)
                                           ? DAVIT_VALUE_FLOAT
                                           : DAVIT_VALUE_INTEGER;
  ir_node *name = ir_emit (b, IR_STRING, IR_PTR, 0, NULL);
  name->name = write->name ? write->name : "?";
  CALL_HOST (b, IR_VOID, will_write, address, ir_i64 (b, count),
             ir_i64 (b, ir_bytes (element)), ir_i64 (b, value_class), name);
}

static void
announce_each_lane (ir_builder *b, const ir_node *write)
{
  ir_type type = ir_access_type (write);
  ir_node *mask = ir_access_mask (write);
  ir_node *active
      = mask ? ir_spill (b, ir_resize (b, IR_SEXT, IR_I8, mask)) : NULL;
  ir_node *offsets = write->op == IR_SCATTER
                         ? ir_spill (b, ir_resize (b, IR_SEXT, IR_I64,
                                                   ir_operand (write, 1)))
                         : NULL;

  ir_node *loop = ir_for (b, ir_i64 (b, 0), ir_i64 (b, ir_lanes (type)), 1);
  ir_builder body = ir_at_end (b->fn, ir_body (loop));
  ir_node *index = ir_counter (loop);
  if (active)
    {
      ir_node *on = ir_load (&body, IR_I8, ir_index (&body, active, index, 1));
      body = in_arm (b, ir_if (&body, ir_binary_imm (&body, IR_NE, on, 0)), 0);
    }
  if (offsets)
    index = ir_load (&body, IR_I64, ir_index (&body, offsets, index, 8));
  ir_int scale = offsets ? write->imm : ir_bytes (ir_element (type));
  announce (&body, write,
            ir_index (&body, ir_operand (write, 0), index, scale), 1);
}

static void
watch_write (ir_builder *b, const ir_node *write)
{
  if (write->op == IR_SCATTER
      || (write->op == IR_STORE && ir_access_mask (write)))
    announce_each_lane (b, write);
  else
    announce (b, write, ir_operand (write, 0),
              ir_lanes (ir_access_type (write)));
}

static ir_node *
host_rule (rewriter *r, ir_node *node)
{
  ir_builder *b = r->b;
  switch (node->op)
    {
    case IR_INPUT:
      return lower_input (b, node);
    case IR_OUTPUT:
      return lower_output (b, node);
    case IR_SPECULATIVE_LOAD:
      return lower_speculative_load (b, node);
    case IR_CHECKED:
      return lower_checked (b, node);
    case IR_THREADS:
      return ir_load (b, IR_I64, HOST_MEMBER (b, threads));
    case IR_GRAIN:
      return ir_load (b, IR_I64, HOST_MEMBER (b, grain));
    case IR_CALL:
      return node->flags & IR_PROBE ? lower_probe (b, node) : NULL;
    case IR_LIBM_BASE:
      return ir_load (b, IR_PTR, ir_load (b, IR_PTR, HOST_MEMBER (b, libm)));
    case IR_SET_ERRNO:
      return store_privately (b,
                              ir_emit (b, IR_ERRNO_ADDRESS, IR_PTR, 0, NULL),
                              ir_const (b->fn, IR_I32, node->imm));
    case IR_NOTE:
      return store_privately (b, HOST_MEMBER (b, note),
                              ir_const (b->fn, IR_I64, node->imm));
    case IR_SCRATCH:
      return CALL_HOST (b, IR_PTR, scratch,
                        ir_const (b->fn, IR_I64, node->imm),
                        ir_operand (node, 0));
    case IR_SERVICE:
      return lower_service (b, node);
    case IR_TRACE:
      return CALL_HOST (b, IR_I64, trace, ir_const (b->fn, IR_I64, node->imm));
    case IR_MULTIPLY_TILES:
      return CALL_HOST (
          b, IR_I64, multiply_tiles, ir_const (b->fn, IR_I64, node->imm),
          ir_operand (node, 0), ir_operand (node, 1), ir_operand (node, 2),
          ir_operand (node, 3), ir_operand (node, 4));
    case IR_APART:
      return ir_binary_imm (b, IR_NE,
                            CALL_HOST (b, IR_I64, apart, ir_operand (node, 0),
                                       ir_operand (node, 1)),
                            0);
    case IR_ATOMIC:
    case IR_STORE:
    case IR_SCATTER:
      if (r->job->signature.flags & DAVIT_SIGNATURE_VERIFY
          && !(node->flags & IR_PRIVATE)
          && !(node->op == IR_ATOMIC && node->imm == IR_LOAD))
        watch_write (b, node);
      return NULL;
    default:
      return NULL;
    }
}

void
cpu_lower_host (jit_job *job)
{
  IR_FOR_EACH_NESTED (node, job->fn->body)
    {
      unsigned number = accounts_number (job, node);
      ir_builder b = ir_before (job->fn, node);
      if (number)
        store_privately (&b, HOST_MEMBER (&b, account), ir_i64 (&b, number));
    }
  rewrite_function (job, host_rule);
}
