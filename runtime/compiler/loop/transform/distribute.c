/* Choosing where to split loops.
   SPDX-License-Identifier: GPL-3.0-or-later

   Cuts are made around the components that order the iterations, and around an
   inner loop that can be tiled once it is alone.  Contractions that sum along
   different loops get a nest each, since no one order suits both:

     for b, o, i                       for b, o, i
       dw[o][i] += g[b][o] * x[b][i]     dw[o][i] += g[b][o] * x[b][i]
       dx[b][i] += g[b][o] * w[o][i]   for b, o, i
                                         dx[b][i] += g[b][o] * w[o][i]  */

#include "loop/analysis/contraction.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/stride.h"
#include "loop/transform/fission.h"
#include "loop/transform/transform.h"
#include "target/cycles.h"

enum
{
  MAX_CUTS = 12,
  MAX_SEPARATIONS = 4,
  SHORTEST_SIDE = 32, /* Of a wavefront.  */
  /* Cycles of an iteration that pay for a pass through memory.  */
  WORTHWHILE_CYCLES = 12,
  /* The same, if that memory is too large for a core's cache.  */
  HEAVY_CYCLES = 24
};

/* What the statements from FIRST up to END amount to.  */
typedef struct stretch
{
  bool has_loop, has_store, is_empty;
  double cycles;
  const statement *past_stores;
} stretch;

static stretch
measure (const statement *first, const statement *end)
{
  stretch sum = { .is_empty = true, .past_stores = first };
  for (const statement *s = first; s < end; s++)
    if (!s->repeatable)
      {
        sum.is_empty = false;
        sum.has_loop |= ir_is_loop (s->node);
        if (ir_nested_traits (s->node) & IR_WRITES)
          {
            sum.has_store = true;
            sum.past_stores = s + 1;
          }
        sum.cycles += scalar_cycles (s->node);
        for (unsigned i = 0; i < 2 && s->node->blocks[i]; i++)
          IR_FOR_EACH_NESTED (inner, s->node->blocks[i])
            {
              sum.has_loop |= ir_is_loop (inner);
              sum.cycles += scalar_cycles (inner);
            }
      }
  return sum;
}

static bool
can_cut (const body *bd, const statement *cut, bool may_use_memory)
{
  const statement *all = bd->statements.items,
                  *end = all + bd->statements.count;
  if (cut == end || cut->tied || measure (all, cut).is_empty
      || measure (cut, end).is_empty)
    return false;
  loop_cut trial = cut_before (bd, cut);
  if (!needs_buffer (&trial))
    return true;
  nest *n = bd->nest;
  bounder bounds = nest_bounder (n);
  return may_use_memory && !n->in_parallel
         && upper_bound (&bounds, trip_count (&n->algebra, bd->loop),
                         domain_of (&n->algebra, bd->loop->block));
}

/* Whether the loop around could be cut at CUT too, once this one is.  */
static bool
is_clean_throughout (const body *bd, const statement *cut)
{
  nest *n = bd->nest;
  const ir_node *outer = ir_parent (bd->loop);
  while (outer != n->version && !ir_is_loop (outer))
    outer = ir_parent (outer);
  VEC_FOR_EACH (source, n->accesses)
    VEC_FOR_EACH (sink, n->accesses)
      {
        const statement *from = statement_of (bd, (*source)->node),
                        *to = statement_of (bd, (*sink)->node);
        if (outer != n->version && from && to && from >= cut && to < cut
            && may_depend (n, *source, *sink, carried_by (outer)))
          return false;
      }
  return true;
}

/* A cut that frees parallel work from a serial stretch, or null.  */
static const statement *
cut_for_parallelism (const body *bd)
{
  const statement *all = bd->statements.items,
                  *end = all + bd->statements.count;
  const ir_node *outer = ir_parent (bd->loop);
  bool is_nested = (outer->flags & IR_STRIPS ? ir_parent (outer) : outer)
                   != bd->nest->version;
  bool reduces = bd->loop->results.count
                 && !carried_obstacle (bd->nest, bd->loop).reason;
  for (const statement *first = all, *last; first < end; first = last)
    {
      for (last = first + 1;
           last < end && (first->serial ? last->tied : !last->serial);)
        last++;
      stretch s = measure (first, last);
      /* A few values ahead of a launch do not pay for another.  */
      bool is_minor = bd->nest->device->has_costly_launches
                      && measure (all, end).has_loop;
      bool is_long
          = !first->serial
            && (s.has_loop || (s.cycles >= WORTHWHILE_CYCLES && !is_minor));
      /* The loop around may be parallel for just one of the parts.  */

      if (!is_long
          && !(first->serial ? s.has_loop
                             : is_nested && (s.has_store || reduces)))
        continue;
      const statement *ends[] = { first, last, s.past_stores };
      for (unsigned i = 0; i < 3; i++)
        if ((i < 2 || (reduces && !first->serial && !is_long))
            && can_cut (bd, ends[i], is_long)
            && (is_long || s.has_loop || is_clean_throughout (bd, ends[i])))
          return ends[i];
    }
  return NULL;
}

static const statement *
cut_for_tiling (const body *bd)
{
  VEC_FOR_EACH (s, bd->statements)
    if (is_counted (s->node) && !s->node->results.count
        && shares_an_operand (bd->nest, bd->loop, s->node))
      {
        if (can_cut (bd, s, false))
          return s;
        if (can_cut (bd, s + 1, false))
          return s + 1;
      }
  return NULL;
}

/* If LOOP is serial, but some loop in it need not be, sets *CUT to where that
   is cut off, among the statements of *BD.  */
static bool
find_outer_cut (nest *n, ir_node *loop, body *bd, const statement **cut)
{
  if (!is_counted (loop) || loop->flags & IR_STRIPS
      || most_trips (n, loop) <= SHORTEST_SIDE
      || !loops_in (n->arena, ir_body (loop)).count
      || !thread_obstacle (n, loop).reason)
    return false;
  *bd = find_components (n, loop);
  VEC_FOR_EACH (s, bd->statements)
    if (!s->serial && measure (s, s + 1).has_loop)
      return (*cut = cut_for_parallelism (bd));
  return false;
}

bool
is_parallel_once_cut (nest *n, ir_node *loop)
{
  body bd;
  const statement *cut;
  return !thread_obstacle (n, loop).reason
         || (jit_enabled (n->job, DAVIT_STEP_DISTRIBUTE)
             && find_outer_cut (n, loop, &bd, &cut));
}

/* Sinking.  */

/* Whether NODE, or something in it, is in SET or uses what is.  */
static bool
follows (const node_set *set, const ir_node *node)
{
  bool found = set_has (set, node);
  VEC_FOR_EACH (operand, node->operands)
    found |= set_has (set, *operand);
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      found = found || follows (set, inner);
  return found;
}

static bool
is_within (const ir_node *node, const ir_node *statement)
{
  return node == statement || ir_is_inside (node, statement);
}

/* Adds to SUNK the later accesses in LOOP that those of STATEMENT must stay
   ahead of.  */
static void
add_conflicts (nest *n, node_set *sunk, const ir_node *statement,
               const ir_node *loop)
{
  VEC_FOR_EACH (own, n->accesses)
    if (is_within ((*own)->node, statement))
      VEC_FOR_EACH (other, n->accesses)
        if (other > own && ir_is_inside ((*other)->node, loop)
            && ((*own)->writes || (*other)->writes)
            && may_share_memory (n, *own, *other))
          set_add (sunk, (*other)->node);
}

/* Moves to the end of LOOP what it carries, in values and by the accesses
   in SERIAL, with all that follows from that.  Returns the first of those; or
   null.  */
static const ir_node *
sink_carried (nest *n, ir_node *loop, const node_set *serial)
{
  if (may_not_return (loop))
    return NULL;
  node_set sunk = { .arena = n->arena };
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (set_has (serial, node))
      set_add (&sunk, node);
  for (unsigned i = 0; i < loop->results.count; i++)
    set_add (&sunk, ir_carried (loop, i));
  ir_nodes moved = { 0 };
  bool is_mixed = false;
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (node->op == IR_YIELD || !follows (&sunk, node))
      is_mixed |= moved.count && node->op != IR_YIELD;
    else
      {
        /* Calls that set errno keep their order too.  */
        if (node->op == IR_CALL
            || (node->blocks[0] && ir_holds_op (node, IR_CALL)))
          return NULL;
        VEC_PUSH (n->arena, moved, node);
        set_add (&sunk, node);
        VEC_FOR_EACH (result, node->results)
          set_add (&sunk, *result);
        add_conflicts (n, &sunk, node, loop);
      }
  VEC_FOR_EACH (node, moved)
    ir_move_before (*node, ir_body (loop)->last);
  if (is_mixed)
    nest_refresh (n);
  return moved.count ? moved.items[0] : NULL;
}

/* The accesses in LOOP to the arrays that order its iterations.  */
static node_set
serial_accesses (nest *n, const ir_node *loop)
{
  node_set serial = { .arena = n->arena };
  VEC_FOR_EACH (arr, n->arrays)
    if ((*arr)->written && loop_dependences (n, loop)->obstacle.reason
        && find_dependence (n, *arr, carried_by (loop)))
      VEC_FOR_EACH (a, (*arr)->accesses)
        set_add (&serial, (*a)->node);
  return serial;
}

/* Raising.  */

/* Adds to RAISED the STATEMENT of LOOP, and the earlier ones that it needs.
   False if one of them is dear.  */
static bool
add_raised (const body *bd, node_set *raised, const statement *s)
{
  if (!s || set_has (raised, s->node))
    return true;
  if (s->node->blocks[0]
      || (s->node->op == IR_CALL && !(s->node->flags & IR_ORDERED)))
    return false;
  set_add (raised, s->node);
  VEC_FOR_EACH (operand, s->node->operands)
    if ((*operand)->op != IR_ARG
        && !add_raised (bd, raised, statement_of (bd, *operand)))
      return false;
  const memory_access *own = nest_access (bd->nest, s->node);
  VEC_FOR_EACH (other, bd->nest->accesses)
    if (own && (*other)->position < own->position
        && (own->writes || (*other)->writes)
        && may_share_memory (bd->nest, own, *other)
        && !add_raised (bd, raised, statement_of (bd, (*other)->node)))
      return false;
  return true;
}

/* Moves the accesses in SERIAL to the start of LOOP, if they need little else,
   as a random generator's do.  Returns the node after them; or null.  */
static const ir_node *
raise_sources (nest *n, ir_node *loop, const node_set *serial)
{
  if (!serial->count || may_not_return (loop))
    return NULL;
  body bd = find_components (n, loop);
  node_set raised = { .arena = n->arena };
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (set_has (serial, node)
        && !add_raised (&bd, &raised, statement_of (&bd, node)))
      return NULL;
  double cycles[2] = { 0, 0 };
  VEC_FOR_EACH (s, bd.statements)
    cycles[set_has (&raised, s->node)] += measure (s, s + 1).cycles;
  if (!raised.count || cycles[0] < HEAVY_CYCLES)
    return NULL;
  ir_node *rest = NULL;
  VEC_FOR_EACH (s, bd.statements)
    if (!set_has (&raised, s->node))
      rest = rest ? rest : s->node;
    else if (rest)
      ir_move_before (s->node, rest);
  nest_refresh (n);
  return rest;
}

/* Rows.  */

static double
body_cycles (const ir_node *loop)
{
  double cycles = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    cycles += ir_parent (node)->flags & IR_RARE ? 0 : scalar_cycles (node);
  return cycles;
}

/* Whether LOOP is the only one in a loop over rows of one length.  */
static bool
is_row (nest *n, const ir_node *loop)
{
  const ir_node *rows = ir_parent (loop);
  return is_counted (loop) && is_counted (rows) && !(rows->flags & IR_STRIPS)
         && !loops_in (n->arena, ir_body (loop)).count
         && loops_in (n->arena, ir_body (rows)).count == 1
         && !ir_is_inside (ir_lower (loop), rows)
         && !ir_is_inside (ir_upper (loop), rows);
}

/* Whether the rows of LOOP have work for threads, but for an ordered sum that
   goes on from each to the next.  */
static bool
hides_parallel_rows (nest *n, const ir_node *loop)
{
  const ir_node *rows = ir_parent (loop);
  return body_cycles (loop) >= HEAVY_CYCLES && !n->device->has_costly_launches
         && !loop_dependences (n, loop)->obstacle.reason
         && !loop_dependences (n, rows)->obstacle.reason
         && carried_obstacle (n, loop).reason == DAVIT_REASON_FLOAT_REDUCTION
         && carried_obstacle (n, rows).reason == DAVIT_REASON_FLOAT_REDUCTION;
}

/* Whether LOOP and its rows could be a wavefront, but that they carry
   something, such as the residual of a sweep.  */
static bool
hides_wavefront (nest *n, const ir_node *loop)
{
  const ir_node *rows = ir_parent (loop);
  if (!jit_enabled (n->job, DAVIT_STEP_WAVEFRONT))
    return false;
  for (const ir_node *each = rows; each; each = each == rows ? loop : NULL)
    if (most_trips (n, each) <= SHORTEST_SIDE
        || most_trips (n, each) > INT32_MAX
        || !loop_dependences (n, each)->obstacle.reason)
      return false;
  return find_skew (n, rows, loop) >= 0;
}

/* Buffers last through ROWS, unless that is null.  */
static void
distribute_at (const body *bd, const statement *start, ir_node *rows)
{
  loop_cut cut = cut_before (bd, start);
  cut.rows = rows;
  nest_record (bd->nest, DAVIT_STEP_DISTRIBUTE, bd->loop, "distributed");
  apply_cut (&cut);
}

/* Cuts off what LOOP carries, so that the loop around can be cut there too. */
static bool
free_rows (nest *n, ir_node *loop)
{
  /* The wide variant is for rows that no buffer holds.  */
  if (!loop->results.count || !is_row (n, loop)
      || (n->job->signature.flags & DAVIT_SIGNATURE_WIDE
          && !n->device->has_costly_launches)
      || !(hides_wavefront (n, loop) || hides_parallel_rows (n, loop)))
    return false;
  const ir_node *first
      = sink_carried (n, loop, &(node_set){ .arena = n->arena });
  if (!first)
    return false;
  body bd = find_components (n, loop);
  const statement *cut = statement_of (&bd, first);
  if (!cut || !can_cut (&bd, cut, true))
    return false;
  distribute_at (&bd, cut, ir_parent (loop));
  return true;
}

/* Cuts off the generator that feeds a serial row, if it is all that orders the
   rows.  */
static bool
free_rows_of_sources (nest *n, ir_node *loop, const node_set *serial,
                      const ir_node *rest)
{
  ir_node *rows = ir_parent (loop);
  if (!is_row (n, loop) || n->job->signature.flags & DAVIT_SIGNATURE_WIDE
      || most_trips (n, rows) <= SHORTEST_SIDE
      || !carried_obstacle (n, loop).reason
      || serial_accesses (n, rows).count != serial->count)
    return false;
  VEC_FOR_EACH (a, n->accesses)
    if (set_has (serial, (*a)->node) && ir_is_inside ((*a)->node, rows)
        && !ir_is_inside ((*a)->node, loop))
      return false;
  body bd = find_components (n, loop);
  const statement *cut = statement_of (&bd, rest);
  if (!cut || !can_cut (&bd, cut, true))
    return false;
  distribute_at (&bd, cut, rows);
  return true;
}

/* Whether LOOP is an innermost one whose work pays for a buffer.  */
static bool
is_heavy_leaf (nest *n, const ir_node *loop)
{
  return !loops_in (n->arena, ir_body (loop)).count
         && body_cycles (loop) >= WORTHWHILE_CYCLES;
}

/* Whether LOOP stores a float in one place each time, and others elsewhere. */
static bool
has_sum_in_memory (nest *n, const ir_node *loop)
{
  bool stays = false, moves = false;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_parent ((*a)->node) == loop
        && ir_is_float (ir_access_type ((*a)->node)))
      *(stands_still (n, *a, loop) ? &stays : &moves) = true;
  return stays && moves;
}

static bool
cut_once (nest *n, const ir_block *block, bool under_threads, node_set *done)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    {
      bool is_parallel = !thread_obstacle (n, *loop).reason;
      if (set_has (done, *loop))
        continue;
      body bd;
      const statement *cut;
      if (!under_threads && find_outer_cut (n, *loop, &bd, &cut))
        {
          distribute_at (&bd, cut, NULL);
          return true;
        }
      if (cut_once (n, ir_body (*loop), under_threads || is_parallel, done))
        return true;
      if (!is_counted (*loop) || (*loop)->flags & IR_STRIPS
          || (is_parallel ? !is_freely_parallel (n, *loop) : under_threads))
        continue;
      bool sinks = !is_parallel && is_heavy_leaf (n, *loop);
      /* A sum in memory can be moved only once it is a value.  */
      if (sinks && has_sum_in_memory (n, *loop)
          && replace_by_scalars_in (n, *loop))
        return true;
      if (free_rows (n, *loop))
        return true;
      /* Ordered work in the middle would cut the rest in pieces.  */
      node_set serial = sinks ? serial_accesses (n, *loop) : (node_set){ 0 };
      const ir_node *rest = sinks && !sink_carried (n, *loop, &serial)
                                ? raise_sources (n, *loop, &serial)
                                : NULL;
      if (rest && free_rows_of_sources (n, *loop, &serial, rest))
        return true;
      bd = find_components (n, *loop);
      cut = is_parallel ? cut_for_tiling (&bd) : cut_for_parallelism (&bd);
      if (cut)
        {
          distribute_at (&bd, cut, NULL);
          return true;
        }
      set_add (done, *loop);
    }
  return false;
}

void
distribute_loops (nest *n)
{
  node_set done = { .arena = n->arena };
  for (unsigned cuts = 0;
       cuts < MAX_CUTS && cut_once (n, nest_body (n), false, &done); cuts++)
    nest_tidy (n);
}

/* Contractions that share a nest.  */

/* A 1, and then a bit for each loop from STORE out to OUTER: whether it stands
   still there.  */
static uint64_t
summing_loops (nest *n, const memory_access *store, const ir_node *outer)
{
  uint64_t bits = 1;
  for (const ir_node *up = store->node; up != outer;)
    if (ir_is_loop (up = ir_parent (up)))
      bits = 2 * bits + stands_still (n, store, up);
  return bits;
}

/* Whether C sums into memory with reuse on two sides, and OUTER has stores to
   other arrays, none of which sums along the same loops.  */
static bool
wants_own_nest (nest *n, const contraction *c, const ir_node *outer)
{
  if (c->root->op != IR_STORE
      || c->loops[ROLE_ROW].count + c->loops[ROLE_COLUMN].count < 2)
    return false;
  const memory_access *store = nest_access (n, c->root);
  bool has_others = false;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && (*a)->array != store->array
        && ir_is_inside ((*a)->node, outer))
      {
        if (summing_loops (n, *a, outer) == summing_loops (n, store, outer))
          return false;
        has_others = true;
      }
  return has_others;
}

static bool
separate_once (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (outer, loops)
    {
      contraction_list found = find_contractions (n, *outer);
      loop_cut cut;
      VEC_FOR_EACH (c, found)
        if (wants_own_nest (n, c, *outer)
            && cut_out_array (n, *outer, nest_access (n, c->root)->array,
                              &cut))
          {
            nest_record (n, DAVIT_STEP_SEPARATE, *outer,
                         "a contraction separated");
            apply_cut (&cut);
            return true;
          }
      if (separate_once (n, ir_body (*outer)))
        return true;
    }
  return false;
}

void
separate_contractions (nest *n)
{
  for (unsigned i = 0; i < MAX_SEPARATIONS && separate_once (n, nest_body (n));
       i++)
    nest_tidy (n);
}
