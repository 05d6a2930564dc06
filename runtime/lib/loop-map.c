/* Finding the loops and functions that samples fell in.
   SPDX-License-Identifier: MIT

   An object's file is asked first for the map of abi/loop-map.h, and then for
   its symbols.  What neither has goes to the object as a whole.  The file may
   have changed since it was loaded, so nothing in it is trusted.  */

#include "lib/loop-map.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/loop-map.h"
#include "lib/objects.h"
#include "lib/process.h"
#include "lib/sampler.h"

struct hit
{
  uintptr_t address;
  int64_t time; /* Zero once a place has claimed it.  */
};

struct bytes
{
  const char *start;
  size_t size;
};

struct search
{
  struct hit *hits; /* By address.  */
  size_t count;
  place_visitor *visit;
  void *context;
  uintptr_t base; /* Of the object at hand.  */
  const char *object;
};

/* Empty unless it lies within WHOLE, and is aligned for any table.  */
static struct bytes
table_in (struct bytes whole, uint64_t offset, uint64_t size)
{
  return offset <= whole.size && size <= whole.size - offset
                 && offset % sizeof (uint64_t) == 0
             ? (struct bytes){ whole.start + offset, size }
             : (struct bytes){ NULL, 0 };
}

static const char *
text_in (struct bytes whole, uint64_t offset)
{
  return offset < whole.size
                 && memchr (whole.start + offset, 0, whole.size - offset)
             ? whole.start + offset
             : "";
}

/* The time of the unclaimed hits in SIZE bytes from OFFSET in the object.  */
static int64_t
claim (const struct search *self, uint64_t offset, uint64_t size)
{
  uintptr_t start = self->base + offset;
  size_t first = 0;
  for (size_t end = self->count; first < end;)
    {
      size_t middle = first + (end - first) / 2;
      if (self->hits[middle].address < start)
        first = middle + 1;
      else
        end = middle;
    }
  int64_t time = 0;
  for (; first < self->count && self->hits[first].address - start < size;
       first++)
    {
      time += self->hits[first].time;
      self->hits[first].time = 0;
    }
  return time;
}

static void
search_unit (const struct search *self, struct bytes unit)
{
  const struct davit_map_head *head = (const void *)unit.start;
  const struct davit_map_range *ranges = (const void *)(head + 1);
  const struct davit_map_place *places;
  if (head->version != DAVIT_LOOP_MAP_VERSION
      || sizeof *head + head->range_count * sizeof *ranges
                 + head->place_count * sizeof *places
             > unit.size)
    return;
  places = (const void *)(ranges + head->range_count);
  int64_t *times = calloc (head->place_count + 1, sizeof *times);
  for (uint32_t i = 0; times && i < head->range_count; i++)
    if (ranges[i].start >= sizeof (ElfW (Ehdr))
        && ranges[i].place < head->place_count)
      times[ranges[i].place] += claim (self, ranges[i].start, ranges[i].size);
  for (uint32_t i = 0; times && i < head->place_count; i++)
    if (times[i])
      self->visit (
          &(struct place){ self->object, text_in (unit, places[i].function),
                           text_in (unit, places[i].file), places[i].line,
                           places[i].region_line, places[i].reason,
                           places[i].reason_line, .time = times[i] },
          self->context);
  free (times);
}

static void
search_map (const struct search *self, struct bytes map)
{
  const size_t least = sizeof (struct davit_map_head);
  for (size_t offset = 0; table_in (map, offset, least).size;)
    {
      const struct davit_map_head *head = (const void *)(map.start + offset);
      struct bytes unit = table_in (map, offset, head->size);
      if (unit.size < least)
        return;
      search_unit (self, unit);
      offset += unit.size;
    }
}

static void
search_symbols (const struct search *self, struct bytes file,
                const ElfW (Shdr) * section, const ElfW (Shdr) * names)
{
  struct bytes table = table_in (file, section->sh_offset, section->sh_size);
  const ElfW (Sym) *symbols = (const void *)table.start;
  for (size_t i = 0; i < table.size / sizeof *symbols; i++)
    {
      int64_t time
          = ELF64_ST_TYPE (symbols[i].st_info) == STT_FUNC
                ? claim (self, symbols[i].st_value, symbols[i].st_size)
                : 0;
      if (time)
        self->visit (&(struct place){ self->object,
                                      text_in (file, names->sh_offset
                                                         + symbols[i].st_name),
                                      .time = time },
                     self->context);
    }
}

static void
search_sections (const struct search *self, struct bytes file)
{
  const ElfW (Ehdr) *head = (const void *)file.start;
  struct bytes table
      = table_in (file, head->e_shoff, head->e_shnum * sizeof (ElfW (Shdr)));
  const ElfW (Shdr) *sections = (const void *)table.start;
  size_t count = table.size / sizeof *sections;
  for (size_t i = 0; i < count && head->e_shstrndx < count; i++)
    if (strcmp (text_in (file, sections[head->e_shstrndx].sh_offset
                                   + sections[i].sh_name),
                DAVIT_LOOP_MAP_SECTION)
        == 0)
      search_map (self,
                  table_in (file, sections[i].sh_offset, sections[i].sh_size));
  for (size_t i = 0; i < count; i++)
    if ((sections[i].sh_type == SHT_SYMTAB
         || sections[i].sh_type == SHT_DYNSYM)
        && sections[i].sh_link < count)
      search_symbols (self, file, &sections[i],
                      &sections[sections[i].sh_link]);
}

static void
search_file (const struct search *self, const char *path)
{
  struct stat status;
  int file = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return;
  size_t size = fstat (file, &status) == 0 ? (size_t)status.st_size : 0;
  void *start = size < sizeof (ElfW (Ehdr))
                    ? MAP_FAILED
                    : mmap (NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
  close (file);
  if (start == MAP_FAILED)
    return;
  search_sections (self, (struct bytes){ start, size });
  munmap (start, size);
}

static int
search_object (struct dl_phdr_info *object, size_t size, void *context)
{
  (void)size;
  struct search self = *(const struct search *)context;
  for (; self.count && !object_holds (object, (void *)self.hits->address);
       self.count--)
    self.hits++;
  while (self.count
         && !object_holds (object, (void *)self.hits[self.count - 1].address))
    self.count--;
  if (!self.count)
    return 0;

  const char *name = object->dlpi_name;
  self.base = object->dlpi_addr;
  self.object = *name ? basename (name) : program_invocation_short_name;
  search_file (&self, *name ? name : "/proc/self/exe");
  int64_t rest = claim (&self, 0, UINT64_MAX);
  if (rest)
    self.visit (&(struct place){ self.object, .time = rest }, self.context);
  return 0;
}

static int
compare_hits (const void *left, const void *right)
{
  const struct hit *first = left, *second = right;
  return (first->address > second->address)
         - (first->address < second->address);
}

void
loop_map_visit (place_visitor *visit, void *context)
{
  const struct sampled_address *samples = sampler_samples ();
  struct search self = { .visit = visit, .context = context };
  self.hits = samples ? malloc (SAMPLED_ADDRESSES * sizeof *self.hits) : NULL;
  if (!self.hits)
    return;
  for (size_t i = 0; i < SAMPLED_ADDRESSES; i++)
    if (PEEK (samples[i].count))
      self.hits[self.count++]
          = (struct hit){ samples[i].address,
                          (int64_t)samples[i].count * SAMPLE_TIME };
  qsort (self.hits, self.count, sizeof *self.hits, compare_hits);
  process_visit_objects (search_object, &self);
  int64_t rest = claim (&self, 0, UINT64_MAX);
  if (rest)
    visit (&(struct place){ .time = rest }, context);
  free (self.hits);
}
