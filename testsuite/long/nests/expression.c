/* Expressions that cannot overflow, trap or depend on a NaN's bits.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "nest.h"

static int
larger (int a, int b)
{
  return a > b ? a : b;
}

static type
common_type (type a, type b)
{
  return (type)larger (larger (a, b), I32);
}

value
variable (const char *name, type t)
{
  return (value){ name, t, types[t].bits - types[t].is_signed };
}

/* V, in a form that may be stored in a T.  */
value
convert (struct nest *nest, value v, type t)
{
  if (is_float (v.type) && !is_float (t))
    return (value){ TEXT (nest, "to_int_%c (%s)", types[v.type].code, v.text),
                    I32, 7 };
  return v;
}

static value
cast (struct nest *nest, value v, type t)
{
  v = convert (nest, v, t);
  value result = variable (TEXT (nest, "(%s) %s", types[t].name, v.text), t);
  if (!is_float (t) && types[t].is_signed && v.bits < result.bits)
    result.bits = v.bits;
  return result;
}

/* A signed integer of at most BITS, which is 8 or more, made from V.  */
value
shrink (struct nest *nest, value v, int bits)
{
  v = convert (nest, v, I32);
  if (v.bits <= bits && common_type (v.type, I32) != U32 && v.type != U64)
    return v;
  if (bits >= 16 && chance (nest, 50))
    return cast (nest, v, ONE_OF (nest, type, I16, U16));
  const char *text = ONE_TEXT (
      nest, TEXT (nest, "(%s %% 101)", v.text),
      TEXT (nest, "(%s & 255)", v.text), TEXT (nest, "(int8_t) %s", v.text),
      TEXT (nest, "(%s >> %d)", v.text, larger (v.bits - 8, 0)));
  return (value){ TEXT (nest, "(int) %s", text), I32, 8 };
}

/* A OP B, where OP is one of + - * & | ^.  */
value
combine (struct nest *nest, value a, char op, value b)
{
  type t = common_type (a.type, b.type);
  int bits = op == '*' ? a.bits + b.bits : larger (a.bits, b.bits) + 1;
  if ((t == I32 || t == I64) && bits > types[t].bits - 2)
    {
      if (chance (nest, 35))
        a = cast (nest, a, t == I32 ? U32 : U64);
      else if (a.bits > b.bits)
        a = shrink (nest, a, a.bits > 16 ? 16 : 8);
      else
        b = shrink (nest, b, b.bits > 16 ? 16 : 8);
      return combine (nest, a, op, b);
    }
  value result = variable (TEXT (nest, "(%s %c %s)", a.text, op, b.text), t);
  if (types[t].is_signed)
    result.bits = bits;
  return result;
}

value
random_constant (struct nest *nest, type t)
{
  if (!is_float (t))
    return (value){ ONE_TEXT (nest, "1", "2", "3", "7", "-1", "-5", "16",
                              "100", "255"),
                    I32, 8 };
  const char *digits = ONE_TEXT (nest, "0.5", "0.25", "0.3", "-0.7", "1.0",
                                 "-1.0", "1.1", "2.0");
  return variable (TEXT (nest, "%s%s", digits, t == F32 ? "f" : ""), t);
}

static value
random_counter (struct nest *nest)
{
  const struct loop *loop = &nest->loops[1 + pick (nest, nest->depth)];
  return (value){ TEXT (nest, "(int) %s", loop->counter.text), I32, 14 };
}

static value
random_leaf (struct nest *nest, type t)
{
  int choice = pick (nest, 100);
  if (choice < 25 && nest->scalars.count > 0)
    return nest->scalars.items[pick (nest, nest->scalars.count)];
  if (choice < 78)
    return random_read (nest);
  if (choice < 88)
    return random_constant (nest, t);
  if (choice < 94)
    return is_float (t) ? variable ("alpha", F32) : (value){ "bias", I32, 8 };
  return random_counter (nest);
}

static value
choose_between (struct nest *nest, const char *condition, value a, value b)
{
  type t = common_type (a.type, b.type);
  value result
      = variable (TEXT (nest, "(%s ? %s : %s)", condition, a.text, b.text), t);
  if (types[t].is_signed)
    result.bits = larger (a.bits, b.bits);
  return result;
}

/* A call to libm has a load among its operands: GCC folds calls on constants
   to better results than libm's.  */
static value
random_float_op (struct nest *nest, value a, int depth)
{
  type t = is_float (a.type) ? a.type : F32;
  const char *f = t == F32 ? "f" : "", *x = cast (nest, a, t).text;
  if (chance (nest, 25))
    {
      const char *y = cast (nest, random_value (nest, t, depth), t).text;
      return variable (TEXT (nest, "(%s / (1 + fabs%s (%s)))", x, f, y), t);
    }
  if (chance (nest, 15))
    {
      const char *name = ONE_TEXT (nest, "sin", "cos", "tanh", "atan");
      value load = element_at_home (nest, new_array (nest, 1, &nest->depth));
      return variable (TEXT (nest, "%s%s (%s + %s)", name, f, x, load.text),
                       t);
    }
  return variable (ONE_TEXT (nest, TEXT (nest, "(- %s)", x),
                             TEXT (nest, "fabs%s (%s)", f, x),
                             TEXT (nest, "sqrt%s (fabs%s (%s))", f, f, x),
                             TEXT (nest, "floor%s (%s * 3)", f, x),
                             TEXT (nest, "rint%s (%s * 2)", f, x),
                             TEXT (nest, "trunc%s (%s * 5)", f, x),
                             TEXT (nest, "fmin%s (%s, 0.25)", f, x),
                             TEXT (nest, "fmax%s (%s, -0.5)", f, x),
                             TEXT (nest, "(%s / 3)", x)),
                   t);
}

/* The divisor is never zero when it is used, and the dividend is never the
   least integer.  */
static value
random_division (struct nest *nest, value a, int depth)
{
  char op = ONE_OF (nest, char, '/', '/', '%');
  if (chance (nest, 65))
    {
      const char *divisor
          = ONE_TEXT (nest, "2", "3", "7", "9", "16", "255", "(int) step");
      a.text = TEXT (nest, "(%s %c %s)", a.text, op, divisor);
      a.type = common_type (a.type, I32);
      return a;
    }
  a = shrink (nest, a, 29);
  value b = shrink (nest, random_value (nest, I32, depth), 8);
  return (value){ TEXT (nest, "(%s %% 4 ? %s %c (%s %% 4) : 1)", b.text,
                        a.text, op, b.text),
                  common_type (a.type, b.type), a.bits };
}

static value
random_integer_op (struct nest *nest, value a, int depth)
{
  type wide = types[a.type].bits == 64 ? U64 : U32;
  switch (pick (nest, 9))
    {
    case 0:
    case 1:
      return random_division (nest, a, depth);
    case 2:
      return (value){ TEXT (nest, "(%s >> %d)", a.text, 1 + pick (nest, 7)),
                      common_type (a.type, I32), a.bits };
    case 3:
      {
        value count = random_value (nest, I32, depth);
        const char *op = ONE_TEXT (nest, "<<", ">>");
        return variable (TEXT (nest, "(%s %s (%s & 15))",
                               cast (nest, a, wide).text, op, count.text),
                         wide);
      }
    case 4:
      a = cast (nest, shrink (nest, a, 29), I32);
      return (value){ TEXT (nest, "abs (%s)", a.text), I32, a.bits };
    case 5:
      return (value){ TEXT (nest, "clamp (%s, 0, 255)", a.text), I32, 8 };
    case 6:
      return (value){ TEXT (nest, "(%s)", random_condition (nest, depth)), I32,
                      1 };
    default:
      {
        value b = random_value (nest, a.type, depth);
        return combine (nest, a, ONE_OF (nest, char, '&', '|', '^'), b);
      }
    }
}

/* An expression, at most DEPTH deep, that may be stored in a T.  */
value
random_value (struct nest *nest, type t, int depth)
{
  if (depth == 0 || chance (nest, 15))
    return convert (nest, random_leaf (nest, t), t);

  int choice = pick (nest, 100);
  value a = random_value (nest, t, depth - 1);
  if (choice < 20)
    return is_float (t) ? random_float_op (nest, a, depth - 1)
                        : random_integer_op (nest, a, depth - 1);
  if (choice < 26)
    return convert (nest, cast (nest, a, pick_type (nest)), t);

  value b = random_value (nest, t, depth - 1);
  if (choice < 33)
    return choose_between (nest, random_condition (nest, 0), a, b);
  if (choice < 39)
    return choose_between (nest,
                           TEXT (nest, "%s %s %s", a.text,
                                 ONE_TEXT (nest, "<", ">", "<=", ">="),
                                 b.text),
                           a, b);
  return combine (nest, a, ONE_OF (nest, char, '+', '+', '-', '*'), b);
}

static const char *
condition_on_counters (struct nest *nest)
{
  const struct loop *loop = &nest->loops[1 + pick (nest, nest->depth)];
  const char *i = loop->counter.text, *n = loop->limit.text;
  const char *j = nest->loops[1 + pick (nest, nest->depth)].counter.text;
  const char *op = ONE_TEXT (nest, "<", ">=", "==", "!=");
  return ONE_TEXT (
      nest, TEXT (nest, "%s %s %s", i, op, j), TEXT (nest, "%s %s 3", i, op),
      TEXT (nest, "%s %s %s / 2", i, op, n),
      TEXT (nest, "(%s + %s) %% 2 == 0", i, j),
      TEXT (nest, "(%s == 0 || %s + 1 == %s)", i, i, n),
      TEXT (nest, "(%s > 1 && %s + 2 < %s)", i, i, n), "bias > 0");
}

const char *
random_condition (struct nest *nest, int depth)
{
  if (depth > 0 && chance (nest, 25))
    {
      const char *a = random_condition (nest, depth - 1);
      const char *b = random_condition (nest, depth - 1);
      return TEXT (nest, "(%s %s %s)", a, ONE_TEXT (nest, "&&", "||"), b);
    }
  if (chance (nest, 35))
    return condition_on_counters (nest);

  value a = random_value (nest, pick_type (nest), depth > 0);
  if (!is_float (a.type) && chance (nest, 50))
    return TEXT (nest, "(%s & %d) != 0", a.text, 1 + pick (nest, 7));
  value b = chance (nest, 50) ? random_constant (nest, a.type)
                              : random_value (nest, a.type, 0);
  const char *op = ONE_TEXT (nest, "<", "<", ">", ">", "<=", ">=", "!=", "==");
  return TEXT (nest, chance (nest, 15) ? "!(%s %s %s)" : "%s %s %s", a.text,
               op, b.text);
}
