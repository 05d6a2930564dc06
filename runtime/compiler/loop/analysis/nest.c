/* A loop nest while it is being optimised: its accesses and requirements.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/nest.h"

#include "abi/variant.h"
#include "analysis/alias.h"
#include "analysis/premise.h"
#include "pass/passes.h"
#include "scalar/opt.h"

/* The nest's array that has the identity of WANTED.  */
static array *
array_for (nest *n, array wanted)
{
  VEC_FOR_EACH (known, n->arrays)
    if ((*known)->kind == wanted.kind && (*known)->base == wanted.base
        && (*known)->table == wanted.table && (*known)->field == wanted.field)
      return *known;
  array *fresh = ARENA_NEW (n->arena, array);
  *fresh = wanted;
  VEC_PUSH (n->arena, n->arrays, fresh);
  return fresh;
}

/* Simplifying may bring up a base that the guards have never seen.  */
static bool
is_accounted_for (const nest *n, const ir_node *base)
{
  VEC_FOR_EACH (guarded, n->guarded_bases)
    if (*guarded == base)
      return true;
  return !n->guarded_bases.count || base->op == IR_SCRATCH;
}

/* Where in its table's element the pointer that LOAD loads lies.  */
static int64_t
field_of (const memory_access *load)
{
  int64_t element = 0;
  POLY_FOR_EACH (term, load->offset)
  if (term->degree)
    element = greatest_common_divisor (element, term->coefficient);
  int64_t constant = poly_constant_term (load->offset);
  return element ? (constant % element + element) % element : 0;
}

/* The identity of A's array.  */
static array
classify (const nest *n, const memory_access *a)
{
  if (!a->base)
    return (array){ .kind = a->node->flags & IR_ORDERED ? ARRAY_HIDDEN
                                                        : ARRAY_UNKNOWN };
  if (a->node->alias_scope == CHOSEN_SCOPE)
    return (array){ .kind = ARRAY_CHOSEN };
  if (!ir_is_inside (a->base, n->version) && is_accounted_for (n, a->base))
    return (array){ ARRAY_PLAIN, .base = a->base };
  if (a->base->op == IR_LOCAL && ir_is_inside (a->base, n->version))
    return (array){ ARRAY_LOCAL, .base = a->base };
  if (a->via && is_rooted (a->via->array)
      && path_depth (a) <= n->device->deepest_path)
    return (array){ ARRAY_INDIRECT, a->via->array->base, a->via->array,
                    .field = field_of (a->via) };
  return (array){ .kind = ARRAY_UNKNOWN };
}

static void
add_access (nest *n, ir_node *node)
{
  memory_access *a = ARENA_NEW (n->arena, memory_access);
  *a = ir_is_load_or_store (node)
           ? describe_access (&n->algebra, node)
           : (memory_access){ node, .writes = ir_traits (node) & IR_WRITES };
  const ir_node *load = a->base ? load_behind (a->base) : NULL;
  a->via = load ? nest_access (n, load) : NULL;
  a->position = n->accesses.count;
  a->array = array_for (n, classify (n, a));
  a->array->written |= a->writes;
  VEC_PUSH (n->arena, a->array->accesses, a);
  VEC_PUSH (n->arena, n->accesses, a);
  ir_map_put (&n->access_of, node, a);
}

void
nest_refresh (nest *n)
{
  algebra_reset (&n->algebra, n->fn);
  n->accesses = (access_list){ 0 };
  n->arrays.count = 0;
  n->access_of = (ir_map){ .arena = n->arena };
  if (!n->dependences_fixed)
    n->dependences = (ir_map){ .arena = n->arena };
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (ir_traits (node) & (IR_READS | IR_WRITES)
        && !(n->has_stand_ins && node->flags & IR_BOUNDED))
      add_access (n, node);
}

void
nest_tidy (nest *n)
{
  opt_simplify (n->fn, nest_body (n));
  nest_refresh (n);
}

/* Moves what stands ahead of the copy's loops, and needs no guard, out ahead
   of the version.  */
static void
lift_invariants (nest *n)
{
  IR_FOR_EACH_NODE_SAFE (node, nest_body (n))
    {
      bool is_ready
          = ir_traits (node) & IR_PURE || node->op == IR_SPECULATIVE_LOAD;
      VEC_FOR_EACH (operand, node->operands)
        is_ready &= !ir_is_inside (*operand, n->version);
      if (is_ready)
        ir_move_before (node, n->version);
      else if (ir_nested_traits (node) & (IR_CONTROL | IR_WRITES | IR_EFFECT))
        return;
    }
}

void
nest_prepare (nest *n)
{
  prepare_loops (n->job, nest_body (n));
  opt_hoist_invariants (n->fn, nest_body (n));
  lift_invariants (n);
  nest_refresh (n);
}

access_list
accesses_in (nest *n, const ir_node *loop, const ir_node *base)
{
  access_list found = { 0 };
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->base == base && ir_is_inside ((*a)->node, loop))
      VEC_PUSH (n->arena, found, *a);
  return found;
}

/* What the guards make known of A.  With none, all memory but the nest's own
   is one array.  */
static memory_reference
reference_of (const nest *n, const memory_access *a)
{
  if (a->array->kind == ARRAY_UNKNOWN)
    return (memory_reference){ 0 };
  if (a->array->kind == ARRAY_LOCAL || a->array->kind == ARRAY_HIDDEN)
    return (memory_reference){ .array = a->array };
  if (n->unguarded)
    return (memory_reference){ .array = n };
  return (memory_reference){ .array = a->array,
                             .scope = a->node->alias_scope };
}

bool
may_share_memory (const nest *n, const memory_access *a,
                  const memory_access *b)
{
  return may_alias (reference_of (n, a), reference_of (n, b));
}

bool
is_written_within (const nest *n, const memory_access *load,
                   const ir_node *scope)
{
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, scope)
        && may_share_memory (n, load, *a))
      return true;
  return false;
}

bounder
nest_bounder (nest *n)
{
  bounder bd = bounder_for (&n->algebra, n->version);
  bd.inspected = &n->inspected;
  return bd;
}

void
nest_give_up (nest *n, davit_reason reason, ir_location location)
{
  jit_dump (n->job,
            arena_printf (n->arena,
                          "nest at line %u: giving up, for %s at line %u",
                          n->version->location.line,
                          davit_reason_text (reason)->key, location.line));
  if (!n->hopeless.reason)
    n->hopeless = (obstacle){ reason, location };
}

void
nest_require (nest *n, ir_node *condition, davit_reason reason,
              ir_location location)
{
  if (ir_is_const (condition, 0))
    nest_give_up (n, reason, location);
  if (ir_is_const (condition, 1))
    return;
  ir_builder b = ir_before (n->fn, n->version);
  VEC_FOR_EACH (guard, n->guards)
    if ((*guard)->imm == reason)
      {
        (*guard)->operands.items[0]
            = both (&b, ir_operand (*guard, 0), condition);
        ir_move_before (*guard, n->version);
        return;
      }
  ir_node *guard = IR_EMIT (&b, IR_GUARD, IR_VOID, condition);
  guard->imm = reason;
  VEC_PUSH (n->arena, n->guards, guard);
}

ir_node *
nest_requirements (nest *n)
{
  ir_builder b = ir_before (n->fn, n->version);
  ir_node *all = ir_bool (&b, true);
  VEC_FOR_EACH (guard, n->guards)
    all = both (&b, all, ir_operand (*guard, 0));
  return all;
}

ir_node *
nest_scratch (nest *n, ir_node *bytes)
{
  ir_builder b = ir_before (n->fn, n->version);
  if (n->in_parallel || n->scratch_buffers == DAVIT_PARTIALS_BUFFER)
    {
      nest_require (n, ir_bool (&b, false), DAVIT_REASON_NO_SCRATCH,
                    b.location);
      return ir_undef (n->fn, IR_PTR);
    }
  /* If a requirement has failed, BYTES may be anything.  */
  bytes = ir_select (&b, nest_requirements (n),
                     ir_binary_imm (&b, IR_SMAX, bytes, 1), ir_i64 (&b, 1));
  ir_node *buffer = IR_EMIT (&b, IR_SCRATCH, IR_PTR, bytes);
  buffer->imm = n->scratch_buffers++;
  nest_require (n, ir_binary_imm (&b, IR_NE, buffer, 0),
                DAVIT_REASON_NO_SCRATCH, b.location);
  return buffer;
}

void
nest_record (nest *n, davit_step step, const ir_node *loop, const char *detail)
{
  VEC_PUSH (n->arena, n->gains.log,
            (step_record){ step, loop, detail, .is_gain = false });
}

void
nest_record_gain (nest *n, davit_step step, const ir_node *loop,
                  const char *detail)
{
  VEC_PUSH (n->arena, n->gains.log,
            (step_record){ step, loop, detail, .is_gain = true });
}

bool
nest_has_record (const nest *n, davit_step step)
{
  VEC_FOR_EACH (record, n->gains.log)
    if (record->step == step)
      return true;
  return false;
}

static void
add_loops (arena *memory, const ir_block *block, ir_nodes *loops)
{
  IR_FOR_EACH_NODE (node, block)
    if (ir_is_loop (node))
      VEC_PUSH (memory, *loops, node);
    else
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        add_loops (memory, node->blocks[i], loops);
}

ir_nodes
loops_in (arena *memory, const ir_block *block)
{
  ir_nodes loops = { 0 };
  add_loops (memory, block, &loops);
  return loops;
}

bool
holds_storing_loop (nest *n, const ir_node *loop)
{
  ir_nodes inner = loops_in (n->arena, ir_body (loop));
  VEC_FOR_EACH (each, inner)
    if (ir_nested_traits (*each) & IR_WRITES)
      return true;
  return false;
}

bool
is_counted (const ir_node *loop)
{
  return loop->op == IR_FOR && loop->imm == 1
         && ir_is_const (ir_go_on (loop), 1);
}

unsigned
node_count (const ir_node *loop)
{
  unsigned count = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    count++;
  return count;
}

ir_int
most_trips (nest *n, const ir_node *loop)
{
  return greatest_value (&n->algebra, trip_count (&n->algebra, loop));
}

bool
is_search (const nest *n, const ir_node *loop)
{
  return loop->op == IR_FOR && loop->imm == 1 && !is_counted (loop)
         && !loops_in (n->arena, ir_body (loop)).count;
}
