/* The copies that one call keeps on a GPU of the program's own memory.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_MIRROR_H
#define DAVIT_LIB_DEVICE_MIRROR_H

#include "lib/device/write-back.h"

enum
{
  MIRROR_READ_SPANS = 16
};

/* It starts as zero.  */
struct mirrors
{
  LIST (struct mirror) hulls; /* Both are sorted and disjoint.  */
  LIST (struct piece) pieces;
  LIST (struct overwritten) journal;
  struct write_back write_back;
  struct block *host_blocks;
  struct span read[MIRROR_READ_SPANS]; /* By mirror_read, loosely.  */
  unsigned read_count;
  size_t moves; /* How often data has changed its shift.  */
};

/* What kernels will do with some bytes.  */
struct usage
{
  bool written;
  bool filled, unread; /* As in enum davit_buffer_flag.  */
  const struct watch *watch;
};

/* What is still to be copied because of the last usages.  */
struct traffic
{
  size_t bytes, copies;
};

/* The steps of `map', in order.  The first two need no GPU.  */
bool mirror_use (struct mirrors *, struct span, struct usage);
struct traffic mirror_traffic (const struct mirrors *);
/* Gives all of HULL one shift, which may change that of other memory.  */
davit_reason mirror_cover (struct mirrors *, struct stream *,
                           struct span hull);
/* With IS_LAST, no later usage is expected.  Unless the call IS_REQUIRED on
   the GPU, it fails if the host has little memory to spare.  */
davit_reason mirror_prepare (struct mirrors *, bool is_last, bool is_required);
/* Uploads up to *BYTES of what is due in *SPAN, and leaves there how many went
   and what is left to look through.  */
davit_reason mirror_upload (struct mirrors *, struct stream *,
                            struct span *span, size_t *bytes);

/* The shift of ADDRESS, which has been covered.  */
uintptr_t mirror_shift (const struct mirrors *, uintptr_t address);

/* As `read' and `write' in struct davit_device, for any size and for at most
   16 bytes.  The stream may be null while nothing has been uploaded.  */
davit_reason mirror_read (struct mirrors *, struct stream *, char *into,
                          struct span from);
davit_reason mirror_write (struct mirrors *, struct stream *, struct span into,
                           const char *from);

/* Queues for write-back what kernels wrote outside the COUNT BUSY spans.  */
davit_reason mirror_release (struct mirrors *, const struct span *busy,
                             size_t count);

/* Takes back the writes, and as much of the download as has been stored.  */
void mirror_undo (struct mirrors *);

void mirror_free (struct mirrors *);

#endif
