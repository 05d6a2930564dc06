/* Bringing what kernels wrote back into the program's memory.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_WRITE_BACK_H
#define DAVIT_LIB_DEVICE_WRITE_BACK_H

#include "lib/device/stream.h"
#include "lib/verify.h"

/* Who is to be told before an array changes, under DAVIT_VERIFY.  */
struct watch
{
  struct verification *verification;
  struct verified_array array;
  struct watch *next;
};

/* Bytes that no kernel will write again.  */
struct output
{
  struct span span;
  uintptr_t shift;
  bool filled;  /* Otherwise only the bytes that differ from BEFORE are stored.
                 */
  char *before; /* What was uploaded, or null.  */
  const struct watch *watch;
};

/* It starts as zero.  */
struct write_back
{
  struct write_back_entry *first, *last;
  struct write_back_entry
      *waiting; /* The first that is not wholly requested.  */
};

bool write_back_add (struct write_back *, struct output);

/* Starts to download up to BYTES more.  They have been stored when stream_wait
   succeeds.  */
bool write_back_request (struct write_back *, struct stream *, size_t bytes);

/* Takes back what has been stored.  */
void write_back_undo (const struct write_back *);

void write_back_free (struct write_back *);

#endif
