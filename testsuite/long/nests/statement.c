/* The statements of a loop's body.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "nest.h"

/* A new variable, which later expressions may use.  */
value
declare (struct nest *nest, value initial)
{
  value result = variable (new_name (nest, "t"), initial.type);
  line (nest, "%s %s = %s;", types[initial.type].name, result.text,
        initial.text);
  VEC_PUSH (nest->arena, nest->scalars, result);
  return result;
}

void
assign (struct nest *nest, value target, value v)
{
  line (nest, "%s = %s;", target.text, convert (nest, v, target.type).text);
}

/* TARGET may hold anything, so a full-width signed sum must wrap by hand.  */
void
accumulate (struct nest *nest, value target, value v)
{
  v = convert (nest, v, target.type);
  if (target.type == I32 || target.type == I64)
    line (nest, "%s = (%s) %s + (%s) %s;", target.text,
          types[target.type + 1].name, target.text,
          types[target.type + 1].name, v.text);
  else
    line (nest, "%s %s %s;", target.text, ONE_TEXT (nest, "+=", "+=", "-="),
          is_float (target.type) ? v.text : shrink (nest, v, 29).text);
}

static void
store (struct nest *nest, int loops_left)
{
  (void)loops_left;
  value target = random_target (nest);
  value v = random_value (nest, target.type, 1 + pick (nest, 3));
  (chance (nest, 70) ? assign : accumulate) (nest, target, v);
}

static void
temporary (struct nest *nest, int loops_left)
{
  type t = pick_type (nest);
  declare (nest, variable (random_value (nest, t, 2).text, t));
  store (nest, loops_left);
}

static void
reassign (struct nest *nest, int loops_left)
{
  if (nest->scalars.count == 0)
    temporary (nest, loops_left);
  value target = nest->scalars.items[pick (nest, nest->scalars.count)];
  assign (nest, target, random_value (nest, target.type, 2));
}

static void
block (struct nest *nest, int loops_left)
{
  open_block (nest);
  random_statements (nest, loops_left);
  close_block (nest);
}

static void
branch (struct nest *nest, int loops_left)
{
  line (nest, "if (%s)", random_condition (nest, 1));
  block (nest, loops_left);
  if (chance (nest, 40))
    {
      line (nest, "else");
      block (nest, loops_left);
    }
}

static void
choose_case (struct nest *nest, int loops_left)
{
  line (nest, "switch (%s & 7)", random_value (nest, I32, 0).text);
  open_block (nest);
  for (int k = 0; k < 3; k++)
    {
      line (nest, "%s",
            (const char *[]){ "case 0: case 5:", "case 2:", "default:" }[k]);
      store (nest, loops_left);
      if (chance (nest, 80))
        line (nest, "break;");
    }
  close_block (nest);
}

static void
jump (struct nest *nest, int loops_left)
{
  bool may_break = nest->depth > 1 || chance (nest, nest->wildness);
  const char *how = may_break && chance (nest, 60) ? "break" : "continue";
  if (chance (nest, nest->wildness))
    how = "goto done";
  if (*how != 'c' || nest->loops[nest->depth].may_continue)
    line (nest, "if (%s) %s;", random_condition (nest, 1), how);
  store (nest, loops_left);
}

/* A loop that runs for as long as the data says, but not for long.  */
static void
iterate (struct nest *nest, int loops_left)
{
  type t = pick_type (nest);
  value x = declare (nest, variable (random_value (nest, t, 1).text, t));
  const char *trips = new_name (nest, "r");
  const char *test
      = TEXT (nest, is_float (t) ? "%s * %s < 3" : "(%s & 5) != (%s & 3)",
              x.text, x.text);
  bool is_do = chance (nest, 30);
  test
      = TEXT (nest, "while (%s < %d && %s)", trips, 3 + pick (nest, 12), test);
  line (nest, "int %s = 0;", trips);
  line (nest, "%s", is_do ? "do" : test);
  open_block (nest);
  value scaled = combine (nest, x, '*', random_constant (nest, t));
  assign (nest, x, combine (nest, scaled, '+', random_value (nest, t, 1)));
  if (chance (nest, 30))
    store (nest, loops_left);
  line (nest, "%s++;", trips);
  close_block (nest);
  if (is_do)
    line (nest, "%s;", test);
  value target = random_target (nest);
  assign (nest, target, combine (nest, x, '+', (value){ trips, I32, 4 }));
}

/* Folds one more value into TOTAL, and perhaps its place into WHERE.  Nothing
   else writes either of them, and TOTAL starts small.  */
static void
reduce (struct nest *nest, value total, const char *where)
{
  const char *t = total.text, *i = nest->loops[nest->depth].counter.text;
  value v = random_value (nest, total.type, 1 + pick (nest, 2));
  int choice = pick (nest, 100);
  if (choice < 15)
    line (nest, "if (%s) { %s = %s; %s = %s; }", random_condition (nest, 1), t,
          v.text, where, i);
  else if (choice < 45)
    {
      const char *x = new_name (nest, "x");
      const char *op = ONE_TEXT (nest, "<", ">", "<=", ">=");
      line (nest, "%s %s = %s;", types[total.type].name, x, v.text);
      if (chance (nest, 50))
        line (nest, "if (%s %s %s) { %s = %s; %s = %s; }", x, op, t, t, x,
              where, i);
      else
        line (nest, "%s = %s %s %s ? %s : %s;", t, x, op, t, x, t);
    }
  else if (choice < 55 && !is_float (total.type))
    line (nest, "%s %s %s;", t, ONE_TEXT (nest, "^=", "|=", "&="), v.text);
  else if (choice < 62 && (total.type == U32 || total.type == U64))
    line (nest, "%s *= %s | 1;", t, v.text);
  else if (total.type == I32 || total.type == I64)
    line (nest, "if (%s) %s += %s;",
          chance (nest, 30) ? random_condition (nest, 0) : "1", t,
          sum_bits (nest, total.type) < 8
              ? "1"
              : shrink (nest, v, sum_bits (nest, total.type)).text);
  else
    accumulate (nest, total, v);
}

/* A variable of the whole kernel, which is stored when the kernel ends.  */
value
new_result (struct nest *nest, type t, int initial)
{
  value result = variable (new_name (nest, "result"), t);
  struct array *home = new_plain_array (nest, t);
  for (int call = 0; call < CALLS; call++)
    home->shape->extent[0][call] = 1;
  fprintf (nest->before, "  %s %s = %d;\n", types[t].name, result.text,
           initial);
  fprintf (nest->after, "  %s[0] = %s;\n", home->text, result.text);
  return result;
}

static void
reduce_over_kernel (struct nest *nest, int loops_left)
{
  (void)loops_left;
  type t = chance (nest, 50) ? pick_type (nest) : (type)pick (nest, F32);
  value total = new_result (nest, t, ONE_OF (nest, int, 0, 0, 1, -1));
  reduce (nest, total, new_result (nest, I32, -1).text);
}

static void
reduce_over_loop (struct nest *nest, int loops_left)
{
  value total = variable (new_name (nest, "total"), pick_type (nest));
  value where = variable (new_name (nest, "where"), I32);
  line (nest, "%s %s = %d; int %s = -1;", types[total.type].name, total.text,
        pick (nest, 2), where.text);
  int depth = nest->depth;
  do
    open_random_loop (nest);
  while (--loops_left > 0 && chance (nest, 40));
  if (chance (nest, 25))
    jump (nest, 0);
  reduce (nest, total, where.text);
  while (nest->depth > depth)
    close_loop (nest);
  VEC_PUSH (nest->arena, nest->scalars, total);
  assign (nest, random_target (nest), total);
  if (chance (nest, 50))
    assign (nest, random_target (nest), where);
}

static void
histogram (struct nest *nest, int loops_left)
{
  (void)loops_left;
  int bins = ONE_OF (nest, int, 2, 16, 256);
  const char *key = random_value (nest, U8, 1).text;
  subscript bin = ranged (TEXT (nest, "%s & %d", key, bins - 1), 0, bins - 1);
  type t = chance (nest, 80) ? ONE_OF (nest, type, U32, U32, U64, U8, I16)
                             : pick_type (nest);
  value count = element (nest, new_plain_array (nest, t), &bin);
  accumulate (nest, count,
              chance (nest, 60) ? (value){ "1", I32, 1 }
                                : random_value (nest, t, 1));
}

/* A pointer that moves on in each trip of all the open loops, or in some.  */
static void
walk (struct nest *nest, int loops_left)
{
  (void)loops_left;
  type t = pick_type (nest);
  const char *p = new_name (nest, "walker");
  int stride = ONE_OF (nest, int, 1, 1, 1, 2, 3, 4);
  struct array *array = new_plain_array (nest, t);
  for (int call = 0; call < CALLS; call++)
    array->shape->extent[0][call]
        = stride * nest->loops[nest->depth].trips[call];
  fprintf (nest->before, "  %s *%s = %s;\n", types[t].name, p, array->text);
  if (chance (nest, 50))
    declare (nest,
             variable (TEXT (nest, "%s[%d]", p, pick (nest, stride)), t));
  for (int k = 0; k < stride; k++)
    if (chance (nest, 80))
      assign (nest, variable (TEXT (nest, "%s[%d]", p, k), t),
              random_value (nest, t, 1));
  line (nest, "%s += %d;", p, stride);
}

/* An array that each trip fills before it reads it.  */
static void
private_array (struct nest *nest, int loops_left)
{
  struct array *array;
  type t = pick_type (nest);
  int length = ONE_OF (nest, int, 2, 3, 4, 9, 20);
  bool is_local = chance (nest, 60);
  if (is_local)
    {
      array = new_local (nest, t, length);
      line (nest, "%s %s[%d] = { 1 };", types[t].name, array->text, length);
    }
  else
    array = new_plain_array (nest, t);
  for (int pass = 0; pass < 2; pass++)
    {
      open_fixed_loop (nest, length);
      subscript i = nest->loops[nest->depth].counter;
      if (pass == 0)
        {
          value target = element (nest, array, &i);
          assign (nest, target, random_value (nest, t, 2));
        }
      else
        {
          value target = random_target (nest);
          if (chance (nest, 40))
            i = odd_subscript (nest, nest->depth);
          accumulate (nest, target, element (nest, array, &i));
        }
      close_loop (nest);
    }
  if (is_local)
    store (nest, loops_left);
}

static const struct
{
  void (*write) (struct nest *, int loops_left);
  int weight;
  bool is_compound, needs_loop;
} kinds[] = {
  { store, 30, false, false },
  { temporary, 12, false, false },
  { reassign, 5, false, false },
  { jump, 5, false, false },
  { reduce_over_kernel, 7, false, false },
  { histogram, 2, false, false },
  { walk, 3, false, false },
  { choose_case, 2, false, false },
  { iterate, 4, true, false },
  { branch, 14, true, false },
  { random_loop, 40, false, true },
  { reduce_over_loop, 25, false, true },
  { private_array, 6, true, true },
};

static void
random_statement (struct nest *nest, int loops_left)
{
  for (;;)
    {
      int k = pick (nest, COUNT (kinds));
      if (chance (nest, 2 * kinds[k].weight)
          && (loops_left > 0 || !kinds[k].needs_loop)
          && (nest->indent < nest->depth + 3 || !kinds[k].is_compound))
        {
          kinds[k].write (nest, loops_left);
          return;
        }
    }
}

/* The statements of a block, with at most LOOPS_LEFT levels of loops.  */
void
random_statements (struct nest *nest, int loops_left)
{
  unsigned scalars = nest->scalars.count, locals = nest->locals.count;
  int count = nest->names > 30 ? 1 : ONE_OF (nest, int, 1, 1, 1, 2, 2, 3);
  while (count-- > 0)
    random_statement (nest, loops_left);
  nest->scalars.count = scalars;
  nest->locals.count = locals;
}

void
random_loop (struct nest *nest, int loops_left)
{
  open_random_loop (nest);
  random_statements (nest, loops_left - 1);
  close_loop (nest);
}
