/* The parser and the verifier refuse each kind of bad IR, and say why.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "ir/build.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "unit.h"

static const struct
{
  const char *body, *cause;
} cases[] = {
  { "%a = frob i32 1", "4:6: expected an operation" },
  { "%a = add i32 %b, 1", "4:14: %b is not defined here" },
  { "if true { %a = add i32 1, 1 }\noutput %a slot=3", "is not defined here" },
  { "%p = add i32 1, 1", "%p is already defined" },
  { "%a = add i32x3 1, 1", "not a possible number of lanes" },
  { "%a = add 1, 1", "expected a type" },
  { "store %p, 1", "a constant with its type" },
  { "%a = for %i = 0 to 4 { }", "not the number of results" },
  { "decline reason=\"none such\"", "no reason has this key" },
  { "%a = add i32 1, 1 1", "expected the end of the line" },
  { "%a = add i32 1", "add i32 (i32) `a' has the wrong number of operands" },
  { "%a = add i32 1, %n", "has an operand of the wrong type" },
  { "%a = fadd i64 %n, %n", "has an operand of the wrong type" },
  { "%a = and nsw i64 %n, 1", "has a flag that is not for it" },
  { "%a = sext i32 %n", "cannot convert" },
  { "%a = bitcast f32 %n", "cannot convert" },
  { "%a = splat i128x2 1", "has the wrong type" },
  { "%a = load f32x4 %p, boolx8 true", "has the wrong mask" },
  { "%a = gather f32x4 %p, i32x4 0", "has no scale" },
  { "%a = extract i32x2 i32x4 0 lane=3", "takes lanes that are not there" },
  { "%a = shuffle i8x2 i8x2 0 picks=[0 2]", "picks a lane that is not there" },
  { "%a = assume i64 %n, 0, %n", "has a bound that is not constant" },
  { "%a = call i8 %p", "has the wrong type" },
  { "for %i = 0 to 4 step 0 { }", "has a bad step" },
  { "%a = while with %b = %n { yield true, %p }", "does not match" },
  { "%a = if true { yield %n }", "does not match the results" },
  { "if true { output %n slot=3 }", "is not in the function's body" },
  { "parallel %c, %w of 2 { decline reason=65 }", "is inside `parallel'" },
  { "%a = scratch ptr 8 buffer=17", "names no buffer" },
  { "yield\nnote reason=65", "is not the last of its block" },
};

static ir_function *
parse_body (arena *memory, const char *body, const char **cause)
{
  return ir_parse (memory,
                   arena_printf (memory,
                                 "function f {\n%%p = input ptr slot=2\n"
                                 "%%n = input i64 slot=3\n%s\n}",
                                 body),
                   cause);
}

static void
expect (const char *body, const char *cause, const char *wanted)
{
  UNIT_ASSERT_THAT (cause && strstr (cause, wanted), "%s: %s", body,
                    cause ? cause : "accepted");
}

/* The text cannot say this, but a pass can do it.  */
static void
check_dominance (arena *memory)
{
  const char *cause,
      *body = "if true { %a = add i64 %n, 1 }\noutput %n slot=4";
  ir_function *fn = parse_body (memory, body, &cause);
  UNIT_ASSERT (fn && !ir_verify (fn));
  ir_node *output = fn->body->last->prev;
  output->operands.items[0] = output->prev->blocks[0]->first;
  expect (body, ir_verify (fn), "does not dominate");
}

static void
check_depth (arena *memory)
{
  const char *cause, *body = "";
  for (unsigned i = 0; i < IR_MAX_DEPTH; i++)
    body = arena_printf (memory, "if true { %s }", body);
  UNIT_ASSERT (!parse_body (memory, body, &cause));
  expect ("a deep nest", cause, "nested too deeply");
}

int
main (void)
{
  arena *memory = arena_new ();
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    {
      const char *cause;
      ir_function *fn = parse_body (memory, cases[i].body, &cause);
      expect (cases[i].body, fn ? ir_verify (fn) : cause, cases[i].cause);
    }
  check_dominance (memory);
  check_depth (memory);
  arena_free (memory);
}
