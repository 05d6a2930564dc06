/* Writing and reading the records of a unit's symbols.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "select/records.h"

#include <inttypes.h>
#include <stdlib.h>

#define RECORDS_VERSION "1"

/* Writing.  */

typedef struct writer
{
  arena *memory;
  VEC (char) text;
} writer;

static void
put (writer *self, const char *text)
{
  for (; *text; text++)
    VEC_PUSH (self->memory, self->text, *text);
}

#define PUT(self, ...) put (self, arena_printf ((self)->memory, __VA_ARGS__))

static void
put_string (writer *self, const char *text)
{
  put (self, "\t.string \"");
  for (; *text; text++)
    if (*text < ' ' || *text > '~' || *text == '"' || *text == '\\')
      PUT (self, "\\%03o", (unsigned char)*text);
    else
      VEC_PUSH (self->memory, self->text, *text);
  put (self, "\"\n");
}

/* FIELDS ends with the empty one.  */
static void
put_fields (writer *self, const char *const *fields)
{
  do
    put_string (self, *fields);
  while (**fields++);
}

#define PUT_RECORD(self, ...)                                                 \
  put_fields (self, (const char *const[]){ __VA_ARGS__, "" })

static void
push_section (writer *self, const char *name, const char *flags,
              const char *type)
{
  PUT (self, "\t.pushsection \"%s\",\"%s\",%%%s\n", name, flags, type);
}

static void
pop_section (writer *self)
{
  put (self, "\t.popsection\n");
}

static const char *
symbol_field (writer *self, const program_symbol *symbol)
{
  return arena_printf (self->memory, "%c%s", symbol->is_public ? 'g' : 'l',
                       symbol->name);
}

static void
put_entry (writer *self, const registration *entry)
{
  PUT_RECORD (self, "entry", entry->name, entry->key,
              arena_printf (self->memory, "%u", entry->flags),
              entry->signature, entry->place.file,
              arena_printf (self->memory, "%u", entry->place.line));
}

static void
put_symbol (writer *self, const program_symbol *symbol)
{
  const char *state = symbol->is_pinned ? "pinned" : "plain";
  PUT_RECORD (self, "symbol", symbol_field (self, symbol),
              symbol->unit ? state : "inline");
  put_string (self, "uses");
  VEC_FOR_EACH (used, symbol->uses)
    put_string (self, symbol_field (self, *used));
  put_string (self, "");

  VEC_FOR_EACH (entry, symbol->entries)
    put_entry (self, *entry);
  VEC_FOR_EACH (test, symbol->tests)
    if (test->tag)
      PUT_RECORD (self, "dtype", test->tag, test->name);
    else
      PUT_RECORD (self, "feature", test->name);
}

static void
put_symbols (writer *self, const program *whole, const program_unit *unit,
             bool omitted)
{
  if (omitted)
    push_section (self, OMITTED_RECORDS_SECTION, "e", "progbits");
  else
    push_section (self, RECORDS_SECTION, "", "progbits");
  PUT_RECORD (self, omitted ? "rest" : "unit", RECORDS_VERSION, unit->source);
  VEC_FOR_EACH (each, whole->symbols)
    if ((*each)->is_omitted == omitted
        && ((*each)->unit || (*each)->uses.count))
      put_symbol (self, *each);
  pop_section (self);
}

/* GNU ld prints this wherever the symbol is used, before its own error, which
   knows only the name in C.  */
static void
put_link_warning (writer *self, const program_symbol *symbol)
{
  const registration *first = symbol->entries.items[0];
  push_section (self,
                arena_printf (self->memory, ".gnu.warning.%s", symbol->name),
                "e", "progbits");
  put_string (self, arena_printf (self->memory,
                                  "davit: the selection left out %s '%s'; "
                                  "'davit select closure' adds what is used",
                                  registration_kind (first),
                                  registration_label (self->memory, first)));
  pop_section (self);
}

static void
put_note (writer *self, const program *whole, enum davit_note_type type)
{
  VEC (uint64_t) hashes = { 0 };
  VEC_FOR_EACH (each, whole->entries)
    if ((*each)->absence == type)
      VEC_PUSH (self->memory, hashes, davit_name_hash ((*each)->name));
  if (!hashes.count)
    return;

  push_section (self, ".note.davit", "a", "note");
  PUT (self, "\t.balign 4\n\t.long %zu, %zu, %d\n", sizeof DAVIT_NOTE_OWNER,
       hashes.count * sizeof *hashes.items, type);
  put_string (self, DAVIT_NOTE_OWNER);
  put (self, "\t.balign 4\n");
  VEC_FOR_EACH (hash, hashes)
    PUT (self, "\t.quad %#" PRIx64 "\n", *hash);
  pop_section (self);
}

const char *
records_assembly (const program *whole, const program_unit *unit)
{
  writer self = { .memory = whole->memory };
  put_symbols (&self, whole, unit, false);
  put_symbols (&self, whole, unit, true);
  VEC_FOR_EACH (each, whole->symbols)
    if ((*each)->is_omitted && (*each)->is_public
        && symbol_is_registered (*each))
      put_link_warning (&self, *each);
  put_note (&self, whole, DAVIT_NOTE_OPERATOR_LEFT_OUT);
  put_note (&self, whole, DAVIT_NOTE_OPERATOR_NOT_ROOT);
  put_note (&self, whole, DAVIT_NOTE_CLASS_LEFT_OUT);
  VEC_PUSH (self.memory, self.text, '\0');
  return self.text.items;
}

/* Reading.  */

typedef struct cursor
{
  records_reader *reader;
  program *into;
  VEC (const char *) fields; /* Of the current record.  */
  program_unit *unit;
  program_symbol *symbol;
  bool is_omitted;
} cursor;

static const char damaged[] = "its records of operators are damaged";

static program_symbol *
symbol_of_field (cursor *self, const char *field)
{
  return program_intern (self->into, self->unit, field + 1, *field == 'g');
}

static void
read_unit (cursor *self, const char *const *fields)
{
  self->is_omitted = strcmp (fields[0], "rest") == 0;
  name_entry *last
      = name_map_add (self->into->memory, &self->reader->units, fields[2]);
  if (!last->value || !self->is_omitted)
    last->value
        = program_add_unit (self->into, fields[2], self->reader->object);
  self->unit = last->value;
  self->symbol = NULL;
}

static void
read_symbol (cursor *self, const char *const *fields)
{
  program_symbol *symbol = self->symbol = symbol_of_field (self, fields[1]);
  if (strcmp (fields[2], "inline") == 0)
    return;
  symbol->unit = self->unit;
  symbol->is_pinned |= strcmp (fields[2], "pinned") == 0;
  symbol->is_omitted = self->is_omitted;
}

static void
read_uses (cursor *self, const char *const *fields)
{
  for (unsigned i = 1; i < self->fields.count; i++)
    VEC_PUSH (self->into->memory, self->symbol->uses,
              symbol_of_field (self, fields[i]));
}

static void
read_entry (cursor *self, const char *const *fields)
{
  self->symbol->unit = self->unit;
  program_register (
      self->into,
      (registration){ .name = fields[1],
                      .key = fields[2],
                      .flags = strtoul (fields[3], NULL, 10),
                      .signature = fields[4],
                      .place = { fields[5], strtoul (fields[6], NULL, 10), 0 },
                      .symbol = self->symbol });
}

static void
read_dtype (cursor *self, const char *const *fields)
{
  VEC_PUSH (self->into->memory, self->symbol->tests,
            (program_test){ fields[1], fields[2] });
}

static void
read_feature (cursor *self, const char *const *fields)
{
  VEC_PUSH (self->into->memory, self->symbol->tests,
            (program_test){ NULL, fields[1] });
}

enum context
{
  ANYWHERE,
  IN_UNIT,
  IN_SYMBOL
};

static const struct record_kind
{
  const char *name;
  unsigned fields;
  enum context context;
  void (*read) (cursor *, const char *const *fields);
} record_kinds[] = {
  { "unit", 3, ANYWHERE, read_unit },
  { "rest", 3, ANYWHERE, read_unit },
  { "symbol", 3, IN_UNIT, read_symbol },
  { "uses", 1, IN_SYMBOL, read_uses },
  { "entry", 7, IN_SYMBOL, read_entry },
  { "dtype", 3, IN_SYMBOL, read_dtype },
  { "feature", 2, IN_SYMBOL, read_feature },
  { NULL, 0, ANYWHERE, NULL },
};

static const char *
read_record (cursor *self)
{
  const char *const *fields = self->fields.items;
  const struct record_kind *kind = record_kinds;
  while (kind->name && strcmp (kind->name, fields[0]) != 0)
    kind++;
  if (!kind->name)
    return self->unit ? NULL : damaged;
  if (self->fields.count < kind->fields
      || (kind->context == IN_UNIT && !self->unit)
      || (kind->context == IN_SYMBOL && !self->symbol))
    return damaged;
  if (kind->context == ANYWHERE && strcmp (fields[1], RECORDS_VERSION) != 0)
    return "its records of operators need a newer release of Davit";
  kind->read (self, fields);
  return NULL;
}

const char *
records_read (records_reader *reader, const char *bytes, size_t size)
{
  cursor self = { .reader = reader, .into = reader->into };
  const char *problem = NULL;
  for (size_t at = 0; at < size && !problem; at += strlen (bytes + at) + 1)
    if (bytes[at])
      VEC_PUSH (self.into->memory, self.fields, bytes + at);
    else if (self.fields.count)
      {
        problem = read_record (&self);
        self.fields.count = 0;
      }
  return self.fields.count ? damaged : problem;
}
