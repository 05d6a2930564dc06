/* The selection file that DAVIT_TRACE names.
   SPDX-License-Identifier: MIT

   All but the first function need the registry's lock.  */

#ifndef DAVIT_LIB_TRACE_FILE_H
#define DAVIT_LIB_TRACE_FILE_H

#include <stdbool.h>

bool trace_file_is_wanted (void);

/* Makes sure that the file is a trace, if only one of nothing.  */
void trace_file_start (void);

void trace_file_add_operator (const char *name, bool is_root,
                              bool is_for_training);

/* Adds ITEM to the list SECTION or, with a KEY, to that list in SECTION.  */
void trace_file_add_item (const char *section, const char *key,
                          const char *item);

/* Tells the user that something could not be recorded.  */
void trace_file_lacks_memory (void);

#endif
