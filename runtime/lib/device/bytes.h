/* The host's share of a transfer: reading and writing the program's memory.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_BYTES_H
#define DAVIT_LIB_DEVICE_BYTES_H

#include "lib/span.h"

/* Unless it is null, ALSO gets the very bytes that INTO does.  */
void bytes_copy (char *into, const char *from, size_t bytes, char *also);

/* The same for memory that will not be used soon, past the caches.  */
void bytes_copy_uncached (char *into, const char *from, size_t bytes);

/* Stores in INTO only those bytes of FROM that differ from BEFORE.  The others
   may be another thread's, or read-only.  BEFORE becomes the difference.  */
void bytes_merge (char *into, const char *from, size_t bytes, char *before);

/* Takes back a merge, given the DIFFERENCE that it left.  */
void bytes_unmerge (char *into, const char *difference, size_t bytes);

/* The longest start of SPAN, which is not empty, that is either all readable
   or all unreadable.  *READABLE says which.  */
struct span bytes_probe (struct span, bool *readable);

/* Copies FROM, with zeros for what cannot be read.  */
void bytes_peek (char *into, struct span from);

#endif
