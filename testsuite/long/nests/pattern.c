/* The outlines of whole kernels.
   SPDX-License-Identifier: GPL-3.0-or-later

   Chance alone seldom makes a nest that is worth tiling or skewing.  These
   start from such nests, and vary them until the transformation is sometimes
   legal and sometimes only just not.  */

#include "nest.h"

static void
free_nests (struct nest *nest)
{
  /* A value that may pass from trip to trip, and from nest to nest.  */
  if (chance (nest, nest->wildness))
    declare (nest, variable ("1", pick_type (nest)));
  for (int count = ONE_OF (nest, int, 1, 1, 1, 2, 2, 3); count > 0; count--)
    random_loop (nest, ONE_OF (nest, int, 1, 2, 2, 2, 3, 3));
}

/* A matrix on the loops at depths A and B, either way round.  */
static struct array *
new_matrix (struct nest *nest, int a, int b)
{
  return new_array (nest, 2,
                    chance (nest, 65) ? (int[]){ a, b } : (int[]){ b, a });
}

static value
operand (struct nest *nest, struct array *array)
{
  return chance (nest, 15) ? element_nearby (nest, array)
                           : element_at_home (nest, array);
}

static void
open_contraction_loop (struct nest *nest, int base)
{
  int level = nest->depth - base;
  if (level > 0 && chance (nest, 15)
      && nest->loops[nest->depth].limit.high[0] < 200)
    open_triangular_loop (nest, base + 1 + pick (nest, level));
  else
    open_loop (nest, nest->sizes[level], chance (nest, 10));
}

/* A product that is summed over the loop at depth K.  */
static value
product (struct nest *nest, int i, int j, int k)
{
  struct array *a = new_matrix (nest, i, k);
  struct array *b = chance (nest, 15) ? a : new_matrix (nest, k, j);
  value left = operand (nest, a);
  value right = element (
      nest, b,
      (subscript[]){ nest->loops[b == a ? j : b->home[0]].counter,
                     nest->loops[b == a ? k : b->home[1]].counter });
  if (chance (nest, 20))
    left = combine (nest, left, '*', random_value (nest, left.type, 0));
  return combine (nest, left, ONE_OF (nest, char, '*', '*', '*', '-'), right);
}

/* Three loops in any order, which sum in memory or in a variable.  */
static void
contraction (struct nest *nest)
{
  int base = nest->depth;
  open_contraction_loop (nest, base);
  open_contraction_loop (nest, base);
  int k = base + ONE_OF (nest, int, 1, 2, 2, 3, 3, 3, 3);
  int i = k == base + 1 ? base + 2 : base + 1, j = 3 * base + 6 - i - k;
  struct array *c = k == base + 3 ? new_matrix (nest, i, j) : NULL;
  value sum = { NULL };
  if (c && chance (nest, 60))
    sum = declare (nest, chance (nest, 60)
                             ? variable ("0", c->shape->fields[0])
                             : element_at_home (nest, c));
  else if (c && chance (nest, 50))
    assign (nest, element_at_home (nest, c), (value){ "0", I32, 1 });
  nest->scalars.count = 0;

  open_contraction_loop (nest, base);
  c = c ? c : new_matrix (nest, i, j);
  c->is_written = true;
  if (chance (nest, 12))
    line (nest, "if (%s)", random_condition (nest, 0));
  value term = product (nest, i, j, k);
  accumulate (nest, sum.text ? sum : element_at_home (nest, c), term);
  if (chance (nest, 15))
    random_statements (nest, 0);
  if (chance (nest, 15))
    {
      /* Another, along another loop, which may look at the first.  */
      value other = element_at_home (nest, new_matrix (nest, i, k));
      accumulate (nest, other,
                  chance (nest, nest->wildness) ? element_at_home (nest, c)
                                                : product (nest, i, k, j));
    }
  close_loop (nest);

  if (sum.text && chance (nest, 40))
    sum = combine (nest, sum, '+', random_value (nest, sum.type, 1));
  if (sum.text)
    assign (nest, element_at_home (nest, c), sum);
  close_loops (nest, base);
}

/* Spreads each element of one vector over several of another.  */
static void
convolution (struct nest *nest)
{
  int base = nest->depth;
  open_loop (nest, nest->sizes[0], chance (nest, 20));
  open_loop (nest, nest->sizes[1], chance (nest, 20));
  subscript i = nest->loops[base + 1].counter,
            j = nest->loops[base + 2].counter,
            place = { .text = TEXT (nest, "(%s + %s)", i.text, j.text) };
  if (chance (nest, 30))
    place.text
        = TEXT (nest, "(%s + %s - %s)", i.text, nest->sizes[1].text, j.text);
  for (int call = 0; call < CALLS; call++)
    place.high[call] = nest->sizes[0].high[call] + nest->sizes[1].high[call];
  struct array *sums = new_plain_array (nest, pick_type (nest));
  sums->is_written = true;
  subscript beside = shifted (nest, place, 1);
  value weight
      = chance (nest, nest->wildness)
            ? element (nest, sums, &beside)
            : element (nest, new_plain_array (nest, pick_type (nest)), &j);
  value term
      = combine (nest, weight, '*', random_value (nest, weight.type, 0));
  accumulate (nest, element (nest, sums, &place), term);
  close_loops (nest, base);
}

static void
contractions (struct nest *nest)
{
  if (chance (nest, 15))
    open_fixed_loop (nest, 2);
  (chance (nest, 15) ? convolution : contraction) (nest);
  if (chance (nest, 20))
    contraction (nest);
  close_loops (nest, 0);
}

/* ARRAY, at most REACH from the open loops' point in each dimension.  */
static value
neighbour (struct nest *nest, struct array *array, int reach)
{
  subscript indices[MAX_RANK];
  for (int d = 0; d < array->shape->rank; d++)
    indices[d] = shifted (nest, nest->loops[array->home[d]].counter,
                          pick (nest, 2 * reach + 1) - reach);
  return element (nest, array, indices);
}

static void
open_grid (struct nest *nest, int rank, int margin)
{
  for (int d = 0; d < rank; d++)
    open_loop (nest, nest->sizes[d], margin);
}

/* Sets TO from POINTS neighbours in FROM, in loops that are open.  */
static void
relax (struct nest *nest, struct array *to, struct array *from, int reach,
       int points)
{
  value sum = neighbour (nest, from, reach);
  for (int k = 1; k < points; k++)
    {
      value next
          = neighbour (nest, chance (nest, nest->wildness) ? to : from, reach);
      sum = combine (nest, sum, ONE_OF (nest, char, '+', '+', '-'), next);
    }
  if (points > 1 && is_float (sum.type))
    sum = combine (nest, sum, '*', variable ("0.3f", F32));
  if (chance (nest, 25))
    sum = combine (nest, sum, '+', random_value (nest, sum.type, 1));
  if (chance (nest, 15))
    {
      value change = combine (nest, sum, '-', neighbour (nest, to, 0));
      accumulate (nest, new_result (nest, change.type, 0), change);
    }
  if (chance (nest, 10))
    line (nest, "if (%s)", random_condition (nest, 0));
  else if (chance (nest, 15))
    line (nest, "if ((%s + %s) %% %s %s)",
          nest->loops[nest->depth].counter.text,
          nest->loops[1 + pick (nest, nest->depth)].counter.text,
          ONE_TEXT (nest, "2", "2", "4"),
          ONE_TEXT (nest, "", "== 0", "== 1", "!= 1", "== 3", "== radius"));
  assign (nest, neighbour (nest, to, chance (nest, nest->wildness)), sum);
}

/* Gives ARRAY a pointer of its own, which the kernel may change.  */
static void
name_locally (struct nest *nest, struct array *array)
{
  const char *name = new_name (nest, "grid");
  fprintf (nest->before, "  __auto_type %s = %s;\n", name, array->text);
  array->text = name;
}

enum stepping
{
  IN_PLACE,
  SWAP,
  THERE_AND_BACK,
  COPY_BACK,
  STEPPINGS
};

/* Sweeps over a grid, mostly within a loop over time.  */
static void
stencil (struct nest *nest)
{
  enum stepping stepping = (enum stepping)pick (nest, STEPPINGS);
  int rank = nest->allows_rank3 ? 3 : ONE_OF (nest, int, 1, 2, 2, 2);
  int reach = ONE_OF (nest, int, 1, 1, 1, 2);
  subscript steps
      = shifted (nest, nest->radius, ONE_OF (nest, int, 0, 1, 4, 17));
  if (chance (nest, 85))
    open_loop (nest, steps, 0);
  int base = nest->depth;

  open_grid (nest, rank, reach);
  struct array *a
      = new_array (nest, rank, (int[]){ base + 1, base + 2, base + 3 });
  struct array *b = stepping == IN_PLACE ? a : new_twin (nest, a);
  a->is_written = b->is_written = true;
  if (stepping == SWAP)
    name_locally (nest, a), name_locally (nest, b);
  relax (nest, b, a, reach, 2 + pick (nest, 4));
  close_loops (nest, base);

  if (chance (nest, 20))
    {
      /* A boundary condition.  */
      open_loop (nest, nest->sizes[0], 0);
      subscript edge[MAX_RANK] = { nest->loops[nest->depth].counter,
                                   ranged ("0", 0, 0), ranged ("1", 1, 1) };
      value target = element (nest, b, edge);
      assign (nest, target, random_value (nest, target.type, 0));
      close_loop (nest);
    }
  if (stepping == SWAP)
    line (nest, "__auto_type old = %s; %s = %s; %s = old;", a->text, a->text,
          b->text, b->text);
  else if (stepping != IN_PLACE)
    {
      open_grid (nest, rank, reach);
      relax (nest, a, b, stepping == COPY_BACK ? 0 : reach,
             stepping == COPY_BACK ? 1 : 3);
    }
  close_loops (nest, 0);
}

/* ARRAY at any of the open loops' counters.  */
static value
any_element (struct nest *nest, struct array *array)
{
  subscript indices[MAX_RANK];
  int first = pick (nest, nest->depth);
  for (int d = 0; d < array->shape->rank; d++)
    {
      int other
          = d == 0 || nest->depth == 1 ? 0 : 1 + pick (nest, nest->depth - 1);
      indices[d] = nest->loops[1 + (first + other) % nest->depth].counter;
      if (chance (nest, 10))
        indices[d] = shifted (nest, indices[d], 1);
    }
  return element (nest, array, indices);
}

static void
eliminate (struct nest *nest, struct array **arrays)
{
  value a = any_element (nest, arrays[pick (nest, 2)]);
  value b = any_element (nest, arrays[pick (nest, 2)]);
  value term = combine (nest, a, '*', b);
  if (is_float (term.type))
    term = combine (nest, term, '*', variable ("0.01f", F32));
  accumulate (nest, any_element (nest, arrays[0]), term);
}

static void
solver_loop (struct nest *nest, struct array **arrays, int loops_left)
{
  if (chance (nest, 70))
    open_triangular_loop (nest, 1 + pick (nest, nest->depth));
  else
    open_loop (nest, nest->loops[1].limit, 0);
  if (loops_left == 1 || chance (nest, 25))
    eliminate (nest, arrays);
  if (loops_left > 1)
    solver_loop (nest, arrays, loops_left - 1);
  if (chance (nest, 20))
    eliminate (nest, arrays);
  close_loop (nest);
}

/* Triangular loops that update one array from itself, as factorisations and
   substitutions do.  */
static void
solver (struct nest *nest)
{
  bool is_deep = nest->sizes[0].high[0] < 200 && nest->sizes[0].high[1] < 200
                 && chance (nest, 75);
  open_loop (nest, nest->sizes[0], 0);
  struct array *arrays[2];
  arrays[0]
      = new_array (nest, is_deep ? 2 : 1 + pick (nest, 2), (int[]){ 1, 1 });
  arrays[1]
      = chance (nest, 50) ? arrays[0] : new_array (nest, 2, (int[]){ 1, 1 });
  do
    solver_loop (nest, arrays, is_deep ? 2 : 1);
  while (chance (nest, 25));
  if (chance (nest, 30))
    eliminate (nest, arrays);
  close_loop (nest);
}

/* The element of TABLE so many ROWS and COLUMNS from the open loops' point. */
static value
cell (struct nest *nest, struct array *table, int rows, int columns)
{
  return element (
      nest, table,
      (subscript[]){ shifted (nest, nest->loops[1].counter, rows),
                     shifted (nest, nest->loops[2].counter, columns) });
}

static value
extreme (struct nest *nest, value a, value b)
{
  a = declare (nest, convert (nest, a, b.type));
  b = declare (nest, b);
  return variable (TEXT (nest, "(%s %s %s ? %s : %s)", a.text,
                         ONE_TEXT (nest, "<", ">"), b.text, a.text, b.text),
                   b.type);
}

static void
fill_cell (struct nest *nest, struct array *table, struct array *other,
           int reach)
{
  value best = cell (nest, table, 0, -1 - pick (nest, reach));
  for (int count = 1 + pick (nest, 3); count > 0; count--)
    {
      int rows = chance (nest, 75) ? -1 : pick (nest, 2 * reach + 1) - reach;
      value next
          = cell (nest, chance (nest, 30) ? other : table, rows,
                  pick (nest, chance (nest, 70) ? 2 : 2 * reach + 1) - reach);
      next = combine (nest, next, '+', random_value (nest, next.type, 0));
      best = extreme (nest, best, convert (nest, next, best.type));
    }
  if (chance (nest, 40))
    {
      const char *test
          = chance (nest, 50)
                ? random_condition (nest, 0)
                : TEXT (nest, "%s == %d",
                        nest->loops[1 + pick (nest, 2)].counter.text, reach);
      line (nest, "if (%s)", test);
      assign (nest, cell (nest, table, 0, 0), cell (nest, other, -1, -1));
      line (nest, "else");
    }
  assign (nest, cell (nest, table, 0, 0), best);
}

/* Dynamic programming, on one table or two.  */
static void
tables (struct nest *nest)
{
  int reach = ONE_OF (nest, int, 1, 1, 2);
  open_grid (nest, 2, reach);
  struct array *a = new_array (nest, 2, (int[]){ 1, 2 });
  struct array *b = chance (nest, 30) ? new_twin (nest, a) : a;
  a->is_written = b->is_written = true;
  fill_cell (nest, a, b, reach);
  if (b != a)
    fill_cell (nest, b, a, reach);
  if (chance (nest, 30))
    {
      value latest = cell (nest, b, 0, 0),
            most = new_result (nest, latest.type, 0);
      line (nest, "if (%s > %s) { %s = %s; %s = %s; }", latest.text, most.text,
            most.text, latest.text, new_result (nest, I32, -1).text,
            nest->loops[1 + pick (nest, 2)].counter.text);
    }
  close_loops (nest, 0);
}

/* Passes over the same few arrays, of which some may be fused.  */
static void
passes (struct nest *nest)
{
  int rank = ONE_OF (nest, int, 1, 1, 2), reach = chance (nest, 30);
  if (chance (nest, 20))
    open_fixed_loop (nest, 9);
  int base = nest->depth;
  struct array *arrays[3] = { NULL };
  for (int count = 2 + pick (nest, 3); count > 0; count--)
    {
      open_grid (nest, rank, reach);
      for (int k = 0; k < 3; k++)
        if (!arrays[k])
          arrays[k]
              = k ? new_twin (nest, arrays[0])
                  : new_array (nest, rank, (int[]){ base + 1, base + 2 });
      struct array *to = arrays[pick (nest, 3)],
                   *from = arrays[pick (nest, 3)];
      to->is_written = true;
      relax (nest, to, from, to != from && chance (nest, 50) ? reach : 0,
             1 + pick (nest, 2));
      if (chance (nest, 25))
        {
          value seen = neighbour (nest, to, 0),
                most = new_result (nest, seen.type, 0);
          line (nest, "if (%s > %s) %s = %s;", seen.text, most.text, most.text,
                seen.text);
          if (chance (nest, 30))
            VEC_PUSH (nest->arena, nest->scalars, most);
        }
      close_loops (nest, base);
    }
  close_loops (nest, 0);
}

/* The millions of the seed choose the pattern; below a million, chance does.
 */
void
random_kernel_body (struct nest *nest)
{
  static void (*const patterns[]) (struct nest *)
      = { free_nests, contractions, stencil, solver,
          tables,     single_loops, passes,  reuse_buffers };
  unsigned million = nest->seed / 1000000;
  patterns[million ? (int)(million - 1) % COUNT (patterns)
                   : ONE_OF (nest, int, 0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 4, 5,
                             5, 6, 7)](nest);
}
