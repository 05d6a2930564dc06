/* The segments and notes of a loaded object.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_OBJECTS_H
#define DAVIT_LIB_OBJECTS_H

#include <link.h>
#include <stdbool.h>

bool object_holds (const struct dl_phdr_info *, const void *address);

/* Calls VISIT on each of the plugin's notes, which abi/notes.h describes.  */
void object_visit_notes (const struct dl_phdr_info *,
                         void (*visit) (unsigned type, const void *text,
                                        void *context),
                         void *context);

#endif
