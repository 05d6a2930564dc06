/* Finding the variants that are linked into the program.
   SPDX-License-Identifier: MIT  */

#include "lib/built-in.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "abi/cpu.h"
#include "abi/notes.h"
#include "lib/objects.h"
#include "lib/places.h"
#include "lib/process.h"
#include "lib/settings.h"

struct search
{
  const struct davit_region *region;
  bool is_past_program;
  struct built_ins found;
};

static void
read_note (unsigned type, const void *text, void *table)
{
  if (type != DAVIT_NOTE_BUILT_IN)
    return;
  const struct davit_built_ins *noted
      = (const void *)((const char *)text + *(const int32_t *)text);
  if (noted->version == DAVIT_BUILT_IN_VERSION)
    *(const struct davit_built_ins **)table = noted;
}

/* The main program comes first.  */
static int
search_object (struct dl_phdr_info *object, size_t size, void *context)
{
  (void)size;
  struct search *search = context;
  bool is_own = object_holds (object, search->region);
  if (is_own || !search->is_past_program)
    object_visit_notes (object, read_note,
                        is_own ? &search->found.own : &search->found.programs);
  search->is_past_program = true;
  return is_own;
}

struct built_ins
built_ins_of (const struct davit_region *region)
{
  struct search search = { .region = region };
  process_visit_objects (search_object, &search);
  const struct davit_built_ins *own = search.found.own;
  if (own)
    {
      search.found.digest
          = XXH3_64bits (own, sizeof *own + own->count * sizeof *own->items);
      search.found.forbids_compiling = own->forbids_compiling;
    }
  return search.found;
}

static bool
is_for (const struct davit_entry *entry, const struct davit_region_info *info)
{
  char name[DAVIT_ENTRY_NAME_BYTES];
  struct davit_key key
      = { info, entry->texts[DAVIT_ENTRY_CPU],
          entry->texts[DAVIT_ENTRY_SIGNATURE], settings.disabled };
  davit_entry_name (&key, name);
  return davit_cpu_includes (places_get ()->cpu_level,
                             davit_cpu_find (key.cpu))
         && strcmp (name, entry->texts[DAVIT_ENTRY_NAME]) == 0;
}

static void
visit_table (const struct davit_built_ins *table,
             const struct davit_region_info *info, built_in_visitor *visit,
             const void *context)
{
  for (uint64_t i = 0; table && i < table->count; i++)
    {
      const struct davit_built_in *it = &table->items[i];
      struct davit_entry entry;
      if (!davit_entry_decode ((char *)it->entry, it->entry_size, &entry)
          || !is_for (&entry, info))
        continue;
      struct product product = cache_product (&entry, it->code);
      visit (entry.texts[DAVIT_ENTRY_SIGNATURE], &product, it->is_general,
             context);
    }
}

void
built_ins_visit (const struct built_ins *tables,
                 const struct davit_region_info *info, built_in_visitor *visit,
                 const void *context)
{
  visit_table (tables->own, info, visit, context);
  visit_table (tables->programs, info, visit, context);
}
