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
struct cargo
{
  struct span span;
  uintptr_t shift;
  bool filled;  /* Otherwise only the bytes that differ from BEFORE land.  */
  char *before; /* What was uploaded, or null.  */
  const struct watch *watch;
};

/* It starts as zero.  */
struct landings
{
  struct landing *first, *last;
  struct landing *waiting; /* The first that is not wholly asked for.  */
};

bool landings_add (struct landings *, struct cargo);

/* Starts to download up to BYTES more.  They have landed when lane_wait
   succeeds.  */
bool landings_ask (struct landings *, struct lane *, size_t bytes);

/* Takes back what has landed.  */
void landings_undo (const struct landings *);

void landings_free (struct landings *);

#endif
