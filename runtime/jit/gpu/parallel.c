/* Marking the loops that a GPU may spread over its threads.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i: h[x[i]]++             for i: atomic add (h[x[i]], 1)

     for i                        for i
       for k: t[k] = ...            local u; for k: u[k] = ...
       ... t[k] ...                 ... u[k] ...; if (last) t = u  */

#include "jit/gpu/parallel.h"

#include "jit/gpu/access.h"
#include "jit/nest/verdict.h"

bool
is_parallel (nest *n, const ir_node *node)
{
  return is_counted (node) && node->flags & IR_INDEPENDENT
         && most_trips (n, node) > 1 && !carried_obstacle (n, node).reason;
}

bool
holds_parallel_loop (nest *n, const ir_node *node)
{
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NESTED (inner, node->blocks[i])
      if (is_parallel (n, inner))
        return true;
  return false;
}

/* Marks.  */

static bool
is_made_atomic (const debt_list *debts, const ir_node *loop,
                const private_array *copy)
{
  VEC_FOR_EACH (each, *debts)
    if (each->array.sum && each->array.base == copy->base
        && ir_is_inside (loop, each->loop))
      return true;
  return false;
}

/* Atomic float additions would come in a new order in each run.  Inside a
   parallel loop there is no need to pay for more.  */
static bool
can_pay_for (const debt_list *debts, const ir_node *loop,
             const private_list *privates, bool is_nested)
{
  VEC_FOR_EACH (copy, *privates)
    if (is_nested ? !is_made_atomic (debts, loop, copy)
                  : ir_is_float (copy->sum) || copy->sum == IR_I128)
      return false;
  return true;
}

static void
mark_in (nest *n, const ir_block *block, bool is_nested, debt_list *debts)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (each, loops)
    {
      ir_node *loop = *each;
      const verdict *v = judge (n, loop);
      obstacle problem = thread_obstacle (n, loop);
      if (!problem.reason
          && !can_pay_for (debts, loop, &v->privates, is_nested))
        problem = (obstacle){ DAVIT_REASON_DEPENDENCE, loop->location };
      if (!n->gains.serial.reason)
        n->gains.serial = problem;
      loop->flags &= ~(unsigned)IR_INDEPENDENT;
      if (!problem.reason)
        loop->flags |= IR_INDEPENDENT;
      if (!is_nested && loop->flags & IR_INDEPENDENT)
        VEC_FOR_EACH (copy, v->privates)
          {
            if (!copy->sum)
              find_private_bytes (n, loop, copy);
            VEC_PUSH (n->arena, *debts, (debt){ loop, *copy });
          }
      mark_in (n, ir_body (loop), is_nested || loop->flags & IR_INDEPENDENT,
               debts);
    }
}

debt_list
mark_parallel_loops (nest *n)
{
  debt_list debts = { 0 };
  mark_in (n, nest_body (n), false, &debts);
  return debts;
}

/* Debts.  */

static void
add_atomically (nest *n, ir_node *load, ir_node *store)
{
  let_wrap (ir_operand (store, 1), store);
  ir_replace (load, ir_const (n->fn, load->type, 0));
  ir_builder b = ir_before (n->fn, store);
  ir_node *update = IR_EMIT (&b, IR_ATOMIC, load->type, ir_operand (store, 0),
                             ir_operand (store, 1));
  update->imm = IR_ADD;
  update->flags = IR_UNORDERED;
  update->extent = store->extent;
  if (store->flags & IR_UNALIGNED)
    nest_require (n, ir_bool (&b, false), DAVIT_REASON_GPU_MISALIGNED,
                  store->location);
  ir_remove (load);
  ir_remove (store);
}

/* Leaves in the real array what the last iteration has in OWN.  */
static void
copy_out (const buffer_set *set, const debt *it, const memory_access *model,
          ir_node *own)
{
  ir_function *fn = set->nest->fn;
  ir_builder b = ir_at_end (fn, ir_body (it->loop));
  ir_node *is_last
      = ir_binary (&b, IR_EQ, ir_counter (it->loop),
                   ir_binary_imm (&b, IR_SUB, ir_upper (it->loop), 1));
  b = ir_at_end (fn, ir_if (&b, is_last)->blocks[0]);
  ir_node *real = on_device (
      set, &b, model, ir_binary (&b, IR_PTRADD, model->base, it->array.start));
  ir_node *each = ir_for (&b, ir_i64 (&b, 0), it->array.bytes, 1);
  each->flags = IR_INDEPENDENT | IR_RARE;
  b = ir_at_end (fn, ir_body (each));
  ir_node *byte
      = ir_load (&b, IR_I8, ir_binary (&b, IR_PTRADD, own, ir_counter (each)));
  ir_node *store = ir_store (
      &b, ir_binary (&b, IR_PTRADD, real, ir_counter (each)), byte);
  byte->extent = store->extent = model->node->extent;
}

static void
use_own_scratch (const buffer_set *set, const debt *it,
                 const access_list *accesses)
{
  nest *n = set->nest;
  ir_builder b = ir_before (n->fn, ir_body (it->loop)->first);
  ir_node *own = IR_EMIT (&b, IR_LOCAL, IR_PTR, it->array.bytes);
  VEC_FOR_EACH (a, *accesses)
    {
      const poly *offset
          = poly_subtract (&n->algebra, (*a)->offset, it->array.filled.lower);
      b = ir_before (n->fn, (*a)->node);
      ir_node *bytes
          = offset ? poly_emit (&b, offset, NULL) : ir_undef (n->fn, IR_I64);
      (*a)->node->operands.items[0] = ir_binary (&b, IR_PTRADD, own, bytes);
      if (!offset)
        nest_require (n, ir_bool (&b, false), DAVIT_REASON_DEPENDENCE,
                      b.location);
      else if (!may_be_aligned (n, offset, (*a)->bytes, n->stage)
               || (*a)->bytes != accesses->items[0]->bytes)
        (*a)->node->flags |= IR_UNALIGNED;
    }
  copy_out (set, it, accesses->items[0], own);
}

void
pay_debts (const buffer_set *set, const debt_list *debts)
{
  nest *n = set->nest;
  VEC_FOR_EACH (it, *debts)
    {
      access_list accesses = accesses_in (n, it->loop, it->array.base);
      if (!it->array.sum)
        use_own_scratch (set, it, &accesses);
      for (unsigned i = 0; it->array.sum && i < accesses.count; i += 2)
        add_atomically (n, accesses.items[i]->node,
                        accesses.items[i + 1]->node);
    }
}
