/* What is known of the function at an address.
   SPDX-License-Identifier: MIT  */

#include "lib/callees.h"

#include <gnu/libc-version.h>
#include <stdlib.h>

#include "abi/notes.h"
#include "lib/objects.h"
#include "lib/process.h"

struct search
{
  const void *address;
  struct callee found;
};

/* Every unit's note has the bounds of the whole section.  */
static void
search_records (unsigned type, const void *text, void *context)
{
  struct search *search = context;
  const int32_t *distances = text;
  if (type != DAVIT_NOTE_FUNCTIONS || !search->address)
    return;
  const char *end = (const char *)&distances[1] + distances[1];
  for (const struct davit_function_record *it
       = (const void *)((const char *)distances + distances[0]);
       (const char *)it < end;
       it = (const void *)(it->symbols + it->info->symbol_count))
    if (it->address == search->address)
      search->found.record = it;
  search->address = NULL;
}

/* libc calls whichever malloc the program has.  */
static int
search_object (struct dl_phdr_info *object, size_t size, void *context)
{
  (void)size;
  struct search *search = context;
  if (!object_holds (object, search->address))
    return 0;
  search->found.is_libc = *object->dlpi_name
                          && object_holds (object, gnu_get_libc_version ())
                          && object_holds (object, (const void *)malloc);
  object_visit_notes (object, search_records, search);
  return 1;
}

struct callee
callee_at (const void *address)
{
  struct search search = { .address = address };
  process_visit_objects (search_object, &search);
  return search.found;
}
