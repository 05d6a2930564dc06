/* Which symbols of a program a selection keeps.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "select/program.h"

program *
program_new (arena *memory)
{
  program *self = ARENA_NEW (memory, program);
  self->memory = memory;
  return self;
}

program_unit *
program_add_unit (program *self, const char *source, const char *object)
{
  program_unit *unit = ARENA_NEW (self->memory, program_unit);
  unit->source = source;
  unit->object = object;
  return unit;
}

program_symbol *
program_intern (program *self, program_unit *unit, const char *name,
                bool is_public)
{
  program_symbol *symbol = name_map_ensure (
      self->memory, is_public ? &self->publics : &unit->locals, name,
      sizeof *symbol);
  if (!symbol->name)
    {
      symbol->name = name;
      symbol->index = self->symbols.count;
      symbol->is_public = is_public;
      VEC_PUSH (self->memory, self->symbols, symbol);
    }
  return symbol;
}

void
program_declare (program *self, const char *name, const char *key)
{
  select_keys *keys = name_map_ensure (self->memory, &self->implementations,
                                       name, sizeof *keys);
  VEC_FOR_EACH (known, *keys)
    if (strcmp (*known, key) == 0)
      return;
  VEC_PUSH (self->memory, *keys, key);
}

void
program_register (program *self, registration added)
{
  registration *copy = ARENA_NEW (self->memory, registration);
  *copy = added;
  VEC_PUSH (self->memory, self->entries, copy);
  VEC_PUSH (self->memory, added.symbol->entries, copy);
  registrations *named = name_map_ensure (self->memory, &self->namesakes,
                                          added.name, sizeof *named);
  VEC_PUSH (self->memory, *named, copy);
  if (!(added.flags & DAVIT_IS_CLASS))
    program_declare (self, added.name, added.key);
}

bool
registrations_clash (const registration *left, const registration *right)
{
  return !((left->flags ^ right->flags) & DAVIT_IS_CLASS)
         && strcmp (left->name, right->name) == 0
         && strcmp (left->key, right->key) == 0;
}

const registration *
program_find_rival (const program *self, const registration *later)
{
  const registrations *named = name_map_get (&self->namesakes, later->name);
  for (registration **earlier = named->items; *earlier != later; earlier++)
    if (registrations_clash (*earlier, later))
      return *earlier;
  return NULL;
}

/* Judging.  */

verdict
program_judge (const program *self, const selection *chosen,
               const registration *judged)
{
  const char *name = judged->name;
  if (judged->flags & DAVIT_IS_CLASS)
    return selection_has_class (chosen, name) ? VERDICT_LISTED
                                              : VERDICT_NOT_SELECTED;
  if (!selection_has_operator (chosen, name))
    return VERDICT_NOT_SELECTED;
  if ((judged->flags & DAVIT_IS_TRAINING)
      && !selection_is_for_training (chosen, name))
    return VERDICT_NOT_FOR_TRAINING;
  if (!selection_has_key (chosen, name, judged->key,
                          name_map_get (&self->implementations, name)))
    return VERDICT_OTHER_KEY;
  return selection_is_root (chosen, name) ? VERDICT_LISTED : VERDICT_NOT_ROOT;
}

bool
program_is_selected (const program *self, const selection *chosen,
                     const program_symbol *symbol)
{
  VEC_FOR_EACH (each, symbol->entries)
    if (verdict_selects (program_judge (self, chosen, *each)))
      return true;
  return false;
}

bool
symbol_is_registered (const program_symbol *symbol)
{
  return symbol->entries.count > 0;
}

bool
symbol_is_fixed (const program_symbol *symbol)
{
  return symbol->is_pinned
         || (symbol->is_public && symbol->unit
             && !symbol_is_registered (symbol));
}

/* Breadth first, so that following kept_for gives a shortest chain.  */
void
program_keep (program *self, const selection *chosen)
{
  program_symbols kept = { 0 };
  VEC_FOR_EACH (each, self->symbols)
    {
      program_symbol *symbol = *each;
      symbol->kept_for = NULL;
      symbol->is_kept = symbol_is_fixed (symbol)
                        || program_is_selected (self, chosen, symbol);
      if (symbol->is_kept)
        VEC_PUSH (self->memory, kept, symbol);
    }
  for (unsigned i = 0; i < kept.count; i++)
    {
      const program_symbol *user = kept.items[i];
      VEC_FOR_EACH (used, user->uses)
        if (!(*used)->is_kept)
          {
            (*used)->is_kept = true;
            (*used)->kept_for = user;
            VEC_PUSH (self->memory, kept, *used);
          }
    }
}

static enum davit_note_type
absence (const registration *unlisted, verdict judged)
{
  if (unlisted->flags & DAVIT_IS_CLASS)
    return DAVIT_NOTE_CLASS_LEFT_OUT;
  return judged == VERDICT_NOT_ROOT ? DAVIT_NOTE_OPERATOR_NOT_ROOT
                                    : DAVIT_NOTE_OPERATOR_LEFT_OUT;
}

void
program_apply (program *self, const selection *chosen)
{
  program_keep (self, chosen);
  VEC_FOR_EACH (symbol, self->symbols)
    (*symbol)->is_omitted = (*symbol)->unit && !(*symbol)->is_kept;
  VEC_FOR_EACH (each, self->entries)
    {
      verdict judged = program_judge (self, chosen, *each);
      if (judged == VERDICT_LISTED)
        continue;
      (*each)->flags |= DAVIT_IS_UNLISTED;
      (*each)->absence = absence (*each, judged);
    }
}

static void
reach_uses (const program *self, const program_symbol *user, bool *is_reached,
            program_symbols *reached)
{
  VEC_FOR_EACH (used, user->uses)
    if (!is_reached[(*used)->index])
      {
        is_reached[(*used)->index] = true;
        VEC_PUSH (self->memory, *reached, *used);
      }
}

program_symbols
program_reach (const program *self, program_symbols sources,
               bool (*is_barrier) (const program_symbol *))
{
  arena *scratch = arena_new ();
  bool *is_reached = ARENA_ARRAY (scratch, bool, self->symbols.count);
  program_symbols reached = { 0 };
  VEC_FOR_EACH (source, sources)
    reach_uses (self, *source, is_reached, &reached);
  for (unsigned i = 0; i < reached.count; i++)
    if (!is_barrier || !is_barrier (reached.items[i]))
      reach_uses (self, reached.items[i], is_reached, &reached);
  arena_free (scratch);
  return reached;
}

/* The closure.  */

/* The nearest symbol on the chain of SYMBOL's users that has a meaning outside
   its unit.  */
static const program_symbol *
notable_user (const program_symbol *symbol)
{
  do
    symbol = symbol->kept_for;
  while (symbol->kept_for && !symbol_is_registered (symbol));
  return symbol;
}

/* An operator's own entry decides whether it is a root, so a new one must
   repeat the answer of its base's.  */
static void
select_operator (selection *chosen, const registration *needed)
{
  const char *user
      = symbol_label (chosen->memory, notable_user (needed->symbol));
  select_entry entry = {
    .name = needed->name,
    .place = needed->place,
    .is_root = selection_is_root (chosen, needed->name),
    .is_for_training = needed->flags & DAVIT_IS_TRAINING,
  };
  selection_add_item (chosen, &entry.debug_info,
                      arena_printf (chosen->memory, "used by %s", user),
                      needed->place);
  selection_add_entry (chosen, &entry);
}

static void
select_every_key (selection *chosen, const char *name)
{
  name_map others = { 0 };
  VEC_FOR_EACH (listed, chosen->keys.entries)
    if (strcmp (listed->name, name) != 0)
      name_map_add (chosen->memory, &others, listed->name)->value
          = listed->value;
  chosen->keys = others;
}

static void
select_registration (const program *self, selection *chosen,
                     const registration *needed)
{
  if (needed->flags & DAVIT_IS_CLASS)
    {
      selection_add_item (chosen, &chosen->classes, needed->name,
                          needed->place);
      return;
    }
  select_operator (chosen, needed);
  if (program_judge (self, chosen, needed) != VERDICT_OTHER_KEY)
    return;
  select_list *keys = name_map_get (&chosen->keys, needed->name);
  selection_add_item (chosen, &keys->items, davit_key_to_list (needed->key),
                      needed->place);
  /* No listed key can name it if an earlier one differs only in version.  */
  if (program_judge (self, chosen, needed) == VERDICT_OTHER_KEY)
    select_every_key (chosen, needed->name);
}

/* Selecting an operator may bring in its other implementations, and with them
   further uses.  */
void
program_close (program *self, selection *chosen)
{
  for (bool grew = true; grew;)
    {
      grew = false;
      program_keep (self, chosen);
      VEC_FOR_EACH (each, self->entries)
        if ((*each)->symbol->kept_for
            && !program_is_selected (self, chosen, (*each)->symbol))
          {
            select_registration (self, chosen, *each);
            grew = true;
          }
    }
}

/* Words.  */

const char *
registration_kind (const registration *named)
{
  return named->flags & DAVIT_IS_CLASS ? "class" : "operator";
}

const char *
registration_label (arena *memory, const registration *named)
{
  if (strcmp (named->key, DAVIT_DEFAULT_KEY) == 0)
    return named->name;
  return arena_printf (memory, "%s [%s]", named->name, named->key);
}

const char *
symbol_label (arena *memory, const program_symbol *symbol)
{
  if (symbol_is_registered (symbol))
    return registration_label (memory, symbol->entries.items[0]);
  return symbol->name;
}
