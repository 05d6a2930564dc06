/* Making one function of tasks that differ only in what they are given.
   SPDX-License-Identifier: GPL-3.0-or-later

     parallel %c, %w of %n {             parallel %c, %w of %n {
       %x = load (%p + 4·%c + 8)           %x = load (%p + 4·%c + 8)
       store (%q + 4·%c), %x               store (%q + 4·%c), %x
     }                             =>    }
     parallel %c, %w of %m {             rerun %m, %q, %p task=0
       %x = load (%q + 4·%c + 8)
       store (%p + 4·%c), %x
     }

   A helper that is inlined eight times then costs GCC what one copy does.
   Each copy has been optimised in its own place, so only the code is shared.

   A task's inputs are the constants and the values from outside that it uses,
   and the integers that it computes from those alone.  The rest is its
   skeleton.  Tasks are twins if their skeletons match node for node.  */

#include "analysis/slice.h"
#include "codegen/cpu/cpu.h"
#include "codegen/cpu/tasks.h"

typedef struct task
{
  ir_node *parallel;
  ir_nodes skeleton;
  ir_nodes computed_inputs;
  node_set inner; /* The skeleton, with its arguments and results.  */
} task;

typedef VEC (task *) task_list;

static bool
is_computed_input (const task *t, const ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    if (set_has (&t->inner, *operand))
      return false;
  return ir_can_speculate (node) && !ir_is_vector (node->type)
         && !ir_is_float (node->type) && node->op < IR_SPLAT;
}

/* The values that NODE defines.  */
static ir_nodes
definitions (arena *memory, ir_node *node)
{
  ir_nodes values = { 0 };
  VEC_PUSH (memory, values, node);
  VEC_FOR_EACH (result, node->results)
    VEC_PUSH (memory, values, *result);
  if (node->blocks[0])
    VEC_FOR_EACH (arg, node->blocks[0]->args)
      VEC_PUSH (memory, values, *arg);
  return values;
}

static task *
describe_task (arena *memory, ir_node *parallel)
{
  task *t = ARENA_NEW (memory, task);
  *t = (task){ parallel, .inner.arena = memory };
  VEC_FOR_EACH (arg, ir_body (parallel)->args)
    set_add (&t->inner, *arg);
  IR_FOR_EACH_NESTED (node, ir_body (parallel))
    if (is_computed_input (t, node))
      VEC_PUSH (memory, t->computed_inputs, node);
    else
      {
        VEC_PUSH (memory, t->skeleton, node);
        ir_nodes values = definitions (memory, node);
        VEC_FOR_EACH (value, values)
          set_add (&t->inner, *value);
      }
  return t;
}

/* Matching.  */

/* Only an addition or a loop's bound is as cheap without its constant.  */
static bool
can_share_input (const ir_node *user, const ir_node *a, const ir_node *b)
{
  if (a == b || a->type != b->type || ir_is_vector (a->type))
    return a == b;
  if (ir_block_of (a) && ir_block_of (b))
    return true;
  return ir_is_int (a->type)
         && (user->op == IR_ADD || user->op == IR_SUB || user->op == IR_PTRADD
             || user->op == IR_FOR);
}

static bool
are_alike (const ir_node *a, const ir_node *b)
{
  return edit_same_op (a, b) && a->results.count == b->results.count
         && (ir_is_load_or_store (a) || a->attribute == b->attribute);
}

static bool
are_twins (arena *memory, const task *first, const task *second)
{
  if (first->skeleton.count != second->skeleton.count)
    return false;
  ir_map twin = { .arena = memory };
  for (unsigned i = 0; i < 2; i++)
    ir_map_put (&twin, ir_body (first->parallel)->args.items[i],
                ir_body (second->parallel)->args.items[i]);
  for (unsigned at = 0; at < first->skeleton.count; at++)
    {
      ir_node *a = first->skeleton.items[at], *b = second->skeleton.items[at];
      if (!are_alike (a, b))
        return false;
      for (unsigned i = 0; i < a->operands.count; i++)
        {
          const ir_node *left = ir_operand (a, i), *right = ir_operand (b, i);
          if (set_has (&first->inner, left) || set_has (&second->inner, right)
                  ? ir_map_get (&twin, left) != right
                  : !can_share_input (a, left, right))
            return false;
        }
      ir_nodes lefts = definitions (memory, a);
      ir_nodes rights = definitions (memory, b);
      for (unsigned i = 0; i < lefts.count; i++)
        ir_map_put (&twin, lefts.items[i], rights.items[i]);
    }
  return true;
}

/* Parameters.  */

/* BASE + OFFSET.  The base of an integer constant is zero.  */
typedef struct sum
{
  ir_node *base;
  ir_int offset;
} sum;

/* What each twin passes for one value that the first one's body uses.  */
typedef struct parameter
{
  sum *sums;
  ir_node **values;
} parameter;

typedef struct family
{
  ir_function *fn;
  task_list twins;
  VEC (parameter) parameters;
} family;

static sum
as_sum (ir_function *fn, ir_node *value)
{
  if (value->op == IR_CONST && ir_is_int (value->type))
    return (sum){ ir_const (fn, value->type, 0), value->imm };
  if ((value->op == IR_ADD || value->op == IR_PTRADD)
      && !ir_is_vector (value->type) && ir_operand (value, 1)->op == IR_CONST)
    return (sum){ ir_operand (value, 0), ir_operand (value, 1)->imm };
  return (sum){ value, 0 };
}

static ir_node *
emit_sum (ir_builder *b, sum s)
{
  ir_op op = s.base->type == IR_PTR ? IR_PTRADD : IR_ADD;
  return s.offset ? ir_binary_imm (b, op, s.base, s.offset) : s.base;
}

static bool
has_sums (const family *f, const parameter *p, const sum *sums)
{
  for (unsigned i = 0; i < f->twins.count; i++)
    if (p->sums[i].base != sums[i].base || p->sums[i].offset != sums[i].offset)
      return false;
  return true;
}

/* The first twin's value for the parameter that has SUMS.  It is a node of
   its own, since the task's context is laid out by those.  */
static ir_node *
parameter_for (family *f, sum *sums)
{
  arena *memory = f->fn->arena;
  VEC_FOR_EACH (p, f->parameters)
    if (has_sums (f, p, sums))
      return p->values[0];
  ir_node **values = ARENA_ARRAY (memory, ir_node *, f->twins.count);
  for (unsigned i = 0; i < f->twins.count; i++)
    {
      ir_builder b = ir_before (f->fn, f->twins.items[i]->parallel);
      values[i] = emit_sum (&b, sums[i]);
      if (i == 0 && !ir_is_vector (values[i]->type))
        values[i] = IR_EMIT (&b, IR_RECAST, values[i]->type, values[i]);
    }
  VEC_PUSH (memory, f->parameters, (parameter){ sums, values });
  return values[0];
}

/* Gives every twin its say in operand INDEX of the skeleton's node AT.  The
   first one's offset stays in the body, where it can be a displacement.  */
static void
generalise_input (family *f, unsigned at, unsigned index)
{
  ir_node *user = f->twins.items[0]->skeleton.items[at];
  ir_node **input = &user->operands.items[index];
  ir_int offset = as_sum (f->fn, *input).offset;
  sum *sums = ARENA_ARRAY (f->fn->arena, sum, f->twins.count);
  bool is_fixed = !ir_block_of (*input);
  for (unsigned i = 0; i < f->twins.count; i++)
    {
      ir_node *own = ir_operand (f->twins.items[i]->skeleton.items[at], index);
      is_fixed &= own == *input;
      sums[i] = as_sum (f->fn, own);
      sums[i].offset -= offset;
    }
  if (is_fixed)
    return;
  ir_builder b = ir_before (f->fn, user);
  *input = emit_sum (&b, (sum){ parameter_for (f, sums), offset });
}

static void
generalise_first (family *f)
{
  const task *first = f->twins.items[0];
  VEC_FOR_EACH (t, f->twins)
    VEC_FOR_EACH (input, (*t)->computed_inputs)
      ir_move_before (*input, (*t)->parallel);
  for (unsigned at = 0; at < first->skeleton.count; at++)
    {
      ir_node *node = first->skeleton.items[at];
      VEC_FOR_EACH (t, f->twins)
        edit_share_flags (node, (*t)->skeleton.items[at]);
      for (unsigned i = 0; i < node->operands.count; i++)
        if (!set_has (&first->inner, ir_operand (node, i)))
          generalise_input (f, at, i);
    }
}

/* Makes the later twins run the first, which is task NUMBER.  */
static void
share_first (family *f, unsigned number)
{
  generalise_first (f);
  ir_nodes captured
      = task_captures (f->fn->arena, f->twins.items[0]->parallel);
  for (unsigned i = 1; i < f->twins.count; i++)
    {
      ir_node *parallel = f->twins.items[i]->parallel;
      ir_builder b = ir_before (f->fn, parallel);
      ir_node *rerun
          = IR_EMIT (&b, IR_RERUN, IR_VOID, ir_operand (parallel, 0));
      rerun->imm = number;
      VEC_FOR_EACH (value, captured)
        VEC_FOR_EACH (p, f->parameters)
          if (p->values[0] == *value)
            ir_add_operand (f->fn, rerun, p->values[i]);
      ir_remove (parallel);
    }
}

void
cpu_share_tasks (jit_job *job)
{
  ir_function *fn = job->fn;
  VEC (family) families = { 0 };
  if (!jit_enabled (job, DAVIT_STEP_SHARE))
    return;
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_PARALLEL)
      {
        task *t = describe_task (fn->arena, node);
        unsigned i = 0;
        while (i < families.count
               && !are_twins (fn->arena, families.items[i].twins.items[0], t))
          i++;
        if (i == families.count)
          VEC_PUSH (fn->arena, families, (family){ .fn = fn });
        VEC_PUSH (fn->arena, families.items[i].twins, t);
      }
  VEC_FOR_EACH (f, families)
    if (f->twins.count > 1)
      {
        share_first (f, (unsigned)(f - families.items));
        jit_record (job, DAVIT_STEP_SHARE, f->twins.items[0]->parallel,
                    arena_printf (fn->arena, "one function for %u tasks",
                                  f->twins.count));
      }
}
