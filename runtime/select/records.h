/* A unit's symbols, as they are stored in its object.
   SPDX-License-Identifier: GPL-3.0-or-later

   Later releases must read this.  A record is a series of fields, each ended
   by a zero, and then one more zero.  No field is empty.

     unit     VERSION SOURCE     starts a unit
     rest     VERSION SOURCE     goes on with the last unit of that source
     symbol   SYMBOL STATE       is what the records after it describe
     uses     SYMBOL...
     entry    NAME KEY FLAGS SIGNATURE FILE LINE
     dtype    TAG NAME
     feature  NAME

   A SYMBOL is `g' (global) or `l' (local) and a name.  A STATE is `plain',
   `pinned', or `inline' for a body that is not a definition.  A reader skips
   records and trailing fields that it does not know, so VERSION changes only
   if that would mislead it.

   Neither section is loaded at run time.  The second has the symbols that the
   selection left out, and the linker drops it.  */

#ifndef DAVIT_SELECT_RECORDS_H
#define DAVIT_SELECT_RECORDS_H

#include "select/program.h"

#define RECORDS_SECTION ".davit.symbols"
#define OMITTED_RECORDS_SECTION ".davit.omitted"

/* The assembly that stores UNIT, the only one of the program: its records, and
   what tells the linker and libdavit of the names that are left out.  */
const char *records_assembly (const program *, const program_unit *unit);

typedef struct records_reader
{
  program *into;
  const char *object;
  name_map units; /* From a source to its last program_unit.  */
} records_reader;

/* Adds the records of a section of the reader's object, which are SIZE BYTES
   and a zero, and must stay.  Returns null, or what is wrong with them.  */
const char *records_read (records_reader *, const char *bytes, size_t size);

#endif
