/* Writing the vector form of a loop's body.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                              for i step 8
       s = 0                              s = <0, 0 ...>
       for k                              for k
         s += a[k][i] * x[k]                s += a[k][i .. i+7] * splat x[k]
       if (s > 0) y[i] = s                y[i .. i+7] = s  where s > 0

   Each lane does what its iteration did, in the same order, so the bits are
   the same.  Branches and inner loops that all lanes take alike stay as they
   are; the others run under a mask.  */

#include "map/vector/widen.h"

enum
{
  /* A masked arm with more nodes than this is skipped when no lane takes it.
   */
  LONG_ARM = 24
};

ir_node *
ramp (ir_builder *b, ir_type element, unsigned lanes, int64_t step)
{
  ir_node *vector = ir_emit (b, IR_BUILD, ir_vector (element, lanes), 0, NULL);
  for (unsigned lane = 0; lane < lanes; lane++)
    ir_add_operand (b->fn, vector,
                    ir_const (b->fn, element, (ir_int)lane * step));
  return vector;
}

/* The middle quarters of each register change places.  */
int
lane_of (const widener *w, unsigned iteration)
{
  unsigned size = w->dealt / 4, quarter = size ? iteration / size % 4 : 0;
  return (int)(quarter == 1   ? iteration + size
               : quarter == 2 ? iteration - size
                              : iteration);
}

/* The lanes' counters, as integers of TYPE.  */
static ir_node *
counters (widener *w, ir_type type)
{
  ir_builder *b = &w->b;
  ir_node *first = ir_mapped (&w->scalars, ir_counter (w->view->loop));
  ir_node *steps = ramp (b, type, w->lanes, 1);
  for (unsigned i = 0; i < w->lanes; i++)
    steps->operands.items[lane_of (w, i)] = ir_const (b->fn, type, i);
  return ir_binary (
      b, IR_ADD, ir_splat (b, ir_resize (b, IR_SEXT, type, first), w->lanes),
      steps);
}

static void
define_counters (widener *w)
{
  ir_node *counter = ir_counter (w->view->loop);
  /* Widening from 32 bits tells later passes that the counters fit.  */
  value_range range = range_of (w->view->nest->algebra.ranges, counter);
  bool fits = range.lower >= INT32_MIN && range.upper <= INT32_MAX;
  ir_node *all = counters (w, fits ? IR_I32 : IR_I64);
  all = IR_EMIT (&w->b, IR_ASSUME, all->type, all,
                 ir_const (w->b.fn, all->type, range.lower),
                 ir_const (w->b.fn, all->type, range.upper));
  ir_map_put (&w->vectors, counter, ir_resize (&w->b, IR_SEXT, IR_I64, all));
}

/* AVX2 takes pairs apart within each half of a register.  If the loop touches
   nothing else, the results need not be put in order.  */
void
deal_iterations (widener *w)
{
  nest *n = w->view->nest;
  const ir_node *loop = w->view->loop;
  unsigned bytes = 0;
  IR_FOR_EACH_NODE (node, ir_body (loop))
    {
      const memory_access *a = nest_access (n, node);
      if (node->blocks[0] || (a && !a->offset))
        return;
      if (!a || (!a->writes && layout_of (w->view, a) == LAYOUT_UNIFORM))
        continue;
      if (layout_of (w->view, a) != LAYOUT_INTERLEAVED
          || (bytes && bytes != a->bytes)
          || poly_constant_term (lane_stride (w->view, a)) != 2 * a->bytes)
        return;
      bytes = a->bytes;
    }
  if (n->job->target.vector_bytes != 32 || bytes * w->lanes < 32)
    return;
  w->dealt = 32 / bytes;
  define_counters (w);
}

widener
widener_for (const lane_view *view, ir_builder b, unsigned lanes,
             ir_node *first)
{
  arena *memory = b.fn->arena;
  widener w = { view,
                b,
                lanes,
                .scalars.arena = memory,
                .vectors.arena = memory,
                .words.arena = memory,
                .blocked.arena = memory,
                .unmasked.arena = memory };
  ir_map_put (&w.scalars, ir_counter (view->loop), first);
  define_counters (&w);
  return w;
}

ir_node *
widened (widener *w, ir_node *value)
{
  if (varies (w->view, value))
    return ir_map_get (&w->vectors, value);
  return ir_splat (&w->b, ir_mapped (&w->scalars, value), w->lanes);
}

/* The new form of VALUE: a vector if MODEL varies.  */
static ir_node *
shaped_like (widener *w, ir_node *value, const ir_node *model)
{
  return varies (w->view, model) ? widened (w, value)
                                 : ir_mapped (&w->scalars, value);
}

void
define (widener *w, const ir_node *old, ir_node *value)
{
  ir_map_put (varies (w->view, old) ? &w->vectors : &w->scalars, old, value);
}

ir_node *
masked (widener *w, ir_node *condition)
{
  return w->mask ? ir_binary (&w->b, IR_AND, w->mask, condition) : condition;
}

static ir_node *
any (ir_builder *b, ir_node *mask)
{
  return IR_EMIT (b, IR_ANY, IR_BOOL, mask);
}

/* Plain ops.  */

/* No op traps on ones, or reports an error.  */
static ir_node *
one_where_idle (widener *w, ir_node *vector)
{
  ir_function *fn = w->b.fn;
  return ir_select (&w->b, w->mask, vector,
                    ir_is_float (vector->type)
                        ? ir_const_float (fn, vector->type, 1)
                        : ir_const (fn, vector->type, 1));
}

static void
widen_op (widener *w, const ir_node *node)
{
  ir_node **operands
      = ARENA_ARRAY (w->b.fn->arena, ir_node *, node->operands.count);
  for (unsigned i = 0; i < node->operands.count; i++)
    {
      ir_node *operand = ir_operand (node, i);
      bool stays_scalar
          = node->op == IR_CHECKED
                ? i == 2
                : i == 0 && !varies (w->view, operand)
                      && (node->op == IR_SELECT || node->op == IR_CALL);
      operands[i] = stays_scalar ? ir_mapped (&w->scalars, operand)
                                 : widened (w, operand);
    }
  if (w->mask && node->flags & (IR_ERRNO | IR_RAISES))
    for (unsigned i = node->op == IR_CALL; i < node->operands.count; i++)
      operands[i] = one_where_idle (w, operands[i]);
  else if (w->mask && ir_traits (node) & IR_TRAPS)
    operands[1] = one_where_idle (w, operands[1]);

  ir_node *wide = ir_emit_like (&w->b, node, ir_vector (node->type, w->lanes));
  for (unsigned i = 0; i < node->operands.count; i++)
    ir_add_operand (w->b.fn, wide, operands[i]);
  define (w, node, wide);
}

/* Each lane takes the value of the one before; see diagonal.c.  */
static void
widen_exchange (widener *w, const ir_node *node)
{
  int *picks = ARENA_ARRAY (w->b.fn->arena, int, w->lanes);
  for (unsigned lane = 0; lane < w->lanes; lane++)
    picks[lane] = (int)((lane - 1) % w->lanes);
  ir_node *value = widened (w, ir_operand (node, 0));
  define (w, node, ir_shuffle (&w->b, w->lanes, picks, 1, &value));
}

/* Branches.  */

static void
widen_uniform_branch (widener *w, const ir_node *branch)
{
  ir_function *fn = w->b.fn;
  ir_node *copy
      = ir_if (&w->b, ir_mapped (&w->scalars, ir_operand (branch, 0)));
  ir_builder after = w->b;
  for (unsigned arm = 0; arm < 2; arm++)
    {
      w->b = ir_at_end (fn, copy->blocks[arm]);
      widen_block (w, branch->blocks[arm]);
      for (unsigned i = 0; i < branch->results.count; i++)
        ir_add_operand (fn, copy->blocks[arm]->last,
                        shaped_like (w,
                                     ir_operand (branch->blocks[arm]->last, i),
                                     branch->results.items[i]));
    }
  w->b = after;
  for (unsigned i = 0; i < branch->results.count; i++)
    define (
        w, branch->results.items[i],
        ir_add_result (fn, copy, ir_operand (copy->blocks[0]->last, i)->type));
}

/* Whether to skip BLOCK when no lane wants it.  Even with no lane on, a masked
   store to a page that was never written takes hundreds of cycles.  */
static bool
needs_a_lane (const widener *w, const ir_block *block)
{
  unsigned length = 0;
  IR_FOR_EACH_NESTED (node, block)
    {
      const memory_access *a = nest_access (w->view->nest, node);
      if (ir_is_loop (node) || node->op == IR_CALL || is_serial (w->view, node)
          || (ir_traits (node) & IR_TRAPS && !varies (w->view, node))
          || (a && layout_of (w->view, a) != LAYOUT_CONTIGUOUS)
          || (a && node->flags & IR_PRIVATE)
          || (a && a->writes
              && !is_reached_with (w->view, a, 0, &w->unmasked)))
        return true;
      length += varies (w->view, node);
    }
  return length > LONG_ARM;
}

/* Writes BLOCK under MASK, and gives vectors for what it yields.  */
static ir_node **
widen_under (widener *w, const ir_block *block, ir_node *mask)
{
  ir_function *fn = w->b.fn;
  ir_node *outer_mask = w->mask;
  ir_node *guard
      = needs_a_lane (w, block) ? ir_if (&w->b, any (&w->b, mask)) : NULL;
  ir_builder after = w->b;
  if (guard)
    w->b = ir_at_end (fn, guard->blocks[0]);
  w->mask = mask;
  widen_block (w, block);

  const ir_nodes *yielded = &block->last->operands;
  ir_node **values = ARENA_ARRAY (fn->arena, ir_node *, yielded->count);
  for (unsigned i = 0; i < yielded->count; i++)
    {
      ir_node *old = yielded->items[i];
      ir_builder inside = w->b;
      bool is_from_outside = ir_block_of (old) != block || old->op == IR_ARG;
      if (is_from_outside)
        w->b = after;
      values[i] = widened (w, old);
      if (guard && !is_from_outside)
        values[i] = ir_merge (fn, guard, values[i],
                              ir_const (fn, values[i]->type, 0));
      w->b = inside;
    }
  w->b = after;
  w->mask = outer_mask;
  return values;
}

/* Nothing but the test is left in the way of the lanes that skip it.  */
static void
widen_seldom_branch (widener *w, const ir_node *branch, ir_node *condition)
{
  ir_function *fn = w->b.fn;
  ir_node *outer_mask = w->mask, *mask = masked (w, condition);
  ir_node **usual = widen_under (w, branch->blocks[1], outer_mask);
  ir_node *guard = ir_if (&w->b, any (&w->b, mask));
  guard->flags = IR_RARE;
  ir_builder after = w->b;
  w->b = ir_at_end (fn, guard->blocks[0]);
  w->mask = mask;
  ir_node **taken = run_by_lane (w, branch->blocks[0]);
  for (unsigned i = 0; i < branch->results.count; i++)
    define (w, branch->results.items[i],
            ir_merge (fn, guard, ir_select (&w->b, mask, taken[i], usual[i]),
                      usual[i]));
  w->b = after;
  w->mask = outer_mask;
}

static void
widen_varying_branch (widener *w, const ir_node *branch)
{
  if (w->mask == w->strip_mask && is_border_test (w->view, branch))
    {
      widen_border_test (w, branch);
      return;
    }
  ir_node *condition = widened (w, ir_operand (branch, 0));
  if (is_seldom_branch (branch)
      && can_run_by_lane (w->view, branch->blocks[0]))
    {
      widen_seldom_branch (w, branch, condition);
      return;
    }
  ir_node **taken = widen_under (w, branch->blocks[0], masked (w, condition));
  ir_node **other = widen_under (w, branch->blocks[1],
                                 masked (w, ir_not (&w->b, condition)));
  for (unsigned i = 0; i < branch->results.count; i++)
    define (w, branch->results.items[i],
            ir_select (&w->b, condition, taken[i], other[i]));
}

/* Inner loops.  */

/* Starts a loop like LOOP whose carried values begin as INITIAL, and moves W
   into it.  */
static ir_node *
open_loop (widener *w, const ir_node *loop, ir_node *lower, ir_node *upper,
           int64_t step, ir_node *const *initial)
{
  ir_node *copy = loop->op == IR_FOR ? ir_for (&w->b, lower, upper, step)
                                     : ir_while (&w->b);
  copy->location = loop->location;
  if (loop->op == IR_FOR)
    define (w, ir_counter (loop), ir_counter (copy));
  for (unsigned i = 0; i < loop->results.count; i++)
    define (w, ir_carried (loop, i),
            ir_carried (copy, ir_add_carried (w->b.fn, copy, initial[i])));
  w->b = ir_at_end (w->b.fn, ir_body (copy));
  return copy;
}

static ir_node **
initial_values (widener *w, const ir_node *loop)
{
  ir_node **values
      = ARENA_ARRAY (w->b.fn->arena, ir_node *, loop->results.count);
  for (unsigned i = 0; i < loop->results.count; i++)
    values[i] = shaped_like (w, *ir_initial (loop, i), ir_carried (loop, i));
  return values;
}

ir_node **
next_values (widener *w, const ir_node *loop)
{
  ir_node **values
      = ARENA_ARRAY (w->b.fn->arena, ir_node *, loop->results.count);
  for (unsigned i = 0; i < loop->results.count; i++)
    values[i] = shaped_like (w, *ir_next (loop, i), ir_carried (loop, i));
  return values;
}

static void
close_loop (widener *w, const ir_node *loop, ir_node *copy,
            ir_node *const *next)
{
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      *ir_next (copy, i) = next[i];
      define (w, loop->results.items[i], copy->results.items[i]);
    }
  w->b = ir_after (w->b.fn, copy);
}

/* Runs LOOP from *LOWER in blocks of as many iterations as BLOCKED transpose
   at once.  Updates *LOWER and STATE for the iterations that are left.  */
static void
widen_blocks (widener *w, const ir_node *loop, const access_list *blocked,
              ir_node **lower, ir_node *upper, ir_node **state)
{
  ir_builder *b = &w->b;
  unsigned size = TRANSPOSE_BYTES / blocked->items[0]->bytes;
  ir_node *trips
      = ir_binary (b, IR_SUB, ir_binary (b, IR_SMAX, upper, *lower), *lower);
  ir_node *end = ir_binary (b, IR_ADD, *lower,
                            ir_binary_imm (b, IR_AND, trips, -(ir_int)size));
  ir_node *copy = open_loop (w, loop, *lower, end, size, state);

  ir_node **next = widen_transposed (w, loop, blocked, ir_counter (copy));
  close_loop (w, loop, copy, next);
  *lower = end;
  for (unsigned i = 0; i < loop->results.count; i++)
    state[i] = copy->results.items[i];
}

/* Runs LOOP from STATE, between bounds that hold for every lane.  */
static void
widen_common_part (widener *w, const ir_node *loop, ir_node *lower,
                   ir_node *upper, ir_node **state)
{
  access_list blocked = transposable_accesses (w, loop);
  if (blocked.count)
    widen_blocks (w, loop, &blocked, &lower, upper, state);

  ir_node *copy = open_loop (w, loop, lower, upper, (int64_t)loop->imm, state);
  widen_block (w, ir_body (loop));
  ir_body (copy)->last->operands.items[0]
      = ir_mapped (&w->scalars, ir_go_on (loop));
  close_loop (w, loop, copy, next_values (w, loop));
}

static void
widen_uniform_loop (widener *w, const ir_node *loop)
{
  bool counts = loop->op == IR_FOR;
  ir_node *lower = counts ? ir_mapped (&w->scalars, ir_lower (loop)) : NULL;
  ir_node *upper = counts ? ir_mapped (&w->scalars, ir_upper (loop)) : NULL;
  widen_common_part (w, loop, lower, upper, initial_values (w, loop));
}

/* The IR_SMIN or IR_SMAX of BOUND over the lanes that run.  */
static ir_node *
outermost_bound (widener *w, ir_op op, ir_node *bound)
{
  if (!varies (w->view, bound))
    return ir_mapped (&w->scalars, bound);
  ir_builder *b = &w->b;
  ir_node *all = widened (w, bound);
  if (w->mask)
    all = ir_select (
        b, w->mask, all,
        ir_const (b->fn, all->type, op == IR_SMIN ? INT64_MAX : INT64_MIN));
  for (unsigned half = w->lanes / 2; half; half /= 2)
    all = ir_binary (b, op, ir_extract (b, all, 0, half),
                     ir_extract (b, all, half, half));
  return all;
}

/* Those of ALIVE whose own bounds take in the counter of LOOP.  */
static ir_node *
within_bounds (widener *w, const ir_node *loop, ir_node *alive)
{
  ir_builder *b = &w->b;
  if (loop->op != IR_FOR)
    return alive;
  ir_node *counter = widened (w, ir_counter (loop));
  if (varies (w->view, ir_lower (loop)))
    alive = ir_binary (
        b, IR_AND, alive,
        ir_binary (b, IR_SLE, widened (w, ir_lower (loop)), counter));
  if (varies (w->view, ir_upper (loop)))
    alive = ir_binary (
        b, IR_AND, alive,
        ir_binary (b, IR_SLT, counter, widened (w, ir_upper (loop))));
  return alive;
}

/* The loop goes on while any lane does.  A lane that has left, or has not
   begun, keeps its values.  */
static void
widen_masked_part (widener *w, const ir_node *loop, ir_node *lower,
                   ir_node *upper, ir_node **state)
{
  ir_builder *b = &w->b;
  ir_node *copy = open_loop (w, loop, lower, upper, (int64_t)loop->imm, state);
  ir_node *outer_mask = w->mask;
  ir_node *all = ir_const (b->fn, ir_vector (IR_BOOL, w->lanes), 1);
  unsigned alive_index
      = ir_add_carried (b->fn, copy, outer_mask ? outer_mask : all);
  ir_node *alive = ir_carried (copy, alive_index);

  ir_node *runs = within_bounds (w, loop, alive), *go_on, **next;
  if (runs == alive)
    {
      w->mask = runs;
      widen_block (w, ir_body (loop));
      w->mask = outer_mask;
      go_on = widened (w, ir_go_on (loop));
      next = next_values (w, loop);
    }
  else
    {
      next = widen_under (w, ir_body (loop), runs);
      go_on = ir_binary (b, IR_OR, *next++, ir_not (b, runs));
    }

  for (unsigned i = 0; i < loop->results.count; i++)
    next[i] = ir_select (b, runs, next[i], ir_carried (copy, i));
  if (!ir_is_const (ir_go_on (loop), 1))
    {
      alive = ir_binary (b, IR_AND, alive, go_on);
      *ir_next (copy, alive_index) = alive;
      ir_body (copy)->last->operands.items[0] = any (b, alive);
    }
  close_loop (w, loop, copy, next);
}

/* What the part of LOOP that was written last results in.  */
static ir_node **
results_so_far (widener *w, const ir_node *loop)
{
  ir_node **values
      = ARENA_ARRAY (w->b.fn->arena, ir_node *, loop->results.count);
  for (unsigned i = 0; i < loop->results.count; i++)
    values[i] = widened (w, loop->results.items[i]);
  return values;
}

/* Only the ends need masks.  */
static void
widen_ragged_loop (widener *w, const ir_node *loop, ir_node *lower,
                   ir_node *upper)
{
  ir_node *start = outermost_bound (w, IR_SMAX, ir_lower (loop));
  ir_node *end = outermost_bound (w, IR_SMIN, ir_upper (loop));
  end = ir_binary (&w->b, IR_SMAX, end, start);
  ir_node **state = initial_values (w, loop);
  if (varies (w->view, ir_lower (loop)))
    {
      widen_masked_part (w, loop, lower,
                         ir_binary (&w->b, IR_SMIN, start, upper), state);
      state = results_so_far (w, loop);
    }
  widen_common_part (w, loop, start, end, state);
  if (varies (w->view, ir_upper (loop)))
    widen_masked_part (w, loop, end, upper, results_so_far (w, loop));
}

static void
widen_varying_loop (widener *w, const ir_node *loop)
{
  bool counts = loop->op == IR_FOR;
  ir_node *lower
      = counts ? outermost_bound (w, IR_SMIN, ir_lower (loop)) : NULL;
  ir_node *upper
      = counts ? outermost_bound (w, IR_SMAX, ir_upper (loop)) : NULL;
  if (!w->mask && is_ragged (w->view, loop))
    widen_ragged_loop (w, loop, lower, upper);
  else
    widen_masked_part (w, loop, lower, upper, initial_values (w, loop));
}

static void
widen_node (widener *w, const ir_node *node)
{
  bool is_varying = varies (w->view, node);
  nest *n = w->view->nest;
  if (is_serial (w->view, node))
    {
      if (node == w->view->serial_part.last)
        run_serial_part (w);
    }
  else if (node->op == IR_IF)
    (is_varying ? widen_varying_branch : widen_uniform_branch) (w, node);
  else if (ir_is_loop (node))
    (is_varying ? widen_varying_loop : widen_uniform_loop) (w, node);
  else if (!is_varying)
    ir_clone (&w->b, node, &w->scalars);
  else if (ir_map_get (&w->blocked, node))
    define (w, node, ir_map_get (&w->blocked, node));
  else if (node->op == IR_LOAD || node->op == IR_STORE)
    widen_access (w, nest_access (n, node));
  else if (node->op == IR_LOCAL)
    {
      ir_node *bytes = ir_binary_imm (
          &w->b, IR_MUL, ir_mapped (&w->scalars, ir_operand (node, 0)),
          w->lanes);
      ir_node *local = IR_EMIT (&w->b, IR_LOCAL, IR_PTR, bytes);
      ir_map_put (&w->scalars, node, local);
      define (w, node, ir_splat (&w->b, local, w->lanes));
    }
  else if (node->op == IR_EXCHANGE)
    widen_exchange (w, node);
  else if (node->op == IR_CALL && !has_vector_call (n, node))
    call_by_lane (w, node);
  else
    widen_op (w, node);
}

void
widen_nodes (widener *w, const ir_node *first, const ir_node *end)
{
  for (const ir_node *node = first; node != end; node = node->next)
    {
      w->b.location = node->location;
      widen_node (w, node);
    }
}

void
widen_block (widener *w, const ir_block *block)
{
  widen_nodes (w, block->first, block->last);
}
