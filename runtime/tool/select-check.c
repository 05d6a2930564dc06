/* `davit select check': what in a selection does not fit the binaries.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/select.h"

#include <stdarg.h>

#include "tool/command.h"

typedef struct checker
{
  select_job *job;
  name_map operators, bases, classes; /* Each to a registration.  */
  select_questions asked;
  unsigned problems;
} checker;

__attribute__ ((format (printf, 3, 4))) static void
report (checker *self, select_place place, const char *format, ...)
{
  fprintf (self->job->out,
           "%s: ", select_place_text (self->job->memory, place));
  va_list arguments;
  va_start (arguments, format);
  vfprintf (self->job->out, format, arguments);
  va_end (arguments);
  fputc ('\n', self->job->out);
  self->problems++;
}

static void
find_names (checker *self)
{
  arena *memory = self->job->memory;
  VEC_FOR_EACH (each, self->job->whole->entries)
    {
      const char *name = (*each)->name;
      if ((*each)->flags & DAVIT_IS_CLASS)
        name_map_add (memory, &self->classes, name)->value = *each;
      else
        {
          name_map_add (memory, &self->operators, name)->value = *each;
          name_map_add (memory, &self->bases, select_base_name (memory, name))
              ->value
              = *each;
        }
    }
  self->asked = select_find_questions (self->job->whole);
}

/* The value of NAME in KNOWN.  Reports it, as a KIND, if there is none.  */
static void *
expect (checker *self, const name_map *known, const char *kind,
        const char *name, select_place place)
{
  void *value = name_map_get (known, name);
  if (!value)
    report (self, place, "%s '%s' matches nothing%s", kind, name,
            select_suggestion (self->job->memory, known, name));
  return value;
}

static void
expect_all (checker *self, const name_map *known, const char *kind,
            const select_set *names)
{
  VEC_FOR_EACH (name, names->entries)
    expect (self, known, kind, name->name, *(select_place *)name->value);
}

static void
check_entry (checker *self, const select_entry *entry)
{
  const registration *overload = name_map_get (&self->bases, entry->name);
  if (name_map_get (&self->operators, entry->name)
      || (overload && entry->has_all_overloads))
    return;
  if (overload)
    report (self, entry->place,
            "operator '%s' matches nothing without include_all_overloads; did "
            "you mean '%s'?",
            entry->name, overload->name);
  else if (entry->has_all_overloads && !strchr (entry->name, '.'))
    expect (self, &self->bases, "operator", entry->name, entry->place);
  else
    expect (self, &self->operators, "operator", entry->name, entry->place);
}

static void
check_keys (checker *self, const char *name, const select_list *keys)
{
  if (!expect (self, &self->operators, "operator", name, keys->place))
    return;
  const name_entry *missing = selection_missing_key (
      self->job->chosen, name,
      name_map_get (&self->job->whole->implementations, name));
  if (missing)
    report (self, *(select_place *)missing->value,
            "missing kernel: nothing implements '%s' for the key '%s'", name,
            missing->name);
}

static void
check_dtypes (checker *self, const char *tag, const select_list *dtypes)
{
  const name_map *asked
      = expect (self, &self->asked.dtypes, "tag", tag, dtypes->place);
  if (asked)
    VEC_FOR_EACH (dtype, dtypes->items.entries)
      if (strcmp (dtype->name, SELECT_ANY_DTYPE) != 0)
        expect (self, asked, "dtype", dtype->name,
                *(select_place *)dtype->value);
}

static void
check_is_unique (checker *self, const registration *entry)
{
  const registration *rival = program_find_rival (self->job->whole, entry);
  if (rival
      && (rival->place.line != entry->place.line
          || strcmp (rival->place.file, entry->place.file) != 0))
    report (self, entry->place, "%s '%s' is registered twice: also at %s",
            registration_kind (entry),
            registration_label (self->job->memory, entry),
            select_place_text (self->job->memory, rival->place));
}

/* Within a unit, the plugin keeps what is used.  */
static void
check_is_closed (checker *self, const program_symbol *user)
{
  const select_job *job = self->job;
  VEC_FOR_EACH (used, user->uses)
    if (symbol_is_registered (*used) && (*used)->unit != user->unit
        && !program_is_selected (job->whole, job->chosen, *used))
      report (self, (*used)->entries.items[0]->place,
              "'%s' is not selected, but '%s' uses it; 'davit select closure' "
              "adds it",
              symbol_label (job->memory, *used),
              symbol_label (job->memory, user));
}

int
select_check (select_job *job)
{
  if (!job->binaries.count)
    return STATUS_OK;
  checker self = { .job = job };
  const selection *chosen = job->chosen;
  find_names (&self);
  VEC_FOR_EACH (entry, chosen->operators.entries)
    check_entry (&self, entry->value);
  VEC_FOR_EACH (keys, chosen->keys.entries)
    check_keys (&self, keys->name, keys->value);
  VEC_FOR_EACH (tag, chosen->dtypes.entries)
    check_dtypes (&self, tag->name, tag->value);
  expect_all (&self, &self.classes, "class", &chosen->classes);
  expect_all (&self, &self.asked.features, "feature", &chosen->features);

  VEC_FOR_EACH (entry, job->whole->entries)
    check_is_unique (&self, *entry);
  program_keep (job->whole, chosen);
  VEC_FOR_EACH (symbol, job->whole->symbols)
    if ((*symbol)->is_kept)
      check_is_closed (&self, *symbol);
  return self.problems ? STATUS_FAILED : STATUS_OK;
}
