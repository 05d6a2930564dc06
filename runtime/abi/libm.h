/* Telling which libm a process has.
   SPDX-License-Identifier: MIT

   A variant may hold routines that were lifted from libm's machine code.  They
   give the bits of that one library, on the CPUs for which it selects the same
   builds of its functions.  */

#ifndef DAVIT_ABI_LIBM_H
#define DAVIT_ABI_LIBM_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

#define DAVIT_LIBM_NAME "libm.so.6"

/* Offsets from a library's base.  */
struct davit_segment
{
  uint64_t start, size;
};

struct davit_libm
{
  const char *base;
  struct davit_segment code, constants, data;
  /* A hash of its build ID and of the CPU's choices.  Never 0 or 1.  */
  uint64_t identity;
};

/* Describes OBJECT, if that is a libm whose routines can be lifted.  */
bool davit_libm_describe (const struct dl_phdr_info *object,
                          struct davit_libm *);

static inline bool
davit_segment_holds (struct davit_segment segment, uint64_t offset,
                     uint64_t bytes)
{
  return bytes <= segment.size
         && offset - segment.start <= segment.size - bytes;
}

#endif
