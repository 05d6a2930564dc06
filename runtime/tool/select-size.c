/* `davit select size': the bytes that leaving out each operator would save.
   SPDX-License-Identifier: GPL-3.0-or-later

   An operator is charged with its own symbol, with the private functions and
   data that only it uses, and with the IR of their kernels.  */

#include "tool/select.h"

#include <stdlib.h>

#include "abi/description.h"
#include "tool/command.h"
#include "tool/regions.h"

typedef struct account
{
  const char *label;
  size_t code, ir;
} account;

typedef struct ledger
{
  select_job *job;
  account *accounts; /* By the index of an operator's symbol.  */
  account shared;    /* For helpers with several users.  */
  account **owners;  /* By a symbol's index; null for unrelated code.  */
  name_map by_name;  /* To the program_symbols that have an owner.  */
} ledger;

static bool
is_not_private (const program_symbol *symbol)
{
  return symbol_is_registered (symbol) || symbol_is_fixed (symbol)
         || !symbol->unit;
}

static program_symbols
helpers_of (const ledger *self, program_symbols users)
{
  program_symbols helpers = { 0 };
  program_symbols reached
      = program_reach (self->job->whole, users, is_not_private);
  VEC_FOR_EACH (symbol, reached)
    if (!is_not_private (*symbol))
      VEC_PUSH (self->job->memory, helpers, *symbol);
  return helpers;
}

static void
open_account (ledger *self, program_symbol *symbol)
{
  account *own = self->owners[symbol->index] = &self->accounts[symbol->index];
  own->label = symbol_label (self->job->memory, symbol);
  program_symbols helpers
      = helpers_of (self, (program_symbols){ &symbol, 1, 1 });
  VEC_FOR_EACH (helper, helpers)
    {
      account **owner = &self->owners[(*helper)->index];
      *owner = *owner ? &self->shared : own;
    }
}

static void
find_owners (ledger *self)
{
  arena *memory = self->job->memory;
  program_symbols fixed = { 0 };
  VEC_FOR_EACH (symbol, self->job->whole->symbols)
    if (symbol_is_registered (*symbol) && !(*symbol)->is_omitted)
      open_account (self, *symbol);
    else if (symbol_is_fixed (*symbol))
      VEC_PUSH (memory, fixed, *symbol);

  program_symbols staying = helpers_of (self, fixed);
  VEC_FOR_EACH (helper, staying)
    self->owners[(*helper)->index] = NULL;
  VEC_FOR_EACH (symbol, self->job->whole->symbols)
    if (self->owners[(*symbol)->index])
      {
        program_symbols *named = name_map_ensure (
            memory, &self->by_name, (*symbol)->name, sizeof *named);
        VEC_PUSH (memory, *named, *symbol);
      }
}

/* The owner of the symbol of BINARY that is called exactly NAME.  SOURCE tells
   static ones apart, if it is the base name of some unit.  */
static account *
owner_of_name (const ledger *self, const elf_file *binary, const char *name,
               const char *source)
{
  const program_symbols *named = name_map_get (&self->by_name, name);
  account *owner = NULL;
  if (named)
    VEC_FOR_EACH (symbol, *named)
      if ((*symbol)->unit->object == binary->name
          && (!owner
              || strcmp (basename ((*symbol)->unit->source), source) == 0))
        owner = self->owners[(*symbol)->index];
  return owner;
}

/* GCC names the parts and copies of a function f as in f.part.0.cold.  */
static account *
owner_of (const ledger *self, const elf_file *binary, const char *name,
          const char *source)
{
  char *stem = arena_strdup (self->job->memory, name);
  account *owner;
  while (!(owner = owner_of_name (self, binary, stem, source))
         && strrchr (stem, '.'))
    *strrchr (stem, '.') = '\0';
  return owner;
}

/* Returns null, or a message.  */
static const char *
charge (const ledger *self, const elf_file *binary)
{
  arena *memory = self->job->memory;
  if (binary->is_stripped)
    return arena_printf (
        memory, "%s: it is stripped, so its sizes are unknown", binary->name);
  VEC_FOR_EACH (symbol, binary->symbols)
    {
      account *owner = owner_of (self, binary, symbol->name, symbol->source);
      if (owner && symbol->is_defined)
        owner->code += symbol->size;
    }

  regions found = { 0 };
  const char *problem = regions_read (memory, binary, &found);
  VEC_FOR_EACH (each, found)
    {
      region info = *each;
      account *owner = owner_of (
          self, binary, davit_description_text (info, info->kernel),
          basename (davit_description_text (info, info->file)));
      if (owner)
        owner->ir += info->size;
    }
  return problem;
}

static int
compare_accounts (const void *left_pointer, const void *right_pointer)
{
  const account *left = left_pointer, *right = right_pointer;
  size_t left_size = left->code + left->ir,
         right_size = right->code + right->ir;
  if (left_size != right_size)
    return left_size < right_size ? 1 : -1;
  return strcmp (left->label, right->label);
}

static void
print_account (FILE *out, const account *printed)
{
  fprintf (out, "%9zu %9zu %9zu  %s\n", printed->code, printed->ir,
           printed->code + printed->ir, printed->label);
}

static void
print_accounts (const ledger *self)
{
  FILE *out = self->job->out;
  unsigned count = 0;
  for (unsigned i = 0; i < self->job->whole->symbols.count; i++)
    if (self->accounts[i].label)
      self->accounts[count++] = self->accounts[i];
  qsort (self->accounts, count, sizeof (account), compare_accounts);

  account total = { "(total)", self->shared.code, self->shared.ir };
  fprintf (out, "%9s %9s %9s  %s\n", "code+data", "IR", "bytes", "operator");
  for (unsigned i = 0; i < count; i++)
    {
      print_account (out, &self->accounts[i]);
      total.code += self->accounts[i].code;
      total.ir += self->accounts[i].ir;
    }
  print_account (out, &self->shared);
  print_account (out, &total);
}

int
select_size (select_job *job)
{
  unsigned count = job->whole->symbols.count;
  ledger self = { .job = job,
                  .accounts = ARENA_ARRAY (job->memory, account, count),
                  .shared = { .label = "(shared)" },
                  .owners = ARENA_ARRAY (job->memory, account *, count) };
  find_owners (&self);
  VEC_FOR_EACH (binary, job->binaries)
    {
      const char *problem = charge (&self, binary);
      if (problem)
        return fail ("%s", problem);
    }
  print_accounts (&self);
  return STATUS_OK;
}
