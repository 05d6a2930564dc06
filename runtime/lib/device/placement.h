/* Where the memory at an address is, for a call on the GPU.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_PLACEMENT_H
#define DAVIT_LIB_DEVICE_PLACEMENT_H

#include "lib/device/transaction.h"

enum place_kind
{
  PLACE_HOST,
  PLACE_RESIDENT,
  PLACE_DEVICE,  /* The caller's own.  */
  PLACE_RESERVED /* The variant's own.  */
};

struct place
{
  enum place_kind kind;
  struct span bounds;     /* Of the array or allocation.  */
  struct resident *array; /* It has been pinned.  */
  /* For the caller's own: BOUNDS, and what may lie beyond a hole.  */
  struct span addresses;
};

/* Each of these records why it fails.  */

/* Finds the place of the hull SPAN, which is reached through POINTER.  */
bool place_find (struct transaction *, uintptr_t pointer, struct span,
                 struct place *);

/* Readies SPAN, of a PLACE on the device, for kernels.  With IS_LAST the
   variant will not decline.  */
bool place_prepare (struct transaction *, const struct place *, struct span,
                    struct usage, bool is_last);

/* As `read' and `write' in struct davit_device, but a read has any size.  */
bool place_read (struct transaction *, char *into, struct span from);
bool place_write (struct transaction *, struct span into, const char *from);

/* The pointers to the rows of EXTENT, for the caller to free; or null.  */
uintptr_t *place_read_rows (struct transaction *, const struct davit_extent *);

/* Unpins the arrays.  Unless the call SUCCEEDED, what it has written on the
   device is first taken back; false if that cannot be done.  */
bool place_finish (struct transaction *, bool succeeded);

#endif
