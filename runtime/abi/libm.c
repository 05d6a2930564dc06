/* Telling which libm a process has.
   SPDX-License-Identifier: MIT  */

#include "abi/libm.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static size_t
padded (size_t bytes)
{
  return (bytes + 3) / 4 * 4;
}

/* The hash of the build ID among the notes of SEGMENT, or zero.  */
static uint64_t
hash_build_id (const char *base, const ElfW (Phdr) * segment)
{
  const char *at = base + segment->p_vaddr, *end = at + segment->p_memsz;
  while (segment->p_align == 4 && at + sizeof (ElfW (Nhdr)) <= end)
    {
      const ElfW (Nhdr) *note = (const ElfW (Nhdr) *)at;
      const char *text = (const char *)(note + 1) + padded (note->n_namesz);
      if (note->n_type == NT_GNU_BUILD_ID)
        return XXH3_64bits (text, note->n_descsz);
      at = text + padded (note->n_descsz);
    }
  return 0;
}

/* The loader has asked libm which builds suit this CPU, and has put them where
   libm's own calls find them.  */
static uint64_t
hash_choices (const char *base, const ElfW (Dyn) * entry, uint64_t hash)
{
  uintptr_t table = 0, bytes = 0;
  for (; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_JMPREL)
      table = entry->d_un.d_ptr;
    else if (entry->d_tag == DT_PLTRELSZ)
      bytes = entry->d_un.d_val;
  const ElfW (Rela) *relocations
      = (const void *)(table < (uintptr_t)base ? base + table : (char *)table);
  for (size_t i = 0; table && i < bytes / sizeof *relocations; i++)
    if (ELF64_R_TYPE (relocations[i].r_info) == R_X86_64_IRELATIVE)
      {
        int64_t choice
            = *(const char *const *)(base + relocations[i].r_offset) - base;
        hash = XXH3_64bits_withSeed (&choice, sizeof choice, hash);
      }
  return hash;
}

bool
davit_libm_describe (const struct dl_phdr_info *object,
                     struct davit_libm *libm)
{
  const char *base = (const char *)object->dlpi_addr;
  const ElfW (Dyn) *dynamic = NULL;
  uint64_t build = 0;
  if (strcmp (basename (object->dlpi_name), DAVIT_LIBM_NAME) != 0
      || ((const ElfW (Ehdr) *)base)->e_machine != EM_X86_64)
    return false;

  *libm = (struct davit_libm){ .base = base };
  for (const ElfW (Phdr) *it = object->dlpi_phdr;
       it < object->dlpi_phdr + object->dlpi_phnum; it++)
    {
      struct davit_segment segment = { it->p_vaddr, it->p_memsz };
      if (it->p_type == PT_NOTE && !build)
        build = hash_build_id (base, it);
      if (it->p_type == PT_DYNAMIC)
        dynamic = (const ElfW (Dyn) *)(base + it->p_vaddr);
      if (it->p_type == PT_LOAD && it->p_flags & PF_X)
        libm->code = segment;
      if (it->p_type == PT_LOAD)
        *(it->p_flags & PF_W ? &libm->data : &libm->constants) = segment;
    }
  if (!build || !dynamic)
    return false;
  libm->identity = hash_choices (base, dynamic, build) >> 1 | 2;
  return true;
}
