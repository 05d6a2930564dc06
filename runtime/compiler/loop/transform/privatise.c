/* Giving each iteration a scratch array of its own.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                        for i
       for k: t[k] = ...            local u; for k: u[k] = ...
       ... t[k] ...                 ... u[k] ...; if (i is the last) t = u

   An iteration must read only what it has written, and the last must write all
   that any does.  Threads, lanes and registers then come as for any other
   local.  */

#include "analysis/edit.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/fills.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/guard/locals.h"
#include "loop/transform/transform.h"
#include "pass/passes.h"

enum
{
  /* Elements that might all be kept in registers.  */
  FEW_ELEMENTS = 32
};

typedef struct scratch
{
  ir_node *base;
  access_list accesses;
  /* The iterations of HOME get a copy each, which frees those around it up to
     LOOP.  */
  ir_node *loop, *home;
  interval bytes;
  ir_node *holds; /* A bool, ahead of the nest, for whether all that is so.  */
} scratch;

/* Recognising.  */

static ir_node *
never_negative (nest *n, const poly *p, const ir_node *where)
{
  bounder bd = nest_bounder (n);
  const poly *least
      = p ? lower_bound (&bd, p, domain_of (&n->algebra, where->block)) : NULL;
  if (!least)
    return ir_bool (&bd.b, false);
  ir_node *is_so = bound_is_nonnegative (&bd, least);
  return both (&bd.b, is_so, bd.valid);
}

/* A bool for whether A always keeps to one of RUNS.  */
static ir_node *
keeps_to (nest *n, const memory_access *a, fill_list runs)
{
  algebra *al = &n->algebra;
  ir_builder b = ir_before (n->fn, n->version);
  ir_node *any = ir_bool (&b, false);
  VEC_FOR_EACH (run, runs)
    {
      const poly *below = poly_subtract (al, a->offset, run->lower),
                 *above
                 = poly_shift (al, poly_subtract (al, run->upper, a->offset),
                               -(int64_t)a->bytes);
      ir_node *starts_in = never_negative (n, below, a->node);
      ir_node *is_in
          = both (&b, starts_in, never_negative (n, above, a->node));
      any = edit_folded (&b, IR_OR, 0, any, is_in);
    }
  return any;
}

/* Adds to S's conditions that BLOCK reads only what it has written, or what is
   FILLED before it.  */
static void
check_reads (nest *n, scratch *s, const ir_block *block, fill_list filled)
{
  ir_builder b = ir_before (n->fn, n->version);
  IR_FOR_EACH_NODE (node, block)
    {
      if (ir_is_const (s->holds, 0))
        return;
      if (node->op == IR_LOAD && nest_access (n, node)->base == s->base)
        s->holds
            = both (&b, s->holds, keeps_to (n, nest_access (n, node), filled));
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        check_reads (n, s, node->blocks[i],
                     join_fills (n, filled, earlier_fills (n, node, s->base)));
      fill_list more = fills_of_node (n, node, s->base);
      if (more.count)
        filled = join_fills (n, filled, more);
    }
}

/* Finds S's bytes among those that the very last iteration writes.  */
static ir_node *
check_extent (nest *n, scratch *s)
{
  ir_builder b = ir_before (n->fn, n->version);
  fill_list last = fills_of_block (n, ir_body (s->home), s->base);
  for (const ir_node *up = s->home; up != ir_parent (s->loop);
       up = ir_parent (up))
    last = last_fills (n, up, last);
  VEC_FOR_EACH (run, last)
    {
      ir_node *all = ir_bool (&b, true);
      VEC_FOR_EACH (a, s->accesses)
        if ((*a)->writes)
          all = both (&b, all, keeps_to (n, *a, (fill_list){ run, 1, 1 }));
      s->bytes = *run;
      if (!ir_is_const (all, 0))
        return all;
    }
  return ir_bool (&b, false);
}

/* A loop directly in OUTER that has all of S's accesses, and that runs in the
   last iteration of S's loop if it does in any; or null.  */
static ir_node *
deeper_home (nest *n, const scratch *s, const ir_node *outer)
{
  ir_node *inner = s->accesses.items[0]->node;
  while (ir_parent (inner) != outer)
    inner = ir_parent (inner);
  if (!is_counted (inner)
      || !ir_is_inside (s->accesses.items[s->accesses.count - 1]->node, inner))
    return NULL;
  const poly *trips = trip_count (&n->algebra, inner);
  return trips
                 && (!poly_varies (trips, s->loop)
                     || poly_range (&n->algebra, trips).lower > 0)
             ? inner
             : NULL;
}

/* Tries HOME, and first the loops inside it.  */
static bool
find_home (nest *n, scratch *s, ir_node *home)
{
  VEC_FOR_EACH (a, s->accesses)
    if (!(*a)->offset
        || poly_factor (&n->algebra, (*a)->offset, ir_counter (home), NULL)
               ->count)
      return false;
  ir_node *inner = deeper_home (n, s, home);
  if (inner && find_home (n, s, inner))
    return true;
  s->home = home;
  s->holds = check_extent (n, s);
  check_reads (n, s, ir_body (home), (fill_list){ 0 });
  if (ir_is_const (s->holds, 0))
    return false;
  /* A nest on a worker can get no memory but the stack's.  */
  int64_t bytes;
  return !n->in_parallel
         || (poly_is_constant (
                 poly_subtract (&n->algebra, s->bytes.upper, s->bytes.lower),
                 &bytes)
             && bytes <= LARGEST_ON_STACK);
}

static bool
is_scratch (nest *n, ir_node *loop, const array *arr, scratch *s)
{
  if (arr->kind != ARRAY_PLAIN && arr->kind != ARRAY_LOCAL)
    return false;
  *s = (scratch){ arr->base, accesses_in (n, loop, arr->base), .loop = loop };
  return s->accesses.count && !ir_is_inside (arr->base, loop)
         && find_home (n, s, loop);
}

/* Rewriting.  */

/* The type in which S can be copied.  */
static ir_type
element_of (const scratch *s)
{
  ir_type type = ir_access_type (s->accesses.items[0]->node);
  VEC_FOR_EACH (a, s->accesses)
    if ((*a)->bytes != ir_bytes (type))
      return IR_I8;
  return type;
}

static ir_node *
copy_element (ir_builder *b, ir_type type, ir_node *to, ir_node *from,
              ir_node *index)
{
  ir_node *value
      = ir_load (b, type, ir_index (b, from, index, ir_bytes (type)));
  return ir_store (b, ir_index (b, to, index, ir_bytes (type)), value);
}

/* Leaves in the real array what the very last iteration has in OWN.  */
static void
copy_out (nest *n, const scratch *s, ir_node *own, const poly *size)
{
  ir_builder b = ir_at_end (n->fn, ir_body (s->home));
  ir_node *is_last = ir_bool (&b, true);
  for (const ir_node *up = s->home; up != ir_parent (s->loop);
       up = ir_parent (up))
    is_last = both (&b, is_last,
                    ir_binary (&b, IR_EQ, ir_counter (up),
                               ir_binary_imm (&b, IR_SUB, ir_upper (up), 1)));
  ir_node *if_last = ir_if (&b, is_last);
  if_last->flags = IR_RARE;
  b = ir_at_end (n->fn, if_last->blocks[0]);

  /* The loop must not keep a few elements out of registers.  */
  ir_type type = element_of (s);
  int64_t bytes;
  if (poly_is_constant (size, &bytes)
      && bytes <= (int64_t)FEW_ELEMENTS * ir_bytes (type))
    {
      ir_node *spare = IR_EMIT (&b, IR_LOCAL, IR_PTR, ir_i64 (&b, bytes));
      for (int64_t i = 0; i < bytes / ir_bytes (type); i++)
        copy_element (&b, type, spare, own, ir_i64 (&b, i));
      own = spare;
    }

  ir_node *real = ir_binary (&b, IR_PTRADD, s->base,
                             poly_emit (&b, s->bytes.lower, NULL));
  ir_node *each = ir_for (
      &b, ir_i64 (&b, 0),
      poly_emit (&b, poly_divide (&n->algebra, size, ir_bytes (type)), NULL),
      1);
  each->flags = IR_RARE;
  each->unroll_limit = 1; /* It is not to be unrolled.  */
  b = ir_at_end (n->fn, ir_body (each));
  ir_node *store = copy_element (&b, type, real, own, ir_counter (each));
  store->alias_scope = s->accesses.items[0]->node->alias_scope;
  VEC_FOR_EACH (a, s->accesses)
    if ((*a)->node->alias_scope != store->alias_scope)
      store->alias_scope = 0;
}

static void
use_own_copy (nest *n, const scratch *s)
{
  algebra *al = &n->algebra;
  nest_require (n, s->holds, DAVIT_REASON_DEPENDENCE,
                s->accesses.items[0]->node->location);
  const poly *size = poly_subtract (al, s->bytes.upper, s->bytes.lower);
  ir_builder b = ir_before (n->fn, s->loop);
  ir_node *bytes = edit_folded (&b, IR_SMAX, 0, poly_emit (&b, size, NULL),
                                ir_i64 (&b, 0));
  b = ir_before (n->fn, ir_body (s->home)->first);
  ir_node *own = IR_EMIT (&b, IR_LOCAL, IR_PTR, bytes);
  copy_out (n, s, own, size);
  VEC_FOR_EACH (a, s->accesses)
    {
      const poly *offset = poly_subtract (al, (*a)->offset, s->bytes.lower);
      b = ir_before (n->fn, (*a)->node);
      (*a)->node->operands.items[0]
          = ir_binary (&b, IR_PTRADD, own, poly_emit (&b, offset, NULL));
      (*a)->node->alias_scope = 0;
      if (!poly_divide (al, offset, (*a)->bytes))
        (*a)->node->flags |= IR_UNALIGNED;
    }
}

/* Choosing.  */

static bool
free_of_scratch (nest *n, ir_node *loop)
{
  if (loop_dependences (n, loop)->obstacle.reason != DAVIT_REASON_DEPENDENCE
      || carried_obstacle (n, loop).reason)
    return false;
  VEC (scratch) found = { 0 };
  VEC_FOR_EACH (arr, n->arrays)
    {
      scratch s;
      histogram counts;
      if (!(*arr)->written || !find_dependence (n, *arr, carried_by (loop))
          || is_histogram (n, loop, *arr, &counts))
        continue;
      if (!is_scratch (n, loop, *arr, &s))
        return false;
      VEC_PUSH (n->arena, found, s);
    }
  VEC_FOR_EACH (s, found)
    use_own_copy (n, s);
  return found.count;
}

static bool
free_in (nest *n, const ir_block *block)
{
  bool changed = false;
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    if (free_of_scratch (n, *loop))
      {
        nest_record (n, DAVIT_STEP_PRIVATISE, *loop, "privatised");
        nest_refresh (n);
        changed = true;
      }
    else
      changed |= free_in (n, ir_body (*loop));
  return changed;
}

void
privatise_scratch (nest *n)
{
  VEC_FOR_EACH (arr, n->arrays)
    if ((*arr)->kind == ARRAY_UNKNOWN)
      return;
  if (n->unguarded || n->failure || !free_in (n, nest_body (n)))
    return;
  prepare_loops (n->job, nest_body (n));
  nest_refresh (n);
}
