/* Reading the text form, by recursive descent.  A statement ends with its
   line.  The first error unwinds to ir_parse; the arena owns everything.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <limits.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "ir/build.h"
#include "ir/syntax.h"
#include "ir/text.h"
#include "ir/verify.h"

/* "%sum.2" is spelt so, and names a value "sum".  */
typedef struct label
{
  const char *spelling;
  size_t length;
  const char *name;
  ir_node *value;
} label;

typedef VEC (label) labels;

typedef struct parser
{
  arena *arena;
  const char *text, *at;
  ir_function *fn;
  labels scope;
  unsigned depth;
  const char **error;
  jmp_buf failed;
} parser;

static void parse_block (parser *, ir_block *, const labels *args);

static _Noreturn void
fail (parser *p, const char *cause)
{
  unsigned line = 1, column = 1;
  for (const char *c = p->text; c < p->at; c++)
    {
      line += *c == '\n';
      column = *c == '\n' ? 1 : column + 1;
    }
  *p->error = arena_printf (p->arena, "%u:%u: %s", line, column, cause);
  longjmp (p->failed, 1);
}

/* Tokens.  */

/* The next character that is neither blank nor in a comment.  */
static char
peek (parser *p)
{
  p->at += strspn (p->at, " \t\r");
  if (*p->at == ';' || strncmp (p->at, "//", 2) == 0)
    p->at += strcspn (p->at, "\n");
  return *p->at;
}

static void
skip_lines (parser *p)
{
  while (peek (p) == '\n')
    p->at++;
}

static bool
accept (parser *p, const char *token)
{
  peek (p);
  size_t length = strlen (token);
  if (strncmp (p->at, token, length) != 0
      || (ir_is_name_char (token[length - 1])
          && ir_is_name_char (p->at[length])))
    return false;
  p->at += length;
  return true;
}

static void
expect (parser *p, const char *token)
{
  if (!accept (p, token))
    fail (p, arena_printf (p->arena, "expected '%s'", token));
}

static unsigned
digit_value (char c)
{
  if (c >= '0' && c <= '9')
    return (unsigned)(c - '0');
  return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : UINT_MAX;
}

static ir_uint
parse_digits (parser *p, unsigned base)
{
  if (digit_value (*p->at) >= base)
    fail (p, "expected a number");
  ir_uint value = 0;
  for (; digit_value (*p->at) < base; p->at++)
    if (__builtin_mul_overflow (value, base, &value)
        || __builtin_add_overflow (value, digit_value (*p->at), &value))
      fail (p, "the number is too large");
  return value;
}

static ir_int
parse_integer (parser *p)
{
  bool negative = accept (p, "-");
  bool hex = strncmp (p->at, "0x", 2) == 0;
  p->at += hex ? 2 : 0;
  ir_uint value = parse_digits (p, hex ? 16 : 10);
  return (ir_int)(negative ? -value : value);
}

static const char *
parse_string (parser *p)
{
  expect (p, "\"");
  size_t length = strcspn (p->at, "\"\n");
  char *text = arena_alloc (p->arena, length + 1), *to = text;
  for (const char *end = p->at + length; p->at < end; p->at++)
    if (*p->at != '\\')
      *to++ = *p->at;
    else if (digit_value (p->at[1]) < 16 && digit_value (p->at[2]) < 16)
      {
        *to++ = (char)(16 * digit_value (p->at[1]) + digit_value (p->at[2]));
        p->at += 2;
      }
    else
      fail (p, "expected two hexadecimal digits");
  expect (p, "\"");
  return text;
}

static const char *
parse_name (parser *p)
{
  if (peek (p) == '"')
    return parse_string (p);
  const char *start = p->at;
  while (ir_is_name_char (*p->at))
    p->at++;
  if (p->at == start)
    fail (p, "expected a name");
  return arena_printf (p->arena, "%.*s", (int)(p->at - start), start);
}

/* A type, or IR_VOID if none comes next.  */
static ir_type
accept_type (parser *p)
{
  peek (p);
  for (ir_type type = IR_BOOL; type < IR_SCALAR_COUNT; type++)
    {
      const char *name = ir_element_name (type);
      size_t length = strlen (name);
      if (accept (p, name))
        return type;
      if (strncmp (p->at, name, length) != 0 || p->at[length] != 'x')
        continue;
      p->at += length + 1;
      ir_uint lanes = parse_digits (p, 10);
      if (lanes < 2 || lanes > IR_MAX_LANES || lanes & (lanes - 1))
        fail (p, "not a possible number of lanes");
      return ir_vector (type, (unsigned)lanes);
    }
  return IR_VOID;
}

/* Values.  */

static label
parse_label (parser *p)
{
  expect (p, "%");
  label result = { .spelling = p->at };
  if (digit_value (*p->at) < 10)
    parse_digits (p, 10);
  else
    result.name = parse_name (p);
  if (*p->at == '.')
    {
      p->at++;
      parse_name (p);
    }
  result.length = (size_t)(p->at - result.spelling);
  return result;
}

static labels
parse_labels (parser *p)
{
  labels list = { 0 };
  do
    VEC_PUSH (p->arena, list, parse_label (p));
  while (accept (p, ","));
  return list;
}

static ir_node *
look_up (const parser *p, label wanted)
{
  for (unsigned i = p->scope.count; i-- > 0;)
    {
      const label *known = &p->scope.items[i];
      if (known->length == wanted.length
          && memcmp (known->spelling, wanted.spelling, wanted.length) == 0)
        return known->value;
    }
  return NULL;
}

static _Noreturn void
fail_at_label (parser *p, label culprit, const char *cause)
{
  p->at = culprit.spelling - 1;
  fail (p, arena_printf (p->arena, "%%%.*s %s", (int)culprit.length,
                         culprit.spelling, cause));
}

static void
define (parser *p, label name, ir_node *value)
{
  if (look_up (p, name))
    fail_at_label (p, name, "is already defined");
  if (value->op != IR_CALL && !value->name)
    value->name = name.name;
  name.value = value;
  VEC_PUSH (p->arena, p->scope, name);
}

static ir_node *
parse_float (parser *p, ir_type type)
{
  if (accept (p, "#"))
    return ir_const (p->fn, type, (ir_int)parse_digits (p, 16));
  char *end;
  long double value = ir_element (type) == IR_F32   ? strtof (p->at, &end)
                      : ir_element (type) == IR_F64 ? strtod (p->at, &end)
                                                    : strtold (p->at, &end);
  if (end == p->at || *p->at == '\n')
    fail (p, "expected a number");
  p->at = end;
  return ir_const_float (p->fn, type, value);
}

static ir_node *
parse_value (parser *p, ir_type implied)
{
  if (peek (p) == '%')
    {
      label name = parse_label (p);
      if (!look_up (p, name))
        fail_at_label (p, name, "is not defined here");
      return look_up (p, name);
    }
  ir_type type = accept_type (p);
  if (type == IR_VOID)
    type = implied;
  bool truth = accept (p, "true");
  if (truth || accept (p, "false"))
    return ir_const (p->fn, ir_vector (IR_BOOL, ir_lanes (type)), truth);
  if (type == IR_VOID)
    fail (p, "expected a value, or a constant with its type");
  if (accept (p, "undef"))
    return ir_undef (p->fn, type);
  if (ir_is_float (type))
    return parse_float (p, type);
  return ir_const (p->fn, type, parse_integer (p));
}

/* Statements.  */

static void
accept_location (parser *p, ir_location *location)
{
  if (!accept (p, "at"))
    return;
  location->file = parse_string (p);
  expect (p, ":");
  location->line = (unsigned)parse_digits (p, 10);
  expect (p, ":");
  location->column = (unsigned)parse_digits (p, 10);
}

static bool
accept_key (parser *p, const char *key)
{
  if (!key || !accept (p, key))
    return false;
  expect (p, "=");
  return true;
}

static ir_op
parse_op (parser *p)
{
  for (unsigned op = 0; op < IR_OP_LIMIT; op++)
    if (ir_ops[op].name && ir_ops[op].shape != IR_SHAPE_LEAF
        && accept (p, ir_ops[op].name))
      return op;
  fail (p, "expected an operation");
}

static ir_int
parse_imm (parser *p)
{
  if (peek (p) != '"')
    return parse_integer (p);
  const char *key = parse_string (p);
  for (int code = 0; code < 1024; code++)
    if (ir_reason_key (code) && strcmp (ir_reason_key (code), key) == 0)
      return code;
  fail (p, "no reason has this key");
}

static const int *
parse_picks (parser *p, unsigned lanes)
{
  int *picks = ARENA_ARRAY (p->arena, int, lanes);
  expect (p, "[");
  for (unsigned i = 0; i < lanes; i++)
    picks[i] = (int)parse_integer (p);
  expect (p, "]");
  return picks;
}

static void
parse_attributes (parser *p, ir_node *node)
{
  for (;;)
    if (accept_key (p, ir_imm_key (node->op)))
      node->imm = node->op == IR_ATOMIC ? parse_op (p) : parse_imm (p);
    else if (accept_key (p, ir_attribute_key (node->op)))
      node->attribute = (uint64_t)parse_integer (p);
    else if (accept_key (p, "picks"))
      node->picks = parse_picks (p, ir_lanes (node->type));
    else if (accept_key (p, "name"))
      node->name = parse_string (p);
    else
      break;
  accept_location (p, &node->location);
}

/* The flag that comes next, or zero.  */
static unsigned
accept_flag (parser *p)
{
  for (unsigned bit = 0; bit < 32; bit++)
    if (ir_flag_name (bit) && accept (p, ir_flag_name (bit)))
      return 1u << bit;
  return 0;
}

/* Whether an operand comes next, and not an attribute or the line's end.  */
static bool
at_operand (parser *p)
{
  if (strchr ("\n{}", peek (p)) || strncmp (p->at, "at ", 3) == 0)
    return false;
  const char *end = p->at;
  while (ir_is_name_char (*end))
    end++;
  return *end != '=';
}

static void
parse_operands (parser *p, ir_node *node, bool has_value)
{
  ir_type written = has_value ? accept_type (p) : IR_VOID;
  if (has_value && written == IR_VOID)
    fail (p, "expected a type");
  node->type = ir_is_compare (node->op)
                   ? ir_vector (IR_BOOL, ir_lanes (written))
                   : written;
  if (!at_operand (p))
    return;
  do
    {
      ir_type implied
          = ir_implied_type (node->op, written, node->operands.count);
      ir_add_operand (p->fn, node, parse_value (p, implied));
    }
  while (accept (p, ","));
  if (ir_is_compare (node->op) && ir_operand (node, 0)->type != written)
    fail (p, "the operands do not have the type that is written");
}

static labels
parse_loop_head (parser *p, ir_node *loop)
{
  labels args = { 0 };
  if (loop->op == IR_FOR)
    {
      VEC_PUSH (p->arena, args, parse_label (p));
      ir_add_arg (p->fn, ir_body (loop), IR_I64);
      expect (p, "=");
      ir_add_operand (p->fn, loop, parse_value (p, IR_I64));
      expect (p, "to");
      ir_add_operand (p->fn, loop, parse_value (p, IR_I64));
      loop->imm = accept (p, "step") ? parse_integer (p) : 1;
    }
  for (bool more = accept (p, "with"); more; more = accept (p, ","))
    {
      VEC_PUSH (p->arena, args, parse_label (p));
      expect (p, "=");
      ir_add_carried (p->fn, loop, parse_value (p, IR_VOID));
    }
  return args;
}

static labels
parse_parallel_head (parser *p, ir_node *parallel)
{
  labels args = parse_labels (p);
  for (unsigned i = 0; i < args.count; i++)
    ir_add_arg (p->fn, ir_body (parallel),
                parallel->op == IR_LAUNCH ? IR_I32 : IR_I64);
  expect (p, "of");
  ir_add_operand (p->fn, parallel, parse_value (p, IR_I64));
  return args;
}

/* Supplies the yield that the text may leave out.  */
static void
end_block (parser *p, ir_block *block)
{
  if (block->last && block->last->op == IR_YIELD)
    return;
  ir_builder b = ir_at_end (p->fn, block);
  ir_node *yield = ir_emit (&b, IR_YIELD, IR_VOID, 0, NULL);
  if (block->owner && ir_is_loop (block->owner))
    ir_add_operand (p->fn, yield, ir_bool (&b, true));
}

static void
parse_control (parser *p, ir_node *node)
{
  labels args = { 0 };
  if (node->op == IR_IF)
    ir_add_operand (p->fn, node, parse_value (p, IR_BOOL));
  else
    args = ir_is_loop (node) ? parse_loop_head (p, node)
                             : parse_parallel_head (p, node);
  parse_attributes (p, node);
  parse_block (p, node->blocks[0], &args);
  if (node->op != IR_IF)
    return;
  if (accept (p, "else"))
    parse_block (p, node->blocks[1], &args);
  end_block (p, node->blocks[1]);
  VEC_FOR_EACH (value, node->blocks[0]->last->operands)
    ir_add_result (p->fn, node, (*value)->type);
}

static void
parse_statement (parser *p, ir_block *block)
{
  const char *start = p->at;
  labels names = { 0 };
  if (peek (p) == '%')
    {
      names = parse_labels (p);
      expect (p, "=");
    }
  ir_node *node = ir_node_new (p->fn, parse_op (p), IR_VOID);
  for (unsigned flag; (flag = accept_flag (p));)
    node->flags |= flag;
  ir_insert (block, NULL, node);
  bool is_control = node->blocks[0];
  if (is_control)
    parse_control (p, node);
  else
    {
      parse_operands (p, node, names.count > 0);
      parse_attributes (p, node);
    }

  if (names.count != (is_control ? node->results.count : names.count > 0))
    {
      p->at = start;
      fail (p, "the number of names is not the number of results");
    }
  for (unsigned i = 0; i < names.count; i++)
    define (p, names.items[i], is_control ? node->results.items[i] : node);
  if (peek (p) != '}' && !accept (p, "\n"))
    fail (p, "expected the end of the line");
}

static void
parse_block (parser *p, ir_block *block, const labels *args)
{
  if (++p->depth > IR_MAX_DEPTH)
    fail (p, "blocks are nested too deeply");
  unsigned outer = p->scope.count;
  for (unsigned i = 0; i < args->count; i++)
    define (p, args->items[i], block->args.items[i]);
  expect (p, "{");
  for (skip_lines (p); !accept (p, "}"); skip_lines (p))
    parse_statement (p, block);
  end_block (p, block);
  p->scope.count = outer;
  p->depth--;
}

static ir_function *
parse_function (parser *p)
{
  skip_lines (p);
  expect (p, "function");
  p->fn = ir_function_new (p->arena, parse_name (p));
  accept_location (p, &p->fn->location);
  parse_block (p, p->fn->body, &(labels){ 0 });
  skip_lines (p);
  if (peek (p))
    fail (p, "expected the end of the text");
  return p->fn;
}

ir_function *
ir_parse (arena *memory, const char *text, const char **error)
{
  parser p = { .arena = memory, .text = text, .at = text, .error = error };
  if (setjmp (p.failed))
    return NULL;
  return parse_function (&p);
}
