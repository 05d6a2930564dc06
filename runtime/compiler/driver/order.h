/* Turning an order for one variant into a cache entry.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_DRIVER_ORDER_H
#define DAVIT_DRIVER_ORDER_H

#include "abi/compiler.h"
#include "abi/signature.h"
#include "abi/step.h"
#include "support/store.h"

typedef struct jit_order
{
  struct davit_key key;
  struct davit_signature signature;
  struct davit_step_set disabled;
  uint64_t stamp;
  const char *dump; /* A file to append the passes' IR to, or null.  */
  unsigned seconds; /* Of CPU time.  */
  bool is_background;
  bool is_for_linking; /* The entry holds a relocatable object.  */
} jit_order;

/* Sees to it that CACHE has ORDER's entry.  The compile has a process of its
   own, under limits on time and memory; if it fails, the entry says how.  */
enum davit_compiler_status jit_order_fill (const jit_order *order,
                                           const store *cache);

#endif
