/* Writing branches, loops and tasks for libgccjit.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each IR value is a variable.  The body of a `parallel' becomes a function
   of its own, which copies what it uses from a context on the entry's stack,
   so that GCC knows that no store changes those values.  */

#include <stddef.h>

#include "abi/variant.h"
#include "codegen/cpu/gccjit/emit.h"
#include "codegen/cpu/tasks.h"
#include "ir/syntax.h"

static void emit_block (emitter *, const ir_block *);

static void
locate (emitter *e, ir_location location)
{
  if (location.file)
    e->location = gcc_jit_context_new_location (
        e->context, location.file, (int)location.line, (int)location.column);
}

/* Gives the results of CONTROL the last of VALUES.  */
static void
set_results (emitter *e, const ir_node *control, const ir_nodes *values)
{
  unsigned skipped = values->count - control->results.count;
  for (unsigned i = 0; i < control->results.count; i++)
    emit_assign (e, emit_variable (e, control->results.items[i]),
                 emit_use (e, values->items[skipped + i]));
}

/* Whether BLOCK gives up, or is seldom reached.  */
static bool
is_cold (const ir_block *block)
{
  if (block->owner->flags & IR_RARE && block == block->owner->blocks[0])
    return true;
  IR_FOR_EACH_NODE (node, block)
    if (node->op == IR_DECLINE || node->flags & IR_FATAL)
      return true;
  return false;
}

/* Without this, GCC would think that the loops behind a row of guards hardly
   ever run.  */
static gcc_jit_rvalue *
expecting (emitter *e, gcc_jit_rvalue *condition, bool likely)
{
  gcc_jit_type *number
      = gcc_jit_context_get_type (e->context, GCC_JIT_TYPE_LONG);
  gcc_jit_rvalue *arguments[]
      = { gcc_jit_context_new_cast (e->context, NULL, condition, number),
          gcc_jit_context_new_rvalue_from_int (e->context, number, likely) };
  gcc_jit_rvalue *call = gcc_jit_context_new_call (
      e->context, e->location,
      gcc_jit_context_get_builtin_function (e->context, "__builtin_expect"), 2,
      arguments);
  return gcc_jit_context_new_cast (e->context, NULL, call,
                                   emit_type (e, IR_BOOL));
}

static void
emit_if (emitter *e, const ir_node *branch)
{
  gcc_jit_block *then = emit_new_block (e), *otherwise = emit_new_block (e);
  gcc_jit_block *after = emit_new_block (e);
  gcc_jit_rvalue *condition = emit_operand (e, branch, 0);
  if (is_cold (branch->blocks[0]) != is_cold (branch->blocks[1]))
    condition = expecting (e, condition, is_cold (branch->blocks[1]));
  emit_branch (e, condition, then, otherwise);
  for (unsigned arm = 0; arm < 2; arm++)
    {
      emit_block (e, branch->blocks[arm]);
      set_results (e, branch, &branch->blocks[arm]->last->operands);
      emit_jump (e, after, arm ? after : otherwise);
    }
}

static gcc_jit_rvalue *
apply (emitter *e, gcc_jit_rvalue *left, enum gcc_jit_binary_op op,
       gcc_jit_rvalue *right)
{
  gcc_jit_type *type = gcc_jit_rvalue_get_type (left);
  return gcc_jit_context_new_binary_op (e->context, e->location, op, type,
                                        left, emit_bitcast (e, right, type));
}

static gcc_jit_rvalue *
test (emitter *e, gcc_jit_rvalue *left, enum gcc_jit_comparison how,
      gcc_jit_rvalue *right)
{
  return gcc_jit_context_new_comparison (
      e->context, e->location, how, left,
      emit_bitcast (e, right, gcc_jit_rvalue_get_type (left)));
}

/* A long step may wrap past the upper bound, so such a loop counts unsigned,
   up to the very value that its counter will end on.  */
static gcc_jit_rvalue *
counted_as (emitter *e, const ir_node *loop, const ir_node *value)
{
  return emit_bitcast (e, emit_use (e, value),
                       emit_integer_type (e, IR_I64, loop->imm == 1));
}

static gcc_jit_rvalue *
final_counter (emitter *e, const ir_node *loop)
{
  gcc_jit_rvalue *upper = counted_as (e, loop, ir_upper (loop));
  if (loop->imm == 1)
    return upper;
  gcc_jit_rvalue *step = emit_constant (e, IR_I64, loop->imm);
  gcc_jit_rvalue *last = apply (e, upper, GCC_JIT_BINARY_OP_MINUS,
                                emit_constant (e, IR_I64, 1));
  gcc_jit_rvalue *span
      = apply (e, last, GCC_JIT_BINARY_OP_MINUS, emit_operand (e, loop, 0));
  last = apply (e, last, GCC_JIT_BINARY_OP_MINUS,
                apply (e, span, GCC_JIT_BINARY_OP_MODULO, step));
  gcc_jit_lvalue *end = emit_temporary (e, gcc_jit_rvalue_get_type (last));
  emit_assign (e, end, apply (e, last, GCC_JIT_BINARY_OP_PLUS, step));
  return gcc_jit_lvalue_as_rvalue (end);
}

/* Starts LOOP's counter, or leaves for AFTER.  Returns where it will end.  */
static gcc_jit_rvalue *
start_counter (emitter *e, const ir_node *loop, gcc_jit_block *after)
{
  gcc_jit_rvalue *lower = emit_operand (e, loop, 0);
  emit_branch (
      e, test (e, lower, GCC_JIT_COMPARISON_LT, emit_operand (e, loop, 1)),
      emit_new_block (e), after);
  emit_assign (e, emit_variable (e, ir_counter (loop)), lower);
  return final_counter (e, loop);
}

/* Steps LOOP's counter.  Returns whether it is short of END.  */
static gcc_jit_rvalue *
step_counter (emitter *e, const ir_node *loop, gcc_jit_rvalue *end)
{
  const ir_node *counter = ir_counter (loop);
  gcc_jit_rvalue *next
      = apply (e, counted_as (e, loop, counter), GCC_JIT_BINARY_OP_PLUS,
               emit_constant (e, IR_I64, loop->imm));
  emit_assign (e, emit_variable (e, counter),
               emit_bitcast (e, next, emit_type (e, IR_I64)));
  return test (e, counted_as (e, loop, counter),
               loop->imm == 1 ? GCC_JIT_COMPARISON_LT : GCC_JIT_COMPARISON_NE,
               end);
}

/* The results hold the carried values between iterations, so that the body
   may permute them.  */
static void
emit_loop (emitter *e, const ir_node *loop)
{
  gcc_jit_block *head = emit_new_block (e), *after = emit_new_block (e);
  set_results (e, loop, &loop->operands);
  gcc_jit_rvalue *end
      = loop->op == IR_FOR ? start_counter (e, loop, after) : NULL;
  emit_jump (e, head, head);
  for (unsigned i = 0; i < loop->results.count; i++)
    emit_assign (e, emit_variable (e, ir_carried (loop, i)),
                 emit_use (e, loop->results.items[i]));
  emit_block (e, ir_body (loop));

  locate (e, loop->location);
  set_results (e, loop, &ir_body (loop)->last->operands);
  gcc_jit_rvalue *go_on = emit_use (e, ir_go_on (loop));
  if (end && !ir_is_const (ir_go_on (loop), 1))
    emit_branch (e, go_on, emit_new_block (e), after);
  emit_branch (e, end ? step_counter (e, loop, end) : go_on, head, after);
  e->current.block = after;
}

/* Functions.  */

static void
start_function (emitter *e, enum gcc_jit_function_kind kind, const char *name,
                ir_type result, unsigned count, const ir_type *types)
{
  gcc_jit_param *parameters[3];
  for (unsigned i = 0; i < count; i++)
    parameters[i] = gcc_jit_context_new_param (
        e->context, NULL, emit_type (e, types[i]), emit_name (e, "parameter"));
  e->current = (emit_function){ .function = gcc_jit_context_new_function (
                                    e->context, e->location, kind,
                                    emit_type (e, result), name, (int)count,
                                    parameters, false),
                                .variables = { .arena = e->arena } };
  e->current.block = emit_new_block (e);
}

static gcc_jit_rvalue *
own_parameter (emitter *e, int number)
{
  return gcc_jit_param_as_rvalue (
      gcc_jit_function_get_param (e->current.function, number));
}

/* A context holds the entry's parameters, and then these values.  */
typedef struct task_context
{
  ir_nodes captured;
  unsigned *offsets;
  unsigned bytes;
} task_context;

struct emit_task
{
  task_context context;
  gcc_jit_rvalue *function;
};

static task_context
lay_out_context (emitter *e, const ir_node *parallel)
{
  task_context context
      = { task_captures (e->arena, parallel), .bytes = 2 * sizeof (void *) };
  context.offsets = ARENA_ARRAY (e->arena, unsigned, context.captured.count);
  for (unsigned i = 0; i < context.captured.count; i++)
    {
      ir_type type = context.captured.items[i]->type;
      context.offsets[i] = context.bytes;
      context.bytes += ir_is_vector (type) ? register_bytes (type)
                                           : (ir_bytes (type) + 7) & -8u;
    }
  return context;
}

static gcc_jit_lvalue *
member (emitter *e, gcc_jit_rvalue *record, size_t offset, ir_type type)
{
  return emit_memory (
      e, emit_offset (e, record, emit_constant (e, IR_I64, offset)),
      emit_type (e, type));
}

static gcc_jit_rvalue *
read_member (emitter *e, gcc_jit_rvalue *record, size_t offset, ir_type type)
{
  return emit_bitcast (
      e, gcc_jit_lvalue_as_rvalue (member (e, record, offset, type)),
      emit_type (e, type));
}

/* A name that tells the kernel in a profile.  */
static const char *
task_name (emitter *e)
{
  char *name = arena_printf (e->arena, "davit_%s_task", e->job->fn->name);
  for (char *c = name; *c; c++)
    if (!ir_is_name_char (*c))
      *c = '_';
  return emit_name (e, name);
}

static gcc_jit_rvalue *
emit_task (emitter *e, const ir_node *parallel, const task_context *context)
{
  emit_function entry = e->current;
  start_function (e, GCC_JIT_FUNCTION_INTERNAL, task_name (e), IR_VOID, 3,
                  (ir_type[]){ IR_PTR, IR_I64, IR_I64 });
  gcc_jit_rvalue *record = own_parameter (e, 0);
  for (unsigned i = 0; i < 2; i++)
    {
      e->current.parameters[i]
          = read_member (e, record, i * sizeof (void *), IR_PTR);
      emit_assign (e, emit_variable (e, ir_body (parallel)->args.items[i]),
                   own_parameter (e, (int)i + 1));
    }
  for (unsigned i = 0; i < context->captured.count; i++)
    {
      const ir_node *value = context->captured.items[i];
      emit_assign (e, emit_variable (e, value),
                   read_member (e, record, context->offsets[i], value->type));
    }
  emit_block (e, ir_body (parallel));
  gcc_jit_block_end_with_void_return (e->current.block, e->location);

  gcc_jit_rvalue *task
      = gcc_jit_function_get_address (e->current.function, NULL);
  e->current = entry;
  return gcc_jit_context_new_cast (e->context, NULL, task,
                                   emit_type (e, IR_PTR));
}

static gcc_jit_rvalue *
fill_context (emitter *e, const task_context *context, ir_node *const *values)
{
  gcc_jit_rvalue *record = emit_address (
      e, emit_temporary (e, emit_array_type (e, IR_I64, context->bytes / 8)));
  for (unsigned i = 0; i < 2; i++)
    emit_assign (e, member (e, record, i * sizeof (void *), IR_PTR),
                 e->current.parameters[i]);
  for (unsigned i = 0; i < context->captured.count; i++)
    emit_assign (e, member (e, record, context->offsets[i], values[i]->type),
                 emit_use (e, values[i]));
  return record;
}

static void
call_for_effect (emitter *e, gcc_jit_rvalue *function, unsigned count,
                 gcc_jit_rvalue **arguments)
{
  gcc_jit_block_add_eval (
      e->current.block, e->location,
      emit_call (e, function, IR_VOID, count, arguments, false));
}

/* Runs the chunks of NODE, a `parallel' or a `rerun', on VALUES.  */
static void
emit_launch (emitter *e, const ir_node *node, const struct emit_task *what,
             ir_node *const *values)
{
  locate (e, node->location);
  gcc_jit_rvalue *task = what->function;
  gcc_jit_rvalue *record = fill_context (e, &what->context, values);
  gcc_jit_rvalue *chunks = emit_operand (e, node, 0);
  gcc_jit_rvalue *host = e->current.parameters[1];
  gcc_jit_rvalue *zero = emit_constant (e, IR_I64, 0);

  gcc_jit_block *alone = emit_new_block (e), *shared = emit_new_block (e);
  gcc_jit_block *after = emit_new_block (e);
  emit_branch (
      e, test (e, chunks, GCC_JIT_COMPARISON_EQ, emit_constant (e, IR_I64, 1)),
      alone, shared);
  call_for_effect (e, task, 3, (gcc_jit_rvalue *[]){ record, zero, zero });
  emit_jump (e, after, shared);
  emit_branch (e, test (e, chunks, GCC_JIT_COMPARISON_GT, zero),
               emit_new_block (e), after);
  call_for_effect (
      e, read_member (e, host, offsetof (struct davit_host, run), IR_PTR), 4,
      (gcc_jit_rvalue *[]){ host, task, record, chunks });
  emit_jump (e, after, after);
}

static void
emit_parallel (emitter *e, const ir_node *parallel)
{
  struct emit_task task = { .context = lay_out_context (e, parallel) };
  task.function = emit_task (e, parallel, &task.context);
  VEC_PUSH (e->arena, e->tasks, task);
  emit_launch (e, parallel, &task, task.context.captured.items);
}

static void
emit_return (emitter *e, ir_int reason)
{
  gcc_jit_block_end_with_return (e->current.block, e->location,
                                 emit_constant (e, IR_I32, reason));
}

static void
emit_block (emitter *e, const ir_block *block)
{
  IR_FOR_EACH_NODE (node, block)
    {
      locate (e, node->location);
      if (node->op == IR_IF)
        emit_if (e, node);
      else if (ir_is_loop (node))
        emit_loop (e, node);
      else if (node->op == IR_PARALLEL)
        emit_parallel (e, node);
      else if (node->op == IR_RERUN)
        emit_launch (e, node, &e->tasks.items[node->imm],
                     node->operands.items + 1);
      else if (node->op == IR_DECLINE || node->op == IR_LEAVE)
        {
          if (node->op == IR_LEAVE)
            gcc_jit_block_end_with_void_return (e->current.block, e->location);
          else
            emit_return (e, node->imm);
          e->current.block = emit_new_block (e);
        }
      else if (node->op != IR_YIELD)
        emit_operation (e, node);
    }
}

void
emit_functions (emitter *e)
{
  locate (e, e->job->fn->location);
  start_function (e, GCC_JIT_FUNCTION_EXPORTED, e->job->symbol, IR_I32, 2,
                  (ir_type[]){ IR_PTR, IR_PTR });
  for (int i = 0; i < 2; i++)
    e->current.parameters[i] = own_parameter (e, i);
  emit_block (e, e->job->fn->body);
  emit_return (e, DAVIT_REASON_NONE);
}
