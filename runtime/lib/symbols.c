/* The dynamic symbols of a loaded object.
   SPDX-License-Identifier: MIT  */

#include "lib/symbols.h"

#include <stdint.h>

/* The loader relocates the entries of a dynamic section that it can write.  */
static const void *
find_table (const struct dl_phdr_info *object, const ElfW (Dyn) * entry,
            ElfW (Sxword) tag)
{
  for (; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag)
      {
        uintptr_t address = entry->d_un.d_ptr;
        return (void *)(address < object->dlpi_addr
                            ? address + object->dlpi_addr
                            : address);
      }
  return NULL;
}

/* The last symbol ends the chain of the last bucket that has one.  */
static size_t
count_gnu_hash (const uint32_t *header)
{
  uint32_t bucket_count = header[0], first_hashed = header[1], last = 0;
  const uint32_t *buckets
      = header + 4 + header[2] * (sizeof (ElfW (Addr)) / sizeof *header);
  for (uint32_t i = bucket_count; i-- > 0 && !last;)
    last = buckets[i];
  if (!last)
    return first_hashed;
  while (!(buckets[bucket_count + last - first_hashed] & 1))
    last++;
  return last + 1;
}

/* With nothing to hash, a linker may leave the imports uncounted.  Each has a
   relocation.  */
static size_t
count_relocated (const struct dl_phdr_info *object, const ElfW (Dyn) * dynamic,
                 ElfW (Sxword) table_tag, ElfW (Sxword) size_tag, size_t count)
{
  const ElfW (Rela) *table = find_table (object, dynamic, table_tag);
  for (const ElfW (Dyn) *size = dynamic; table && size->d_tag; size++)
    if (size->d_tag == size_tag)
      for (size_t i = 0; i < size->d_un.d_val / sizeof *table; i++)
        if (ELF64_R_SYM (table[i].r_info) >= count)
          count = ELF64_R_SYM (table[i].r_info) + 1;
  return count;
}

static size_t
count_symbols (const struct dl_phdr_info *object, const ElfW (Dyn) * dynamic)
{
  const uint32_t *hash = find_table (object, dynamic, DT_HASH);
  if (hash)
    return hash[1];
  hash = find_table (object, dynamic, DT_GNU_HASH);
  size_t count = hash ? count_gnu_hash (hash) : 0;
  if (count > 1)
    return count;
  count = count_relocated (object, dynamic, DT_RELA, DT_RELASZ, count);
  return count_relocated (object, dynamic, DT_JMPREL, DT_PLTRELSZ, count);
}

bool
symbols_of (const struct dl_phdr_info *object, struct symbols *symbols)
{
  for (const ElfW (Phdr) *it = object->dlpi_phdr;
       it < object->dlpi_phdr + object->dlpi_phnum; it++)
    if (it->p_type == PT_DYNAMIC)
      {
        const ElfW (Dyn) *dynamic = (void *)(object->dlpi_addr + it->p_vaddr);
        *symbols = (struct symbols){ find_table (object, dynamic, DT_SYMTAB),
                                     count_symbols (object, dynamic),
                                     find_table (object, dynamic, DT_STRTAB) };
        return symbols->table && symbols->names && symbols->count;
      }
  return false;
}
