/* DAVIT_VERIFY: comparing a variant with the original loops.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_VERIFY_H
#define DAVIT_LIB_VERIFY_H

#include <stdbool.h>

#include "abi/variant.h"

struct verification;

struct verified_array
{
  const char *name;
  unsigned element_bytes;
  enum davit_value_class value_class;
};

/* The steps, in order.  Null if memory is short.  */
struct verification *verify_begin (const struct davit_region_info *);

/* Keeps what COUNT elements at ADDRESS hold.  Any thread may call it.  */
void verify_will_write (struct verification *, const struct verified_array *,
                        void *address, int64_t count);

/* As `trace' in struct davit_host.  */
bool verify_trace (struct verification *, enum davit_trace_event);

/* Sets aside what the variant wrote, and puts back what was there.  If memory
   ran short it returns false, and leaves the variant's results in place.  */
bool verify_undo (struct verification *, const davit_slot *frame);

/* Whether the original loops gave the same, and no two programs wrote one
   element.  If not, it names the first case on stderr.  */
bool verify_compare (struct verification *, const davit_slot *frame);

void verify_free (struct verification *);

#endif
