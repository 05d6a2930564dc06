/* Writing the text form.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ir/syntax.h"
#include "ir/text.h"

enum
{
  NAME_BUCKETS = 256
};

struct name_count
{
  const char *name;
  unsigned count;
  struct name_count *next;
};

typedef struct printer
{
  FILE *out;
  ir_print_options options;
  arena *arena;
  /* For each value, how many with its name came before it.  */
  ir_map ordinals;
  struct name_count *names[NAME_BUCKETS];
  unsigned depth;
} printer;

static void print_block (printer *, const ir_block *, const ir_node *head);

static void
print_string (FILE *out, const char *text)
{
  fputc ('"', out);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++)
    if (*c < ' ' || *c == '"' || *c == '\\')
      fprintf (out, "\\%02x", *c);
    else
      fputc (*c, out);
  fputc ('"', out);
}

static void
print_name (FILE *out, const char *name)
{
  bool bare = *name && !(*name >= '0' && *name <= '9');
  for (const char *c = name; *c; c++)
    bare &= ir_is_name_char (*c);
  if (bare)
    fputs (name, out);
  else
    print_string (out, name);
}

static void
print_digits (FILE *out, ir_uint value, unsigned base)
{
  if (value >= base)
    print_digits (out, value / base, base);
  fputc ("0123456789abcdef"[value % base], out);
}

static void
print_integer (FILE *out, ir_int value)
{
  if (value < 0)
    fputc ('-', out);
  print_digits (out, value < 0 ? -(ir_uint)value : (ir_uint)value, 10);
}

static bool
reads_back (const char *text, ir_type type, long double value)
{
  if (ir_element (type) == IR_FLONG)
    return strtold (text, NULL) == value;
  if (ir_element (type) == IR_F64)
    return strtod (text, NULL) == value;
  return strtof (text, NULL) == value;
}

/* The fewest digits that give the same bits, or the bits of a NaN.  */
static void
print_float (FILE *out, const ir_node *constant)
{
  long double value = ir_float_value (constant);
  char text[64];
  for (int digits = 6; digits <= 36; digits++)
    {
      snprintf (text, sizeof text, "%.*Lg", digits, value);
      if (reads_back (text, constant->type, value))
        {
          fprintf (out, "%s%s", text, strpbrk (text, ".ei") ? "" : ".0");
          return;
        }
    }
  fputc ('#', out);
  print_digits (out, (ir_uint)constant->imm, 16);
}

static unsigned
next_ordinal (printer *p, const char *name)
{
  unsigned hash = 0;
  for (const char *c = name; *c; c++)
    hash = hash * 31 + (unsigned char)*c;
  struct name_count **link = &p->names[hash % NAME_BUCKETS];
  while (*link && strcmp ((*link)->name, name) != 0)
    link = &(*link)->next;
  if (!*link)
    {
      *link = ARENA_NEW (p->arena, struct name_count);
      (*link)->name = name;
    }
  return (*link)->count++;
}

/* Whether NODE's name is written as an attribute and not in its label.  */
static bool
has_name_attribute (const ir_node *node)
{
  return node->name
         && (node->type == IR_VOID || node->op == IR_CALL
             || node->op == IR_STRING || node->op >= IR_MACHINE);
}

static void
print_label (printer *p, const ir_node *value)
{
  const char *name
      = value->name && !has_name_attribute (value) ? value->name : "";
  unsigned *ordinal = ir_map_get (&p->ordinals, value);
  if (!ordinal)
    {
      ordinal = ARENA_NEW (p->arena, unsigned);
      *ordinal = next_ordinal (p, name);
      ir_map_put (&p->ordinals, value, ordinal);
    }
  fputc ('%', p->out);
  if (*name)
    print_name (p->out, name);
  if (*ordinal || !*name)
    fprintf (p->out, "%s%u", *name ? "." : "", *ordinal);
}

static void
print_literal (FILE *out, const ir_node *leaf)
{
  if (leaf->op == IR_UNDEF)
    fputs ("undef", out);
  else if (ir_element (leaf->type) == IR_BOOL)
    fputs (leaf->imm ? "true" : "false", out);
  else if (ir_is_float (leaf->type))
    print_float (out, leaf);
  else
    print_integer (out, leaf->imm);
}

/* Writes LEAD and VALUE, whose type goes without saying if it is IMPLIED.  */
static void
print_value (printer *p, const char *lead, const ir_node *value,
             ir_type implied)
{
  fputs (lead, p->out);
  if (!value)
    fputs ("<null>", p->out);
  else if (value->op != IR_CONST && value->op != IR_UNDEF)
    print_label (p, value);
  else
    {
      if (implied == IR_VOID && value->op == IR_CONST)
        implied = IR_BOOL;
      if (value->type != implied)
        fprintf (p->out, "%s ", ir_type_name (p->arena, value->type));
      print_literal (p->out, value);
    }
}

/* Node number INDEX, or null in a function that is not valid.  */
static const ir_node *
item (const ir_nodes *nodes, unsigned index)
{
  return index < nodes->count ? nodes->items[index] : NULL;
}

static void
print_list (printer *p, const char *lead, const ir_nodes *values)
{
  for (unsigned i = 0; i < values->count; i++)
    print_value (p, i ? ", " : lead, values->items[i], IR_VOID);
}

static void
print_loop_head (printer *p, const ir_node *loop)
{
  const ir_nodes *args = &ir_body (loop)->args;
  unsigned counters = loop->op == IR_FOR;
  if (counters)
    {
      print_value (p, " ", item (args, 0), IR_VOID);
      print_value (p, " = ", item (&loop->operands, 0), IR_I64);
      print_value (p, " to ", item (&loop->operands, 1), IR_I64);
    }
  if (counters && loop->imm != 1)
    fprintf (p->out, " step %" PRId64, (int64_t)loop->imm);
  for (unsigned i = counters; i < args->count; i++)
    {
      print_value (p, i == counters ? " with " : ", ", item (args, i),
                   IR_VOID);
      print_value (p, " = ", item (&loop->operands, i + counters), IR_VOID);
    }
}

static void
print_operands (printer *p, const ir_node *node)
{
  const ir_node *first = item (&node->operands, 0);
  ir_type written
      = ir_is_compare (node->op) && first ? first->type : node->type;
  if (written != IR_VOID)
    fprintf (p->out, " %s", ir_type_name (p->arena, written));
  for (unsigned i = 0; i < node->operands.count; i++)
    print_value (p, i ? ", " : " ", ir_operand (node, i),
                 ir_implied_type (node->op, written, i));
}

static void
print_imm (FILE *out, const ir_node *node)
{
  const char *key = ir_imm_key (node->op);
  bool hintable = node->op == IR_LOAD || node->op == IR_SPECULATIVE_LOAD;
  if (!key || (hintable && !(node->flags & IR_HINTED)))
    return;
  fprintf (out, " %s=", key);
  if (strcmp (key, "reason") == 0 && ir_reason_key (node->imm))
    print_string (out, ir_reason_key (node->imm));
  else if (node->op == IR_ATOMIC && (ir_uint)node->imm < IR_OP_LIMIT
           && ir_ops[node->imm].name)
    fputs (ir_ops[node->imm].name, out);
  else
    print_integer (out, node->imm);
}

static void
print_location (printer *p, ir_location location)
{
  if (!p->options.locations || !location.file)
    return;
  fputs (" at ", p->out);
  print_string (p->out, location.file);
  fprintf (p->out, ":%u:%u", location.line, location.column);
}

static void
print_attributes (printer *p, const ir_node *node)
{
  print_imm (p->out, node);
  if (node->attribute)
    fprintf (p->out, " %s=%" PRId64, ir_attribute_key (node->op),
             (int64_t)node->attribute);
  if (node->op == IR_SHUFFLE && node->picks)
    {
      for (unsigned i = 0; i < ir_lanes (node->type); i++)
        fprintf (p->out, "%s%d", i ? " " : " picks=[", node->picks[i]);
      fputc (']', p->out);
    }
  if (has_name_attribute (node))
    {
      fputs (" name=", p->out);
      /* A PTX module is too long to show after every pass.  */
      bool is_text = node->op == IR_STRING && strchr (node->name, '\n');
      print_string (p->out, is_text ? "..." : node->name);
    }
  print_location (p, node->location);
}

/* Ends the line, which is NODE's unless that is null.  */
static void
end_line (printer *p, const ir_node *node)
{
  const char *comment = node && p->options.comment
                            ? p->options.comment (p->options.context, node)
                            : NULL;
  if (comment)
    fprintf (p->out, "  ; %s", comment);
  fputc ('\n', p->out);
}

static void
print_head (printer *p, const ir_node *node)
{
  if (node->type != IR_VOID)
    print_label (p, node);
  print_list (p, "", &node->results);
  if (node->type != IR_VOID || node->results.count)
    fputs (" = ", p->out);
  fputs (ir_ops[node->op].name ? ir_ops[node->op].name : "?", p->out);
  for (unsigned bit = 0; bit < 32; bit++)
    if (node->flags >> bit & 1)
      fprintf (p->out, " %s", ir_flag_name (bit) ? ir_flag_name (bit) : "?");

  if (ir_is_loop (node))
    print_loop_head (p, node);
  else if (ir_is_concurrent (node))
    {
      print_list (p, " ", &ir_body (node)->args);
      print_value (p, " of ", item (&node->operands, 0), IR_I64);
    }
  else
    print_operands (p, node);
  print_attributes (p, node);
}

/* Whether NODE is a yield that the parser would supply.  */
static bool
is_implicit (const ir_node *node)
{
  if (node->op != IR_YIELD || node->next)
    return false;
  const ir_node *owner = node->block->owner;
  if (!owner || !ir_is_loop (owner))
    return node->operands.count == 0;
  const ir_node *go_on = item (&node->operands, 0);
  return node->operands.count == 1 && go_on && go_on->type == IR_BOOL
         && ir_is_const (go_on, 1);
}

static void
print_node (printer *p, const ir_node *node)
{
  fprintf (p->out, "%*s", 2 * (int)p->depth, "");
  print_head (p, node);
  if (node->blocks[0])
    print_block (p, node->blocks[0], node);
  const ir_block *otherwise = node->blocks[1];
  if (otherwise && !(otherwise->first && is_implicit (otherwise->first)))
    {
      fputs (" else", p->out);
      print_block (p, otherwise, NULL);
    }
  end_line (p, node->blocks[0] ? NULL : node);
}

static void
print_block (printer *p, const ir_block *block, const ir_node *head)
{
  fputs (" {", p->out);
  end_line (p, head);
  p->depth++;
  IR_FOR_EACH_NODE (node, block)
    if (!is_implicit (node))
      print_node (p, node);
  p->depth--;
  fprintf (p->out, "%*s}", 2 * (int)p->depth, "");
}

void
ir_print (FILE *out, const ir_function *fn, const ir_print_options *options)
{
  printer p = { .out = out, .arena = arena_new () };
  p.ordinals.arena = p.arena;
  if (options)
    p.options = *options;
  fputs ("function ", out);
  print_name (out, fn->name);
  print_location (&p, fn->location);
  print_block (&p, fn->body, NULL);
  fputc ('\n', out);
  arena_free (p.arena);
}
