/* The names of a module, in nested scopes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ptx/reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static struct symbol **
bucket (struct reader *reader, const char *name, size_t length)
{
  size_t hash = 0;
  for (size_t i = 0; i < length; i++)
    hash = hash * 31 + name[i];
  return &reader->buckets[hash % LENGTH (reader->buckets)];
}

static struct symbol *
find (struct reader *reader, const char *name, size_t length, bool is_range)
{
  struct symbol *symbol = *bucket (reader, name, length);
  while (symbol
         && (strncmp (symbol->name, name, length) != 0 || symbol->name[length]
             || (symbol->kind == SYMBOL_RANGE) != is_range))
    symbol = symbol->next_in_bucket;
  return symbol;
}

struct symbol *
declare (struct reader *reader, const char *name, enum symbol_kind kind)
{
  struct symbol *old
      = find (reader, name, strlen (name), kind == SYMBOL_RANGE);
  if (old && old->depth == reader->depth)
    reject (reader, "%s is declared twice", name);
  struct symbol **head = bucket (reader, name, strlen (name));
  struct symbol *symbol = module_allocate (reader->module, sizeof *symbol);
  *symbol = (struct symbol){ .name = name,
                             .kind = kind,
                             .depth = reader->depth,
                             .next_in_bucket = *head,
                             .previous = reader->newest };
  return *head = reader->newest = symbol;
}

static struct symbol *
range_member (struct reader *reader, const char *name)
{
  size_t length = strlen (name);
  while (length && isdigit ((unsigned char)name[length - 1]))
    length--;
  struct symbol *range = find (reader, name, length, true);
  long index = strtol (name + length, NULL, 10);
  if (!range || !name[length] || index >= range->number)
    return NULL;
  if (!range->members[index])
    {
      struct symbol *member = module_allocate (reader->module, sizeof *member);
      *member = (struct symbol){ .name = name,
                                 .kind = SYMBOL_REGISTER,
                                 .type = range->type,
                                 .number = new_register (reader) };
      range->members[index] = member;
    }
  return range->members[index];
}

struct symbol *
look_up (struct reader *reader, const char *name)
{
  struct symbol *symbol = find (reader, name, strlen (name), false);
  return symbol ? symbol : range_member (reader, name);
}

void
open_scope (struct reader *reader)
{
  reader->depth++;
}

/* A jump whose label is not in this scope is left to the one around it.  */
static void
resolve_jumps (struct reader *reader)
{
  struct jump **link = &reader->jumps;
  while (*link && (*link)->depth == reader->depth)
    {
      struct jump *jump = *link;
      struct symbol *label = look_up (reader, jump->label);
      if (label && label->kind == SYMBOL_LABEL)
        {
          reader->module->code[jump->instruction].target = label->number;
          *link = jump->next;
        }
      else if (--jump->depth == 0)
        reject (reader, "there is no label %s", jump->label);
      else
        link = &jump->next;
    }
}

void
close_scope (struct reader *reader)
{
  resolve_jumps (reader);
  for (; reader->newest && reader->newest->depth == reader->depth;
       reader->newest = reader->newest->previous)
    {
      const char *name = reader->newest->name;
      *bucket (reader, name, strlen (name)) = reader->newest->next_in_bucket;
    }
  reader->depth--;
}

void
note_jump (struct reader *reader, const char *label)
{
  struct jump *jump = module_allocate (reader->module, sizeof *jump);
  *jump = (struct jump){ label, reader->module->code_count, reader->depth,
                         reader->jumps };
  reader->jumps = jump;
}

void
note_use (struct reader *reader, struct variable *variable,
          struct function *callee)
{
  struct use *use = module_allocate (reader->module, sizeof *use);
  *use = (struct use){ variable, callee, reader->function->uses };
  reader->function->uses = use;
}

int
new_register (struct reader *reader)
{
  if (!reader->function)
    reject (reader, "a register outside any function");
  return reader->function->is_kernel ? reader->function->register_count++
                                     : -++reader->module->function_registers;
}

struct operand
register_operand (const struct symbol *symbol)
{
  return (struct operand){ .name = symbol->name,
                           .number = symbol->number,
                           .bits = type_bits (symbol->type) };
}

struct operand
constant_operand (struct reader *reader, uint64_t value)
{
  uint64_t *values = module_allocate (reader->module, sizeof (lanes));
  for (int lane = 0; lane < WARP_SIZE; lane++)
    values[lane] = value;
  return (struct operand){ .constant = values, .bits = 64 };
}
