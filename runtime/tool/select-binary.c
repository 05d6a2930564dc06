/* The operators that a binary holds.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/select.h"

#include "select/records.h"

static const char *
read_records (records_reader *reader, const elf_file *binary,
              const char *section_name)
{
  arena *memory = reader->into->memory;
  VEC_FOR_EACH (section, binary->sections)
    if (strcmp (section->name, section_name) == 0)
      {
        const char *problem
            = records_read (reader, section->bytes, section->size);
        if (problem)
          return arena_printf (memory, "%s: %s", binary->name, problem);
      }
  return NULL;
}

/* Code that has no records is beyond any selection, and so are its needs: the
   undefined symbols that the records of BINARY do not account for.  */
static void
add_other_code (program *whole, const elf_file *binary,
                const program *recorded)
{
  program_unit *unit = program_add_unit (whole, binary->name, binary->name);
  program_symbol *code = program_intern (whole, unit, binary->name, false);
  code->unit = unit;
  code->is_pinned = true;
  VEC_FOR_EACH (symbol, binary->symbols)
    if (!symbol->is_defined && !symbol->is_weak
        && !name_map_get (&recorded->publics, symbol->name))
      VEC_PUSH (whole->memory, code->uses,
                program_intern (whole, unit, symbol->name, true));
}

static const char *
read_all_records (program *into, const elf_file *binary)
{
  records_reader reader = { .into = into, .object = binary->name };
  const char *problem = read_records (&reader, binary, RECORDS_SECTION);
  return problem ? problem
                 : read_records (&reader, binary, OMITTED_RECORDS_SECTION);
}

const char *
select_read_binary (program *whole, const elf_file *binary)
{
  if (binary->is_slim_lto)
    return arena_printf (whole->memory,
                         "%s: a slim LTO object shows nothing until it is "
                         "linked; compile it with -ffat-lto-objects",
                         binary->name);
  program *alone = program_new (whole->memory);
  const char *problem = read_all_records (alone, binary);
  if (problem)
    return problem;
  add_other_code (whole, binary, alone);
  return read_all_records (whole, binary);
}

static void
print_registration (arena *memory, const registration *entry)
{
  printf ("%s %s at %s%s%s\n", registration_kind (entry),
          registration_label (memory, entry),
          select_place_text (memory, entry->place),
          entry->flags & DAVIT_IS_TRAINING ? ", for training" : "",
          entry->flags & DAVIT_IS_UNLISTED ? ", not in the table" : "");
  printf ("  %s: %s\n", entry->symbol->name, entry->signature);
}

const char *
select_list_operators (arena *memory, const elf_file *binary)
{
  records_reader reader = { .into = program_new (memory) };
  const char *problem = read_records (&reader, binary, RECORDS_SECTION);
  name_map sorted = name_map_sorted (memory, &reader.into->namesakes);
  VEC_FOR_EACH (name, sorted.entries)
    VEC_FOR_EACH (entry, *(registrations *)name->value)
      print_registration (memory, *entry);
  return problem;
}

select_questions
select_find_questions (const program *whole)
{
  select_questions asked = { 0 };
  VEC_FOR_EACH (symbol, whole->symbols)
    VEC_FOR_EACH (test, (*symbol)->tests)
      {
        name_map *names = test->tag
                              ? name_map_ensure (whole->memory, &asked.dtypes,
                                                 test->tag, sizeof *names)
                              : &asked.features;
        name_map_add (whole->memory, names, test->name)->value = test;
      }
  return asked;
}

const char *
select_suggestion (arena *memory, const name_map *known, const char *typed)
{
  const char *nearest = name_map_nearest (known, typed);
  return nearest ? arena_printf (memory, "; did you mean '%s'?", nearest) : "";
}
