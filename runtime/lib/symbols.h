/* The dynamic symbols of a loaded object.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SYMBOLS_H
#define DAVIT_LIB_SYMBOLS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

struct symbols
{
  const ElfW (Sym) * table;
  size_t count;
  const char *names;
};

/* False if OBJECT has none, or they cannot be counted.  */
bool symbols_of (const struct dl_phdr_info *object, struct symbols *);

#endif
