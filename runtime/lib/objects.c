/* The segments and notes of a loaded object.
   SPDX-License-Identifier: MIT  */

#include "lib/objects.h"

#include <stdint.h>

#include "abi/notes.h"

bool
object_holds (const struct dl_phdr_info *object, const void *address)
{
  for (const ElfW (Phdr) *it = object->dlpi_phdr;
       it < object->dlpi_phdr + object->dlpi_phnum; it++)
    if (it->p_type == PT_LOAD
        && (uintptr_t)address - (object->dlpi_addr + it->p_vaddr)
               < it->p_memsz)
      return true;
  return false;
}

/* To bind libc's memcmp would cost the first call more than all of this.  */
static bool
is_ours (const ElfW (Nhdr) * note)
{
  bool is_same = note->n_namesz == sizeof DAVIT_NOTE_OWNER;
  for (size_t i = 0; is_same && i < sizeof DAVIT_NOTE_OWNER; i++)
    is_same = ((const char *)(note + 1))[i] == DAVIT_NOTE_OWNER[i];
  return is_same;
}

void
object_visit_notes (const struct dl_phdr_info *object,
                    void (*visit) (unsigned, const void *, void *),
                    void *context)
{
  for (const ElfW (Phdr) *segment = object->dlpi_phdr;
       segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
    {
      const char *at = (char *)(object->dlpi_addr + segment->p_vaddr);
      const char *end
          = at + (segment->p_type == PT_NOTE ? segment->p_memsz : 0);
      size_t step = segment->p_align == 8 ? 8 : 4;
      while (at + sizeof (ElfW (Nhdr)) <= end)
        {
          const ElfW (Nhdr) *note = (const void *)at;
          const char *text = at + sizeof *note + note->n_namesz;
          text += -(uintptr_t)text % step;
          at = text + note->n_descsz;
          at += -(uintptr_t)at % step;
          if (at <= end && is_ours (note))
            visit (note->n_type, text, context);
        }
    }
}
